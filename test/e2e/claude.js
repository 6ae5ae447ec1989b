// A temporary home for the real Claude Code, whose only provider is a mock.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { finish, Home, ROOT } from "./home.js";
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

/** Claude Code starts only when the mock is listening and is its provider. */
async function spawnClaude(home, args) {
	assert.ok((await fetch(`${home.mock.origin}/ready`)).ok);
	assert.ok(home.env.ANTHROPIC_BASE_URL.startsWith(`${home.mock.origin}/`));
	for (const name of Object.keys(QUIET)) assert.equal(home.env[name], "1");
	return home.own(spawn(CLAUDE, args, { env: home.env, cwd: home.path("project") }));
}

/** Runs Claude Code to its end. */
export async function runClaude(home, args) {
	return finish(await spawnClaude(home, args));
}

/** Starts a session. `say` sends a prompt or a command, and returns the answer with what the plugin told the user. */
export async function startClaude(home, args = []) {
	const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
	const process = await spawnClaude(home, ["-p", ...streams, "--allowedTools", "Agent,Read,Write", ...args]);
	const lines = createInterface({ input: process.stdout })[Symbol.asyncIterator]();
	return {
		process,
		async say(content) {
			process.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
			const told = [];
			for (;;) {
				const { value, done } = await lines.next();
				assert.ok(!done, "Claude Code has ended");
				const { type, subtype, text, result, session_id } = JSON.parse(value);
				if (subtype === "ui_log") told.push(text);
				if (type === "result") return { answer: result, told: told.join("\n"), session: session_id };
			}
		},
		interrupt() {
			const request = { type: "control_request", request_id: "1", request: { subtype: "interrupt" } };
			process.stdin.write(`${JSON.stringify(request)}\n`);
		},
		async quit() {
			process.stdin.end();
			await once(process, "exit");
		},
	};
}
