// Passes on what providers say about their limits, for any model in any session.
import { type AssistantMessage, isContextOverflow } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import { messageOf, notify } from "./notify.ts";
import { isVirtual, keyOf } from "./pool.ts";

// Other headers can hold cookies and account names.
const LIMIT_HEADER = /^retry-after|rate-?limit|-used-percent$|-reset/;

/** Describes a failed request. `final` says that Pi would not retry it. */
export type DescribeFailure = (message: AssistantMessage, final?: boolean) => object;

const modelOf = (message: AssistantMessage): string => keyOf({ provider: message.provider, id: message.model });

export function watchAnswers(pi: ExtensionAPI, link: Link): DescribeFailure {
	// The event names no model, so it waits for the message that does.
	let response: { status: number; headers: Record<string, string> } | undefined;
	let failedStatus: number | undefined;

	pi.on("turn_start", () => {
		response = undefined;
	});
	pi.on("after_provider_response", ({ status, headers }) => {
		response = { status, headers: Object.fromEntries(Object.entries(headers).filter(([name]) => LIMIT_HEADER.test(name))) };
	});
	pi.on("message_end", async ({ message }, ctx) => {
		if (message.role !== "assistant" || isVirtual(message) || message.stopReason === "aborted") return;
		const failed = message.stopReason === "error";
		if (failed) failedStatus = response?.status;
		if (failed ? isContextOverflow(message) : Object.keys(response?.headers ?? {}).length === 0) return;
		const answer = { model: modelOf(message), ...response, error: failed ? message.errorMessage : undefined };
		await link.call(ctx, "answer", answer).catch((error) => {
			if (failed) notify(ctx, `no cooldown was recorded: ${messageOf(error)}`);
		});
	});

	return (message, final = false) => ({
		model: modelOf(message),
		thinkingLevel: message.thinkingLevel,
		status: failedStatus,
		error: message.errorMessage,
		overflow: message.stopReason !== "error" || isContextOverflow(message),
		final,
	});
}
