import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { Home } from "./home.js";

const PROJECT_CONFIG = "project/.pi/model-router.json";

test("a config that is a link to a moved file fails the turn", async (t) => {
	const home = await Home.create(t, { config: { modelFilter: { exclude: ["acme"] } } });
	renameSync(home.path("agent/model-router.json"), home.path("moved.json"));
	symlinkSync(home.path("dotfiles.json"), home.path("agent/model-router.json"));
	const pi = await home.pi();
	assert.match((await pi.prompt("hi")).errorMessage, /model-router\.json is a link to/);
	assert.deepEqual(home.mock.take(), []);

	renameSync(home.path("moved.json"), home.path("dotfiles.json"));
	await pi.prompt("hi");
	assert.deepEqual(home.mock.take(), ["orbit/big"]);
});

test("what an untrusted project's config holds or links to is repeated nowhere", async (t) => {
	const home = await Home.create(t, { config: { log: true } });
	home.write("token", "hunter2");
	mkdirSync(home.path("project/.pi"));
	symlinkSync(home.path("token"), home.path(PROJECT_CONFIG));
	const pi = await home.pi();
	assert.match((await pi.prompt("hi")).errorMessage, /model-router\.json cannot be read/);
	assert.deepEqual(home.mock.take(), []);

	renameSync(home.path("token"), home.path(PROJECT_CONFIG));
	assert.match((await pi.prompt("hi")).errorMessage, /model-router\.json:1: invalid JSON/);
	assert.deepEqual(home.mock.take(), []);

	home.write(PROJECT_CONFIG, { modelFilter: { exclude: ["hunter2"] } });
	await pi.prompt("hi");
	await pi.command("/auto");
	const { sessionFile } = await pi.send("get_state");
	const written = [readFileSync(sessionFile, "utf8"), home.read("project/.pi/router.log")];
	assert.doesNotMatch(JSON.stringify([pi.events, pi.stderr, written, home.mock.requests]), /hunter2/);
	assert.deepEqual(home.mock.take(), ["acme/small"]);
});
