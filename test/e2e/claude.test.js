import assert from "node:assert/strict";
import { chmodSync, copyFileSync, readdirSync, rmSync } from "node:fs";
import { test } from "node:test";
import { claudeHome, runClaude, startClaude } from "./claude.js";
import { BINARY } from "./home.js";

const OWN = "claude-sonnet-5";
const WORKHORSE = "claude-opus-5-6";
const ON_OWN = ["--model", OWN];

async function routedHome(t, config) {
	const home = await claudeHome(t, config);
	await home.cli("install", "claude");
	return home;
}

const asked = (home) => home.mock.take().map((model) => model.replace("anthropic/", ""));

test("the plugin passes Claude Code's own checks, types included", async (t) => {
	const home = await routedHome(t);
	const { stdout, code } = await runClaude(home, ["plugin", "validate", home.path(".claude/skills/pi-auto")]);
	assert.equal(code, 0, stdout);
	assert.doesNotMatch(stdout, /error TS/);
});

test("a turn runs on the pick, and a pin is obeyed and does not reach the model", async (t) => {
	const home = await routedHome(t);
	const claude = await startClaude(home, [...ON_OWN, "--effort", "low"]);
	assert.deepEqual(await claude.say("hello").then(({ answer, told }) => [answer, told]), ["done", ""]);
	assert.equal(home.mock.requests[0].effort, "high");
	await claude.say("@ultra find the race");
	assert.match(home.mock.requests[1].all, /find the race/);
	assert.doesNotMatch(home.mock.requests[1].all, /@ultra/);
	assert.deepEqual(asked(home), [WORKHORSE, "claude-fable-5-2"]);
});

test("no pick has a smaller window than the session's own, unless the user names it", async (t) => {
	const home = await routedHome(t, { modeModels: { low: "anthropic/claude-haiku-4-5" } });
	await (await startClaude(home, ["--model", WORKHORSE])).say("hello");
	assert.notDeepEqual(asked(home), ["claude-haiku-4-5"]);
	await (await startClaude(home, ["--model", "claude-opus-4-5"])).say("hello");
	await (await startClaude(home, ["--model", WORKHORSE])).say("@model:anthropic/claude-haiku-4-5 hello");
	assert.deepEqual(asked(home), ["claude-haiku-4-5", "claude-haiku-4-5"]);
});

test("a hold lasts over turns and a resume, and /model and /auto off keep the session's own", async (t) => {
	const home = await routedHome(t);
	const first = await startClaude(home, ON_OWN);
	assert.match((await first.say("/auto claude-opus-4-8")).answer, /held on anthropic\/claude-opus-4-8/);
	const { session } = await first.say("one");
	await first.quit();
	const claude = await startClaude(home, [...ON_OWN, "--resume", session]);
	await claude.say("two");
	assert.match((await claude.say("/auto")).answer, /Last decision: anthropic\/claude-opus-4-8/);
	await claude.say("/auto reset");
	await claude.say("three");
	assert.deepEqual(asked(home), ["claude-opus-4-8", "claude-opus-4-8", WORKHORSE]);

	await claude.say("/model claude-opus-4-7");
	home.mock.take(); // Claude Code tries the name out
	assert.match((await claude.say("four")).told, /you picked claude-opus-4-7/);
	await claude.say("/auto off");
	await claude.say("@ultra five");
	assert.match((await claude.say("/auto hihg")).answer, /did you mean "high"/);
	assert.deepEqual(asked(home), ["claude-opus-4-7", "claude-opus-4-7"]);

	home.env.PI_AUTO = "off";
	await (await startClaude(home, ON_OWN)).say("six");
	assert.deepEqual(asked(home), [OWN]);
});

test("a subagent gets its tier, unless it has a model of its own", async (t) => {
	const home = await routedHome(t);
	home.write("agent/model-policy.json", { agents: { Explore: { tier: "oracle" } } });
	home.write(".claude/agents/mine.md", "---\nname: mine\ndescription: Reviews\nmodel: claude-opus-4-7\n---\nReview.");
	const launch = (subagent_type) => ["Agent", { description: "a task", prompt: "look", subagent_type }];
	home.mock.reply = ({ agent, toolResults }) =>
		agent || toolResults.length > 0 ? {} : { calls: [launch("Explore"), launch("mine")] };
	await runClaude(home, ["-p", "go", ...ON_OWN, "--allowedTools", "Agent"]);
	const children = home.mock.requests.filter(({ agent }) => agent).map(({ model }) => model);
	assert.deepEqual(children.sort(), ["anthropic/claude-fable-5-2", "anthropic/claude-opus-4-7"]);
});

test("a turn is handed down after its first edit", async (t) => {
	const home = await routedHome(t, { handDown: { afterRequests: 1 } });
	const file_path = home.path("project/new.txt");
	const steps = [[["Read", { file_path: home.path("project/notes.txt") }]], [["Write", { file_path, content: "x" }]]];
	home.mock.reply = ({ toolResults }) => ({ calls: steps[toolResults.length] });
	const { told } = await (await startClaude(home, ON_OWN)).say("go");
	assert.match(home.mock.requests[0].all, /short checklist/);
	const [first, second, third] = asked(home);
	assert.deepEqual([first, second], [WORKHORSE, WORKHORSE]);
	assert.match(told, new RegExp(`anthropic/${third}.* takes over`));
});

