import assert from "node:assert/strict";
import { test } from "node:test";
import { Home, POOL, reading } from "./home.js";

const failing = (model, failure) => (request) => (request.model === model ? failure : undefined);

for (const [name, failure, cooled, next] of [
	["a 429", { status: 429, error: "Too Many Requests", headers: { "retry-after": "90" } }, "orbit", "acme/mid"],
	["a bare 529", { status: 529, error: "no" }, "orbit/top", "orbit/big"],
	["a quota error", { status: 429, error: "insufficient_quota" }, "orbit", "acme/mid"],
]) {
	test(`after ${name} the turn ends elsewhere, and a second Pi avoids ${cooled}`, async (t) => {
		const home = await Home.create(t);
		home.mock.reply = failing("orbit/top", failure);
		const pi = await home.pi();
		assert.equal((await pi.prompt("@ultra design it")).stopReason, "stop");
		assert.deepEqual(home.mock.requests[1].body.messages, home.mock.requests[0].body.messages);
		assert.deepEqual(home.mock.take(), ["orbit/top", "acme/mid"]);
		assert.match(pi.notices(), /orbit\/top failed .* goes on with acme\/mid/);

		const [cooldown, ...others] = await home.json("cooldowns");
		assert.deepEqual([cooldown.target, others], [cooled, []]);
		assert.equal(Date.parse(cooldown.until) - Date.now() <= 90_000, Boolean(failure.headers));
		await home.run(["--model", "pi-router/auto", "-p"], "@ultra design it");
		assert.deepEqual(home.mock.take(), [next]);
	});
}

test("a quota error in mid-turn keeps the tool results, and print mode succeeds", async (t) => {
	const home = await Home.create(t);
	home.mock.reply = (request) =>
		request.model === "orbit/big" && request.toolResults.length
			? { status: 402, error: "out of budget" }
			: reading(2)(request);
	assert.equal((await home.run(["--model", "pi-router/auto", "-p"], "@high look")).code, 0);
	assert.equal(home.mock.requests.at(-1).toolResults.length, 2);
	assert.deepEqual(home.mock.take(), ["orbit/big", "orbit/big", "acme/mid", "acme/mid"]);
});

test("failover is bounded", async (t) => {
	const home = await Home.create(t);
	home.mock.reply = () => ({ status: 529, error: "no" });
	assert.equal((await home.run(["--model", "pi-router/auto", "-p", "hello"])).code, 1);
	const asked = home.mock.take();
	assert.deepEqual([asked.length, new Set(asked).size], [3, 3]);
});

test("an abort, a refusal on content grounds and a named model do not fail over", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi();
	home.mock.reply = () => ({ finish: "content_filter" });
	await pi.prompt("hello");
	home.mock.reply = () => {
		pi.send("abort");
		return { hang: true };
	};
	assert.equal((await pi.prompt("hello")).stopReason, "aborted");
	assert.deepEqual(await home.json("cooldowns"), []);
	home.mock.reply = () => ({ status: 529, error: "no" });
	await pi.prompt("@model:orbit/big hello");
	assert.deepEqual(home.mock.take(), ["acme/small", "acme/small", "orbit/big"]);
});

test("any refusal finishes its turn elsewhere, and is avoided on the next", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi();
	for (const [status, error, cooled, second] of [
		[400, "Third-party apps now draw from your extra usage, not your plan limits.", "orbit/big", "orbit/top"],
		[403, "You've reached your weekly (7-day) usage limit.", "orbit", "acme/mid"],
		[403, "Key limit exceeded (total limit)", "orbit/big", "orbit/top"],
		[400, "The requested model is not supported.", "orbit/big", "orbit/top"],
		[404, "The model `big` does not exist or you do not have access to it.", "orbit/big", "orbit/top"],
		[429, "You exceeded your current quota … limit: 0, model: big", "orbit/big", "orbit/top"],
		[400, "failed_generation: Insufficient funds, try again in 30 days", "orbit/big", "orbit/top"],
		[418, "Lo sentimos, hoy no.", "orbit/big", "orbit/top"],
		[401, "Who are you?", "orbit/big", "orbit/top"],
	]) {
		home.mock.reply = failing("orbit/big", { status, error });
		for (const _ of [1, 2]) assert.equal((await pi.prompt("@high check the totals")).stopReason, "stop", error);
		assert.deepEqual(home.mock.take(), ["orbit/big", "acme/mid", second], error);
		const [cooldown, ...others] = await home.json("cooldowns");
		assert.deepEqual([cooldown.target, others], [cooled, []], error);
		assert.ok(Date.parse(cooldown.until) - Date.now() <= 600_000, error);
		await home.cli("cooldowns", "clear");
		await pi.send("new_session");
	}
	assert.match(pi.notices(), /run \/login orbit/);
	assert.equal(pi.notices().match(/is set aside until .* goes to a dearer model/g).length, 8);
});

test("a turn in which every connection drops leaves nothing cooled", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi();
	home.mock.reply = () => ({ drop: true });
	assert.match((await pi.prompt("hi")).errorMessage, /Connection error/);
	assert.deepEqual(home.mock.take(), ["acme/small", "orbit/big", "acme/mid", "acme/mid"]);
	assert.deepEqual(await home.json("cooldowns"), []);
	home.mock.reply = () => {};
	await pi.prompt("hi");
	assert.deepEqual(home.mock.take(), ["acme/small"]);
});

