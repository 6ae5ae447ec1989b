// The virtual model pi-router/auto: pins, routes and failover.
import type { ExtensionAPI, ExtensionContext, ModelRoute, ModelRouteRequest } from "@earendil-works/pi-coding-agent";
import type { DescribeFailure } from "./answers.ts";
import { classify } from "./classify.ts";
import { digestMessages } from "./digest.ts";
import { carryHoldAcrossBranches, holdEntry, storeHold } from "./hold.ts";
import type { Link } from "./link.ts";
import { completions, messageOf, notify, reporting, show } from "./notify.ts";
import { isVirtual, keyOf, routeTo } from "./pool.ts";
import { Refusal, type Target } from "./protocol.ts";
import { followParent } from "./subagent-child.ts";
import { THINKING_LEVELS } from "./task-declarations.ts";
import { NOMINAL_WINDOW, turnError } from "./turn-error.ts";

const STATUS_KEY = "pi-auto";

function onRouter(ctx: ExtensionContext): boolean {
	return ctx.model?.provider === "pi-router" && ctx.model.id === "auto";
}

export function registerRouter(pi: ExtensionAPI, link: Link, describeFailure: DescribeFailure): void {
	// What the next route needs to know, and Pi's request will not tell it.
	let pin: string | undefined;
	let unretriedFailure: object | undefined;
	// What the failover check needs to know of the last route.
	let last: { state?: Target; thinking: string } | undefined;
	let lastDirect: string | undefined;
	let shown: string | undefined;
	const tierPin = followParent(pi, link);

	function showStatus(ctx: ExtensionContext, text: string | undefined): void {
		if (text !== shown) ctx.ui.setStatus(STATUS_KEY, text);
		shown = text;
	}

	async function routeTurn(request: ModelRouteRequest<Target>, ctx: ExtensionContext): Promise<ModelRoute<Target>> {
		const failed = request.failed ? describeFailure(request.failed.message) : unretriedFailure;
		unretriedFailure = undefined;
		if (!request.state) pin ??= await tierPin(ctx);
		const params = { thinking: request.thinkingLevel, state: request.state, pin, failed };
		let result = await link.call(ctx, "route", params);
		if (result.classify) {
			const reply = await classify(pi, ctx, result.classify, request.signal);
			result = await link.call(ctx, "route", { ...params, classified: { reply } });
		}
		pin = undefined;
		// A pin that a prompt template brings passes no input hook.
		if (result.hold && result.hold.model !== holdEntry(ctx)?.data?.model) storeHold(pi, result.hold);
		last = { state: result.state ?? request.state, thinking: request.thinkingLevel };
		showStatus(ctx, result.status);
		return { ...routeTo(ctx, result), state: result.state };
	}

	async function routeDirect(request: ModelRouteRequest<Target>, ctx: ExtensionContext): Promise<ModelRoute<Target>> {
		const result = await link.call(ctx, "route", { thinking: request.thinkingLevel, direct: digestMessages(request.messages) });
		lastDirect = result.model;
		return routeTo(ctx, result);
	}

	pi.registerVirtualModel<Target>({
		provider: "pi-router",
		id: "auto",
		name: "Pi Router (Auto)",
		thinkingLevels: THINKING_LEVELS,
		contextWindow: NOMINAL_WINDOW,
		route: (request, ctx) =>
			(request.reason === "direct" ? routeDirect : routeTurn)(request, ctx).catch((error) => previousPoint(request, ctx, error)),
	});

	pi.on("input", async ({ text, images, streamingBehavior }, ctx) => {
		if (!streamingBehavior) pin = undefined;
		if (!onRouter(ctx) || !/^\s*@/.test(text)) return;
		const cut = await link.call(ctx, "pin", { text }).catch((error) => {
			notify(ctx, `the prompt was not sent, as its pin could not be read: ${messageOf(error)}`, "error");
		});
		if (!cut) {
			if (ctx.hasUI) ctx.ui.setEditorText(text);
			else process.exitCode = 1;
			return { action: "handled" };
		}
		if (cut.hold) storeHold(pi, cut.hold);
		if (!cut.text && !images?.length) {
			notify(ctx, cut.hold ? `the session is held on ${cut.hold.model}` : "a pin needs a prompt after it");
			return { action: "handled" };
		}
		pin = cut.pin ?? pin;
		return { action: "transform", text: cut.text };
	});
	carryHoldAcrossBranches(pi);

	// Pi ends the turn on a quota error or a bare 529. Hiding the failure and going on needs no wait.
	pi.on("agent_before_settle", async (event, ctx) => {
		if (event.outcome !== "error" || !onRouter(ctx) || !last) return;
		const entry = event.context.contextEntries.findLast(({ messages }) => messages.some(({ role }) => role === "assistant"));
		const message = entry?.messages.at(-1);
		if (!entry || message?.role !== "assistant" || message.stopReason !== "error" || isVirtual(message)) return;
		const failed = describeFailure(message, true);
		const trial = await link.call(ctx, "route", { ...last, failed, dryRun: true }).catch(() => undefined);
		if (!trial?.moved) return;
		unretriedFailure = failed;
		// Only a route that was made counts against quota.maxRetries, so only that allows another try.
		last = undefined;
		return { entries: [...event.entries, { type: "context_edit", targetId: entry.sourceEntry.id, replacement: null }], continue: true };
	});

	// A compaction's request passes no other hook, and without a cooldown the next would go to the same model.
	pi.on("session_compact_failed", async ({ errorMessage, fromExtension }, ctx) => {
		const model = lastDirect;
		lastDirect = undefined;
		if (!model || !errorMessage || fromExtension || !onRouter(ctx)) return;
		await link.call(ctx, "answer", { model, error: errorMessage.replace(/^(?:[\w -]+ failed: )+/, "") });
	});

	const resetStatus = (_event: unknown, ctx: ExtensionContext): void => showStatus(ctx, onRouter(ctx) ? "auto" : undefined);
	pi.on("session_start", resetStatus);
	pi.on("model_select", resetStatus);

	pi.registerCommand("auto", {
		description: "Show the router's pool, frontier, last decision, cooldowns and spend",
		getArgumentCompletions: (prefix) => completions(["reset"], prefix),
		handler: reporting(async (args, ctx) => {
			if (args === "") return show(ctx, (await link.call(ctx, "status")).text);
			if (args !== "reset") throw new Error("/auto takes reset or nothing");
			storeHold(pi, {});
			resetStatus(undefined, ctx);
			notify(ctx, "routing is automatic again", "info");
		}),
	});
}

/** Carries a turn on when the program is lost. A refusal, such as a config error, ends it. */
function previousPoint(
	{ state, previous, thinkingLevel }: ModelRouteRequest<Target>,
	ctx: ExtensionContext,
	error: unknown,
): ModelRoute<Target> {
	const point = state ?? (previous && { model: keyOf(previous.model), thinkingLevel: previous.thinkingLevel ?? thinkingLevel });
	const held = holdEntry(ctx)?.data?.model;
	const leavesHold = held !== undefined && held !== point?.model && !THINKING_LEVELS.some((level) => held === `${point?.model}:${level}`);
	if (error instanceof Refusal || !point || leavesHold) throw turnError(ctx, messageOf(error));
	notify(ctx, `${messageOf(error)}; this request stays on ${point.model}`);
	return routeTo(ctx, point);
}
