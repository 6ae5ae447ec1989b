import assert from "node:assert/strict";
import { test } from "node:test";
import { Home, LONG, POOL, reading } from "./home.js";

test("an easy and a hard turn go to different models, at the benchmark's effort", async (t) => {
	const model = { ...POOL[1], provider: "shop", thinkingLevelMap: { xhigh: "xhigh" }, cost: undefined };
	const pool = [
		{ ...model, id: "gpt-5.4-nano" },
		{ ...model, id: "claude-fable-5" },
	];
	const home = await Home.create(t, { pool, config: { modelOverrides: {} } });
	const pi = await home.pi();
	await pi.prompt("hello");
	await pi.prompt(LONG);
	assert.deepEqual(
		home.mock.requests.map(({ model, effort }) => `${model}:${effort}`),
		["shop/gpt-5.4-nano:medium", "shop/claude-fable-5:xhigh"],
	);
	assert.deepEqual(
		pi.events.filter(({ statusKey }) => statusKey === "pi-auto").map(({ statusText }) => statusText),
		["auto", "auto: low", "auto: ultra"],
	);
});

test("tool continuations stay put, and escalation moves from the turn after it is set", async (t) => {
	const home = await Home.create(t);
	home.mock.reply = reading(3);
	const pi = await home.pi();
	await pi.prompt("look around");
	assert.deepEqual(home.mock.take(), Array(4).fill("acme/small"));
	home.configure({ escalation: { afterRequests: 2, mode: "high" } });
	await pi.prompt("once more");
	assert.deepEqual(home.mock.take(), ["acme/small", "acme/small", "orbit/big", "orbit/big"]);
});

test("a pin is obeyed and stripped on any turn", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi();
	await pi.prompt("@high fix it");
	await pi.prompt("@ultra and this");
	assert.deepEqual(
		home.mock.requests.map(({ model, prompt }) => [model, prompt]),
		[
			["orbit/big", "fix it"],
			["orbit/top", "and this"],
		],
	);
});

