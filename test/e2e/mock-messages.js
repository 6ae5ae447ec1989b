// Teaches a mock Anthropic's messages API.
import { json } from "node:stream/consumers";

/** Of a reply, only `tokens` counts over the messages API. They are reported as read from the cache. */
export function addMessagesApi(mock) {
	const [serveOthers] = mock.server.listeners("request");
	mock.server.removeAllListeners("request").on("request", (request, response) => {
		if (!request.url.includes("/messages")) return serveOthers(request, response);
		return serveMessages(mock, request, response);
	});
}

async function serveMessages(mock, request, response) {
	const body = await json(request);
	const seen = { model: `${request.url.split("/")[1]}/${body.model}`, all: JSON.stringify(body), body };
	mock.requests.push(seen);
	const { tokens = 0 } = mock.reply(seen) ?? {};
	const usage = { input_tokens: 3, output_tokens: 1, cache_read_input_tokens: tokens };
	const events = [
		{ type: "message_start", message: { id: "m", model: body.model, role: "assistant", content: [], usage } },
		{ type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
		{ type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "done" } },
		{ type: "content_block_stop", index: 0 },
		{ type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
		{ type: "message_stop" },
	];
	response.writeHead(200, { "content-type": "text/event-stream" });
	response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}
