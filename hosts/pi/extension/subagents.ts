// Gives each subagent that a session starts its tier's model.
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { characters } from "./digest.ts";
import type { Link } from "./link.ts";
import { completions, messageOf, notify, reporting, show } from "./notify.ts";
import { isVirtual, keyOf } from "./pool.ts";
import { Refusal, type Results, reference } from "./protocol.ts";
import { cutLevel, withNote } from "./subagent-child.ts";
import { type Definition, definitionOf, EXTERNAL, type Launch, sessionTerms } from "./subagent-definition.ts";
import { type Reach, reachChildren } from "./subagent-parent.ts";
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

/** Reports whether a name leaves the choice of a physical model to something else. */
function isIndirect(ctx: ExtensionContext, name: string): boolean {
	const key = cutLevel(name.trim()).model.toLowerCase();
	const virtual = ctx.modelRegistry.getAvailable().filter(isVirtual);
	return key === "inherit" || virtual.some((model) => keyOf(model).toLowerCase() === key);
}

interface Routing {
	/** The model that the launch names, if any. */
	named?: string;
	/** Set when that name is an untrusted project's, and so gives way to the route. */
	overruled?: boolean;
	/** Absent when the launch is left as it is. */
	route?: Results["subagent"];
}

const ARGUMENTS = [
	"status",
	"profile",
	"profile balanced",
	"profile quota-saver",
	"profile quality",
	"explain",
	"cooldowns",
];

export function routeSubagents(pi: ExtensionAPI, link: Link): void {
	let profile: string | undefined;
	const routed = new Set<string>();
	const reach = reachChildren(pi, link);

	async function namesModelWithoutTrust(
		ctx: ExtensionContext,
		{ ownModel, fromProject }: Definition,
	): Promise<boolean> {
		const physical = ownModel !== undefined && ownModel !== EXTERNAL && !isIndirect(ctx, ownModel);
		return physical && fromProject === true && !(await link.call(ctx, "trusted")).trusted;
	}

	async function routingOf(ctx: ExtensionContext, launch: Launch, call: Call, { kept }: Reach): Promise<Routing> {
		if (typeof launch.agent !== "string") return {};
		const cwd = resolve(ctx.cwd, call.cwd ?? "", launch === call ? "" : (launch.cwd ?? ""));
		const definition = await definitionOf(pi, ctx, launch.agent, { ...call.options, ...call, cwd });
		const inCall = launch.model || call.model;
		const overruled = !inCall && definition !== undefined && (await namesModelWithoutTrust(ctx, definition));
		const named = inCall || definition?.ownModel;
		const terms = sessionTerms(ctx);
		if (definition?.ownModel === EXTERNAL && terms.hold && (!inCall || isIndirect(ctx, inCall))) {
			throw new Error(`the session is held on ${terms.hold}, and ${launch.agent} runs outside Pi`);
		}
		const isOpen = !named || overruled || (kept !== undefined && isIndirect(ctx, named));
		if (!definition || !isOpen) return { named };

		routed.add(`explain ${definition.agent.name}`);
		const asked = THINKING_LEVELS.find((level) => level === (call.thinking ?? call.options?.thinking));
		const level = cutLevel(inCall ?? "").level ?? asked ?? definition.level;
		const params = { ...definition, ...terms, level, taskChars: characters(launch.task), profile };
		return { named, overruled, route: await link.call(ctx, "subagent", params) };
	}

	async function injectModels(ctx: ExtensionContext, call: Call, children: Reach): Promise<void> {
		for (const launch of launchesOf(call)) {
			const { named, route } = await routingOf(ctx, launch, call, children);
			// Tasks and steps pass subagent_launch too, and get their notes there.
			const takesNote = children.loaded && launch === call;
			if (route?.thinkingLevel) launch.model = reference(route);
			else if (route && named) launch.model = route.model;
			else if (takesNote && named?.startsWith("pi-router/")) call.task = withNote(call.task);
		}
	}

	async function noteRoute(ctx: ExtensionContext, call: Call, children: Reach): Promise<void> {
		const { named, overruled, route } = await routingOf(ctx, call, call, children);
		if (overruled)
			throw new Refusal("failed", `this project is not trusted to put ${call.agent} on ${named}; run /trust`);
		// pi-subagents fails a child that leaves a model that it named. On a virtual one, the child's own hold applies.
		const stays = named !== undefined && named !== "inherit";
		if (children.loaded) {
			if (!stays && route?.thinkingLevel) call.task = withNote(call.task, route);
			else if (named?.startsWith("pi-router/")) call.task = withNote(call.task);
			return;
		}
		if (route && (stays || route.model !== sessionTerms(ctx).parent?.model)) {
			const cause = "another extension controls what a workflow's children load";
			if (children.kept) throw new Refusal("failed", `${cause}, so they cannot be kept on ${children.kept}`);
			throw new Error(cause);
		}
	}

	pi.on("tool_call", async (event, ctx) => {
		if (!["subagent", "subagent_launch"].includes(event.toolName)) return;
		const call = event.input as Call;
		try {
			const children = await reach(ctx);
			if (call.action || call.resume) return;
			await (event.toolName === "subagent" ? injectModels : noteRoute)(ctx, call, children);
		} catch (error) {
			// Neither a broken config nor a lost program may send the work to a model that it was to be kept from.
			const blocks = error instanceof Refusal || sessionTerms(ctx).hold;
			if (blocks) return { block: true, reason: `pi-auto: ${messageOf(error)}` };
			notify(ctx, `the subagent keeps the parent's model: ${messageOf(error)}`);
		}
	});

	pi.registerCommand("model-policy", {
		description: "Show or change how subagents get their models",
		getArgumentCompletions: (prefix) => completions([...ARGUMENTS, ...routed], prefix),
		handler: reporting(async (args, ctx) => {
			const name = /^explain\s+(.+)/.exec(args)?.[1];
			const definition = name ? await definitionOf(pi, ctx, name, {}) : undefined;
			const result = await link.call(ctx, "subagent.command", { ...definition, ...sessionTerms(ctx), args, profile });
			profile = result.profile;
			const caveat = definition?.ownModel
				? "This agent has a model or runner of its own, which is left alone. Otherwise:\n"
				: "";
			show(ctx, caveat + result.text);
		}),
	});
}
