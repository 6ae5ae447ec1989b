import assert from "node:assert/strict";
import { test } from "node:test";
import { Home, POOL, WITH_PRIVATE } from "./home.js";
import { until } from "./pi.js";

const steeredHome = (t, config, pool = WITH_PRIVATE) =>
	Home.create(t, { pool, config: { strategy: "value", ...config } });
const statusOf = (pi) => pi.events.findLast(({ statusKey }) => statusKey === "pi-auto").statusText;
const reached = (home) => [...new Set(home.mock.take())];

/** A reply that makes these calls, one in each request, and then ends the turn. */
function calling(calls, reply) {
	return ({ toolResults }) => ({ ...reply, calls: calls.slice(toolResults.length, toolResults.length + 1) });
}
const READ = ["read", { path: "notes.txt" }];
const write = (path) => ["write", { path, content: "x" }];

test("a held mode lasts over turns, a resume and a fork, and a pin outranks it for one turn", async (t) => {
	const home = await steeredHome(t);
	const first = await home.pi();
	await first.prompt("hello");
	const [usual] = home.mock.take();
	assert.match(await first.command("/auto Ultra"), /held at ultra/);
	assert.equal(statusOf(first), "auto: held at ultra");
	for (const prompt of ["one", "@low two", "three"]) await first.prompt(prompt);
	assert.deepEqual(home.mock.take(), ["orbit/top", "acme/small", "orbit/top"]);
	assert.match(await first.command("/auto"), /^Last decision: orbit\/top.*\n.*\nThe session is held at ultra/);
	const { sessionFile } = await first.send("get_state");
	await first.quit();

	const pi = await home.pi(["--session", sessionFile]);
	assert.equal(statusOf(pi), "auto: held at ultra");
	await pi.prompt("four");
	const { messages } = await pi.send("get_fork_messages");
	await pi.send("fork", { entryId: messages[2].entryId });
	await pi.prompt("five");
	assert.deepEqual(reached(home), ["orbit/top"]);

	await pi.command("/auto reset");
	assert.equal(statusOf(pi), "auto");
	await pi.prompt("hello");
	assert.deepEqual(home.mock.take(), [usual]);
});

test("a hold takes effect in mid-turn, with a notice of what the move costs", async (t) => {
	const home = await steeredHome(t);
	const pi = await home.pi();
	const wait = ["bash", { command: "until [ -e go ]; do sleep 0.05; done", timeout: 60 }];
	home.mock.reply = calling([wait], { tokens: 50_000 });
	const turn = pi.prompt("@low go");
	await until("the tool", () => pi.events.some(({ type }) => type === "tool_execution_start"));
	assert.match(await pi.command("/auto retry"), /a turn is running/);
	await pi.command("/auto ultra");
	home.write("project/go", "");
	await turn;
	assert.deepEqual(home.mock.take(), ["acme/small", "orbit/top"]);
	// 50,000 tokens are written to the cache at $12.50 a million.
	assert.match(pi.notices(), /orbit\/top\S* reads the history afresh, for an estimated \$0\.63/);
});

test("a wrong word changes nothing, and a mode never releases a named model", async (t) => {
	const home = await steeredHome(t);
	const pi = await home.pi(["--model", "acme/mid"]);
	assert.match(await pi.command("/auto retry"), /by hand/);
	assert.match(await pi.command("/auto local/private:low"), /held on local\/private:low/);
	assert.match(await pi.command("/auto retry"), /no turn to retry/);
	assert.match(await pi.command("/auto hgih"), /did you mean "high"/);
	assert.match(await pi.command("/auto orbit/tpo"), /did you mean "orbit\/top"/);
	assert.match(await pi.command("/auto high fix it"), /takes nothing after it/);
	await pi.prompt("secret");
	await pi.command("/auto high");
	await pi.prompt("secret");
	const sent = home.mock.requests.map(({ model, effort }) => `${model}:${effort}`);
	assert.deepEqual(sent, ["local/private:low", "local/private:high"]);
});

test("a thinking level that the user picks is obeyed until /auto reset, but not one from a model switch", async (t) => {
	const home = await steeredHome(t, { modeModels: { low: "orbit/top:high" } });
	home.write("agent/settings.json", { modelThinkingLevels: { "pi-router/auto": "medium" } });
	const pi = await home.pi(["--model", "orbit/big:low"]);
	await pi.send("set_model", { provider: "pi-router", modelId: "auto" });
	assert.equal((await pi.send("get_state")).thinkingLevel, "medium");
	await pi.prompt("one");
	await pi.send("set_thinking_level", { level: "low" });
	await pi.prompt("two");
	assert.equal(statusOf(pi), "auto: held with thinking low");
	await pi.command("/auto reset");
	await pi.prompt("three");
	assert.deepEqual(
		home.mock.requests.map(({ effort }) => effort),
		["high", "low", "high"],
	);
});

