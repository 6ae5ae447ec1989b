import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY, Home, LONG, POOL, ROOT, reading, WITH_PRIVATE } from "./home.js";
import { until } from "./pi.js";
import { scout, startParent } from "./subagents.js";

const LEDGER = "agent/pi-auto/ledger.jsonl";
const ROUTER = ["--model", "pi-router/auto"];
const TOP = ["--model", "orbit/top"];
const SPENT = /budget is spent/;

// The mock's answers have five tokens, so each request costs a dollar.
const dollarEach = (model) =>
	model.cost ? { ...model, cost: { input: 1e-8, output: 200_000, cacheRead: 0, cacheWrite: 0 } } : model;
const AT_A_DOLLAR = WITH_PRIVATE.map(dollarEach);

// No test here makes enough charges for the ledger to sum them up.
const charges = (home) =>
	home
		.read(LEDGER)
		.trim()
		.split("\n")
		.map((line) => JSON.parse(line))
		.filter(({ cash }) => cash);
const dollars = (home) => Math.round(charges(home).reduce((sum, { cash }) => sum + cash, 0) * 1e3) / 1e3;
const budgeted = (t, budget, { config, ...options } = {}) =>
	Home.create(t, { pool: AT_A_DOLLAR, ...options, config: { budget, ...config } });

/** Runs the program through a script that starts with these lines. */
function wrap(home, lines) {
	home.write("program", `#!/bin/sh\n${lines}\nexec "${BINARY}" "$@"\n`);
	chmodSync(home.path("program"), 0o755);
	home.env.PI_AUTO_BIN = home.path("program");
}

test("a spent budget stops turns, pins, holds, tasks and hand-picked models, here and elsewhere", async (t) => {
	const home = await budgeted(t, { day: 3 }, { settings: { compaction: { keepRecentTokens: 1 } } });
	cpSync(join(ROOT, "examples", "consumer"), home.path("agent/extensions/consumer"), { recursive: true });
	home.mock.reply = reading(9);
	const pi = await home.pi();
	assert.match(
		(await pi.prompt("a secret prompt")).errorMessage,
		/day's budget is spent: \$3.00 of \$3.00.*auto allow/,
	);
	assert.equal(home.mock.take().length, 3);
	assert.doesNotMatch(home.read(LEDGER), /secret/);

	for (const prompt of ["hi", "@ultra hi", "@model:orbit/top hi"])
		assert.match((await pi.prompt(prompt)).errorMessage, SPENT);
	await pi.command("/auto reset");
	await pi.command("/title some text");
	assert.match(JSON.stringify(pi.events.findLast(({ type }) => type === "extension_error")), SPENT);
	await pi.send("set_model", { provider: "orbit", modelId: "top" });
	assert.match((await pi.prompt("hi")).errorMessage, SPENT);
	await assert.rejects(pi.send("compact"), SPENT);
	for (const model of ["pi-router/auto", "task/fast", "acme/mid"]) {
		const { code, stderr } = await home.run(["--model", model, "--no-session", "-p", "hi"]);
		assert.equal(code, 1);
		assert.match(stderr, SPENT);
	}
	await assert.rejects(home.cli("route", "hi"), SPENT);
	assert.deepEqual(home.mock.take(), []);
	assert.deepEqual((await home.json("status")).cooldowns, []);

	home.mock.reply = () => {};
	await pi.prompt("@model:local/private hi");
	assert.deepEqual(home.mock.take(), ["local/private"]);
});

test("work moves to a plan when cash ends, and the classifier is not asked", async (t) => {
	const config = { plans: { acme: true }, classifierModel: "orbit/big" };
	const home = await Home.create(t, { config: { budget: { month: 0 }, ...config } });
	const pi = await home.pi();
	for (const prompt of [LONG, "@ultra hi"]) await pi.prompt(prompt);
	assert.deepEqual(home.mock.take(), ["acme/mid", "acme/mid"]);
});

