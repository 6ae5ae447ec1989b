import assert from "node:assert/strict";
import { test } from "node:test";
import { Home, LONG, reading, WITH_PRIVATE } from "./home.js";

const privateHome = (t, config) =>
	Home.create(t, { pool: WITH_PRIVATE, config, settings: { compaction: { keepRecentTokens: 1 } } });
const reached = (home) => [...new Set(home.mock.take())];

test("a named model keeps the compaction, later turns and the classifier, until /auto reset", async (t) => {
	const home = await privateHome(t, { classifierModel: "acme/small" });
	home.mock.reply = (request) =>
		request.body.tools && { ...reading(2)(request), tokens: 30000 * request.toolResults.length + 900 };
	const pi = await home.pi();
	await pi.prompt("@model:local/private read it");
	assert.ok(pi.events.some(({ type, result }) => type === "compaction_end" && result));
	home.mock.reply = () => {};
	for (const prompt of [LONG, "@model:local/private again", "@ultra harder"]) await pi.prompt(prompt);
	assert.equal(home.mock.requests.at(-1).effort, "high");
	assert.ok(home.mock.requests.every(({ all }) => !all.includes("@model:")));
	assert.deepEqual(reached(home), ["local/private"]);
	assert.equal(
		pi.events.findLast(({ statusKey }) => statusKey === "pi-auto").statusText,
		"auto: held on local/private",
	);

	await pi.command("/auto reset");
	await pi.prompt("@medium hello");
	assert.deepEqual(home.mock.take(), ["acme/mid"]);
});

test("a model named on a later turn holds over a resume, a fork and a jump in the tree", async (t) => {
	const home = await privateHome(t);
	home.write(
		"agent/extensions/jump.ts",
		`export default (pi) => pi.registerCommand("jump", {
			handler: (id, ctx) => ctx.navigateTree(id, { summarize: true }) });`,
	);
	const first = await home.pi();
	await first.prompt("hello");
	assert.deepEqual(home.mock.take(), ["acme/small"]);
	await first.prompt("@model:local/private secret");
	const { sessionFile } = await first.send("get_state");
	await first.quit();

	const pi = await home.pi(["--session", sessionFile]);
	await pi.send("compact");
	await pi.prompt(LONG);
	const { messages } = await pi.send("get_fork_messages");
	await pi.send("fork", { entryId: messages[1].entryId });
	await pi.prompt("secret again");
	await pi.command(`/jump ${messages[0].entryId}`);
	await pi.prompt("and now?");
	assert.match(home.mock.requests.at(-1).all, /summary/i);
	assert.deepEqual(reached(home), ["local/private"]);
});

test("an unknown name or a failing model fails every turn until the user chooses again", async (t) => {
	const home = await privateHome(t);
	const pi = await home.pi();
	assert.match((await pi.prompt("@model:local/privat secret")).errorMessage, /did you mean "local\/private"/);
	assert.match((await pi.prompt("go on")).errorMessage, /\/auto reset/);
	assert.equal((await pi.prompt("@model: local/private secret")).stopReason, "error");
	assert.deepEqual(home.mock.take(), []);

	home.mock.reply = () => ({ status: 503, error: "down" });
	for (const prompt of ["@model:local/private secret", "go on"])
		assert.equal((await pi.prompt(prompt)).stopReason, "error");
	assert.deepEqual(reached(home), ["local/private"]);
});

test("with the program hung, a prompt that names a model goes to no other", async (t) => {
	const home = await privateHome(t);
	const pi = await home.pi();
	await pi.prompt("hello");
	await pi.command("@model:local/private");
	process.kill(pi.servers()[0], "SIGSTOP");
	assert.match((await pi.prompt("secret")).errorMessage, /did not answer/);
	await pi.prompt("secret");
	assert.deepEqual(home.mock.take(), ["acme/small", "local/private"]);
});

test("a model counts as named off the router, after a skill or a file, and from a template", async (t) => {
	const home = await privateHome(t);
	home.write("agent/skills/s/SKILL.md", "---\nname: s\ndescription: A skill\n---\nBe brief.\n");
	home.write("agent/prompts/priv.md", "@model:local/private $@");
	await home.run(["--model", "acme/mid", "-p"], "@model:local/private secret");
	await home.run(["--model", "pi-router/auto", "-p", "/skill:s @model:local/private secret"]);
	await home.run(["--model", "pi-router/auto", "-p", "@notes.txt", " @model:local/private secret"]);
	assert.deepEqual(home.mock.take(), Array(3).fill("local/private"));

	const pi = await home.pi();
	await pi.prompt("hello");
	process.kill(pi.servers()[0], "SIGSTOP");
	assert.equal((await pi.prompt("/priv secret")).stopReason, "error");
	await pi.prompt("next");
	assert.deepEqual(home.mock.take(), ["acme/small", "local/private"]);
});
