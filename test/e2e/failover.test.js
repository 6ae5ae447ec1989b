import assert from "node:assert/strict";
import { test } from "node:test";
import { Home, reading } from "./home.js";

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
		request.model === "orbit/big" && request.toolResults.length ? { status: 402, error: "out of budget" } : reading(2)(request);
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

test("a 400, an abort and a turn pinned to its model do not fail over", async (t) => {
	const home = await Home.create(t);
	const pi = await home.pi();
	home.mock.reply = () => ({ status: 400, error: "bad request 14290" });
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
