// Carries a turn on after an error that Pi would end it with.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { describeError } from "./answers.ts";
import type { Link } from "./link.ts";
import { isVirtual } from "./pool.ts";
import { activeAgent } from "./subagent-child.ts";

/** What our virtual models last routed. They keep it up to date. */
export interface Routed {
	/** The params that would route the turn's next request. */
	next?: object;
	/** The model of the latest call outside the conversation. */
	direct?: string;
}

export function watchFailures(pi: ExtensionAPI, link: Link): Routed {
	const routed: Routed = {};
	let unsettled = false;

	function ask(ctx: ExtensionContext, params: object): Promise<{ moves: boolean } | undefined> {
		unsettled = false;
		return link.call(ctx, "failover", params).catch(() => undefined);
	}

	pi.on("turn_start", () => {
		routed.next = undefined;
	});
	pi.on("message_end", ({ message }) => {
		if (message.role !== "assistant" || message.stopReason === "aborted" || isVirtual(message)) return;
		unsettled = message.stopReason === "error";
	});

	// Hiding the failure and going on needs no wait.
	pi.on("agent_before_settle", async (event, ctx) => {
		if (event.outcome !== "error" || !unsettled) return;
		if (!(await ask(ctx, { ...routed.next, placed: activeAgent(ctx) !== undefined }))?.moves) return;
		// Pi has already hidden an overflow that it tried to compact.
		const last = event.context.contextEntries.findLast(({ messages }) => messages.length > 0);
		const shown = last?.messages.some((message) => message.role === "assistant" && message.stopReason === "error");
		const hide =
			last && shown ? [{ type: "context_edit" as const, targetId: last.sourceEntry.id, replacement: null }] : [];
		return { entries: [...event.entries, ...hide], continue: true };
	});
	pi.on("agent_settled", async (_event, ctx) => {
		if (unsettled) await ask(ctx, { aborted: true });
	});

	// A compaction's request passes no other hook, and without a cooldown the next would go to the same model.
	pi.on("session_compact_failed", async ({ errorMessage, fromExtension }, ctx) => {
		const model = routed.direct;
		routed.direct = undefined;
		if (!model || !errorMessage || fromExtension) return;
		const error = describeError({ errorMessage: errorMessage.replace(/^(?:[\w -]+ failed: )+/, "") });
		await link.call(ctx, "answer", { model, ...error, direct: true });
	});
	for (const event of ["session_compact", "model_select", "turn_end"] as const) {
		pi.on(event as "turn_end", () => {
			routed.direct = undefined;
		});
	}
	return routed;
}
