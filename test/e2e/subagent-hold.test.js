// A model named with @model: covers the session's subagents.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "./pi.js";
import { scout, startParent, workflow } from "./subagents.js";

const lead = { agent: "lead", task: "Delegate." };
const PARENT = "parent local/private";
const SCOUT = "scout local/private:low";

async function held(t, options) {
	const parent = await startParent(t, "pi-router/auto", options);
	await parent.pi.command("@model:local/private:low");
	return parent;
}

test("a hold outranks the policy and virtual models, until it is reset", async (t) => {
	const files = { "agent/model-policy.json": { agents: { scout: { model: "acme/mid" } } } };
	const parent = await held(t, { files });
	assert.deepEqual(await parent.run("scout Look."), [SCOUT]);
	assert.deepEqual(await parent.run("scout[model=task/fast] Look."), [SCOUT]);
	assert.deepEqual(await parent.run("scout Look. --bg"), [PARENT, SCOUT]);
	const indirect = ["pi-router/auto", "task/frontier", "inherit"].map((model) => ({ ...scout, model }));
	for (const call of [scout, { ...scout, async: true }, { ...scout, options: { context: "fork" } }, ...indirect]) {
		assert.deepEqual(await parent.launch(call), [PARENT, SCOUT]);
	}
	assert.deepEqual(await parent.launch({ workflow: true }, { text: workflow(scout, ...indirect) }), [PARENT, SCOUT]);
	assert.match(parent.result.content[0].text, /succeeded: 4/);
	const leveled = await parent.launch({ ...scout, model: "pi-router/auto:high" });
	assert.deepEqual(leveled, [PARENT, "scout local/private:high"]);
	assert.deepEqual(await parent.launch({ agent: "own", task: "Work." }), ["own orbit/top:medium", PARENT]);

	await parent.pi.command("/auto reset");
	assert.deepEqual(await parent.run("scout Look."), ["scout acme/mid:medium"]);
});

test("a hold covers tasks, chains and /run, in a session that has no file", async (t) => {
	const parent = await held(t, { lists: true, args: ["--no-session"] });
	assert.deepEqual(await parent.launch({ tasks: [scout, scout], model: "task/fast" }), [PARENT, SCOUT]);
	assert.deepEqual(await parent.launch({ chain: [scout, { parallel: [scout] }] }), [PARENT, SCOUT]);
	assert.deepEqual(await parent.run("scout Look."), [SCOUT]);
});

test("a hold on a model that the router could pick reaches grandchildren", async (t) => {
	const parent = await startParent(t, "pi-router/auto");
	await parent.pi.command("@model:orbit/top:low");
	const all = ["lead orbit/top:low", "parent orbit/top", "scout orbit/top:low"];
	for (const async of [false, true]) {
		assert.deepEqual(await parent.launch({ ...lead, async }, { nested: { ...scout, async: false } }), all);
	}
	const nestedText = workflow({ ...scout, model: "pi-router/auto" });
	assert.deepEqual(await parent.launch(lead, { nested: { workflow: true, async: false }, nestedText }), all);
	const below = await parent.launch({ ...lead, model: "acme/mid:low" }, { nested: { ...scout, async: false } });
	assert.deepEqual(below, ["lead acme/mid:low", ...all.slice(1)]);
});

test("a launch that cannot have the held model is blocked with the cause", async (t) => {
	const modelScope = { enforce: true, agents: { scout: { allow: ["acme/*"] } } };
	const runner = "runner:\n  type: external-cli\n  command: /bin/true";
	const files = { "agent/agents/outside.md": `---\nname: outside\ndescription: Remote\n${runner}\n---\nWork.\n` };
	const parent = await held(t, { subagents: { modelScope }, files });
	const outOfScope = /local\/private, is outside the enforced subagents.modelScope/;
	assert.deepEqual(await parent.call({ ...scout, async: false }), [PARENT]);
	assert.match(parent.error, outOfScope);
	assert.deepEqual(await parent.call({ workflow: true, async: false }, { text: workflow(scout) }), [PARENT]);
	assert.deepEqual(await parent.run("scout Look."), []);
	assert.match(parent.report, outOfScope);
	assert.deepEqual(await parent.call({ agent: "outside", task: "Work." }), [PARENT]);
	assert.match(parent.error, /outside runs outside Pi/);

	await parent.pi.command("@model:local/privat");
	assert.deepEqual(await parent.run("worker Work."), []);
	assert.match(parent.report, /did you mean/);
	await parent.pi.send("set_model", { provider: "local", modelId: "private" });
	assert.deepEqual(await parent.call({ agent: "worker", task: "Work.", async: false }), [PARENT]);
	assert.match(parent.error, /did you mean "local\/private"/);
});

test("with the program lost, a held session launches nothing", async (t) => {
	const parent = await held(t, { wrapped: true });
	await parent.pi.prompt("hi");
	parent.home.write("program", "#!/bin/sh\nexit 1\n");
	for (const id of parent.pi.servers()) process.kill(id, "SIGKILL");
	assert.deepEqual(await parent.call({ ...scout, async: false }), [PARENT]);
	assert.match(parent.error, /^pi-auto: /);
});

test("a child that began elsewhere is not resumed under a hold", async (t) => {
	const parent = await startParent(t, "pi-router/auto");
	await parent.launch(scout);
	const id = parent.result.details.runId;
	await parent.pi.command("@model:local/private");
	const asked = await parent.call({ action: "resume", id, message: "And the secret?" });
	await until("the refusal", () => JSON.stringify(parent.pi.events).includes("began on acme/small"));
	assert.deepEqual(asked, [PARENT]);
	assert.deepEqual(new Set(parent.home.mock.take()), new Set(["local/private"]));
});

test("a model that the router chose for a child is no hold", async (t) => {
	const parent = await startParent(t, "pi-router/auto");
	const asked = await parent.run("lead Delegate.", { nested: { ...scout, async: false } });
	assert.deepEqual(asked, ["lead acme/mid:medium", "scout acme/small:medium"]);
	const sessions = parent.home.path("agent/sessions");
	const files = readdirSync(sessions, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
	const texts = files.map((name) => readFileSync(join(sessions, name), "utf8")).join("");
	assert.match(texts, /"pin":"@model:acme\/mid/);
	assert.doesNotMatch(texts, /pi-auto\.hold/);
});
