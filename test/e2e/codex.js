// A temporary home for the real Codex, whose only provider is a mock.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { finish, Home, ROOT } from "./home.js";

const CODEX = join(ROOT, ".cache", "clients", "node_modules", ".bin", "codex");

const configFor = (origin) => `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
otel.metrics_exporter = "none"

[model_providers.mock]
name = "mock"
base_url = "${origin}/openai/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`;

/** A reply is { tokens }, of which half are reported as cached. */
async function serveResponses(mock, request, response) {
	const body = await json(request);
	const seen = { model: `openai/${body.model}`, effort: body.reasoning?.effort, body };
	mock.requests.push(seen);
	const { tokens = 10 } = mock.reply(seen) ?? {};
	const item = { type: "message", id: "m", role: "assistant", content: [{ type: "output_text", text: "done" }] };
	const usage = {
		input_tokens: tokens,
		input_tokens_details: { cached_tokens: tokens / 2 },
		output_tokens: 1,
		total_tokens: tokens + 1,
	};
	const events = [
		{ type: "response.output_item.done", item },
		{ type: "response.completed", response: { id: `resp_${randomUUID()}`, usage } },
	];
	response.writeHead(200, { "content-type": "text/event-stream" });
	response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

export async function codexHome(t) {
	const home = await Home.create(t, { pool: [], install: false });
	const { mock } = home;
	mock.server
		.removeAllListeners("request")
		.on("request", (request, response) =>
			request.url.endsWith("/responses") ? serveResponses(mock, request, response) : response.end(),
		);
	home.write("agent/model-router.json", {});
	home.write(".codex/config.toml", configFor(mock.origin));
	Object.assign(home.env, { CODEX_HOME: home.path(".codex"), MOCK_KEY: "dummy" });
	return home;
}

/** Runs `codex exec` to its end. It starts only when the mock is listening and is its provider. */
export async function runCodex(home, args) {
	assert.ok((await fetch(`${home.mock.origin}/ready`)).ok);
	assert.ok(home.read(".codex/config.toml").includes(`base_url = "${home.mock.origin}/`));
	const command = ["exec", "--skip-git-repo-check", "--json", ...args];
	const { code, stdout, stderr } = await finish(
		home.own(spawn(CODEX, command, { env: home.env, cwd: home.path("project") })),
	);
	assert.equal(code, 0, stderr);
	return JSON.parse(stdout.split("\n")[0]).thread_id;
}
