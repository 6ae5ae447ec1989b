import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Home, POOL } from "./home.js";
import { addMessagesApi } from "./mock-messages.js";
import { until } from "./pi.js";

// Pi refreshes ten seconds before a short lifetime ends.
const LIFETIME = 11;
const DELAY_MS = 1000;
// At orbit/top's prices, a refresh of the first pays even while idle, and of the second only during a turn.
const LARGE = 150_000;
const MODEST = 20_000;

const TOP = ["--model", "orbit/top:high"];
const ROUTER = ["--model", "pi-router/auto"];
const ANTHROPIC = { api: "anthropic-messages", compat: { forceAdaptiveThinking: true } };
const LONG_LIVED = { ...ANTHROPIC, promptCache: { short: 300, long: LIFETIME } };

// Its changes reach a request only through Pi's hooks.
const NEIGHBOUR = `export default (pi) => {
	pi.on("before_provider_headers", ({ headers }) => { headers["x-gateway-session-id"] = "g"; });
	pi.on("before_provider_request", ({ payload }) => { payload.metadata = { user_id: "u" }; });
	pi.registerCommand("jump", { handler: (id, ctx) => ctx.navigateTree(id) });
}`;

const isRefresh = ({ body }) => (body.max_tokens ?? body.max_completion_tokens) === 1;
const refreshes = (home) => home.mock.requests.filter(isRefresh);
const booked = (pi) => pi.events.flatMap(({ entry }) => (entry?.kind === "cache_warm" ? [entry] : []));
const uncapped = ({ body }) => JSON.stringify({ ...body, max_tokens: 0, max_completion_tokens: 0 });

async function warmHome(t, { model = {}, settings = {}, tokens = LARGE } = {}) {
	const compat = { sendSessionAffinityHeaders: true, ...model.compat };
	const pool = POOL.map((listed) => ({ ...listed, promptCache: { short: LIFETIME }, ...model, compat }));
	const home = await Home.create(t, { pool, settings: { compaction: { keepRecentTokens: 1 }, ...settings } });
	home.write("agent/extensions/neighbour.ts", NEIGHBOUR);
	addMessagesApi(home.mock);
	home.mock.reply = () => ({ tokens });
	return home;
}

/** Takes two turns, as a slow first answer leaves the rule no prompt size to go by. */
async function converse(home, args = ROUTER) {
	const pi = await home.pi(args);
	await pi.prompt(args === ROUTER ? "@model:orbit/top:high one" : "one");
	await pi.prompt("second turn");
	return pi;
}

/** Lets a refresh that is under way arrive, then waits through the time when the next would be due. */
async function assertQuiet(home) {
	await sleep(DELAY_MS / 2);
	const before = refreshes(home).length;
	await sleep(2 * DELAY_MS);
	assert.equal(refreshes(home).length, before);
}

/** Returns what an idle session sends and books, without what differs between any two sessions. */
async function idleSession(home, args) {
	const headers = [];
	const ignored = { "content-length": undefined, "x-stainless-timeout": undefined };
	const keep = (request) => headers.push({ ...request.headers, ...ignored });
	home.mock.server.on("request", keep);
	const pi = await converse(home, args);
	const from = booked(pi).length;
	await until("two refreshes", () => booked(pi).length >= from + 2);
	const { sessionId } = await pi.send("get_state");
	await pi.quit();
	home.mock.server.off("request", keep);

	const [request, ...repeats] = home.mock.requests.splice(0).filter(({ all }) => all.includes("second turn"));
	assert.ok(repeats.length >= 2 && repeats.every(isRefresh));
	for (const repeat of repeats) assert.equal(uncapped(repeat), uncapped(request));
	assert.equal(headers.at(-1)["x-session-affinity"], sessionId);
	const { id, parentId, timestamp, ...entry } = booked(pi).at(-1);
	const seen = { model: repeats[0].model, body: repeats[0].body, headers: headers.at(-1), entry };
	// Pi's system prompt names the model that the user selected.
	const text = JSON.stringify(seen).replace(/<model>.*?<\/model>/, "");
	return JSON.parse(text.replaceAll(sessionId, "session"));
}

