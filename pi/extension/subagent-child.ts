// What the extension does inside a subagent.
import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import { modelNamed } from "./pool.ts";
import { reference, type Target } from "./protocol.ts";

/** Returns the agent's name if this session is a subagent's. */
export function activeAgent(ctx: ExtensionContext): string | undefined {
	return /^<active_agent name="([^"]+)"\/>$/m.exec(ctx.getSystemPrompt())?.[1];
}

// The task is all that a parent can change of a workflow's child, so the route
// travels in it. The token, which children inherit, keeps quoted text from posing as a route.
const ROUTE_NOTE = /\n\n<pi-auto token="([\w-]+)" model="(.+)" level="(\w+)"\/>/g;

export function routeToken(): string {
	process.env.PI_AUTO_ROUTE_TOKEN ??= randomUUID();
	return process.env.PI_AUTO_ROUTE_TOKEN;
}

export function withRoute(task: string, route: Target): string {
	return `${task}\n\n<pi-auto token="${routeToken()}" model="${route.model}" level="${route.thinkingLevel}"/>`;
}

export function obeyRouteNotes(pi: ExtensionAPI): void {
	pi.on("input", async ({ text }, ctx) => {
		const note = [...text.matchAll(ROUTE_NOTE)].findLast(([, token]) => token === routeToken());
		if (!note) return;
		const [whole, , model = "", level] = note;
		await pi.setModel(modelNamed(ctx, model));
		pi.setThinkingLevel(level as Target["thinkingLevel"]);
		return { action: "transform", text: text.replaceAll(whole, "") };
	});
}

/** Pins a child that inherited the router with no tool call behind it, as from /run or a schedule, to its tier. */
export async function tierPin(link: Link, ctx: ExtensionContext): Promise<string | undefined> {
	const name = activeAgent(ctx);
	return name && `@model:${reference(await link.call(ctx, "subagent", { agent: { name } }))}`;
}
