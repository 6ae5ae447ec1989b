// Keeps what the user has fixed in the session, where it outlasts a resume, a fork and a lost program.
import type { CustomEntry, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Hold } from "./protocol.ts";
import { THINKING_LEVELS } from "./task-declarations.ts";

export const HOLD_ENTRY = "pi-auto.hold";

type Session = Pick<ExtensionContext, "sessionManager">;

/** Returns the latest hold entry, on whichever branch. After `/auto reset` its data names no model. */
export function holdEntry({ sessionManager }: Session): CustomEntry<Hold> | undefined {
	const entry = sessionManager
		.getEntries()
		.findLast((entry) => entry.type === "custom" && entry.customType === HOLD_ENTRY);
	return entry as CustomEntry<Hold> | undefined;
}

/** Reports whether a hold is on this `provider/id`, at any level. */
export function names(hold: Hold | undefined, key: string): boolean {
	return hold?.model === key || THINKING_LEVELS.some((level) => hold?.model === `${key}:${level}`);
}

export function storeHold(pi: ExtensionAPI, hold: Hold | undefined): void {
	pi.appendEntry(HOLD_ENTRY, { version: 1, ...hold });
	pi.events.emit(HOLD_ENTRY, hold);
}

/** A summary of the branch that was left can follow the user to one from before the hold. */
export function carryHoldAcrossBranches(pi: ExtensionAPI): void {
	pi.on("session_tree", (_event, ctx) => {
		const entry = holdEntry(ctx);
		if (entry && !ctx.sessionManager.getBranch().some(({ id }) => id === entry.id)) storeHold(pi, entry.data);
	});
}
