import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Home, ROOT, reading, WITH_PRIVATE } from "./home.js";

const FILE = "agent/config/pi-task-models/config.json";

async function withConsumer(t, options) {
	const home = await Home.create(t, options);
	cpSync(join(ROOT, "examples", "consumer"), home.path("agent/extensions/consumer"), { recursive: true });
	return home;
}

test("task/fast fails over from its primary to its fallback, and stays there", async (t) => {
	const home = await Home.create(t);
	await home.cli("task", "set", "fast", "acme/mid:low", "orbit/big:high");
	home.mock.reply = (request) =>
		request.model === "acme/mid" ? { status: 503, error: "unavailable" } : reading(1)(request);
	const pi = await home.pi(["--model", "task/fast"]);
	await pi.prompt("hello");
	await pi.prompt("again");
	assert.deepEqual(
		home.mock.requests.map(({ model, effort }) => `${model}:${effort}`),
		["acme/mid:low", ...Array(4).fill("orbit/big:high")],
	);
});

test("profiles work before they are configured, except fav", async (t) => {
	const home = await Home.create(t);
	await home.run(["--model", "task/frontier", "-p", "hello"]);
	assert.match((await home.run(["--model", "task/fav", "-p", "hello"])).stderr, /config-missing/);
	assert.deepEqual(home.mock.take(), ["orbit/top"]);
	assert.match(
		(await home.run(["--model", "acme/mid", "-p", "/task-models status"])).stdout,
		/fast +acme\/small:medium.*\(automatic\)/,
	);
});

test("the example consumer resolves and executes its task", async (t) => {
	const home = await withConsumer(t);
	home.mock.reply = ({ model }) =>
		model === "acme/small" ? { status: 500, error: "broken" } : { text: "A Fine Title" };
	const pi = await home.pi();
	await pi.command("/title some work");
	assert.deepEqual(home.mock.take(), ["acme/small", "orbit/big"]);
	assert.equal((await pi.send("get_state")).sessionName, "A Fine Title");
});

test("/task-models sets profiles, assigns tasks and applies presets", async (t) => {
	const home = await withConsumer(t);
	const pi = await home.pi();
	const fast = {
		primary: { model: "orbit/top", thinkingLevel: "low" },
		fallback: { model: "acme/mid", thinkingLevel: "high" },
	};
	await pi.command("/task-models", "fast", "orbit/top", "low", "acme/mid", "high");
	await pi.command("/task-models", "Session title", "fav");
	await pi.command("/task-models", "balanced", "orbit/big", "low", undefined);
	assert.deepEqual(JSON.parse(home.read(FILE)), { profiles: { fast }, tasks: { "example/title": "fav" } });
	assert.match(await pi.command("/task-models status"), /Session title \(example\/title\) uses fav: profile-missing/);

	await home.cli("task", "preset", "save", "mine");
	await pi.command("/task-models", "Session title", "fast (default)");
	await pi.command("/task-models", "fast", "acme/small", "off", "None");
	await pi.command("/task-models preset", "mine");
	assert.deepEqual(JSON.parse(home.read(FILE)), { profiles: { fast }, tasks: {} });
});

test("a bad config is reported once, and replaced only with confirmation and if it has not changed", async (t) => {
	const home = await withConsumer(t);
	home.write(FILE, "{ broken");
	const pi = await home.pi();
	assert.equal(pi.notices().match(/task routing is disabled/g).length, 1);
	await pi.command("/task-models", "fav", "orbit/top", "low", false);
	assert.equal(home.read(FILE), "{ broken");
	const editMeanwhile = () => {
		home.write(FILE, "{ still broken");
		return true;
	};
	assert.match(await pi.command("/task-models", "fav", "orbit/top", "low", editMeanwhile), /has changed meanwhile/);
	await pi.command("/task-models", "fav", "orbit/top", "low", true);
	assert.equal(await home.cli("task", "fav"), "orbit/top:low\n");
});

const SIDE_CALL = `export default (pi) => pi.registerCommand("side", {
	async handler(_args, ctx) {
		const messages = [{ role: "user", content: "an aside", timestamp: Date.now() }];
		await ctx.modelRegistry.streamSimple(ctx.modelRegistry.find("task", "fav"), { messages }).result();
	},
});`;

test("a hold covers resolved tasks, direct calls and turns on a profile", async (t) => {
	const home = await withConsumer(t, { pool: WITH_PRIVATE });
	home.write("agent/extensions/side.ts", SIDE_CALL);
	await home.cli("task", "set", "fast", "acme/mid:low", "orbit/big:high");
	const pi = await home.pi();
	const asked = () => home.mock.requests.splice(0).map(({ model, effort }) => `${model}:${effort}`);
	await pi.command("@model:local/private");
	await pi.command("/title some work");
	await pi.command("/side");
	await pi.send("set_model", { provider: "task", modelId: "fast" });
	await pi.prompt("hello");
	assert.deepEqual(asked(), ["local/private:low", "local/private:medium", "local/private:low"]);

	home.mock.reply = () => ({ status: 503, error: "unavailable" });
	await pi.prompt("again");
	assert.deepEqual(new Set(asked()), new Set(["local/private:low"]));

	home.mock.reply = () => {};
	await pi.send("set_model", { provider: "pi-router", modelId: "auto" });
	await pi.command("@model:local/privat");
	await pi.command("/title some work");
	await pi.command("/side");
	assert.deepEqual(asked(), []);
	await pi.command("/auto reset");
	await pi.command("/title some work");
	assert.deepEqual(asked(), ["acme/mid:low"]);
});

test("a task's turn goes on at its fallback after a refusal that Pi would not retry", async (t) => {
	const home = await Home.create(t);
	home.mock.reply = ({ model }) => (model === "acme/small" ? { status: 403, error: "not for you" } : undefined);
	const pi = await home.pi(["--model", "task/fast"]);
	for (const _ of [1, 2]) assert.equal((await pi.prompt("hello")).stopReason, "stop");
	assert.deepEqual(home.mock.take(), ["acme/small", "orbit/big", "orbit/big"]);
	assert.match(pi.notices(), /acme\/small is set aside/);
	home.mock.reply = () => ({ status: 400, error: "bad request" });
	assert.equal((await pi.prompt("hello")).stopReason, "error");
	assert.deepEqual(home.mock.take(), ["orbit/big", "acme/mid"]);
});
