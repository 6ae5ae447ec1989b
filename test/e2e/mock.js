// A provider on loopback that speaks OpenAI's chat completions and Codex's WebSocket, and records what it is asked.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { WebSocketServer } from "ws";

function textOf({ content }) {
	return typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("");
}

/** What is not read from the cache is written to it. */
function cacheUse(tokens, read) {
	return read === undefined ? undefined : { cached_tokens: read, cache_write_tokens: tokens - read };
}

export class Mock {
	requests = [];
	/** Returns { text, calls, tokens, cachedTokens, headers }, { status, error, headers }, { hang }, { drop } or { events }. */
	reply = () => {};
	server = createServer((request, response) => this.#serve(request, response));

	async listen() {
		await once(this.server.listen(0, "127.0.0.1"), "listening");
		this.origin = `http://127.0.0.1:${this.server.address().port}`;
		new WebSocketServer({ server: this.server }).on("connection", (socket, { url }) => {
			socket.on("message", (text) => this.#serveCodex(socket, url, JSON.parse(text)));
		});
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

	#serveCodex(socket, url, body) {
		const seen = { model: `${url.split("/")[1]}/${body.model}`, all: JSON.stringify(body), body };
		this.requests.push(seen);
		const { text = "done", events = [] } = this.reply(seen) ?? {};
		const item = { type: "message", id: "m", role: "assistant", content: [{ type: "output_text", text }] };
		const answer = [
			{ type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
			{ type: "response.output_item.done", output_index: 0, item },
			{
				type: "response.completed",
				response: { id: "r", status: "completed", usage: { input_tokens: 9, output_tokens: 5 } },
			},
		];
		for (const event of events.some(({ type }) => type === "error") ? events : [...events, ...answer])
			socket.send(JSON.stringify(event));
	}

	async #serve(request, response) {
		if (request.url === "/ready") return response.end();
		const body = await json(request);
		if (!body.messages) {
			this.requests.push({ model: `${request.url.split("/")[1]} in another protocol`, body });
			return response.writeHead(400).end();
		}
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
		const reply = this.reply(seen) ?? {};
		const { text = "done", calls = [], tokens = Math.ceil(all.length / 4), status, error, headers, finish } = reply;
		if (reply.hang) return;
		if (reply.drop) return request.socket.destroy();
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
				choices: [{ index: 0, delta: {}, finish_reason: finish ?? (calls.length ? "tool_calls" : "stop") }],
				usage: {
					prompt_tokens: tokens,
					completion_tokens: 5,
					prompt_tokens_details: cacheUse(tokens, reply.cachedTokens),
				},
			},
		];
		response.writeHead(200, { "content-type": "text/event-stream", ...headers });
		response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
	}
}
