// pi-subagents' own settings: model scopes and thinking levels.
import assert from "node:assert/strict";
import { test } from "node:test";
import { reviewer, scout, startParent, workflow } from "./subagents.js";

const enforced = (modelScope) => ({ subagents: { modelScope: { enforce: true, ...modelScope } } });

test("a child gets a model inside both the global scope and its own", async (t) => {
	const agents = { [reviewer.agent]: { allow: ["*/top", "*/small"] } };
	const scope = enforced({ allow: ["ORBIT/*", "acme/mid"], agents });
	const parent = await startParent(t, "orbit/big", scope);
	const both = ["ce-security-reviewer orbit/top:medium", "parent orbit/big", "scout acme/mid:medium"];
	assert.deepEqual(await parent.launch(scout), both.slice(1));
	assert.deepEqual(await parent.launch({ ...reviewer, async: true }), both.slice(0, 2));
	assert.deepEqual(await parent.launch({ workflow: true }, { text: workflow(scout, reviewer) }), both);
});

test("a strict scope that bars the parent's model still serves tasks, chains and an agent's own model", async (t) => {
	const parent = await startParent(t, "acme/mid", { ...enforced({ strict: true, allow: ["orbit/*"] }), lists: true });
	const own = { agent: "own", task: "Work." };
	const all = ["own orbit/top:medium", "parent acme/mid", "scout orbit/big:medium"];
	assert.deepEqual(await parent.launch(scout), all.slice(1));
	assert.deepEqual(await parent.launch({ tasks: [scout, own] }), all);
	assert.deepEqual(await parent.launch({ chain: [scout, { parallel: [scout, own] }, { agent: "scout" }] }), all);
});

test("a scope's reserved words are the parent's model and Pi's scoped models", async (t) => {
	const scope = enforced({ allow: ["scoped"], agents: { scout: { allow: ["inherit"] } } });
	const parent = await startParent(t, "orbit/top", { ...scope, args: ["--models", "acme/mid,orbit/top"] });
	assert.deepEqual(await parent.launch(scout), ["parent orbit/top", "scout orbit/top:medium"]);
	const worker = { agent: "worker", task: "Say hello." };
	assert.deepEqual(await parent.launch(worker), ["parent orbit/top", "worker acme/mid:medium"]);
});

test("a thinking level from the settings, the definition or the call is obeyed", async (t) => {
	// worker ships with high, and reviewer too: only the first is also the user's choice.
	const agentOverrides = { scout: { thinking: "high" }, worker: { thinking: "high" } };
	const parent = await startParent(t, "orbit/top", {
		subagents: { agentOverrides, defaultThinking: "minimal" },
		agents: { probe: "thinking: low\n" },
	});
	for (const [call, asked] of [
		[scout, "scout acme/small:high"],
		[{ agent: "worker", task: "Say hello." }, "worker acme/mid:high"],
		[{ agent: "reviewer", task: "Check." }, "reviewer orbit/big:medium"],
		[{ agent: "probe", task: "Look." }, "probe acme/small:low"],
		[reviewer, "ce-security-reviewer orbit/big:minimal"],
		[{ ...scout, options: { thinking: "low" } }, "scout acme/small:low"],
	]) {
		assert.deepEqual(await parent.launch(call), [asked, "parent orbit/top"].sort());
	}
	const inWorkflow = await parent.launch({ workflow: true }, { text: workflow(scout) });
	assert.deepEqual(inWorkflow, ["parent orbit/top", "scout acme/small:high"]);
});

test("a child from /run obeys its scope and its level", async (t) => {
	const modelScope = { enforce: true, allow: ["scoped"] };
	const subagents = { modelScope, agentOverrides: { scout: { thinking: "high" } } };
	const parent = await startParent(t, "pi-router/auto", { subagents, args: ["--models", "orbit/*"] });
	assert.deepEqual(await parent.run("scout Look."), ["scout orbit/big:high"]);
	assert.match(parent.report, /Workflow completed/);
});
