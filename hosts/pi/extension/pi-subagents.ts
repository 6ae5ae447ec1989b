// The parts of pi-subagents' public API that routing uses. It is loaded from
// wherever the user installed it, and may be absent.
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { handoverTo } from "./subagent-handover.ts";

interface Modules {
	preflight: typeof import("pi-subagents/preflight");
	"required-child-extensions": typeof import("pi-subagents/required-child-extensions");
	"capability-ceiling": typeof import("pi-subagents/capability-ceiling");
}

/** Returns the file that registered the `subagent` tool. In a child that is no file, or there is no tool. */
export function ownerOf(pi: ExtensionAPI, ctx: ExtensionContext): string | undefined {
	const path = pi.getAllTools().find((tool) => tool.name === "subagent")?.sourceInfo.path;
	return path && isAbsolute(path) ? path : handoverTo(ctx).owner;
}

export async function load<Name extends keyof Modules>(
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	name: Name,
): Promise<Modules[Name] | undefined> {
	let path: string;
	try {
		path = createRequire(ownerOf(pi, ctx) ?? "").resolve(`pi-subagents/${name}`);
	} catch {
		return undefined; // no such tool, or another package's
	}
	return import(pathToFileURL(path).href);
}

/** Has every child of the session load this extension. Returns how to undo that, or undefined if it cannot be done. */
export async function loadInChildren(pi: ExtensionAPI, ctx: ExtensionContext): Promise<(() => void) | undefined> {
	const sessionId = ctx.sessionManager.getSessionId();
	const ceilings = await load(pi, ctx, "capability-ceiling");
	// Requiring an extension that the host denies would fail every launch.
	const denied = [sessionId, ctx.sessionManager.getSessionFile()].some(
		(id) => ceilings?.resolveCurrentSubagentCapabilityCeiling(id)?.denyExtensions,
	);
	const registry = denied ? undefined : await load(pi, ctx, "required-child-extensions");
	const path = fileURLToPath(new URL("index.ts", import.meta.url));
	try {
		return registry?.registerRequiredChildExtensions({ sessionId, extensions: [{ id: "pi-auto", path }] }).dispose;
	} catch {
		return undefined; // a session has one registration, and another extension holds it
	}
}
