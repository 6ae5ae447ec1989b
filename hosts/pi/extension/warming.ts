// Keeps the prompt cache warm under our virtual models, where Pi does not. The rule and its numbers are Pi's.
import { setTimeout as sleep } from "node:timers/promises";
import {
	CACHE_WARMING_MAX_AGE_MS,
	CACHE_WARMING_MAX_IDLE_AGE_MS,
	evaluateCacheWarming,
	getCacheWarmingDelayMs,
	getCacheWarmingRequestOptions,
	getPromptCacheTtlMs,
	isCacheWarmingReplayable,
} from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { HOLD_ENTRY, names } from "./hold.ts";
import { type AvailableModel, isVirtual, keyOf } from "./pool.ts";
import type { Hold } from "./protocol.ts";
import { type SentRequest, watchRequests } from "./sent-requests.ts";
import { TASK_MODEL_PROVIDER } from "./task-declarations.ts";

const OUR_PROVIDERS = ["pi-router", TASK_MODEL_PROVIDER];

/** A request on its way. It holds references, so a request pays for no copy. */
interface Request {
	/** The session's last entry before the request was routed. */
	leaf: string | null;
	sent?: SentRequest;
	unwatch: () => void;
}

/** A request that a model has begun to answer, and so has cached. */
interface Cached extends Required<Request> {
	sentAt: number;
	phase: "streaming" | "idle";
	ended: AbortController;
}

export function keepCacheWarm(pi: ExtensionAPI): void {
	let request: Request | undefined;
	let cached: Cached | undefined;

	function stop(): void {
		cached?.ended.abort();
		cached = undefined;
	}

	function forget(): void {
		request?.unwatch();
		request = undefined;
		stop();
	}

	pi.on("turn_start", (_event, ctx) => {
		forget();
		if (!ctx.model || !isVirtual(ctx.model) || !OUR_PROVIDERS.includes(ctx.model.provider)) return;
		const unwatch = watchRequests(ctx, (sent) => {
			if (request) request.sent = sent;
		});
		request = { leaf: ctx.sessionManager.getLeafId(), unwatch };
	});
	pi.on("message_start", ({ message }, ctx) => {
		if (message.role !== "assistant") return;
		const answered = request;
		forget();
		if (!answered?.sent || keyOf(answered.sent[0]) !== `${message.provider}/${message.model}`) return;
		const ended = new AbortController();
		cached = { ...answered, sent: answered.sent, sentAt: message.timestamp, phase: "streaming", ended };
		// It rejects when it is stopped. Any other failure costs one cache miss, and must not disturb the session.
		warm(pi, ctx, cached).catch(() => {});
	});
	pi.on("message_end", ({ message }) => {
		if (message.role === "assistant" && message.stopReason === "error") stop();
	});
	pi.on("agent_settled", () => {
		if (cached) cached.phase = "idle";
	});

	// A compaction between routing and sending leaves the coming request worth warming.
	pi.on("session_compact", stop);
	pi.on("session_tree", forget);
	pi.on("model_select", forget);
	pi.on("session_shutdown", forget);
	// Pi asks this only when it is warming the session itself.
	pi.on("cache_warming_decision", stop);
}

async function warm(pi: ExtensionAPI, ctx: ExtensionContext, cached: Cached): Promise<void> {
	const [model, context, options = {}] = cached.sent;
	const lifetime = getPromptCacheTtlMs(model, options);
	const delay = lifetime && getCacheWarmingDelayMs(lifetime);
	if (!lifetime || !delay) return;
	const { signal } = cached.ended;
	for (let due = cached.sentAt + delay; ; due = Date.now() + delay) {
		await sleep(Math.max(0, due - Date.now()), undefined, { signal, ref: false });
		// After a suspend the cache may be gone, and a refresh would write it again at full price.
		const late = Date.now() - due > (lifetime - delay) / 2;
		const maxAge = cached.phase === "idle" ? CACHE_WARMING_MAX_IDLE_AGE_MS : CACHE_WARMING_MAX_AGE_MS;
		if (late || due - cached.sentAt > maxAge || !mayRefresh(pi, ctx, cached)) return;

		const capped = getCacheWarmingRequestOptions(options, signal);
		const reply = await ctx.modelRegistry.streamSimple(model, context, capped).result();
		// The cache expires before the next refresh would be due.
		if (reply.stopReason === "error" || reply.stopReason === "aborted") return;
		const { provider, usage } = reply;
		pi.appendUsage({ kind: "cache_warm", provider, model: reply.responseModel ?? reply.model, usage });
	}
}

/** Every refresh is decided here, just before it is sent. A no ends the warming of that request. */
function mayRefresh(pi: ExtensionAPI, ctx: ExtensionContext, cached: Cached): boolean {
	const { phase } = cached;
	const [model, , options] = cached.sent;
	const mode = pi.getSettings().cacheWarming;
	if (mode === "off" || (mode === "streaming" && phase === "idle")) return false;
	if (!isCacheWarmingReplayable(model, options)) return false;

	const branch = ctx.sessionManager.getBranch();
	const since = branch.slice(branch.findLastIndex(({ id }) => id === cached.leaf) + 1);
	if (since.some((entry) => entry.type === "context_edit" || leaves(entry, model))) return false;

	return evaluateCacheWarming(model, promptTokens(branch), phase).action === "warm";
}

/** Reports whether an entry changes the hold to anything but this model. No hook announces that. */
function leaves(entry: SessionEntry, model: AvailableModel): boolean {
	if (entry.type !== "custom" || entry.customType !== HOLD_ENTRY) return false;
	return !names(entry.data as Hold | undefined, keyOf(model));
}

/** Returns the size of the latest prompt that a provider has counted. */
function promptTokens(branch: SessionEntry[]): number {
	const messages = branch.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
	const usage = messages.findLast((message) => message.role === "assistant")?.usage;
	return usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
}
