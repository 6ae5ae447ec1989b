import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeHome, runClaude, startClaude } from "./claude.js";
import { codexHome, runCodex } from "./codex.js";

/** Gives each request a size of its own, and returns the sizes so far. */
function numbered(mock, more = () => {}) {
	const served = [];
	mock.reply = (request) => {
		served.push(1000 * 2 ** served.length);
		return { tokens: served.at(-1), ...more(request) };
	};
	return served;
}

const sum = (numbers) => numbers.reduce((a, b) => a + b);

test("spend equals what Claude Code was served, over a subagent, a fork and a compaction", async (t) => {
	const home = await claudeHome(t);
	const launch = ["Agent", { description: "a task", prompt: "look", subagent_type: "Explore" }];
	const served = numbered(home.mock, () => (home.mock.requests.length === 1 ? { calls: [launch] } : {}));
	const { stdout } = await runClaude(home, ["-p", "go", "--allowedTools", "Agent", "--output-format", "json"]);
	const fork = await startClaude(home, ["--resume", JSON.parse(stdout).session_id, "--fork-session"]);
	for (const prompt of ["more", "/compact", "and more"]) await fork.say(prompt);
	await fork.quit();
	const { rows, totals } = await home.json("spend", "--by", "kind");
	assert.deepEqual([totals.requests, totals.cacheRead], [served.length, sum(served)]);
	assert.deepEqual(rows.map(({ key }) => key).sort(), ["side call", "subagent", "turn"]);
	const aside = rows.find(({ key }) => key === "side call").requests;
	assert.equal((await home.json("eval")).requests, served.length - aside);
});

test("Codex runs on route's pick, and spend equals what it was served, over a resume and a fork", async (t) => {
	const home = await codexHome(t);
	const served = numbered(home.mock);
	home.write("project/codex.json", { modelFilter: { include: ["openai/"] } });
	const { model, thinkingLevel } = await home.json("route", "fix it", "--config", "codex.json");
	const pick = ["-m", model.split("/")[1], "-c", `model_reasoning_effort=${thinkingLevel}`];
	const thread = await runCodex(home, [...pick, "fix it"]);
	assert.deepEqual([home.mock.requests[0].model, home.mock.requests[0].effort], [model, thinkingLevel]);
	await runCodex(home, ["resume", thread, "more"]);
	await runCodex(home, ["fork", thread, "another way"]);
	const { totals } = await home.json("spend");
	assert.deepEqual([totals.requests, totals.input, totals.cacheRead], [3, sum(served) / 2, sum(served) / 2]);
	assert.equal((await home.json("eval")).requests, 3);
});
