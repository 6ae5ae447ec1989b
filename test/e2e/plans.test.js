import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Home, POOL } from "./home.js";
import { reviewer, startParent } from "./subagents.js";

// Three providers sell the same model, and the one that is no plan is the cheapest.
const [, MID] = POOL;
const pool = ["first", "second", "card"].map((provider) => ({ ...MID, provider }));
const modelOverrides = { mid: { intelligence: 78 }, "second/*": { costCoef: 1.5 }, "card/*": { costCoef: 0.9 } };
const start = (t, config, options) =>
	Home.create(t, { pool, config: { strategy: "value", modelOverrides, ...config }, ...options });

const DAY = 86_400;
const week = (percent, seconds = 6 * DAY) => ({
	"x-codex-secondary-used-percent": String(percent),
	"x-codex-secondary-window-minutes": "10080",
	"x-codex-secondary-reset-after-seconds": String(seconds),
});
const fiveHours = (share, seconds) => ({
	"anthropic-ratelimit-unified-5h-utilization": String(share),
	"anthropic-ratelimit-unified-5h-reset": String(Math.ceil(Date.now() / 1000) + seconds),
});
const statusOf = (pi) => pi.events.findLast(({ statusKey }) => statusKey === "pi-auto").statusText;
const cashNotices = (pi) => pi.notices().match(/.*costs cash.*/g) ?? [];
const readings = async (home) =>
	(await home.json("status")).plans.map(({ provider, window, used }) => [provider, window, used]);

test("work goes to a plan, then to a second, then to cash with one notice, in every process", async (t) => {
	const home = await start(t, { plans: { first: true, second: true } });
	const pi = await home.pi();
	let headers = { "first/mid": week(5) };
	home.mock.reply = ({ model }) => ({ headers: headers[model] });
	await pi.prompt("hello");
	assert.match(statusOf(pi), /^auto: \w+ · first 7d 5%$/);

	headers = { "first/mid": week(90), "second/mid": fiveHours(0.92, 4 * 3600) };
	for (const _ of [1, 2]) await pi.prompt("hello");
	assert.deepEqual(home.mock.take(), ["first/mid", "first/mid", "second/mid"]);
	assert.equal(pi.notices(), "");

	for (const _ of [1, 2]) await pi.prompt("hello");
	assert.deepEqual(home.mock.take(), ["card/mid", "card/mid"]);
	assert.equal(cashNotices(pi).length, 1);
	assert.match(
		pi.notices(),
		/card\/mid, which costs cash: first's 7d window is ahead of pace, 90% used until .*\d:\d\d/,
	);
	assert.match(await pi.command("/auto"), /█░ {2}90% {2}first 7d, resets .*\n +at this pace, runs out \w+ \d\d:\d\d/);

	const other = await home.pi();
	await other.prompt("hello");
	assert.equal(other.events.find(({ statusKey }) => statusKey === "pi-auto").statusText, "auto · second 5h 92%");
	assert.deepEqual(home.mock.take(), ["card/mid"]);
});

test("work comes back after the reset, and the next move to cash is told again", async (t) => {
	const home = await start(t, { modelFilter: { exclude: ["second"] } });
	const pi = await home.pi();
	const report = (headers) =>
		home.cli("cooldowns", "report", "first/mid", ...Object.entries(headers).map(([k, v]) => `--header=${k}:${v}`));
	await report(week(100, 4));
	await pi.prompt("hello");
	assert.match(
		pi.notices(),
		/^pi-auto: work goes to card\/mid, which costs cash: first's 7d window is spent until [^\n]*$/,
	);

	await sleep(Date.parse((await home.json("status")).plans[0].resetsAt) - Date.now() + 50);
	home.mock.reply = ({ model }) => ({ headers: model === "first/mid" ? week(100) : undefined });
	for (const _ of [1, 2]) await pi.prompt("hello");
	assert.deepEqual(home.mock.take(), ["card/mid", "first/mid", "card/mid"]);
	assert.equal(cashNotices(pi).length, 2);
});

test("a model picked by hand gives readings, and its overage is told once", async (t) => {
	const home = await start(t);
	const pi = await home.pi(["--model", "first/mid"]);
	home.mock.reply = () => ({ headers: fiveHours(0.4, 3600) });
	await pi.prompt("hello");
	assert.deepEqual(await readings(home), [["first", "5h", 0.4]]);
	home.mock.reply = () => ({ headers: fiveHours(1.01, 3600) });
	for (const _ of [1, 2]) await pi.prompt("hello");
	assert.equal(cashNotices(pi).length, 1);
	assert.match(pi.notices(), /spent until .* billed as extra usage/);
});

test("Codex's WebSocket gives readings", async (t) => {
	const home = await start(t, {}, { pool: [{ ...pool[0], api: "openai-codex-responses" }] });
	const primary = { used_percent: 31, window_minutes: 300, reset_after_seconds: 600 };
	home.mock.reply = () => ({ events: [{ type: "codex.rate_limits", rate_limits: { primary, secondary: null } }] });
	await (await home.pi()).prompt("hello");
	assert.deepEqual(await readings(home), [["first", "5h", 0.31]]);
});

test("a subagent's answers give readings", async (t) => {
	const { home, pi } = await startParent(t, "acme/small");
	home.mock.reply = ({ agent, toolResults }) => {
		if (agent) return { headers: week(12) };
		if (toolResults.length === 0) return { calls: [["subagent", { ...reviewer, async: false }]] };
	};
	await pi.prompt("hello");
	const [provider] = home.mock.requests.find(({ agent }) => agent).model.split("/");
	assert.deepEqual(await readings(home), [[provider, "7d", 0.12]]);
});

test("limits by the minute make no plan, and change nothing", async (t) => {
	const home = await start(t);
	const pi = await home.pi();
	home.mock.reply = () => ({ headers: { "x-ratelimit-limit-requests": "60", "x-ratelimit-remaining-requests": "9" } });
	for (const _ of [1, 2]) await pi.prompt("hello");
	assert.deepEqual(home.mock.take(), ["card/mid", "card/mid"]);
	assert.deepEqual([await readings(home), pi.notices()], [[], ""]);
	assert.match(statusOf(pi), /^auto: \w+$/);
});

test("subagents that leave a spent plan are announced once", async (t) => {
	const parent = await startParent(t, "acme/small");
	const spent = Object.entries(week(100)).map(([name, value]) => `--header=${name}:${value}`);
	await parent.home.cli("cooldowns", "report", "orbit/big", ...spent);
	for (const _ of [1, 2]) assert.match(String(await parent.launch(reviewer)), /reviewer acme\//);
	assert.equal(cashNotices(parent.pi).length, 1);
});

test("the status line counts the answer that has just come against the budget", async (t) => {
	const home = await start(t, { budget: { day: 1 } });
	const pi = await home.pi();
	home.mock.reply = () => ({ tokens: 100_000 });
	await pi.prompt("hello");
	assert.match(statusOf(pi), / · day \$0\.09 of \$1\.00$/);
});