test("one-shot runs find the only healthy model, and stay there", async (t) => {
	const home = await Home.create(t);
	home.mock.reply = ({ model }) => (model === "orbit/top" ? undefined : { status: 400, error: "no" });
	const codes = [];
	for (const _ of [1, 2, 3]) codes.push((await home.run(["--model", "pi-router/auto", "-p", "hi"])).code);
	assert.deepEqual(codes, [1, 0, 0]);
	assert.deepEqual(home.mock.take(), ["acme/small", "orbit/big", "acme/mid", "acme/small", "orbit/top", "orbit/top"]);
});

for (const [when, compaction] of [
	["there is nothing to compact", {}],
	["compaction is off", { enabled: false }],
	["compacting does not help", { keepRecentTokens: 1 }],
]) {
	test(`an overflow moves the turn to a larger window when ${when}`, async (t) => {
		const home = await Home.create(t, { settings: { compaction } });
		home.write("project/notes.txt", `${"订单服务".repeat(10)}\n`.repeat(400));
		const overflow = { status: 400, error: "This model's maximum context length is 32000 tokens." };
		home.mock.reply = (request) => {
			if (request.model === "acme/small" && request.all.includes("订单")) return overflow;
			return request.body.tools && request.prompt === "read it" ? reading(1)(request) : undefined;
		};
		const pi = await home.pi();
		assert.equal((await pi.prompt("read it")).stopReason, "stop");
		assert.deepEqual(home.mock.take().slice(0, 2), ["acme/small", "acme/small"]);
		assert.equal((await pi.prompt("and now?")).stopReason, "stop");
		assert.equal(home.mock.take().length, 1);
		assert.deepEqual(await home.json("cooldowns"), []);
	});
}

test("a turn with tool calls does not fail over to Gemini", async (t) => {
	const gemini = { ...POOL[2], provider: "gem", id: "gemini-3-pro", api: "google-generative-ai" };
	const modelOverrides = {
		big: { intelligence: 83 },
		mid: { intelligence: 78 },
		"gem/gemini-3-pro": { intelligence: 82 },
	};
	const home = await Home.create(t, { pool: [POOL[1], POOL[2], gemini], config: { modelOverrides } });
	home.mock.reply = (request) =>
		request.model === "orbit/big" && request.toolResults.length ? { status: 529, error: "no" } : reading(1)(request);
	assert.equal((await home.run(["--model", "pi-router/auto", "-p"], "@high look")).code, 0);
	assert.deepEqual(home.mock.take(), ["orbit/big", "orbit/big", "acme/mid"]);
	await home.cli("cooldowns", "clear");
	assert.equal((await home.json("route", "@high look")).fallbacks[0].model, "gem/gemini-3-pro");
});

test("plan readings and errors count when they come over Codex's WebSocket", async (t) => {
	const pool = POOL.map((model) => (model.provider === "orbit" ? { ...model, api: "openai-codex-responses" } : model));
	const home = await Home.create(t, { pool });
	const pi = await home.pi();
	const reading = {
		type: "codex.rate_limits",
		rate_limits: { primary: { used_percent: 99, reset_after_seconds: 259200 } },
	};
	const error = {
		type: "error",
		status: 429,
		error: { type: "usage_limit_reached", message: "No more.", resets_in_seconds: 7200 },
	};
	for (const [event, hours, asked] of [
		[reading, 72, ["orbit/big", "acme/mid"]],
		[error, 2, ["orbit/big", "acme/mid", "acme/mid"]],
	]) {
		home.mock.reply = failing("orbit/big", { events: [event] });
		for (const _ of [1, 2]) assert.equal((await pi.prompt("@high hello")).stopReason, "stop");
		assert.deepEqual(home.mock.take(), asked);
		const [{ target, until }] = await home.json("cooldowns");
		assert.deepEqual([target, Math.round((Date.parse(until) - Date.now()) / 3_600_000)], ["orbit", hours]);
		await home.cli("cooldowns", "clear");
	}
});

test("headers that show a plan nearly used up cool it; the text of a reply does not", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi();
	home.mock.reply = () => ({ text: "429 Too Many Requests" });
	await pi.prompt("hello");
	home.mock.reply = failing("acme/small", {
		headers: { "x-codex-primary-used-percent": "97", "x-codex-primary-reset-after-seconds": "600" },
	});
	await pi.prompt("hello");
	await pi.prompt("hello");
	assert.deepEqual(home.mock.take(), ["acme/small", "acme/small", "orbit/big"]);
});

test("a compaction's 429 sends the next compaction elsewhere", async (t) => {
	const home = await Home.create(t, { settings: { compaction: { keepRecentTokens: 1 } } });
	const pi = await home.pi();
	await pi.prompt("@high hello");
	await pi.prompt("ok");
	home.mock.reply = failing("orbit/big", { status: 429, error: "slow down" });
	await assert.rejects(pi.send("compact"), /429/);
	await pi.send("compact");
	assert.equal(home.mock.take().at(-1), "acme/small");
});
