// A temporary home whose only providers are a mock, with a clean environment.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { Mock } from "./mock.js";
import { Pi } from "./pi.js";

export const ROOT = join(import.meta.dirname, "..", "..");
export const BINARY = join(ROOT, ".cache", "bin", "pi-auto");
export const PI = join(ROOT, "node_modules", ".bin", "pi");
export const POOL = JSON.parse(readFileSync(join(ROOT, "examples", "pool.json"), "utf8"));
export const CONFIG = JSON.parse(readFileSync(join(ROOT, "examples", "model-router.json"), "utf8"));

// In the shape that Pi's Codex client insists on.
const CLAIMS = { "https://api.openai.com/auth": { chatgpt_account_id: "none" } };
const DUMMY_KEY = `dummy-key.${btoa(JSON.stringify(CLAIMS))}.none`;

/** The pool with a model that has no score, and so is used only when it is named. */
export const WITH_PRIVATE = [
	...POOL,
	{ provider: "local", id: "private", reasoning: true, contextWindow: 64000, maxTokens: 4000 },
];

/** A prompt whose length alone makes a turn medium. */
export const LONG = "Explain this step. ".repeat(70);

export class Home {
	/** `t` is a test's context, or anything with an `after`. */
	static async create(t, { pool = POOL, config = {}, settings = {}, binary = BINARY, install = true } = {}) {
		const home = new Home();
		home.binary = binary;
		home.mock = await new Mock().listen();
		t.after(() => home.#remove());
		const providers = {};
		for (const { provider, ...model } of pool) {
			providers[provider] ??= {
				baseUrl: `${home.mock.origin}/${provider}/v1`,
				api: "openai-completions",
				apiKey: DUMMY_KEY,
				models: [],
			};
			providers[provider].models.push(model);
		}
		home.write("agent/models.json", { providers });
		home.write("agent/settings.json", { retry: { baseDelayMs: 1 }, ...settings });
		home.configure(config);
		home.write("project/notes.txt", "some notes");
		mkdirSync(home.path("tmp"));
		if (install) await home.cli("install");
		return home;
	}

	dir = realpathSync(mkdtempSync(join(tmpdir(), "pi-auto-")));
	env = {
		PATH: [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
		HOME: this.dir,
		TMPDIR: this.path("tmp"),
		PI_CODING_AGENT_DIR: this.path("agent"),
		PI_OFFLINE: "1",
		PI_TELEMETRY: "0",
	};
	#started = [];

	path(name) {
		return join(this.dir, name);
	}

	read(name) {
		return readFileSync(this.path(name), "utf8");
	}

	write(name, content) {
		mkdirSync(dirname(this.path(name)), { recursive: true });
		writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
	}

	configure(config) {
		this.write("agent/model-router.json", { ...CONFIG, strategy: "bands", ...config });
	}

	async cli(...args) {
		return (await promisify(execFile)(this.binary, args, { env: this.env, cwd: this.path("project") })).stdout;
	}

	async json(...args) {
		return JSON.parse(await this.cli(...args, "--json"));
	}

	/** Pi starts only when the mock is listening and is every provider that the config has. */
	async spawnPi(args) {
		assert.ok((await fetch(`${this.mock.origin}/ready`)).ok);
		for (const { baseUrl } of Object.values(JSON.parse(this.read("agent/models.json")).providers))
			assert.ok(baseUrl.startsWith(`${this.mock.origin}/`));
		return this.own(spawn(PI, args, { env: this.env, cwd: this.path("project") }));
	}

	/** Has a process killed at the end of the test. */
	own(process) {
		this.#started.push(process);
		return process;
	}

	async pi(args = ["--model", "pi-router/auto"]) {
		const pi = new Pi(await this.spawnPi(["--mode", "rpc", ...args]));
		await pi.send("get_state");
		return pi;
	}

	/** Runs Pi to its end. */
	async run(args, input = "") {
		return finish(await this.spawnPi(args), input);
	}

	#remove() {
		for (const process of this.#started) process.kill("SIGKILL");
		this.mock.close();
		// A background subagent may still be writing its last files.
		rmSync(this.dir, { recursive: true, force: true, maxRetries: 10 });
	}
}

/** Gives a process its input, and waits for its end. */
export async function finish(process, input = "") {
	process.stdin.end(input);
	const [stdout, stderr, code] = await Promise.all([
		process.stdout.toArray(),
		process.stderr.toArray(),
		new Promise((resolve) => process.on("exit", resolve)),
	]);
	return { stdout: stdout.join(""), stderr: stderr.join(""), code };
}

/** A reply that makes a turn take some tool calls. */
export function reading(times) {
	return ({ toolResults }) => (toolResults.length < times ? { calls: [["read", { path: "notes.txt" }]] } : undefined);
}