test("every kind of request is charged once", async (t) => {
	const options = { config: { classifierModel: "acme/small" }, settings: { compaction: { keepRecentTokens: 1 } } };
	const home = await budgeted(t, { week: 100 }, options);
	cpSync(join(ROOT, "examples", "consumer"), home.path("agent/extensions/consumer"), { recursive: true });
	const pi = await home.pi();
	let asked = 0;
	for (const step of [
		() => pi.prompt("hi"),
		() => pi.command("/title some text"),
		() => pi.send("compact"),
		() => pi.send("set_model", { provider: "orbit", modelId: "top" }).then(() => pi.prompt("by hand")),
		() => home.run(["--model", "task/fast", "--no-session", "-p", "hi"]),
		async () => {
			home.mock.reply = () => ({ finish: "content_filter" });
			assert.equal((await pi.prompt("fails, with usage")).stopReason, "error");
		},
	]) {
		await step();
		assert.ok(home.mock.requests.length > asked);
		asked = home.mock.requests.length;
		await until(`charge number ${asked}`, () => dollars(home) >= asked);
	}
	await pi.quit();
	assert.ok(home.mock.requests.some(({ all }) => all.includes("You grade one request")));
	assert.equal(dollars(home), asked);
});

test("cache refreshes are charged, and end with the budget", async (t) => {
	const pool = POOL.map((model) => ({ ...model, promptCache: { short: 11 } }));
	const refreshUntilSpent = async (args, prompt) => {
		// Each request costs $1.50.
		const home = await budgeted(t, { day: 5.9 }, { pool });
		home.mock.reply = () => ({ tokens: 150_000 });
		const pi = await home.pi(args);
		await pi.prompt(prompt);
		await pi.prompt("two");
		await until("the refreshes", () => charges(home).length === 4);
		await sleep(2500);
		assert.equal(home.mock.requests.length, 4);
	};
	await Promise.all([refreshUntilSpent(ROUTER, "@model:orbit/top one"), refreshUntilSpent(TOP, "one")]);
});

