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
	type ModelThinkingLevel,
	PI_ATTRIBUTION,
	type ProviderHeaders,
	type SimpleStreamOptions,
} from "@earendil-works/pi-ai";
import {
	type ContextWithSystemEvent,
	convertToLlm,
	type ExtensionAPI,
	type ExtensionContext,
	type SessionEntry,
	VERSION,
} from "@earendil-works/pi-coding-agent";
import { pick } from "./digest.ts";
import { HOLD_ENTRY } from "./hold.ts";
import { type AvailableModel, isVirtual, keyOf } from "./pool.ts";
import type { Hold } from "./protocol.ts";
import { TASK_MODEL_PROVIDER, THINKING_LEVELS } from "./task-declarations.ts";

const OUR_PROVIDERS = ["pi-router", TASK_MODEL_PROVIDER];
// Pi derives its own affinity headers from the session's id. These are the ones that another extension may add.
// The rest can hold credentials.
const CACHE_HEADER = /^anthropic-beta$|session[-_](id|affinity)$/i;
// Each API names its output cap in its own way, and some put it in a group of options.
const CAP_KEYS = ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxTokens", "maxOutputTokens"];
const CAP_GROUPS = ["options", "config", "generation_config", "inferenceConfig"];

type Payload = Record<string, unknown>;

/** What the hooks have shown of a request. It holds references, so a request pays for no copy. */
interface Request {
	/** The session's last entry before the request was routed. */
	leaf: string | null;
	messages: ContextWithSystemEvent["messages"];
	headers: ProviderHeaders;
	payload?: Payload;
}

