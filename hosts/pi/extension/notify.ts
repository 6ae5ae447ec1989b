// Tells the user things, with or without a user interface.
import { writeSync } from "node:fs";
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";

export type Voice = Pick<ExtensionContext, "hasUI" | "ui">;

export function messageOf(error: unknown): string {
	return error instanceof Error ? error.message : String(error);
}

export function notify(
	ctx: Voice | { hasUI: false },
	text: string,
	level: "info" | "warning" | "error" = "warning",
): void {
	if (ctx.hasUI) ctx.ui.notify(`pi-auto: ${text}`, level);
	else console.error(`pi-auto: ${text}`);
}

/** Shows a command's result. */
export function show(ctx: ExtensionContext, text: string): void {
	if (ctx.hasUI) ctx.ui.notify(text.trimEnd(), "info");
	// Pi sends console.log to stderr. In JSON mode stdout is not ours.
	else writeSync(ctx.mode === "print" ? 1 : 2, text);
}

type Handler = (args: string, ctx: ExtensionCommandContext) => Promise<void>;

/** Makes a command's failure a notice, in place of a stack trace. */
export function reporting(handler: Handler): Handler {
	return (args, ctx) => handler(args.trim(), ctx).catch((error) => notify(ctx, messageOf(error), "error"));
}

export function completions(choices: readonly string[], prefix: string): { value: string; label: string }[] | null {
	const matching = choices.filter((choice) => choice.startsWith(prefix));
	return matching.length > 0 ? matching.map((value) => ({ value, label: value })) : null;
}
