// Passes on what providers say, for any model in any session.
import { type AssistantMessage, isContextOverflow } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { pick } from "./digest.ts";
import type { Link } from "./link.ts";
import { messageOf, notify } from "./notify.ts";
import { isVirtual, keyOf, onRouter } from "./pool.ts";
import type { StatusLine } from "./status-line.ts";

// Other headers can hold cookies and account names.
const LIMIT_HEADER = /^retry-after|rate-?limit|-(used-percent|utilization|window-minutes|limit-name)$|-reset/i;
const LIMIT_EVENTS = ["codex.rate_limits", "error"];
const EVENT_KEYS = ["status", "limit_name", "metered_limit_name", "rate_limits"];

function limitHeaders(headers: object | undefined): object {
	return Object.fromEntries(Object.entries(headers ?? {}).filter(([name]) => LIMIT_HEADER.test(name)));
}

export function watchAnswers(pi: ExtensionAPI, link: Link, statusLine: StatusLine): void {
	// These hooks come before the message that says how the request ended.
	let response: { status: number; headers: object } | undefined;
	let events: object[] = [];

	pi.on("turn_start", () => {
		response = undefined;
		events = [];
	});
	pi.on("after_provider_response", ({ status, headers }) => {
		response = { status, headers: limitHeaders(headers) };
	});
	pi.on("provider_stream_event", ({ api, data }) => {
		const event = data as { type: string; headers?: object; error?: object };
		if (api !== "openai-codex-responses" || !LIMIT_EVENTS.includes(event.type)) return;
		const error = pick(event.error ?? event, ["type", "code", "resets_in_seconds", "resets_at"]);
		events.push({ ...pick(event, EVENT_KEYS), headers: limitHeaders(event.headers), error });
	});
	pi.on("message_end", async ({ message }, ctx) => {
		if (message.role !== "assistant" || isVirtual(message) || message.stopReason === "aborted") return;
		const failed = message.stopReason === "error";
		const model = keyOf({ provider: message.provider, id: message.model });
		const answer = { model, ...response, events, sentAt: message.timestamp, ...(failed && describeError(message)) };
		const line = await link.call(ctx, "answer", answer).catch((error) => {
			if (failed) notify(ctx, `no cooldown was recorded: ${messageOf(error)}`);
		});
		if (line?.text && onRouter(ctx)) statusLine.show(ctx, line.text);
	});
}

export function describeError(message: Pick<AssistantMessage, "errorMessage" | "rawStopReason">): object {
	return {
		error: message.errorMessage || "no cause was given",
		stopReason: message.rawStopReason,
		overflow: isContextOverflow({ ...message, stopReason: "error" } as AssistantMessage),
	};
}
