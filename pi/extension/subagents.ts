// Gives each subagent that a session starts its tier's model.
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { characters } from "./digest.ts";
import type { Link } from "./link.ts";
import { completions, messageOf, notify, reporting, show } from "./notify.ts";
import { loadInChildren } from "./pi-subagents.ts";
import { isVirtual, keyOf } from "./pool.ts";
import { Refusal, reference, type Target } from "./protocol.ts";
import { parents, routeToken, withNote } from "./subagent-child.ts";
import { definitionOf, type Launch } from "./subagent-definition.ts";
import { THINKING_LEVELS } from "./task-declarations.ts";

interface Call extends Launch {
	action?: string;
	resume?: unknown;
	tasks?: Launch[];
	chain?: (Launch & { parallel?: Launch[] })[];
	options?: Launch;
}

function launchesOf(call: Call): Launch[] {
	if (Array.isArray(call.tasks)) return call.tasks;
	if (!Array.isArray(call.chain)) return [call];
	return call.chain.flatMap((step) => (Array.isArray(step.parallel) ? step.parallel : [step]));
}

function parentOf({ model }: ExtensionContext): object | undefined {
	return model && { model: keyOf(model), virtual: isVirtual(model) };
}

const ARGUMENTS = ["status", "profile", "profile balanced", "profile quota-saver", "profile quality", "explain", "cooldowns"];

export function routeSubagents(pi: ExtensionAPI, link: Link): void {
	let profile: string | undefined;
	let unload: (() => void) | undefined;
	const routed = new Set<string>();

	// Children load the extension to take a route, to run on a virtual model, and to
	// record their provider's own errors, which a run's result cannot tell from a tool's.
	async function reachChildren(ctx: ExtensionContext): Promise<void> {
		routeToken();
		const loaded = await loadInChildren(pi, ctx);
		unload ??= loaded;
		if (unload) parents.add(ctx.sessionManager.getSessionId());
	}

	/** Returns the launch's route, unless it has a model of its own. */
	async function routeOf(ctx: ExtensionContext, launch: Launch, call: Call): Promise<Target | undefined> {
		if (typeof launch.agent !== "string") return undefined;
		const cwd = resolve(ctx.cwd, call.cwd ?? "", launch === call ? "" : (launch.cwd ?? ""));
		const definition = await definitionOf(pi, ctx, launch.agent, { ...call.options, ...call, cwd });
		const named = launch.model || call.model || definition?.ownModel;
		if (unload && launch === call && named?.startsWith("pi-router/")) launch.task = withNote(launch.task);
		if (named || !definition) return undefined;
		routed.add(`explain ${definition.agent.name}`);
		const level = THINKING_LEVELS.find((name) => name === (call.thinking ?? call.options?.thinking)) ?? definition.level;
		const params = { ...definition, level, parent: parentOf(ctx), taskChars: characters(launch.task), profile };
		const route = await link.call(ctx, "subagent", params);
		return route.thinkingLevel ? route : undefined;
	}

	async function injectModels(ctx: ExtensionContext, call: Call): Promise<void> {
		if (!unload) await reachChildren(ctx);
		for (const launch of launchesOf(call)) {
			const route = await routeOf(ctx, launch, call);
			if (route) launch.model = reference(route);
		}
	}

	async function noteRoute(ctx: ExtensionContext, call: Call): Promise<void> {
		const route = await routeOf(ctx, call, call);
		if (route && unload) call.task = withNote(call.task, route);
		else if (route) notify(ctx, "a workflow's child keeps the parent's model: another extension controls what children load");
	}

	pi.on("session_start", (_event, ctx) => reachChildren(ctx));
	pi.on("session_shutdown", (_event, ctx) => {
		parents.delete(ctx.sessionManager.getSessionId());
		unload?.();
		unload = undefined;
	});

	pi.on("tool_call", async (event, ctx) => {
		const call = event.input as Call;
		if (!["subagent", "subagent_launch"].includes(event.toolName) || call.action || call.resume) return;
		try {
			await (event.toolName === "subagent" ? injectModels : noteRoute)(ctx, call);
		} catch (error) {
			// A broken config must not send the work to a model that it was meant to keep it from.
			if (error instanceof Refusal) return { block: true, reason: `pi-auto: ${error.message}` };
			notify(ctx, `the subagent keeps the parent's model: ${messageOf(error)}`);
		}
	});

	pi.registerCommand("model-policy", {
		description: "Show or change how subagents get their models",
		getArgumentCompletions: (prefix) => completions([...ARGUMENTS, ...routed], prefix),
		handler: reporting(async (args, ctx) => {
			const name = /^explain\s+(.+)/.exec(args)?.[1];
			const definition = name ? await definitionOf(pi, ctx, name, {}) : undefined;
			const result = await link.call(ctx, "subagent.command", { ...definition, args, parent: parentOf(ctx), profile });
			profile = result.profile;
			const caveat = definition?.ownModel ? "This agent has a model or runner of its own, which is left alone. Otherwise:\n" : "";
			show(ctx, caveat + result.text);
		}),
	});
}
