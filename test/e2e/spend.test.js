import assert from "node:assert/strict";
import { test } from "node:test";
import { CONFIG, Home, POOL, reading } from "./home.js";

// The mock's answers have five tokens, so each request is logged at a dollar.
const dollarEach = (model) => ({ ...model, cost: { input: 1e-8, output: 200_000, cacheRead: 0, cacheWrite: 0 } });
const cents = (dollars) => Math.round(100 * dollars);

test("spend finds in Pi's sessions the cash that the budget was charged", async (t) => {
	const modelOverrides = { ...CONFIG.modelOverrides };
	modelOverrides["acme/mid"] = { ...modelOverrides["acme/mid"], costCoef: 0.5 };
	const home = await Home.create(t, {
		pool: POOL.map(dollarEach),
		config: { budget: { week: 100 }, plans: { orbit: true }, modelOverrides },
		settings: { compaction: { keepRecentTokens: 1 } },
	});
	const pi = await home.pi();
	await pi.prompt("@model:orbit/big on the plan");
	home.mock.reply = reading(2);
	await pi.prompt("@model:acme/mid in cash");
	home.mock.reply = () => {};
	await pi.prompt("and again");
	await pi.send("compact");

	const served = home.mock.take();
	const inCash = served.filter((model) => model === "acme/mid").length;
	const { totals, rows } = await home.json("spend", "--by", "kind");
	const { budget } = await home.json("status");
	assert.deepEqual(rows.map(({ key }) => key).sort(), ["side call", "turn"]);
	assert.ok(inCash > 3);
	assert.deepEqual([totals.cash, budget[0].spent].map(cents), [50 * inCash, 50 * inCash]);
	assert.equal(cents(totals.plan), 100 * (served.length - inCash));
});
