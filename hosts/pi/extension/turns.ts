// The virtual model pi-router/auto: pins and routes.
import type { ExtensionAPI, ExtensionContext, ModelRoute, ModelRouteRequest } from "@earendil-works/pi-coding-agent";
import { classify } from "./classify.ts";
import { digestMessages, mayNameModel } from "./digest.ts";
import type { Routed } from "./failover.ts";
import { carryHoldAcrossBranches, holdEntry, names, storeHold } from "./hold.ts";
import type { Link } from "./link.ts";
import { messageOf, notify } from "./notify.ts";
import { keyOf, modelNamed, onRouter, ROUTER, routeTo } from "./pool.ts";
import { Refusal, type Target } from "./protocol.ts";
import type { StatusLine } from "./status-line.ts";
import { followParent } from "./subagent-child.ts";
import { THINKING_LEVELS } from "./task-declarations.ts";
import { NOMINAL_WINDOW, turnError } from "./turn-error.ts";

export function registerRouter(pi: ExtensionAPI, link: Link, routed: Routed, statusLine: StatusLine): void {
	// What the next route needs to know, and Pi's request will not tell it.
	let pin: string | undefined;
	const tierPin = followParent(pi, link);

	async function routeTurn(request: ModelRouteRequest<Target>, ctx: ExtensionContext): Promise<ModelRoute<Target>> {
		if (!request.state || request.reason === "user") pin ??= await tierPin(ctx);
		const params = { thinking: request.thinkingLevel, state: request.state, pin };
		let result = await link.call(ctx, "route", params);
		if (result.classify) {
			const classified = await classify(pi, ctx, result.classify, request.signal);
			result = await link.call(ctx, "route", { ...params, classified });
		}
		pin = undefined;
		// A pin that a prompt template brings passes no input hook.
		if (result.hold && result.hold.model !== holdEntry(ctx)?.data?.model) storeHold(pi, result.hold);
		routed.next = { turn: { state: result.state ?? request.state, thinking: request.thinkingLevel } };
		statusLine.show(ctx, result.status);
		return { ...routeTo(ctx, result), state: result.state };
	}

	async function routeDirect(request: ModelRouteRequest<Target>, ctx: ExtensionContext): Promise<ModelRoute<Target>> {
		const result = await link.call(ctx, "route", {
			thinking: request.thinkingLevel,
			direct: digestMessages(request.messages),
		});
		routed.direct = result.model;
		return routeTo(ctx, result);
	}

	pi.registerVirtualModel<Target>({
		provider: "pi-router",
		id: "auto",
		name: "Pi Router (Auto)",
		thinkingLevels: THINKING_LEVELS,
		contextWindow: NOMINAL_WINDOW,
		route: (request, ctx) =>
			(request.reason === "direct" ? routeDirect : routeTurn)(request, ctx).catch((error) =>
				previousPoint(request, ctx, error),
			),
	});

	pi.on("input", async ({ text, images, streamingBehavior }, ctx) => {
		if (!streamingBehavior) pin = undefined;
		// Off the router a mode means nothing, but a named model must not be ignored.
		if (!(onRouter(ctx) ? /^\s*@/ : /^\s*@model:/i).test(text)) return;
		const cut = await link.call(ctx, "pin", { text }).catch((error) => {
			notify(ctx, `the prompt was not sent, as its pin could not be read: ${messageOf(error)}`, "error");
		});
		if (!cut) {
			if (ctx.hasUI) ctx.ui.setEditorText(text);
			else process.exitCode = 1;
			return { action: "handled" };
		}
		if (cut.hold) storeHold(pi, cut.hold);
		if (cut.hold && !onRouter(ctx)) await pi.setModel(modelNamed(ctx, ROUTER));
		if (cut.hold) await statusLine.refresh(ctx);
		if (!cut.text && !images?.length) {
			notify(ctx, cut.hold ? `the session is held on ${cut.hold.model}` : "a pin needs a prompt after it");
			return { action: "handled" };
		}
		pin = cut.pin ?? pin;
		return { action: "transform", text: cut.text };
	});
	carryHoldAcrossBranches(pi);

	pi.on("before_agent_start", async ({ systemPromptOptions }, ctx) => {
		if (!link.instructs || !onRouter(ctx)) return;
		// The route that follows reports whatever is wrong.
		const asked = await link.call(ctx, "instructions").catch(() => undefined);
		if (asked?.text) systemPromptOptions.sections.handing_down = asked.text;
	});
}

/** Carries a turn on when the program is lost. A refusal, such as a config error, ends it. */
function previousPoint(
	{ state, previous, thinkingLevel, messages }: ModelRouteRequest<Target>,
	ctx: ExtensionContext,
	error: unknown,
): ModelRoute<Target> {
	const point =
		state ?? (previous && { model: keyOf(previous.model), thinkingLevel: previous.thinkingLevel ?? thinkingLevel });
	const held = holdEntry(ctx)?.data?.model;
	const leavesHold = held !== undefined && !names({ model: held }, point?.model ?? "");
	const unreadPin = held === undefined && messages.some(mayNameModel);
	if (error instanceof Refusal || !point || leavesHold || unreadPin) throw turnError(ctx, messageOf(error));
	notify(ctx, `${messageOf(error)}; this request stays on ${point.model}`);
	return routeTo(ctx, point);
}
