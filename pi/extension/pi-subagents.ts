// The parts of pi-subagents' public API that routing uses. It is loaded from
// wherever the user installed it, and may be absent.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type ExtensionAPI, type ExtensionContext, parseFrontmatter } from "@earendil-works/pi-coding-agent";

interface Modules {
	preflight: typeof import("pi-subagents/preflight");
	"required-child-extensions": typeof import("pi-subagents/required-child-extensions");
	"capability-ceiling": typeof import("pi-subagents/capability-ceiling");
}

async function load<Name extends keyof Modules>(pi: ExtensionAPI, name: Name): Promise<Modules[Name] | undefined> {
	const owner = pi.getAllTools().find((tool) => tool.name === "subagent")?.sourceInfo.path;
	let path: string;
	try {
		path = createRequire(owner ?? "").resolve(`pi-subagents/${name}`);
	} catch {
		return undefined; // no such tool, or another package's
	}
	return import(pathToFileURL(path).href);
}

/** A `subagent` or `subagent_launch` call, or one of a call's tasks. */
export interface Launch {
	agent?: string;
	task?: string;
	model?: string;
	cwd?: string;
	context?: string;
	agentScope?: "user" | "project" | "both";
}

export interface Definition {
	agent: { name: string; description?: string; tools?: string[] };
	/** The highest thinking level that its settings allow. */
	ceiling?: string;
	/** The model that its definition or settings name, or "external" if it does not run in Pi. */
	ownModel?: string;
	/** Whether it starts with a copy of the parent's conversation. */
	fork?: boolean;
}

// A parent that only inheritance can hand back.
const PROBE = { provider: "pi-router", id: "inherited" };

/** Returns undefined when the launch is going to be refused anyway. */
export async function definitionOf(pi: ExtensionAPI, ctx: ExtensionContext, name: string, launch: Launch): Promise<Definition | undefined> {
	const preflight = await load(pi, "preflight");
	if (!preflight) return { agent: { name } };
	const result = await preflight.resolveSubagentLaunchContract({
		agent: name,
		cwd: launch.cwd ?? ctx.cwd,
		agentScope: launch.agentScope,
		projectTrusted: ctx.isProjectTrusted(),
		context: launch.context === "fork" || launch.context === "fresh" ? launch.context : undefined,
		parentSessionFile: ctx.sessionManager.getSessionFile(),
		parentLeafId: ctx.sessionManager.getLeafId(),
		parentModel: PROBE,
		preferredProvider: ctx.model?.provider,
		runtimeSnapshotHost: pi,
		skill: false,
	});
	if (!result.ok) return undefined;
	const { agent, tools, model = "external", thinkingCeiling, context } = result.contract;
	return {
		agent: { name: agent.name, description: descriptionIn(agent.filePath), tools: tools.declaredBuiltin },
		ceiling: thinkingCeiling,
		ownModel: model.startsWith(`${PROBE.provider}/${PROBE.id}`) ? undefined : model,
		fork: context === "fork",
	};
}

function descriptionIn(path: string): string {
	try {
		return String(parseFrontmatter(readFileSync(path, "utf8")).frontmatter.description ?? "");
	} catch {
		return ""; // an agent that an extension defines has no file, and pi-subagents takes looser YAML than Pi
	}
}

/** Has every child of the session load this extension. Returns how to undo that, or undefined if it cannot be done. */
export async function loadInChildren(pi: ExtensionAPI, ctx: ExtensionContext): Promise<(() => void) | undefined> {
	const sessionId = ctx.sessionManager.getSessionId();
	const ceilings = await load(pi, "capability-ceiling");
	// Requiring an extension that the host denies would fail every launch.
	const denied = [sessionId, ctx.sessionManager.getSessionFile()].some(
		(id) => ceilings?.resolveCurrentSubagentCapabilityCeiling(id)?.denyExtensions,
	);
	const registry = denied ? undefined : await load(pi, "required-child-extensions");
	const path = fileURLToPath(new URL("index.ts", import.meta.url));
	try {
		return registry?.registerRequiredChildExtensions({ sessionId, extensions: [{ id: "pi-auto", path }] }).dispose;
	} catch {
		return undefined; // a session has one registration, and another extension holds it
	}
}
