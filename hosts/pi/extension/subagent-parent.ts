// Keeps a session in reach of its children: they load this extension, and find the model that they must stay on.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { HOLD_ENTRY, holdEntry } from "./hold.ts";
import type { Link } from "./link.ts";
import { loadInChildren, ownerOf } from "./pi-subagents.ts";
import { keyOf } from "./pool.ts";
import { activeAgent, parents, routeToken } from "./subagent-child.ts";
import { sessionTerms } from "./subagent-definition.ts";
import { handOver } from "./subagent-handover.ts";

// An environment has little room. A shorter list can only narrow a scope.
const MOST_SCOPED = 200;

export interface Reach {
	/** Whether the children load this extension. */
	loaded: boolean;
	/** The model that the children must stay on. */
	kept?: string;
}

/** The function returned brings the children's view up to date, before a launch. */
export function reachChildren(pi: ExtensionAPI, link: Link): (ctx: ExtensionContext) => Promise<Reach> {
	let unload: (() => void) | undefined;
	let session: ExtensionContext | undefined;
	let isChild = false;

	async function keptModel(ctx: ExtensionContext): Promise<string | undefined> {
		const { hold, parent } = sessionTerms(ctx);
		if (hold || !parent || parent.virtual) return hold;
		// With no answer, the parent's own model is the one place that is known to be safe.
		const { model } = await link.call(ctx, "subagent.kept", { parent }).catch(() => parent);
		return model;
	}

	function leave(ctx: ExtensionContext, kept: string | undefined): void {
		const scoped = ctx.scopedModels.slice(0, MOST_SCOPED).map(({ model }) => keyOf(model));
		handOver(ctx, { kept, scoped, owner: ownerOf(pi, ctx), payer: link.session });
	}

	async function refresh(ctx: ExtensionContext): Promise<Reach> {
		if (!pi.getAllTools().some(({ name }) => name === "subagent")) return { loaded: false };
		routeToken();
		// Children load the extension to take a route, to run on a virtual model, and to
		// record their provider's own errors, which a run's result cannot tell from a tool's.
		const loaded = unload ?? (await loadInChildren(pi, ctx));
		unload ??= loaded;
		if (unload && !isChild) parents.add(ctx.sessionManager.getSessionId());
		const asked = await keptModel(ctx);
		// A hold may have begun during the wait.
		const kept = holdEntry(ctx)?.data?.model ?? asked;
		leave(ctx, kept);
		return { loaded: unload !== undefined, kept };
	}

	pi.on("session_start", async (_event, ctx) => {
		isChild = activeAgent(ctx) !== undefined;
		// A child launches only through tool calls, and so need not start its program yet.
		if (isChild) return;
		session = ctx;
		await refresh(ctx);
	});
	pi.on("model_select", async (_event, ctx) => {
		if (session) await refresh(ctx);
	});
	pi.events.on(HOLD_ENTRY, async () => {
		if (!session) return;
		// The next command may be /run, which cannot be made to wait.
		const { hold, parent } = sessionTerms(session);
		leave(session, hold ?? (parent?.virtual ? undefined : parent?.model));
		await refresh(session);
	});
	pi.on("session_shutdown", (_event, ctx) => {
		parents.delete(ctx.sessionManager.getSessionId());
		handOver(ctx);
		unload?.();
		unload = undefined;
		session = undefined;
	});
	return refresh;
}
