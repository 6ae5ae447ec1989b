// What the extension does inside a subagent, and how a parent speaks to it.
import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import { modelNamed } from "./pool.ts";
import { reference, type Target } from "./protocol.ts";

const PARENTS = Symbol.for("pi-auto.parent-sessions");
const shared = globalThis as { [PARENTS]?: Set<string> };
shared[PARENTS] ??= new Set();
/** The sessions in this process that can start subagents. A foreground child has its own copy of this module. */
export const parents = shared[PARENTS];

/** Returns the agent's name if this session is a subagent's. The tag alone is no proof: a project's AGENTS.md could hold one. */
export function activeAgent(ctx: ExtensionContext): string | undefined {
	const hasParent = process.env.PI_SUBAGENT_CHILD === "1" || [...parents].some((id) => id !== ctx.sessionManager.getSessionId());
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
	return `${task ?? ""}\n\n<pi-auto token="${routeToken()}"${route ? ` model="${route.model}" level="${route.thinkingLevel}"` : ""}/>`;
}

/**
 * Obeys a parent's note. The function returned gives the pin of a child that has had no
 * note, and so inherited the router with no tool call behind it, as from /run or a schedule.
 */
export function followParent(pi: ExtensionAPI, link: Link): (ctx: ExtensionContext) => Promise<string | undefined> {
	let noted = false;
	pi.on("input", async ({ text }, ctx) => {
		const note = [...text.matchAll(ROUTE_NOTE)].findLast(([, token]) => token === routeToken());
		if (!note) return;
		const [whole, , model, level] = note;
		noted = true;
		if (model) {
			await pi.setModel(modelNamed(ctx, model));
			pi.setThinkingLevel(level as Target["thinkingLevel"]);
		}
		return { action: "transform", text: text.replaceAll(whole, "") };
	});
	return async (ctx) => {
		const name = noted ? undefined : activeAgent(ctx);
		const route = name ? await link.call(ctx, "subagent", { agent: { name } }) : undefined;
		return route?.thinkingLevel && `@model:${reference(route)}`;
	};
}
