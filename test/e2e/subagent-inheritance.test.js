// A parent on a model that the router could not have picked keeps its children on it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { agentFile, scout, startParent, workflow } from "./subagents.js";

const lead = { agent: "lead", task: "Delegate." };
const models = (asked) => [...new Set(asked.map((line) => line.replace(/:\w+$/, "")))];
const allOn = (model, ...names) => names.map((name) => `${name} ${model}`).sort();
const PRIVATE = allOn("local/private", "parent", "scout");

test("children of a model with no score inherit it, however they start", async (t) => {
	const files = { "agent/model-policy.json": { agents: { scout: { model: "acme/mid" } } } };
	const parent = await startParent(t, "orbit/top", { files });
	await parent.pi.send("set_model", { provider: "local", modelId: "private" });
	assert.deepEqual(models(await parent.run("scout[model=pi-router/auto] Look.")), ["scout local/private"]);
	assert.deepEqual(models(await parent.run("scout Look.")), ["scout local/private"]);
	for (const call of [scout, { ...scout, async: true }, { ...scout, model: "task/fast" }]) {
		assert.deepEqual(models(await parent.launch(call)), PRIVATE);
	}
	const text = workflow(scout, { ...scout, model: "pi-router/auto" }, { ...scout, model: "task/fast" });
	assert.deepEqual(models(await parent.launch({ workflow: true }, { text })), PRIVATE);
	assert.match(parent.result.content[0].text, /succeeded: 3/);
	assert.deepEqual(models(await parent.launch({ agent: "own", task: "Work." })), ["own orbit/top", PRIVATE[0]]);
	assert.match(await parent.pi.command("/model-policy explain scout"), /inherits local\/private.*has no score/);
	assert.match(await parent.pi.command("/model-policy status"), /subagents stay on local\/private/);

	await parent.pi.send("set_model", { provider: "orbit", modelId: "top" });
	assert.deepEqual(models(await parent.launch(scout)), ["parent orbit/top", "scout acme/mid"]);
});

test("tasks and chains inherit a model that the filter bars", async (t) => {
	const parent = await startParent(t, "orbit/top", { config: { modelFilter: { exclude: ["orbit"] } }, lists: true });
	for (const call of [{ tasks: [scout, scout] }, { chain: [scout, { parallel: [scout] }] }]) {
		assert.deepEqual(models(await parent.launch(call)), allOn("orbit/top", "parent", "scout"));
	}
});

test("a model outside Pi's scope reaches grandchildren, whose own pool would have it", async (t) => {
	const parent = await startParent(t, "orbit/top", { args: ["--models", "acme/*"] });
	for (const async of [false, true]) {
		const asked = await parent.launch({ ...lead, async }, { nested: { ...scout, async: false } });
		assert.deepEqual(models(asked), allOn("orbit/top", "lead", "parent", "scout"));
	}
});

test("a grandchild's own model is left alone, and a child's private one is inherited", async (t) => {
	const parent = await startParent(t, "orbit/big");
	const own = await parent.launch(lead, { nested: { agent: "own", task: "Work.", async: false } });
	assert.deepEqual(models(own), ["lead acme/mid", "own orbit/top", "parent orbit/big"]);
	const kept = await parent.launch({ ...lead, model: "local/private" }, { nested: { ...scout, async: false } });
	assert.deepEqual(models(kept), ["lead local/private", "parent orbit/big", "scout local/private"]);
});

test("a project's agent chooses its model only once the project is trusted", async (t) => {
	const files = { "project/.pi/agents/scout.md": agentFile("scout", "model: orbit/top\n") };
	const parent = await startParent(t, "pi-router/auto", { files });
	assert.deepEqual(await parent.launch(scout), ["parent acme/small", "scout acme/small:medium"]);
	parent.home.write("agent/trust.json", { [parent.home.path("project")]: true });
	assert.deepEqual(await parent.launch(scout), ["parent acme/small", "scout orbit/top:medium"]);
});
