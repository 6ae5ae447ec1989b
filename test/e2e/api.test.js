// The modules that other extensions import.
import assert from "node:assert/strict";
import { test } from "node:test";
import { resolveRouteModel } from "pi-auto/core";
import {
	executeTaskRoutes,
	loadTaskModelsConfig,
	resolveConfiguredTaskRoute,
	resolveConfiguredTaskRoutes,
} from "pi-auto/task-models";
import { BINARY, CONFIG, Home, LONG, POOL } from "./home.js";

process.env.PI_AUTO_BIN = BINARY;

test("resolveRouteModel takes hints, a context, a config and the cooldowns", async (t) => {
	const home = await Home.create(t, { install: false });
	process.env.PI_CODING_AGENT_DIR = home.path("agent");
	const pick = (options) => resolveRouteModel({ models: POOL, ...options }).key;
	const context = {
		messages: [
			{ role: "user", content: "hi" },
			{ role: "assistant", content: [] },
			{ role: "user", content: LONG },
		],
	};
	assert.equal(resolveRouteModel({ models: POOL, hint: "high", context }).model, POOL[2]);
	assert.deepEqual([pick({}), pick({ context }), pick({ hint: "orbit/top" })], ["acme/small", "acme/mid", "orbit/top"]);
	assert.equal(pick({ cfg: { ...CONFIG, modelFilter: { exclude: ["acme"] } } }), "orbit/big");
	await home.cli("cooldowns", "report", "acme/small", "--status", "429");
	assert.deepEqual([pick({}), pick({ filterQuota: false })], ["orbit/big", "acme/small"]);
	assert.throws(() => pick({ hint: "orbit/tpo" }), /did you mean "orbit\/top"/);
});

test("task routes follow the scope and numbered Codex accounts, and fail with codes", async (t) => {
	const home = await Home.create(t, { install: false });
	const dir = home.path("agent");
	const accounts = ["openai-codex", "openai-codex-2"].map((provider) => ({ ...POOL[1], provider }));
	const ctx = { model: accounts[1], scopedModels: [], modelRegistry: { getAvailable: () => accounts } };
	const task = { id: "example/job", defaultProfile: "fav" };
	const code = (taskRouteCode) => ({ name: "TaskRouteError", taskRouteCode, profileName: "fav" });

	assert.deepEqual(loadTaskModelsConfig(dir), { source: "missing", value: { profiles: {}, tasks: {} } });
	assert.throws(() => resolveConfiguredTaskRoutes(ctx, task, dir), code("config-missing"));
	await home.cli("task", "set", "fav", "openai-codex-2/mid:low");
	assert.equal(loadTaskModelsConfig(dir).value.profiles.fav.primary.model, "openai-codex/mid");
	assert.deepEqual(resolveConfiguredTaskRoute(ctx, task, dir), { model: accounts[1], thinkingLevel: "low" });
	assert.throws(
		() =>
			resolveConfiguredTaskRoutes({ ...ctx, scopedModels: [{ model: accounts[0], thinkingLevel: "high" }] }, task, dir),
		code("no-route"),
	);
	home.write("agent/config/pi-task-models/config.json", "[]");
	assert.throws(() => loadTaskModelsConfig(dir), /config\.json:1: expected an object/);
});

const routes = POOL.slice(0, 2).map((model) => ({ model, thinkingLevel: "low" }));
const always = { shouldFallback: () => true };
const throwing = (error) => () => Promise.reject(error);

test("executeTaskRoutes returns the first success, whatever its observer does", async () => {
	const records = [];
	const onAttempt = (record) => {
		records.push(record);
		throw new Error("ignored");
	};
	const result = await executeTaskRoutes(
		routes,
		({ model }) => (model.id === "small" ? Promise.reject({ status: 429 }) : "ok"),
		{
			...always,
			onAttempt,
		},
	);
	assert.equal(result, "ok");
	assert.ok(records.every((record) => Object.isFrozen(record) && record.durationMs >= 0));
	assert.deepEqual(
		records.map(({ durationMs, ...rest }) => rest),
		[
			{ routeIndex: 0, model: "acme/small", outcome: "failed", errorCode: "http-429" },
			{ routeIndex: 1, model: "acme/mid", outcome: "succeeded" },
		],
	);
});

test("executeTaskRoutes records a bounded code, never a message, and throws the error as it was", async () => {
	const hostile = {
		get code() {
			throw new Error("secret");
		},
	};
	for (const [error, errorCode] of [
		[{ taskRouteCode: "no-route", code: "x" }, "no-route"],
		[{ code: "c".repeat(70), status: 500 }, "c".repeat(64)],
		[{ code: "two\nlines", name: "Named" }, "Named"],
		[{ name: "not a name" }, "error"],
		["secret", "error"],
		[hostile, "error"],
	]) {
		const codes = [];
		const thrown = await executeTaskRoutes(routes, throwing(error), {
			...always,
			onAttempt: (record) => codes.push(record.errorCode),
		}).catch((e) => e);
		assert.equal(thrown, error);
		assert.deepEqual(codes, [errorCode, errorCode]);
	}
});

test("executeTaskRoutes stops on an abort, a refusal to fall back, or no routes", async () => {
	const outcomes = [];
	const onAttempt = ({ outcome }) => outcomes.push(outcome);
	await assert.rejects(executeTaskRoutes(routes, throwing({ name: "AbortError" }), { ...always, onAttempt }));
	await assert.rejects(executeTaskRoutes(routes, throwing(new Error()), { shouldFallback: () => false, onAttempt }));
	await assert.rejects(executeTaskRoutes(routes, () => "ok", { ...always, onAttempt, signal: AbortSignal.abort() }));
	await assert.rejects(
		executeTaskRoutes([], () => "ok", always),
		/at least one route/,
	);
	assert.deepEqual(outcomes, ["aborted", "failed"]);
});
