import assert from "node:assert/strict";
import { test } from "node:test";
import { Home, LONG, reading } from "./home.js";

const grades = (request) => request.all.includes("You grade one request");
const take = (home) => home.mock.requests.splice(0).map((request) => (grades(request) ? "classifier" : request.model));

test("the classifier is asked only when it is set and the draft would switch", async (t) => {
	const home = await Home.create(t, { config: { classifierModel: "acme/small" } });
	home.mock.reply = (request) =>
		grades(request) ? { text: "<think>mode=low</think>mode=medium profile=coder" } : reading(1)(request);
	const pi = await home.pi();
	await pi.prompt("fix the race");
	const { body } = home.mock.requests[0];
	assert.deepEqual(
		[body.max_tokens ?? body.max_completion_tokens, body.temperature, body.tools],
		[80, undefined, undefined],
	);
	assert.deepEqual(take(home), ["classifier", "acme/mid", "acme/mid"]);
	await pi.prompt(LONG.slice(0, 900));
	assert.deepEqual(take(home), ["acme/mid", "acme/mid"]);

	const report = await home.json("eval", "--trace", home.path("trace.csv"));
	assert.ok(report.recorded.other > 0, "the call is booked in the session");
	assert.equal(home.read("trace.csv").match(/acme\/mid/g).length, 4);
});

test("no classifier call is made by default", async (t) => {
	const home = await Home.create(t);
	await home.run(["--model", "pi-router/auto", "-p", "fix the race"]);
	assert.deepEqual(take(home), ["acme/small"]);
});

test("after an unclosed thought, an empty reply and no reply, the classifier rests", async (t) => {
	const home = await Home.create(t, {
		config: { classifierModel: "acme/small", classifier: { timeoutMs: 1500 }, cacheAware: false, followUp: false },
	});
	const replies = [{ text: "<think>mode=ultra" }, { text: "" }, { hang: true }];
	home.mock.reply = (request) => (grades(request) ? replies.shift() : undefined);
	const pi = await home.pi();
	for (const prompt of ["hi", LONG, "hi", LONG]) await pi.prompt(prompt);
	assert.deepEqual(take(home), [
		"classifier",
		"acme/small",
		"classifier",
		"acme/mid",
		"classifier",
		"acme/small",
		"acme/mid",
	]);
	assert.match(pi.notices(), /rests for 20 turns/);
});

test("a failure of the classifier is shown with its cause", async (t) => {
	const home = await Home.create(t, { config: { classifierModel: "acme/small" } });
	home.mock.reply = (request) => (grades(request) ? { status: 400, error: "not on this plan" } : undefined);
	const pi = await home.pi();
	await pi.prompt("hi");
	assert.deepEqual(take(home), ["classifier", "acme/small"]);
	assert.match(pi.notices(), /classifier acme\/small failed.*not on this plan/);
});