test("each retry takes another model, which gets the prompt, the notes and the changed files' names", async (t) => {
	const home = await steeredHome(t, {}, POOL.slice(0, 3));
	const pi = await home.pi();
	await pi.prompt("earlier words");
	home.mock.reply = calling([READ, write("first.txt"), ["edit", { path: "missing.txt", edits: [] }]], {
		text: "musing",
	});
	await pi.prompt("@low fix the parser");
	assert.equal(home.mock.take().at(-1), "acme/small");

	home.mock.reply = calling([write("second.txt")]);
	await pi.prompt("/auto retry it ignores tabs");
	const [second] = home.mock.requests.splice(0);
	assert.match(pi.notices(), new RegExp(`trying again on ${second.model}`));
	assert.match(second.prompt, /^fix the parser\n.*it ignores tabs.*first\.txt/s);
	assert.match(second.all, /earlier words/);
	assert.doesNotMatch(JSON.stringify(second.body.messages), /some notes|musing|missing\.txt/);
	assert.equal(home.read("project/first.txt"), "x");

	home.mock.reply = () => {};
	await pi.prompt("/auto retry still wrong");
	const [third] = home.mock.requests.splice(0);
	assert.equal(new Set(["acme/small", second.model, third.model]).size, 3);
	assert.match(third.prompt, /it ignores tabs.*still wrong.*first\.txt.*second\.txt/s);
	assert.equal(third.all.match(/fix the parser|turned down/g).length, 2);

	const { sessionFile } = await pi.send("get_state");
	assert.match(home.read(sessionFile.slice(home.dir.length)), /musing/);
});

test("a retry on a named model raises its effort, and then says that it cannot go on", async (t) => {
	const home = await steeredHome(t);
	const pi = await home.pi();
	await pi.prompt("@model:local/private:medium secret");
	await pi.prompt("/auto retry");
	const { messages } = await pi.send("get_messages");
	assert.match(await pi.command("/auto retry"), /never leaves a model that you named/);
	assert.deepEqual((await pi.send("get_messages")).messages, messages);
	const sent = home.mock.requests.map(({ model, effort }) => `${model}:${effort}`);
	assert.deepEqual(sent, ["local/private:medium", "local/private:high"]);
});

test("a retry runs to its end in print mode, on the model that route --retry names", async (t) => {
	const home = await steeredHome(t);
	const session = ["--model", "pi-router/auto", "--session", home.path("s.jsonl")];
	await home.run([...session, "-p", "hello"]);
	const [first] = home.mock.take();
	const { model } = await home.json("route", "--retry", "--session", home.path("s.jsonl"));
	assert.notEqual(model, first);
	assert.equal((await home.json("route", "--retry", "--failed", first)).model, model);
	home.mock.reply = () => ({ text: "better" });
	assert.match((await home.run([...session, "-p", "/auto retry"])).stdout, /better/);
	assert.deepEqual(home.mock.take(), [model]);
});

test("handDown moves once, after the first edit that works, and the replay gives the bill that was paid", async (t) => {
	const home = await steeredHome(t, { worth: { low: 900 }, handDown: { to: "low", afterRequests: 2 } });
	const failedEdit = ["edit", { path: "missing.txt", edits: [{ oldText: "a", newText: "b" }] }];
	const script = calling([READ, failedEdit, READ, write("a.txt"), READ, write("b.txt"), READ, READ]);
	const cached = new Map();
	home.mock.reply = (request) => {
		const tokens = 4000 + 1000 * request.toolResults.length;
		const reply = { ...script(request), tokens, cachedTokens: cached.get(request.model) ?? 0 };
		cached.set(request.model, tokens);
		return reply;
	};
	const pi = await home.pi();
	await pi.prompt("refactor it");
	assert.match(home.mock.requests[0].all, /write a short checklist/);
	assert.deepEqual(home.mock.take(), [...Array(4).fill("orbit/top"), ...Array(5).fill("acme/small")]);
	assert.equal(pi.notices().match(/takes over/g).length, 1);

	const { sessionFile } = await pi.send("get_state");
	const { cost } = await pi.send("get_session_stats");
	const { policies } = await home.json("eval", sessionFile);
	assert.ok(
		Math.abs(policies.find(({ name }) => name === "router").cost / cost - 1) < 0.02,
		JSON.stringify([cost, policies]),
	);

	home.mock.reply = () => {};
	await pi.prompt("and now the next thing");
	assert.deepEqual(home.mock.take(), ["orbit/top"]);
});
