// What a session leaves for its children. Those from /run, a schedule or a nested workflow pass no hook,
// and the environment alone reaches both a child in this process and one in the background.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

const VARIABLE = "PI_AUTO_PARENTS";

export interface Handover {
	/** The model that the children must stay on. */
	kept?: string;
	/** The session's scoped models, which a child's own session lacks. */
	scoped?: string[];
	/** A file of pi-subagents, which a child's own tools do not lead to. */
	owner?: string;
	/** The session whose budget the children share. */
	payer?: string;
}

type Handovers = Record<string, (Handover & { file?: string }) | undefined>;

function bySession(): Handovers {
	return JSON.parse(process.env[VARIABLE] || "{}");
}

/** Replaces what the session has left. With no handover, it withdraws it. */
export function handOver({ sessionManager }: ExtensionContext, handover?: Handover): void {
	const all = bySession();
	all[sessionManager.getSessionId()] = handover && { ...handover, file: sessionManager.getSessionFile() };
	process.env[VARIABLE] = JSON.stringify(all);
}

/** Returns what a child's parent left. Where sessions have no files to tell them apart, a kept model wins. */
export function handoverTo({ sessionManager }: ExtensionContext): Handover {
	const parent = sessionManager.getHeader()?.parentSession;
	const all = Object.values(bySession());
	const parents = parent ? all.find((handover) => handover?.file === parent) : undefined;
	return parents ?? all.findLast((handover) => handover?.kept) ?? all.at(-1) ?? {};
}

/** Returns the session whose budget applies: for a subagent, however deep, the one that the user started. */
export function payingSession(ctx: ExtensionContext, isChild: boolean): string {
	return (isChild ? handoverTo(ctx).payer : undefined) ?? ctx.sessionManager.getSessionId();
}