/** A request that a model has begun to answer, and so has cached. */
interface Cached extends Required<Request> {
	model: AvailableModel;
	sentAt: number;
	thinkingLevel: ModelThinkingLevel;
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
		request = undefined;
		stop();
	}

	pi.on("turn_start", (_event, { model, sessionManager }) => {
		forget();
		if (!model || !isVirtual(model) || !OUR_PROVIDERS.includes(model.provider)) return;
		request = { leaf: sessionManager.getLeafId(), messages: [], headers: {} };
	});
	pi.on("context_with_system", ({ messages }) => {
		if (request) request.messages = messages;
	});
	pi.on("before_provider_headers", ({ headers }) => {
		if (request) request.headers = headers;
	});
	pi.on("before_provider_request", ({ payload }) => {
		if (!request) return;
		request.payload = payload as Payload;
		// Only now has every extension had its turn at the headers.
		const headers = Object.entries(request.headers).filter(([name]) => CACHE_HEADER.test(name));
		request.headers = Object.fromEntries(headers);
	});
	pi.on("message_start", ({ message }, ctx) => {
		if (message.role !== "assistant") return;
		const sent = request;
		request = undefined;
		const model = sent && ctx.modelRegistry.find(message.provider, message.model);
		if (!sent?.payload || !model) return;
		cached = {
			...sent,
			payload: sent.payload,
			model,
			sentAt: message.timestamp,
			// Pi tells the level only when the answer ends. To assume thinking errs towards no refresh.
			thinkingLevel: model.reasoning ? "high" : "off",
			phase: "streaming",
			ended: new AbortController(),
		};
		// It rejects when it is stopped. Any other failure costs one cache miss, and must not disturb the session.
		warm(pi, ctx, cached).catch(() => {});
	});
	pi.on("message_end", ({ message }) => {
		if (message.role !== "assistant" || !cached) return;
		if (message.stopReason === "error") return stop();
		cached.thinkingLevel = message.thinkingLevel ?? cached.thinkingLevel;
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
	const lifetime = getPromptCacheTtlMs(cached.model, undefined);
	const delay = lifetime && getCacheWarmingDelayMs(lifetime);
	if (!lifetime || !delay) return;
	const { signal } = cached.ended;
	for (let due = cached.sentAt + delay; ; due = Date.now() + delay) {
		await sleep(Math.max(0, due - Date.now()), undefined, { signal, ref: false });
		// After a suspend the cache may be gone, and a refresh would write it again at full price.
		const late = Date.now() - due > (lifetime - delay) / 2;
		const maxAge = cached.phase === "idle" ? CACHE_WARMING_MAX_IDLE_AGE_MS : CACHE_WARMING_MAX_AGE_MS;
		if (late || due - cached.sentAt > maxAge || !mayRefresh(pi, ctx, cached)) return;

		const context = { messages: convertToLlm(cached.messages) };
		const reply = await ctx.modelRegistry.streamSimple(cached.model, context, optionsOf(pi, ctx, cached)).result();
		// The cache expires before the next refresh would be due.
		if (reply.stopReason === "error" || reply.stopReason === "aborted") return;
		const model = reply.responseModel ?? reply.model;
		pi.appendUsage({ kind: "cache_warm", provider: reply.provider, model, usage: reply.usage });
	}
}

/** Every refresh is decided here, just before it is sent. A no ends the warming of that request. */
function mayRefresh(pi: ExtensionAPI, ctx: ExtensionContext, cached: Cached): boolean {
	const { model, phase } = cached;
	const mode = pi.getSettings().cacheWarming;
	if (mode === "off" || (mode === "streaming" && phase === "idle")) return false;
	if (!isCacheWarmingReplayable(model, { reasoning: reasoningOf(cached) })) return false;

	const branch = ctx.sessionManager.getBranch();
	const since = branch.slice(branch.findLastIndex(({ id }) => id === cached.leaf) + 1);
	if (since.some((entry) => entry.type === "context_edit" || leaves(entry, model))) return false;

	return evaluateCacheWarming(model, promptTokens(branch), phase).action === "warm";
}

/** Reports whether an entry changes the hold to anything but this model. No hook announces that. */
function leaves(entry: SessionEntry, model: AvailableModel): boolean {
	if (entry.type !== "custom" || entry.customType !== HOLD_ENTRY) return false;
	const held = (entry.data as Hold | undefined)?.model;
	const key = keyOf(model);
	return held !== key && !THINKING_LEVELS.some((level) => held === `${key}:${level}`);
}

/** Returns the size of the latest prompt that a provider has counted. */
function promptTokens(branch: SessionEntry[]): number {
	const messages = branch.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
	const usage = messages.findLast((message) => message.role === "assistant")?.usage;
	return usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
}

function reasoningOf({ thinkingLevel }: Cached): SimpleStreamOptions["reasoning"] {
	return thinkingLevel === "off" ? undefined : thinkingLevel;
}

function optionsOf(pi: ExtensionAPI, ctx: ExtensionContext, cached: Cached): SimpleStreamOptions {
	const { transport, thinkingBudgets } = pi.getSettings();
	const options: SimpleStreamOptions = {
		reasoning: reasoningOf(cached),
		sessionId: ctx.sessionManager.getSessionId(),
		headers: cached.headers,
		identity: { version: VERSION, client: "pi-coding-agent", attribution: PI_ATTRIBUTION },
		transport,
		thinkingBudgets,
		// A body that is built again lacks what Pi and other extensions did to the first, so it gives only its cap.
		onPayload: (rebuilt) => withCapOf(rebuilt as Payload, cached.payload),
	};
	return getCacheWarmingRequestOptions(options, cached.ended.signal);
}

function withCapOf(rebuilt: Payload, sent: Payload): Payload {
	const hasCap = (part: unknown): boolean => CAP_KEYS.some((key) => (part as Payload)?.[key] !== undefined);
	if (hasCap(rebuilt)) return { ...sent, ...pick(rebuilt, CAP_KEYS) };
	const group = CAP_GROUPS.find((name) => hasCap(rebuilt[name]));
	if (!group) throw new Error("a refresh with no output cap would pay for a whole answer");
	// Google's client takes its signal beside the cap.
	const renewed = pick(rebuilt[group] as Payload, [...CAP_KEYS, "abortSignal"]);
	return { ...sent, [group]: { ...(sent[group] as Payload), ...renewed } };
}
