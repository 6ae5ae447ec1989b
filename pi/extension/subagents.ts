// Gives each subagent that a session starts its tier's model.
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { characters } from "./digest.ts";
import type { Link } from "./link.ts";
import { completions, messageOf, notify, reporting, show } from "./notify.ts";
import { definitionOf, type Launch, loadInChildren } from "./pi-subagents.ts";
import { Refusal, reference, type Target } from "./protocol.ts";
import { routeToken, withRoute } from "./subagent-child.ts";

interface Call extends Launch {
	action?: string;
	resume?: unknown;
	tasks?: Launch[];
	options?: Launch;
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
	}

	async function routeOf(ctx: ExtensionContext, launch: Launch, call: Call): Promise<Target | undefined> {
		if (typeof launch.agent !== "string" || launch.model) return undefined;
		const cwd = resolve(ctx.cwd, call.cwd ?? "", launch === call ? "" : (launch.cwd ?? ""));
		const definition = await definitionOf(pi, ctx, launch.agent, { cwd, agentScope: call.agentScope ?? call.options?.agentScope });
		if (!definition?.inheritsModel) return undefined;
		routed.add(`explain ${definition.agent.name}`);
		return link.call(ctx, "subagent", { ...definition, taskChars: characters(launch.task), profile });
	}

	async function injectModels(ctx: ExtensionContext, call: Call): Promise<void> {
		if (!unload) await reachChildren(ctx);
		for (const launch of Array.isArray(call.tasks) ? call.tasks : [call]) {
			const route = await routeOf(ctx, launch, call);
			if (route) launch.model = reference(route);
		}
	}

	async function noteRoute(ctx: ExtensionContext, call: Call): Promise<void> {
		if (!unload) return notify(ctx, "a workflow's child keeps the parent's model: another extension controls what children load");
		const route = await routeOf(ctx, call, call);
		if (route) call.task = withRoute(call.task ?? "", route);
	}

	pi.on("session_start", (_event, ctx) => reachChildren(ctx));
	pi.on("session_shutdown", () => {
		unload?.();
		unload = undefined;
	});

	pi.on("tool_call", async (event, ctx) => {
		const call = event.input as Call;
		if (!["subagent", "subagent_launch"].includes(event.toolName) || call.action || call.resume || call.model) return;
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
			const result = await link.call(ctx, "subagent.command", { args, agent: definition?.agent, profile });
			profile = result.profile;
			const caveat =
				definition?.inheritsModel === false ? "This agent has a model or runner of its own, which is left alone. Otherwise:\n" : "";
			show(ctx, caveat + result.text);
		}),
	});
}
