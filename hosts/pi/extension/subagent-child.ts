// What the extension does inside a subagent, and how a parent speaks to it.
import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { holdEntry, storeHold } from "./hold.ts";
import type { Link } from "./link.ts";
import { isVirtual, keyOf, modelNamed } from "./pool.ts";
import { reference, type Target } from "./protocol.ts";
import { type Definition, definitionOf, sessionTerms } from "./subagent-definition.ts";
import { handoverTo } from "./subagent-handover.ts";
import { TASK_MODEL_PROVIDER, THINKING_LEVELS } from "./task-declarations.ts";

const PARENTS = Symbol.for("pi-auto.parent-sessions");
const shared = globalThis as { [PARENTS]?: Set<string> };
shared[PARENTS] ??= new Set();
/** The sessions in this process that can start subagents. A foreground child has its own copy of this module. */
export const parents = shared[PARENTS];

/** Returns the agent's name in a subagent's session. The tag alone is no proof: an AGENTS.md could hold one. */
export function activeAgent(ctx: ExtensionContext): string | undefined {
	const hasParent =
		process.env.PI_SUBAGENT_CHILD === "1" || [...parents].some((id) => id !== ctx.sessionManager.getSessionId());
	return hasParent ? /^<active_agent name="([^"]+)"\/>$/m.exec(ctx.getSystemPrompt())?.[1] : undefined;
}

// The task is all that a parent can change of a workflow's child, so the route
// travels in it. The token, which children inherit, keeps quoted text from posing as a route.
const ROUTE_NOTE = /\n\n<pi-auto token="([\w-]+)"(?: model="(.+)" level="(\w+)")?\/>/g;

export function routeToken(): string {
	process.env.PI_AUTO_ROUTE_TOKEN ??= randomUUID();
	return process.env.PI_AUTO_ROUTE_TOKEN;
}

/** A note with no route tells the child to keep the model that it has. */
export function withNote(task: string | undefined, route?: Target): string {
	const target = route ? ` model="${route.model}" level="${route.thinkingLevel}"` : "";
	return `${task ?? ""}\n\n<pi-auto token="${routeToken()}"${target}/>`;
}

/** Splits "provider/id:level". Without a level, all of it is the model. */
export function cutLevel(name: string): { model: string; level?: string } {
	const level = THINKING_LEVELS.find((level) => name.toLowerCase().endsWith(`:${level}`));
	return { model: level ? name.slice(0, -level.length - 1) : name, level };
}

function hasAnsweredBefore({ sessionManager }: ExtensionContext): boolean {
	// A fork's earlier replies are its parent's.
	const began = sessionManager.getHeader()?.timestamp ?? "";
	return sessionManager
		.getEntries()
		.some((entry) => entry.type === "message" && entry.message.role === "assistant" && entry.timestamp > began);
}

/** Says why a child cannot stay with the model that its parent keeps to, if it cannot. */
function conflictWith(ctx: ExtensionContext, kept: string): string | undefined {
	if (!ctx.model) return undefined;
	const key = keyOf(ctx.model);
	if (isVirtual(ctx.model)) {
		const obeysHolds = ["pi-router", TASK_MODEL_PROVIDER].includes(ctx.model.provider);
		return obeysHolds ? undefined : `${key} makes its own choice`;
	}
	const onKept = cutLevel(kept).model.toLowerCase() === key.toLowerCase();
	const beganEarlier = holdEntry(ctx)?.data?.model !== kept && hasAnsweredBefore(ctx);
	return beganEarlier && !onKept ? `this subagent began on ${key}; start a new one` : undefined;
}

/**
 * Obeys a parent's hold and its note. The function returned gives the pin of a child that has had no
 * note, and so inherited the router with no tool call behind it, as from /run or a schedule.
 */
export function followParent(pi: ExtensionAPI, link: Link): (ctx: ExtensionContext) => Promise<string | undefined> {
	let name: string | undefined;
	let noted = false;
	let definition: Definition | undefined;
	let route: Target | undefined;

	async function ownRoute(ctx: ExtensionContext): Promise<Target | undefined> {
		if (!name || route) return route;
		definition ??= (await definitionOf(pi, ctx, name, {}, handoverTo(ctx).scoped)) ?? { agent: { name } };
		const result = await link.call(ctx, "subagent", { ...definition, ...sessionTerms(ctx) });
		route = result.thinkingLevel ? result : undefined;
		return route;
	}

	async function moveTo(ctx: ExtensionContext, { model, thinkingLevel }: Target): Promise<void> {
		await pi.setModel(modelNamed(ctx, model));
		pi.setThinkingLevel(thinkingLevel);
	}

	// pi-subagents does not start a child whose required extension throws here, and reports the cause.
	pi.on("session_start", async (_event, ctx) => {
		name = activeAgent(ctx);
		const kept = name && handoverTo(ctx).kept;
		if (!kept) return;
		const conflict = conflictWith(ctx, kept);
		if (conflict) throw new Error(`pi-auto: the session stays on ${kept}, but ${conflict}`);
		// As the child's own hold, it covers its compactions, its tasks and its children.
		storeHold(pi, { model: kept });
		if (ctx.model && isVirtual(ctx.model)) await ownRoute(ctx);
	});

	pi.on("input", async ({ text }, ctx) => {
		const note = [...text.matchAll(ROUTE_NOTE)].findLast(([, token]) => token === routeToken());
		if (!note) return;
		const [whole, , model, level] = note;
		noted = true;
		if (model) await moveTo(ctx, { model, thinkingLevel: level as Target["thinkingLevel"] });
		return { action: "transform", text: text.replaceAll(whole, "") };
	});

	// A pin covers no compaction, so a child whose scope does not allow the router leaves it.
	// No call can have named the router then, and pi-subagents lets an inherited model change.
	pi.on("input", async (_event, ctx) => {
		if (noted || ctx.model?.provider !== "pi-router") return;
		const own = await ownRoute(ctx);
		const barsRouter = definition?.scope?.includes(keyOf(ctx.model)) === false;
		if (own && barsRouter && !definition?.ownModel) await moveTo(ctx, own);
	});

	return async (ctx) => {
		const own = noted ? undefined : await ownRoute(ctx);
		return own && `@model:${reference(own)}`;
	};
}