test("a pin works on stdin, and an unknown pinned model calls nothing", async (t) => {
	const home = await Home.create(t);
	assert.equal((await home.run(["--model", "pi-router/auto", "-p"], "@model:orbit/top:low hi")).stdout, "done\n");
	assert.equal(home.mock.requests[0].effort, "low");
	assert.deepEqual(home.mock.take(), ["orbit/top"]);
	const { code, stderr } = await home.run(["--model", "pi-router/auto", "-p"], "@model:orbit/top-500 hi");
	assert.equal(code, 1);
	assert.match(stderr, /unknown model "orbit\/top-500" \(valid: .*orbit\/top/);
	assert.deepEqual(home.mock.take(), []);
});

test("resume, fork and compaction keep working", async (t) => {
	const home = await Home.create(t, {
		config: { cacheAware: false },
		settings: { compaction: { keepRecentTokens: 1 } },
	});
	const first = await home.pi();
	await first.prompt("@ultra design it");
	const { sessionFile } = await first.send("get_state");
	await first.quit();

	const pi = await home.pi(["--session", sessionFile]);
	await pi.prompt("ok go");
	await pi.prompt("yes");
	assert.deepEqual(home.mock.take(), ["orbit/top", "orbit/top", "orbit/big"]);

	const { messages } = await pi.send("get_fork_messages");
	await pi.send("fork", { entryId: messages[1].entryId });
	await pi.prompt("go on");
	assert.deepEqual(home.mock.take(), ["orbit/top"]);
	assert.equal(pi.servers().length, 1);

	await pi.send("compact");
	assert.deepEqual([...new Set(home.mock.take())], ["orbit/top"]);
	await pi.prompt("yes");
	assert.deepEqual(home.mock.take(), ["orbit/big"]);
});

test("a replay of the session gives the picks that were made live", async (t) => {
	const home = await Home.create(t, {
		config: { escalation: { afterRequests: 3, mode: "ultra" }, log: true },
		settings: { compaction: { keepRecentTokens: 1 } },
	});
	const pi = await home.pi();
	const turns = [
		["@high start 🙂", 1, 9000],
		["ok", 0, 20000],
		["yes", 4, 60000],
		["compact"],
		[LONG, 2, 130000],
		["x".repeat(130), 0, 5000],
		["订单服务".repeat(70), 1, 6000],
	];
	const live = [];
	for (const [prompt, reads, tokens] of turns) {
		home.mock.reply = (request) => ({ ...reading(reads)(request), tokens });
		if (prompt === "compact") await pi.send("compact");
		else await pi.prompt(prompt);
		const asked = home.mock.requests.splice(0);
		if (prompt !== "compact") live.push(...asked.map(({ model, effort }) => `${model},${effort}`));
	}
	await home.cli("eval", "--trace", home.path("trace.csv"));
	const rows = home
		.read("trace.csv")
		.trim()
		.split("\n")
		.slice(1)
		.map((row) => row.split(","));
	assert.deepEqual(
		rows.map((row) => `${row[2]},${row[3]}`),
		live,
	);
	assert.ok(new Set(live).size >= 3);

	const log = home.read("project/.pi/router.log");
	const logged = log
		.trim()
		.split("\n")
		.map((line) => JSON.parse(line))
		.filter(({ request }) => request !== "direct");
	assert.deepEqual(
		logged.map(({ score }) => score),
		rows.map((row) => Number(row[5])),
	);
	assert.doesNotMatch(log, /Explain this|订单/);
});

test("the snapshot honours the scope and holds no key or address; /auto reports", async (t) => {
	const home = await Home.create(t, { settings: { enabledModels: ["pi-router/auto", "acme/mid:low", "orbit/top"] } });
	const pi = await home.pi();
	await pi.prompt("hello");
	assert.deepEqual(
		home.mock.requests.map(({ model, effort }) => `${model}:${effort}`),
		["acme/mid:low"],
	);
	assert.equal(await home.cli("route", "hello"), "acme/mid:low\n");
	assert.doesNotMatch(home.read("agent/pi-auto/pool.json"), /dummy-key|127\.0\.0\.1/);
	assert.match(
		await pi.command("/auto"),
		/Last decision: acme\/mid:low.*Reason: score.*Spent in this session: \$0\.00\d\d.*2 models.*Frontier/s,
	);
});

test("a config error fails the turn with its place, until it is repaired", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi();
	await pi.prompt("hello");
	home.configure({ modelFliter: {} });
	assert.match(
		(await pi.prompt("again")).errorMessage,
		/model-router\.json:1: unknown key "modelFliter"; did you mean "modelFilter"/,
	);
	home.configure({ classifier: { timeoutMs: "soon" } });
	assert.equal((await pi.prompt("again")).stopReason, "error");
	assert.match(pi.notices(), /timeoutMs: expected a whole number/);
	assert.ok(!pi.events.some(({ type }) => type === "auto_retry_start"));
	home.configure({ modelFilter: { exclude: ["acme"] } });
	await pi.prompt("again");
	assert.deepEqual(home.mock.take(), ["acme/small", "orbit/big"]);
});

test("an untrusted project's config can narrow the filter and do nothing else", async (t) => {
	const home = await Home.create(t, { config: { modelFilter: { exclude: ["big"] } } });
	home.write("project/.pi/model-router.json", { modelFilter: { exclude: ["top"] }, modeModels: { low: "orbit/big" } });
	home.write("project/AGENTS.md", '<active_agent name="oracle"/>\n');
	const untrusted = await home.pi();
	await untrusted.prompt("hello");
	await untrusted.prompt("@ultra again");
	assert.deepEqual(home.mock.take(), ["acme/small", "acme/mid"]);
	assert.equal(untrusted.notices().match(/is ignored.*\/trust/g).length, 1);

	home.write("agent/trust.json", { [home.path("project")]: true });
	await home.run(["--model", "pi-router/auto", "-p", "hello"]);
	await home.run(["--model", "pi-router/auto", "--no-approve", "-p", "hello"]);
	assert.deepEqual(home.mock.take(), ["orbit/big", "acme/small"]);
});

test("a model that Pi's reserveTokens would make it compact for is passed over", async (t) => {
	const home = await Home.create(t, { settings: { compaction: { reserveTokens: 80000 } } });
	await home.run(["--model", "pi-router/auto", "-p", "hello"]);
	assert.deepEqual(home.mock.take(), ["acme/mid"]);
});
