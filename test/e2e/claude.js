// A temporary home for the real Claude Code, whose only provider is a mock.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { Home, ROOT } from "./home.js";
import { addMessagesApi } from "./mock-messages.js";

const CLAUDE = join(ROOT, ".cache", "clients", "node_modules", ".bin", "claude");

const QUIET = {
	CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
	DISABLE_TELEMETRY: "1",
	DISABLE_ERROR_REPORTING: "1",
	DISABLE_AUTOUPDATER: "1",
};

export async function claudeHome(t, config = {}) {
	const home = await Home.create(t, { pool: [], install: false });
	addMessagesApi(home.mock);
	home.write("agent/model-router.json", config);
	Object.assign(home.env, QUIET, { ANTHROPIC_BASE_URL: `${home.mock.origin}/anthropic`, ANTHROPIC_API_KEY: "dummy" });
	return home;
}

/** Runs Claude Code to its end. It starts only when the mock is listening and is its provider. */
export async function runClaude(home, args, input = "") {
	assert.ok((await fetch(`${home.mock.origin}/ready`)).ok);
	assert.ok(home.env.ANTHROPIC_BASE_URL.startsWith(`${home.mock.origin}/`));
	for (const name of Object.keys(QUIET)) assert.equal(home.env[name], "1");
	const process = spawn(CLAUDE, args, { env: home.env, cwd: home.path("project"), timeout: 120_000 });
	process.stdin.end(input);
	const [stdout, stderr, code] = await Promise.all([
		process.stdout.toArray(),
		process.stderr.toArray(),
		new Promise((resolve) => process.on("exit", resolve)),
	]);
	return { stdout: stdout.join(""), stderr: stderr.join(""), code };
}
