// Runs the last turn again, from before its prompt. The program says with which words, and routes it.
import { setTimeout as sleep } from "node:timers/promises";
import type { ImageContent } from "@earendil-works/pi-ai";
import type { CustomEntry, ExtensionAPI, ExtensionCommandContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Retry } from "./protocol.ts";

export const RETRY_ENTRY = "pi-auto.retry";
const EDITING_TOOLS = ["edit", "write"];
const START_TIMEOUT_MS = 30_000;

export interface LastTurn {
	running: boolean;
	start?: string;
	said: string[];
	changed: string[];
	earlier?: unknown;
}

function messagesOf(entries: SessionEntry[]) {
	return entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
}

/** Returns where the branch's last turn begins. What the user writes between tool calls steers a turn, and opens none. */
function startOf(branch: SessionEntry[]): number {
	let start = -1;
	let underWay = false;
	branch.forEach((entry, index) => {
		const role = entry.type === "message" ? entry.message.role : undefined;
		if (role === "user" && !underWay) start = index;
		if (role === "assistant" || role === "toolResult") underWay = role === "toolResult";
	});
	return start;
}

function changedFiles(turn: SessionEntry[]): string[] {
	const messages = messagesOf(turn);
	const done = new Set(messages.flatMap((m) => (m.role === "toolResult" && !m.isError ? [m.toolCallId] : [])));
	return messages
		.flatMap((message) => (message.role === "assistant" ? message.content : []))
		.flatMap((block) =>
			block.type === "toolCall" && EDITING_TOOLS.includes(block.name) && done.has(block.id)
				? [block.arguments.path]
				: [],
		)
		.filter((path) => typeof path === "string");
}

export function lastTurn(ctx: ExtensionCommandContext): { turn: LastTurn; images: ImageContent[] } {
	const branch = ctx.sessionManager.getBranch();
	const start = startOf(branch);
	const entries = start < 0 ? [] : branch.slice(start);
	const prompts = messagesOf(entries).flatMap(({ role, ...message }) => {
		if (role !== "user" || !("content" in message)) return [];
		return [typeof message.content === "string" ? [{ type: "text" as const, text: message.content }] : message.content];
	});
	const before = branch
		.slice(0, Math.max(start, 0))
		.findLast((entry) =>
			entry.type === "message" ? entry.message.role === "user" : (entry as CustomEntry).customType === RETRY_ENTRY,
		);
	return {
		turn: {
			running: !ctx.isIdle(),
			start: entries[0]?.id,
			said: prompts.map((blocks) => blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n")),
			changed: changedFiles(entries),
			earlier: before?.type === "custom" ? before.data : undefined,
		},
		images: prompts.flat().filter((block) => block.type === "image"),
	};
}

type Restart = (ctx: ExtensionCommandContext, start: string, retry: Retry, images: ImageContent[]) => Promise<void>;

export function restarter(pi: ExtensionAPI, announce: (ctx: ExtensionCommandContext, text: string) => void): Restart {
	let started = (): void => {};
	pi.on("agent_start", () => started());

	return async (ctx, start, { tries, prompt, notice }, images) => {
		const draft = ctx.hasUI ? ctx.ui.getEditorText() : "";
		if ((await ctx.navigateTree(start)).cancelled) throw new Error("another extension cancelled the retry");
		// Pi puts the old prompt in the editor.
		if (ctx.mode === "tui") ctx.ui.setEditorText(draft);
		announce(ctx, notice);
		pi.appendEntry(RETRY_ENTRY, { version: 1, ...tries });
		const running = new Promise<void>((resolve) => {
			started = resolve;
		});
		pi.sendUserMessage([{ type: "text", text: prompt }, ...images]);
		if (ctx.hasUI) return;
		// With no user interface, Pi exits as soon as the command returns.
		await Promise.race([running, sleep(START_TIMEOUT_MS, undefined, { ref: false })]);
		await ctx.waitForIdle();
	};
}
