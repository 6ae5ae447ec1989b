// What the user has told pi-subagents about an agent. Its own preflight is asked,
// so that the search for settings and the matching of scopes are not repeated here.
import { readFileSync } from "node:fs";
import { type ExtensionAPI, type ExtensionContext, parseFrontmatter } from "@earendil-works/pi-coding-agent";
import type { SubagentLaunchContract as Contract, SubagentLaunchContractInput } from "pi-subagents/preflight";
import { holdEntry } from "./hold.ts";
import { messageOf } from "./notify.ts";
import { load } from "./pi-subagents.ts";
import { isVirtual, keyOf, poolOf } from "./pool.ts";

/** A `subagent` or `subagent_launch` call, or one of a call's tasks or steps. */
export interface Launch {
	agent?: string;
	task?: string;
	model?: string;
	thinking?: unknown;
	cwd?: string;
	context?: string;
	agentScope?: "user" | "project" | "both";
}

export interface Definition {
	agent: { name: string; description?: string; tools?: string[] };
	/** The thinking level that the user set for it. */
	level?: string;
	/** The highest thinking level that its settings allow. */
	ceiling?: string;
	/** The models that it may run on, if a scope is enforced. */
	scope?: string[];
	/** The model that its definition or settings name, or EXTERNAL. */
	ownModel?: string;
	/** Whether the project defines it. Pi trusts a project unasked when it holds nothing but agents. */
	fromProject?: boolean;
	/** Whether it starts with a copy of the parent's conversation. */
	fork?: boolean;
}

/** Stands for the model of an agent that does not run in Pi. */
export const EXTERNAL = "external";

// A model that no scope lists.
const NOWHERE = "pi-auto-probe/none";
const OUT_OF_SCOPE = "subagent model scope";

type Ask = (input: Partial<SubagentLaunchContractInput>) => Promise<Contract | undefined>;

/** Returns what the launching session adds to every definition. */
export function sessionTerms(ctx: ExtensionContext): { hold?: string; parent?: { model: string; virtual: boolean } } {
	const parent = ctx.model && { model: keyOf(ctx.model), virtual: isVirtual(ctx.model) };
	return { hold: holdEntry(ctx)?.data?.model, parent };
}

/** Returns undefined when the launch is going to be refused anyway. */
export async function definitionOf(
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	name: string,
	launch: Launch,
	scoped = ctx.scopedModels.map(({ model }) => keyOf(model)),
): Promise<Definition | undefined> {
	const preflight = await load(pi, ctx, "preflight");
	if (!preflight) return { agent: { name } };
	const common: SubagentLaunchContractInput = {
		agent: name,
		cwd: launch.cwd ?? ctx.cwd,
		agentScope: launch.agentScope,
		projectTrusted: ctx.isProjectTrusted(),
		context: launch.context === "fork" || launch.context === "fresh" ? launch.context : undefined,
		parentSessionFile: ctx.sessionManager.getSessionFile(),
		parentLeafId: ctx.sessionManager.getLeafId(),
		parentModel: ctx.model,
		scopedModelIds: scoped,
		preferredProvider: ctx.model?.provider,
		runtimeSnapshotHost: pi,
		skill: false,
	};
	const ask: Ask = async (input) => {
		const result = await preflight.resolveSubagentLaunchContract({ ...common, ...input });
		return result.ok ? result.contract : undefined;
	};

	const scope = await scopeOf(ctx, ask);
	const parentModel = marked(scope?.[0] ?? NOWHERE);
	const contract = await ask({ parentModel }).catch((error) => {
		if (!messageOf(error).includes(OUT_OF_SCOPE)) throw error;
	});
	if (!contract) return undefined;
	const { agent, tools, model = EXTERNAL, thinkingCeiling, context } = contract;
	const frontmatter = frontmatterOf(agent.filePath);
	return {
		agent: { name: agent.name, description: String(frontmatter.description ?? ""), tools: tools.declaredBuiltin },
		level: isBundledLevel(pi, ctx, contract, frontmatter.thinking) ? undefined : contract.thinking,
		ceiling: thinkingCeiling,
		scope,
		ownModel: model.startsWith(keyOf(parentModel)) ? undefined : model,
		fromProject: agent.source === "project",
		fork: context === "fork",
	};
}

/** Returns the models, of the parent's and the pool's, that a call could name. With no scope, it returns undefined. */
async function scopeOf(ctx: ExtensionContext, ask: Ask): Promise<string[] | undefined> {
	const allows = (model: string): Promise<boolean> =>
		ask({ model }).then(
			() => true,
			(error) => !messageOf(error).includes(OUT_OF_SCOPE),
		);
	if (await allows(NOWHERE)) return undefined;
	const models = [...(ctx.model ? [ctx.model] : []), ...poolOf(ctx).map(({ model }) => model)];
	const allowed: string[] = [];
	for (const model of new Set(models.map(keyOf))) {
		if (await allows(model)) allowed.push(model);
	}
	return allowed;
}

/** Returns a parent that only inheritance can hand back. A scope ignores case, so it still passes. */
function marked(key: string): { provider: string; id: string } {
	const slash = key.indexOf("/");
	const provider = key.slice(0, slash);
	const upper = provider.toUpperCase();
	return { provider: upper === provider ? provider.toLowerCase() : upper, id: key.slice(slash + 1) };
}

type Overrides = Record<string, { thinking?: unknown } | undefined>;

interface Settings {
	subagents?: { agentOverrides?: Overrides; agentOverridesByProvider?: Record<string, Overrides | undefined> };
}

/** The level that a built-in agent ships with is not the user's, unless their settings repeat it. */
function isBundledLevel(pi: ExtensionAPI, ctx: ExtensionContext, contract: Contract, shipped: unknown): boolean {
	const { agent, thinking } = contract;
	if (agent.source !== "builtin" || thinking !== shipped) return false;
	const { agentOverrides, agentOverridesByProvider } = (pi.getSettings() as Settings).subagents ?? {};
	const layers = [agentOverrides, agentOverridesByProvider?.[ctx.model?.provider ?? ""]];
	return layers.every((overrides) => overrides?.[agent.name]?.thinking === undefined);
}

function frontmatterOf(path: string): Record<string, unknown> {
	try {
		return parseFrontmatter(readFileSync(path, "utf8")).frontmatter;
	} catch {
		return {}; // an agent that an extension defines has no file, and pi-subagents takes looser YAML than Pi
	}
}