test("a spent budget stops the turn, in this process and the next, until the user allows more", async (t) => {
	const home = await routedHome(t, { budget: { day: 0.1 } });
	home.mock.reply = () => ({ tokens: 600_000, calls: [["Read", { file_path: home.path("project/notes.txt") }]] });
	assert.match((await (await startClaude(home, ON_OWN)).say("go")).answer, /the day's budget is spent/);
	assert.equal(asked(home).length, 1);
	const { budget } = await home.json("status");
	assert.ok(Math.abs(budget[0].spent - (await home.json("spend")).totals.cost) < 1e-9);

	home.mock.reply = () => {};
	const claude = await startClaude(home, ON_OWN);
	await claude.say("/auto off");
	assert.match((await claude.say("go")).answer, /the day's budget is spent/);
	assert.deepEqual(asked(home), []);
	await claude.say("/auto allow 5");
	assert.equal((await claude.say("go")).answer, "done");
});

test("a reply that is interrupted is charged, and a hold outlasts that and /clear", async (t) => {
	const home = await routedHome(t, { budget: { day: 100 } });
	const claude = await startClaude(home, ON_OWN);
	await claude.say("/auto claude-opus-4-8");
	home.mock.reply = () => ({ tokens: 200_000, stall: () => setTimeout(claude.interrupt, 500) });
	assert.equal((await claude.say("go")).told, "");
	home.mock.reply = () => {};
	await claude.say("/clear");
	assert.equal((await claude.say("again")).told, "");
	assert.deepEqual(asked(home), ["claude-opus-4-8", "claude-opus-4-8"]);
	assert.equal((await home.json("status")).budget[0].spent.toFixed(2), "0.10");
});

test("after a resume, /clear keeps the hold, and a side call before any turn is charged", async (t) => {
	const home = await routedHome(t, { budget: { day: 100 } });
	home.mock.reply = () => ({ tokens: 200_000 });
	const first = await startClaude(home, ON_OWN);
	await first.say("/auto claude-opus-4-8");
	const { session } = await first.say("one");
	await first.quit();
	const claude = await startClaude(home, ["--model", "claude-opus-4-7", "--resume", session]);
	await claude.say("/recap");
	await claude.say("/clear");
	await claude.say("two");
	assert.deepEqual(asked(home), ["claude-opus-4-8", "claude-opus-4-7", "claude-opus-4-8"]);
	assert.equal((await home.json("status")).budget[0].spent.toFixed(2), "0.30");
});

test("a pick that fails or is not allowed gives way to the session's own model, and is not tried again", async (t) => {
	const home = await routedHome(t);
	home.mock.reply = ({ model }) => (model.endsWith(WORKHORSE) ? { status: 404, error: "no such model" } : {});
	const claude = await startClaude(home, ON_OWN);
	const { answer, told } = await claude.say("hello");
	assert.equal(answer, "done");
	assert.match(told, /claude-opus-5-6 did not answer, so claude-sonnet-5 did/);
	assert.equal(asked(home).at(-1), OWN);
	await claude.say("again");
	assert.ok(!asked(home).includes(WORKHORSE));

	home.write(".claude/settings.json", { availableModels: [OWN] });
	assert.match((await (await startClaude(home, ON_OWN)).say("hello")).told, /claude-opus-5-6 did not answer/);
	assert.deepEqual(asked(home), [OWN]);
});

test("with the program missing or hung, a broken config or an unknown model, the turn goes as it is", async (t) => {
	const home = await claudeHome(t);
	home.binary = home.path("pi-auto");
	copyFileSync(BINARY, home.binary);
	await home.cli("install", "claude");
	const expectOwn = async (cause, model = OWN) => {
		const { answer, told } = await (await startClaude(home, ["--model", model])).say("hello");
		assert.deepEqual([answer, asked(home)], ["done", [model]]);
		assert.match(told, /the session's own model/);
		assert.match(told, cause);
	};
	await expectOwn(/does not know that model/, "my-private-model");
	home.write("agent/model-router.json", "{ nonsense");
	await expectOwn(/model-router.json/);
	rmSync(home.binary);
	await expectOwn(/install claude/);
	home.write("pi-auto", "#!/bin/sh\nexec sleep 60\n");
	chmodSync(home.binary, 0o755);
	await expectOwn(/did not answer/);
});

test("uninstalling leaves the user's settings and other plugins as they were", async (t) => {
	const home = await claudeHome(t);
	const settings = '{\n\t"enabledPlugins": { "other@market": true }\n}';
	home.write(".claude/settings.json", settings);
	home.write(".claude/skills/other/SKILL.md", "mine");
	const files = () => readdirSync(home.path(".claude"), { recursive: true }).sort();
	const before = files();
	await home.cli("install", "claude");
	await home.cli("install", "claude");
	assert.deepEqual(await home.json("uninstall"), { removed: false });
	assert.deepEqual(await home.json("uninstall", "claude"), { removed: true });
	assert.deepEqual([files(), home.read(".claude/settings.json")], [before, settings]);
});