describe("cache warming", { concurrency: 3 }, () => {
	for (const [name, model, env] of [
		["chat completions", {}],
		["the messages API", ANTHROPIC],
		["long retention", LONG_LIVED, { PI_CACHE_RETENTION: "long" }],
	]) {
		test(`the router's refreshes are those of a model picked by hand: ${name}`, async (t) => {
			const home = await warmHome(t, { model });
			Object.assign(home.env, env);
			const byHand = await idleSession(home, TOP);
			assert.equal(byHand.model, "orbit/top");
			assert.equal(JSON.stringify(byHand.body).includes('"ttl":"1h"'), env !== undefined);
			assert.deepEqual(await idleSession(home, ROUTER), byHand);
		});
	}

	test("a refresh passes through an extension that loads later and redacts the body", async (t) => {
		const home = await warmHome(t);
		const redact = `({ payload }) => JSON.parse(JSON.stringify(payload).replaceAll("second", "[redacted]"))`;
		home.write(
			"agent/extensions/zz-redactor.ts",
			`export default (pi) => pi.on("before_provider_request", ${redact});`,
		);
		await converse(home);
		await until("a refresh", () => refreshes(home).some(({ all }) => all.includes(" turn", all.length - 5)));
		assert.deepEqual(
			home.mock.requests.filter(({ prompt }) => prompt.includes("second")),
			[],
		);
	});

	test("a task profile is warmed, and a pending refresh does not keep Pi running", async (t) => {
		const home = await warmHome(t, { model: { promptCache: { short: LIFETIME, long: 3600 } } });
		const pi = await converse(home, ["--model", "task/frontier"]);
		assert.equal((await until("a refresh", () => booked(pi)[0])).model, "top");

		home.env.PI_CACHE_RETENTION = "long";
		const printing = await home.spawnPi(["--model", "task/frontier", "-p", "hello"]);
		printing.stdin.end();
		await until("Pi to end", () => printing.exitCode !== null);
		assert.equal(printing.exitCode, 0);
	});

	test("a model picked by hand is left to Pi", async (t) => {
		const home = await warmHome(t);
		// Pi's own refreshes stall before the router hears of them, so any that arrives is the router's.
		const stall = `export default (pi) => pi.on("cache_warming_decision", () => new Promise(() => {}));`;
		home.write("stall.ts", stall);
		await converse(home, [...TOP, "-e", home.path("stall.ts")]);
		await sleep(2 * DELAY_MS);
		assert.deepEqual(refreshes(home), []);
	});

	for (const [name, options] of [
		["cacheWarming is off", { settings: { cacheWarming: "off" } }],
		["it does not pay", { tokens: 2000 }],
		["the cap would change the thinking budget", { model: { api: "anthropic-messages" } }],
	]) {
		test(`there is no refresh when ${name}`, async (t) => {
			const home = await warmHome(t, options);
			await converse(home);
			await sleep(2 * DELAY_MS);
			assert.deepEqual(home.mock.requests.map(isRefresh), [false, false]);
		});
	}

	for (const [name, options] of [
		["cacheWarming is streaming", { settings: { cacheWarming: "streaming" } }],
		["it pays only then", { tokens: MODEST }],
	]) {
		test(`refreshes last as long as the turn when ${name}`, async (t) => {
			const home = await warmHome(t, options);
			const pi = await converse(home);
			const calls = [["bash", { command: "until [ -e go ]; do sleep 0.1; done", timeout: 60 }]];
			const tokens = options.tokens ?? LARGE;
			home.mock.reply = ({ toolResults }) => ({ tokens, calls: toolResults.length ? [] : calls });
			const turn = pi.prompt("wait");
			await until("a refresh", () => refreshes(home).some(({ prompt }) => prompt === "wait"));
			home.write("project/go", "");
			await turn;
			home.mock.take();
			await sleep(2 * DELAY_MS);
			assert.deepEqual(refreshes(home), []);
		});
	}

	const endings = {
		"a new hold": (pi) => pi.command("@model:acme/mid"),
		"a model switch": (pi) => pi.send("set_model", { provider: "acme", modelId: "mid" }),
		"a compaction": (pi) => pi.send("compact"),
		"a move in the tree": async (pi) => {
			const { messages } = await pi.send("get_fork_messages");
			await pi.command(`/jump ${messages.at(-1).entryId}`);
		},
		"a failed request": async (pi, home) => {
			// It fails with a prompt size, so that the rule alone would go on.
			home.mock.reply = (request) => ({ tokens: LARGE, finish: isRefresh(request) ? "stop" : "content_filter" });
			assert.equal((await pi.prompt("third turn")).stopReason, "error");
		},
		"a failed refresh": async (_pi, home) => {
			home.mock.reply = () => ({ status: 500, error: "broken" });
			home.mock.take();
			await until("a refresh", () => refreshes(home)[0]);
		},
		"a suspend": async (pi) => {
			// Just after a refresh, so that none is caught between its decision and its sending.
			const from = booked(pi).length;
			await until("a refresh", () => booked(pi)[from]);
			pi.process.kill("SIGSTOP");
			await sleep(7 * DELAY_MS);
			pi.process.kill("SIGCONT");
		},
	};
	for (const [name, end] of Object.entries(endings)) {
		test(`refreshes end with ${name}`, async (t) => {
			const home = await warmHome(t);
			const pi = await converse(home);
			await until("a refresh", () => booked(pi)[0]);
			await end(pi, home);
			await assertQuiet(home);
		});
	}

	test("the end of a session cuts off a refresh that is under way", async (t) => {
		const home = await warmHome(t);
		const pi = await converse(home);
		home.mock.reply = () => ({ hang: true });
		const [, response] = await once(home.mock.server, "request", { signal: AbortSignal.timeout(60_000) });
		await pi.send("new_session");
		await until("the refresh to be cut off", () => response.closed);
	});

	test("a new request takes over from the last", async (t) => {
		const home = await warmHome(t);
		const pi = await converse(home);
		await pi.prompt("third turn");
		await until("a refresh", () => refreshes(home).some(({ prompt }) => prompt === "third turn"));
		home.mock.take();
		await until("three more", () => refreshes(home).length >= 3);
		assert.deepEqual([...new Set(refreshes(home).map(({ prompt }) => prompt))], ["third turn"]);
	});
});
