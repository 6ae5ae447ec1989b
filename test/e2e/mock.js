// A provider on loopback that speaks OpenAI's chat completions and records what it is asked.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function textOf({ content }) {
	return typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("");
}

export class Mock {
	requests = [];
	/** Returns { text, calls, tokens, headers }, { status, error, headers }, { hang: true } or nothing. */
	reply = () => {};
	server = createServer((request, response) => this.#serve(request, response));

	async listen() {
		await once(this.server.listen(0, "127.0.0.1"), "listening");
		this.origin = `http://127.0.0.1:${this.server.address().port}`;
		return this;
	}

	close() {
		this.server.closeAllConnections();
		this.server.close();
	}

	/** Returns the models asked since the last call. */
	take() {
		return this.requests.splice(0).map(({ model }) => model);
	}

	async #serve(request, response) {
		if (request.url === "/ready") return response.end();
		const body = await json(request);
		const all = body.messages.map(textOf).join("\n");
		const lastUser = body.messages.findLastIndex(({ role }) => role === "user");
		const seen = {
			model: `${request.url.split("/")[1]}/${body.model}`,
			effort: body.reasoning_effort,
			agent: /<active_agent name="([^"]+)"/.exec(all)?.[1],
			prompt: textOf(body.messages[lastUser]),
			toolResults: body.messages
				.slice(lastUser)
				.filter(({ role }) => role === "tool")
				.map(textOf),
			all,
			body,
		};
		this.requests.push(seen);
		const { text = "done", calls = [], tokens = Math.ceil(all.length / 4), status, error, headers, hang } = this.reply(seen) ?? {};
		if (hang) return;
		if (status)
			return response
				.writeHead(status, { "content-type": "application/json", ...headers })
				.end(JSON.stringify({ error: { message: error } }));
		const tool_calls = calls.map(([name, input], index) => ({
			index,
			id: `call_${Math.random().toString(36).slice(2)}`,
			type: "function",
			function: { name, arguments: JSON.stringify(input) },
		}));
		const chunks = [
			{ choices: [{ index: 0, delta: { role: "assistant", content: text, tool_calls } }] },
			{
				choices: [{ index: 0, delta: {}, finish_reason: calls.length ? "tool_calls" : "stop" }],
				usage: { prompt_tokens: tokens, completion_tokens: 5 },
			},
		];
		response.writeHead(200, { "content-type": "text/event-stream", ...headers });
		response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
	}
}