test("the session's budget, its warning and /auto allow survive a resume", async (t) => {
	const home = await budgeted(t, { session: 5 });
	home.mock.reply = reading(9);
	const first = await home.pi(TOP);
	await first.prompt("hi");
	assert.deepEqual(first.notices().match(/\S+(?= of the session's \$5.00 is spent)/g), ["$4.00", "$5.00"]);
	assert.match(await first.command("/auto allow lots"), /takes dollars.*not "lots"/);
	await first.command("/auto acme/mid");
	assert.match(await first.command("/auto allow 2"), /\$5.00 of the session's \$7.00/);
	await first.quit();
	home.mock.take();

	const resumed = await home.pi(["--continue"]);
	assert.match((await resumed.prompt("go on")).errorMessage, /\$7.00 of \$7.00/);
	assert.deepEqual(home.mock.take(), ["acme/mid", "acme/mid"]);
	assert.doesNotMatch(resumed.notices(), /dearer/);
	await resumed.send("new_session");
	await resumed.prompt("afresh");
	assert.equal(home.mock.take().length, 5);
	await home.run([...TOP, "--no-session", "-p", "hi"]);
	assert.equal(home.mock.take().length, 5);
});

for (const async of [false, true]) {
	test(`a subagent in the ${async ? "background" : "foreground"} shares its parent's budget`, async (t) => {
		const options = { pool: AT_A_DOLLAR, config: { budget: { session: 2 } } };
		const parent = await startParent(t, "local/private", options);
		const { home } = parent;
		const cash = () => home.mock.requests.filter(({ model }) => model !== "local/private").length;
		for (const [call, requests] of [
			[{ ...scout, model: "acme/mid" }, 1],
			[{ agent: "own", task: "Go." }, 1],
			[{ agent: "own", task: "Go." }, 0],
		]) {
			await parent.call({ ...call, async });
			assert.equal(cash(), requests);
		}
		const { sessionId } = await parent.pi.send("get_state");
		assert.deepEqual(
			charges(home).map(({ session }) => session),
			[sessionId, sessionId],
		);
	});
}

test("a damaged ledger stops cash until it is mended, and free models go on", async (t) => {
	const home = await budgeted(t, { day: 9 });
	const pi = await home.pi();
	await pi.prompt("hi");
	const whole = home.read(LEDGER);
	home.write(LEDGER, whole.slice(0, -9));
	assert.match((await pi.prompt("hi")).errorMessage, /ledger.jsonl:2 is damaged.*Remove that line/);
	assert.match((await home.run([...TOP, "-p", "hi"])).stderr, /ledger.jsonl:2 is damaged/);
	assert.equal((await home.run(["--model", "local/private", "-p", "hi"])).code, 0);
	home.write(LEDGER, whole);
	await pi.prompt("hi");
	assert.deepEqual([home.mock.take().length, dollars(home)], [3, 2]);
});

test("a full disk stops cash before a charge can be lost", async (t) => {
	const home = await budgeted(t, { day: 100 });
	wrap(home, "ulimit -f 2");
	home.mock.reply = reading(99);
	for (const args of [TOP, ROUTER]) {
		const { code, stderr } = await home.run([...args, "-p", "hi"]);
		assert.equal(code, 1);
		assert.match(stderr, /no cash is spent.*ledger.jsonl cannot be written/);
	}
	assert.ok(dollars(home) > 0);
	assert.equal(dollars(home), home.mock.take().length);
});

test("with the program lost, a budget stops cash", async (t) => {
	const home = await budgeted(t, { day: 9 });
	wrap(home, `[ -e "${home.path("broken")}" ] && exit 1`);
	const pi = await home.pi();
	await pi.prompt("hi");
	home.write("broken", "");
	for (const pid of pi.servers()) process.kill(pid, "SIGKILL");
	assert.match((await pi.prompt("hi")).errorMessage, /budget cannot be counted/);
	rmSync(home.path("broken"));
	await pi.prompt("hi");
	assert.deepEqual([home.mock.take().length, dollars(home)], [2, 2]);
});

test("nothing is stored until a budget is set, which a running session then obeys", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi(TOP);
	await pi.prompt("hi");
	assert.ok(!existsSync(home.path(LEDGER)));
	assert.deepEqual(readdirSync(home.path("agent/pi-auto")), ["pool.json"]);
	home.configure({ budget: { day: 0 } });
	assert.match((await pi.prompt("hi")).errorMessage, SPENT);
	assert.equal(home.mock.take().length, 1);
});

test("twenty processes, some killed, lose no charge and overshoot by a request each at most", async (t) => {
	const [PROCESSES, KILLED, LIMIT] = [20, 6, 200];
	const home = await budgeted(t, { month: LIMIT });
	const all = [];
	// Started all at once, they would outlast the extension's patience on a small machine.
	while (all.length < PROCESSES) all.push(...(await Promise.all([home.pi(ROUTER), home.pi(TOP)])));

	let seed = 13;
	const random = (below) => {
		seed = (seed * 48271) % 2147483647;
		return seed % below;
	};
	const living = [...all];
	const deaths = Array.from({ length: KILLED }, () => ({
		at: PROCESSES + random(LIMIT - 2 * PROCESSES),
		pi: living.splice(random(living.length), 1)[0],
	}));
	for (const death of deaths) death.pids = [death.pi.process.pid, ...(random(2) ? death.pi.servers() : [])];
	home.mock.reply = (request) => {
		for (const { at, pids } of deaths)
			if (at === home.mock.requests.length) for (const pid of pids) process.kill(pid, "SIGKILL");
		return reading(LIMIT)(request);
	};
	for (const { pi } of deaths) pi.process.stdin.write(`${JSON.stringify({ type: "prompt", message: "go" })}\n`);
	for (const last of await Promise.all(living.map((pi) => pi.prompt("go")))) assert.match(last.errorMessage, SPENT);

	const isPaid = ({ type, message }) => type === "message_end" && message.usage?.cost.total > 0;
	const [sent, recorded] = [home.mock.requests.length, dollars(home)];
	for (const pi of all) {
		const { sessionId } = pi.events.find(({ command }) => command === "get_state").data;
		const unseen =
			charges(home).filter(({ session }) => session === sessionId).length - pi.events.filter(isPaid).length;
		assert.ok(living.includes(pi) ? unseen === 0 : unseen >= 0, `${unseen} more charges than answers`);
	}
	t.diagnostic(`$${sent} sent and $${recorded} recorded against $${LIMIT}`);
	assert.ok(recorded >= LIMIT && sent - recorded <= KILLED && sent <= LIMIT + PROCESSES);
});
