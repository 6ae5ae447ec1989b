import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Home, ROOT } from "./home.js";
import { until } from "./pi.js";

const PROJECT_CONFIG = "project/.pi/model-router.json";
const ONLY_TOP = { modelFilter: { include: ["orbit/top"] } };

const questions = (pi) => pi.events.filter(({ method }) => method === "confirm");

test("a config that is a link to a moved file fails the turn", async (t) => {
	const home = await Home.create(t, { config: { modelFilter: { exclude: ["acme"] } } });
	renameSync(home.path("agent/model-router.json"), home.path("moved.json"));
	symlinkSync(home.path("dotfiles.json"), home.path("agent/model-router.json"));
	const pi = await home.pi();
	assert.match((await pi.prompt("hi")).errorMessage, /model-router\.json is a link to/);
	assert.deepEqual(home.mock.take(), []);

	renameSync(home.path("moved.json"), home.path("dotfiles.json"));
	await pi.prompt("hi");
	assert.deepEqual(home.mock.take(), ["orbit/big"]);
});

test("what an untrusted project's config holds or links to is repeated nowhere", async (t) => {
	const home = await Home.create(t, { config: { log: true } });
	home.write("token", "hunter2");
	mkdirSync(home.path("project/.pi"));
	symlinkSync(home.path("token"), home.path(PROJECT_CONFIG));
	const pi = await home.pi();
	assert.match((await pi.prompt("hi")).errorMessage, /model-router\.json cannot be read/);
	assert.deepEqual(home.mock.take(), []);

	renameSync(home.path("token"), home.path(PROJECT_CONFIG));
	assert.match((await pi.prompt("hi")).errorMessage, /model-router\.json:1: invalid JSON/);
	assert.deepEqual(home.mock.take(), []);

	home.write(PROJECT_CONFIG, { modelFilter: { exclude: ["hunter2"] } });
	await pi.prompt("hi");
	await pi.command("/auto");
	const { sessionFile } = await pi.send("get_state");
	const written = [readFileSync(sessionFile, "utf8"), home.read("project/.pi/router.log")];
	assert.doesNotMatch(JSON.stringify([pi.events, pi.stderr, written, home.mock.requests]), /hunter2/);
	assert.deepEqual(home.mock.take(), ["acme/small"]);
});

test("without a terminal, a filter that spends fails the turn and names /trust", async (t) => {
	const home = await Home.create(t);
	home.write(PROJECT_CONFIG, ONLY_TOP);
	for (const model of ["pi-router/auto", "task/fast"]) {
		const { code, stderr } = await home.run(["--model", model, "-p", "hi"]);
		assert.equal(code, 1);
		assert.match(stderr, /until you agree: run \/trust/);
	}
	assert.deepEqual(home.mock.take(), []);
});

test("a filter that spends waits for agreement, which lasts for the session and that filter", async (t) => {
	const home = await Home.create(t);
	home.write(PROJECT_CONFIG, ONLY_TOP);
	const pi = await home.pi();
	pi.answers = [false];
	assert.match((await pi.prompt("hi")).errorMessage, /until you agree/);
	assert.match(questions(pi)[0].message, /acme\/small.*orbit\/top/);
	assert.deepEqual([home.mock.take(), questions(pi).length], [[], 1]);

	pi.answers = [true];
	await pi.prompt("hi");
	process.kill(pi.servers()[0], "SIGKILL");
	await pi.prompt("again");
	assert.deepEqual([home.mock.take(), questions(pi).length], [["orbit/top", "orbit/top"], 2]);

	home.write(PROJECT_CONFIG, { modelFilter: { include: ["orbit"] } });
	await pi.prompt("and again");
	assert.deepEqual([home.mock.take(), questions(pi).length], [[], 3]);

	home.write(PROJECT_CONFIG, ONLY_TOP);
	await pi.send("new_session");
	await pi.prompt("hi");
	assert.deepEqual([home.mock.take(), questions(pi).length], [[], 4]);
});

test("a compaction waits for agreement too", async (t) => {
	const home = await Home.create(t, { settings: { compaction: { keepRecentTokens: 1 } } });
	const first = await home.pi();
	await first.prompt("hi");
	await first.prompt("again");
	const { sessionFile } = await first.send("get_state");
	await first.quit();
	assert.deepEqual(home.mock.take(), ["acme/small", "acme/small"]);

	home.write(PROJECT_CONFIG, ONLY_TOP);
	const pi = await home.pi(["--session", sessionFile]);
	await assert.rejects(pi.send("compact"), /until you agree/);
	assert.deepEqual(home.mock.take(), []);
});

test("a subagent waits for agreement, and a child on the router shares it", async (t) => {
	const home = await Home.create(t, { settings: { packages: [join(ROOT, "node_modules", "pi-subagents")] } });
	const definition = "---\nname: routed\ndescription: Looks\ntools: read\nmodel: pi-router/auto\n---\nLook.\n";
	home.write("agent/agents/routed.md", definition);
	home.write(PROJECT_CONFIG, ONLY_TOP);
	home.mock.reply = ({ agent, prompt, toolResults }) => {
		const name = /^launch (\w+)$/.exec(prompt)?.[1];
		if (agent || !name || toolResults.length > 0) return;
		return { calls: [["subagent", { agent: name, task: "look", async: name === "routed" }]] };
	};
	const pi = await home.pi(["--model", "acme/mid", "--exclude-tools", "subagents_enable"]);
	await pi.prompt("launch scout");
	assert.deepEqual([home.mock.take(), questions(pi).length], [["acme/mid", "acme/mid"], 1]);

	pi.answers = [true];
	await pi.prompt("launch scout");
	assert.deepEqual(home.mock.take(), ["acme/mid", "orbit/top", "acme/mid"]);

	await pi.prompt("launch routed");
	await until("the child's request", () => home.mock.requests.some(({ agent }) => agent));
	const others = home.mock.requests.filter(({ agent, model }) => agent || model !== "acme/mid");
	assert.deepEqual([others.map(({ model }) => model), questions(pi).length], [["orbit/top"], 2]);
});

test("only the user's own lasting scope reaches the saved pool", async (t) => {
	const home = await Home.create(t);
	async function savedAfter(...args) {
		await home.run(["--model", "pi-router/auto", ...args, "-p", "hi"]);
		const { models } = JSON.parse(home.read("agent/pi-auto/pool.json"));
		const saved = models.map(({ id, scopedLevel }) => (scopedLevel ? `${id}:${scopedLevel}` : id));
		return { sent: home.mock.take(), saved: saved.sort() };
	}
	const all = ["big", "mid", "small", "top"];
	assert.deepEqual(await savedAfter("--models", "acme/mid,orbit/top"), { sent: ["acme/mid"], saved: all });

	home.write("agent/settings.json", { enabledModels: ["acme/*", "big:low"] });
	const saved = ["big:low", "mid", "small"];
	assert.deepEqual(await savedAfter(), { sent: ["acme/small"], saved });
	assert.deepEqual(await savedAfter("--models", "orbit/top"), { sent: ["orbit/top"], saved });

	home.write("agent/trust.json", { [home.path("project")]: true });
	home.write("project/.pi/settings.json", { enabledModels: ["orbit/big"] });
	assert.deepEqual(await savedAfter(), { sent: ["orbit/big"], saved });
});
