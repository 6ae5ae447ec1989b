// Teaches a mock Anthropic's messages API.
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";

/**
 * A reply is { tokens, calls, headers } or { status, error }. Its tokens are reported as read from the cache.
 * With `stall`, it stops half way and calls that.
 */
export function addMessagesApi(mock) {
	const [serveOthers] = mock.server.listeners("request");
	mock.server.removeAllListeners("request").on("request", (request, response) => {
		if (request.url.includes("/count_tokens")) return response.end('{"input_tokens": 1}');
		if (request.url.includes("/messages")) return serveMessages(mock, request, response);
		return request.method === "POST" ? serveOthers(request, response) : response.end();
	});
}

function blockEvents([name, input], index) {
	const block = name ? { type: "tool_use", id: `toolu_${randomUUID()}`, name, input: {} } : { type: "text", text: "" };
	const delta = name
		? { type: "input_json_delta", partial_json: JSON.stringify(input) }
		: { type: "text_delta", text: "done" };
	return [
		{ type: "content_block_start", index, content_block: block },
		{ type: "content_block_delta", index, delta },
		{ type: "content_block_stop", index },
	];
}

async function serveMessages(mock, request, response) {
	const body = await json(request);
	const blocks = body.messages.flatMap(({ content }) => content);
	const seen = {
		model: `${request.url.split("/")[1]}/${body.model}`,
		// Newer models take a change of effort in a message, which keeps their cache.
		effort: [body, ...body.messages].findLast(({ output_config }) => output_config?.effort)?.output_config.effort,
		agent: request.headers["x-claude-code-agent-id"],
		toolResults: blocks.filter(({ type }) => type === "tool_result"),
		all: JSON.stringify(body),
		body,
	};
	mock.requests.push(seen);
	const { tokens = 0, calls = [], headers, status, error, stall } = mock.reply(seen) ?? {};
	if (status) {
		response.writeHead(status, { "content-type": "application/json", ...headers });
		return response.end(JSON.stringify({ type: "error", error: { type: "api_error", message: error } }));
	}
	const usage = { input_tokens: 3, output_tokens: 1, cache_read_input_tokens: tokens };
	const message = { id: `msg_${randomUUID()}`, model: body.model, role: "assistant", content: [], usage };
	if (!body.stream) {
		response.writeHead(200, { "content-type": "application/json" });
		return response.end(JSON.stringify({ ...message, content: [{ type: "text", text: "done" }] }));
	}
	const events = [
		{ type: "message_start", message },
		...(calls.length > 0 ? calls : [[]]).flatMap(blockEvents),
		{ type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
		{ type: "message_stop" },
	];
	response.writeHead(200, { "content-type": "text/event-stream", ...headers });
	const sent = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
	if (stall) response.write(sent.slice(0, 3).join(""), stall);
	else response.end(sent.join(""));
}
