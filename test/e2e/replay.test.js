// Replaying what the router itself routed gives the bill that was paid.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CONFIG, LONG, POOL, reading } from "./home.js";
import { reviewer, scout, startParent, workflow } from "./subagents.js";

/** Returns what the mock's requests cost at the pool's prices. It reports no caching, and 5 tokens out. */
function billOf(requests, coefficients) {
	const dollars = requests.map(({ model, all }) => {
		const { cost } = POOL.find(({ provider, id }) => `${provider}/${id}` === model);
		return ((Math.ceil(all.length / 4) * cost.input + 5 * cost.output) / 1e6) * (coefficients[model] ?? 1);
	});
	return dollars.reduce((sum, each) => sum + each);
}

function near(actual, expected) {
	assert.ok(Math.abs(actual / expected - 1) < 0.001, `${actual} is not ${expected}`);
}

async function replaysToTheBill(t, coefficients) {
	const modelOverrides = structuredClone(CONFIG.modelOverrides);
	for (const [model, costCoef] of Object.entries(coefficients)) modelOverrides[model].costCoef = costCoef;
	const config = { strategy: "value", modelOverrides };
	const parent = await startParent(t, "pi-router/auto", { config, agents: { kim: "" } });
	const { home, pi } = parent;
	const requests = [];
	for (const work of [
		() => parent.launch(scout),
		() => parent.call({ ...reviewer, async: true }),
		() => parent.launch({ agent: "own", task: "Think." }),
		() => parent.launch({ ...scout, model: "orbit/big" }),
		() => parent.launch({ agent: "kim", task: "Go on.", context: "fork" }),
		() => parent.launch({ agent: "lead", task: "Delegate." }, { nested: { ...scout, async: false } }),
		() => parent.launch({ workflow: true }, { text: workflow(scout, reviewer) }),
		() => parent.run("scout Look."),
		() => {
			home.mock.reply = reading(2);
			return pi.prompt(`@high ${LONG}`);
		},
	]) {
		await work();
		requests.push(...home.mock.requests.splice(0));
	}

	const report = await home.json("eval");
	assert.deepEqual([report.sessions, report.turns, report.requests], [1, 8, requests.length]);
	assert.equal(report.recorded.other, 0);
	const paid = billOf(requests, coefficients);
	near(report.recorded.cost, paid);
	near(report.policies.find(({ name }) => name === "router").cost, paid);
	return report;
}

test("with subagents of every kind, the replay gives the bill", async (t) => {
	assert.equal((await replaysToTheBill(t, {})).priceBasis, "list prices");
});

test("with costCoef, the bill and the replay are both at the user's prices", async (t) => {
	assert.equal((await replaysToTheBill(t, { "acme/mid": 0.5, "orbit/big": 0.8 })).priceBasis, "your own prices");
});
