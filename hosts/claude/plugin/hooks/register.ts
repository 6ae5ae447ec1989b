// Relays between Claude Code and `pi-auto serve`. Claude Code lets `$` reach only functions of this file.
import type { Child, EngineInterface, Register, TurnStepChunk, TurnStepInput, TurnStepResult } from "claude-code";
import { type Method, PROTOCOL_VERSION, type Response, type Results, type Step } from "./protocol.ts";

// A charge may wait five seconds for the ledger's lock.
const PATIENCE_MS: Partial<Record<Method, number>> = { "claude.heard": 8000, "claude.command": 8000 };
const USUAL_PATIENCE_MS = 3000;
// After a hang, each request would otherwise wait for the program again.
const REST_MS = 60_000;
const NO_ANSWER = "it did not answer";

let program: { token: Child; unread: string } | undefined;
let hungAt = 0;
let lastCall: Promise<unknown> = Promise.resolve();
/** What is read once for a session, as the store is slow. */
let settled: { session: string; kept: unknown; switch?: string } | undefined;
/** Set from /clear until the session that it starts is seen, with what the user had settled. */
let cleared: { kept: unknown } | undefined;
/** How much of Claude Code's own count of dollars the program has been told of, once that is known. */
let charged: number | undefined;
let lastComplaint = "";
let lastStatus = "";
/** By agent, with "" for the session's own. */
const prompts = new Map<string, string>();
/** Whether the program may add to a prompt that has no pin. Asking it takes a few milliseconds. */
let instructs = true;
let edited = false;
let askedFor = "";

function show($: EngineInterface, status: string): void {
	if (status !== lastStatus) $.ui.status(status);
	lastStatus = status;
}

async function start($: EngineInterface): Promise<Child> {
	const { binary } = JSON.parse(await $.fs.read(`${$.plugin.root}/installed.json`));
	return (await $.process.open({ argv: [binary, "serve"] })).token;
}

async function exchange($: EngineInterface, line: string, patience: number): Promise<string> {
	program ??= { token: await start($), unread: "" };
	const peer = program;
	const { token } = peer;
	let late = false;
	const timer = $.clock.after(patience, () => {
		late = true;
		hungAt = Date.now();
		$.process.close({ token }).catch(() => {});
	});
	try {
		// If this fails, so does the read.
		$.process.send({ token, text: `${line}\n` }).catch(() => {});
		while (!peer.unread.endsWith("\n")) {
			const piece = await $.process.read({ token });
			if ("exit" in piece) throw new Error("it stopped");
			if ("text" in piece && piece.stream === "stdout") peer.unread += piece.text;
		}
		const answer = peer.unread;
		peer.unread = "";
		return answer;
	} catch (error) {
		program = undefined;
		$.process.close({ token }).catch(() => {});
		throw late ? new Error(NO_ANSWER) : error;
	} finally {
		timer.cancel();
	}
}

async function placeOf($: EngineInterface): Promise<object> {
	const [session, project, sessionModel] = await Promise.all([$.session.id(), $.session.root(), $.session.model()]);
	if (settled?.session !== session) {
		const heir = cleared;
		cleared = undefined;
		if (heir?.kept) await $.store.set(`session:${session}`, heir.kept);
		charged = heir ? 0 : undefined;
		settled = { session, kept: await $.store.get(`session:${session}`), switch: await $.env.get("PI_AUTO") };
	}
	return { ...settled, project, sessionModel };
}

async function callNow<M extends Method>($: EngineInterface, method: M, params: object): Promise<Results[M]> {
	const place = await placeOf($);
	const { context, rateLimits, cost } = await $.session.usage();
	const dollars = cost?.usd ?? 0;
	// A resumed session starts with what it had cost before, which Claude Code restores after it has opened.
	if (method !== "claude.open") charged ??= dollars;
	const facts = { ...place, context, rateLimits, unpaid: dollars - (charged ?? dollars) };
	const line = JSON.stringify({ v: PROTOCOL_VERSION, method, params: { ...facts, ...params } });
	const response: Response<M> = JSON.parse(await exchange($, line, PATIENCE_MS[method] ?? USUAL_PATIENCE_MS));
	const { result, error, notices = [] } = response;
	instructs = response.instructs === true;
	for (const notice of notices) $.ui.log(notice);
	if (!result) throw new Error(error?.message);
	if (method === "claude.heard" || result.paid) charged = dollars;
	if (result.kept && settled) {
		settled.kept = result.kept;
		await $.store.set(`session:${settled.session}`, result.kept);
	}
	if (result.status) show($, result.status);
	return result;
}

/** Subagents run at once, and the program answers one request at a time. */
function call<M extends Method>($: EngineInterface, method: M, params: object): Promise<Results[M]> {
	const answer = lastCall.then(() => callNow($, method, params));
	lastCall = answer.catch(() => {});
	return answer;
}

/** Without the program, work goes on as if there were no plugin. */
async function tryCall<M extends Method>(
	$: EngineInterface,
	signal: AbortSignal,
	method: M,
	params: object,
): Promise<Results[M] | undefined> {
	if (signal.aborted) return undefined;
	try {
		if (Date.now() - hungAt < REST_MS) throw new Error(NO_ANSWER);
		return await call($, method, params);
	} catch (error) {
		// Once the user has interrupted a hook, all its calls fail.
		if (signal.aborted) return undefined;
		const cause = error instanceof Error ? error.message : String(error);
		if (cause !== lastComplaint)
			$.ui.log(
				`the program cannot be used (${cause}), so work runs on the session's own model, and no budget applies. ` +
					"Run `pi-auto install claude` again.",
			);
		lastComplaint = cause;
		show($, "not running");
		return undefined;
	}
}

async function ask($: EngineInterface, signal: AbortSignal, e: TurnStepInput, asItIs: boolean): Promise<Step> {
	const { agentId = "" } = e;
	const first = e.index === 0 && !asItIs;
	const agent = first && agentId ? (await $.agent.list()).find(({ id }) => id === agentId) : undefined;
	const news = agentId ? { agentType: agent?.type, description: agent?.description } : { edited, askedFor };
	if (!agentId) askedFor = "";
	const prompt = first ? prompts.get(agentId) : undefined;
	prompts.delete(agentId);
	return (await tryCall($, signal, "claude.step", { ...e, ...news, first, prompt, asItIs })) ?? {};
}

async function* refuse(e: TurnStepInput, text: string): AsyncGenerator<TurnStepChunk, TurnStepResult> {
	yield { kind: "text", index: 0, text };
	yield { kind: "stop", stopReason: "end_turn", usage: null };
	return { turnId: e.turnId, index: e.index, answer: text, toolUses: [], stopReason: "end_turn", usage: null };
}

/** Passes a reply on. One that fails before it has said anything is swallowed, and gives undefined. */
async function* unlessFailed(
	reply: AsyncIterator<TurnStepChunk, TurnStepResult>,
): AsyncGenerator<TurnStepChunk, TurnStepResult | undefined> {
	let held: TurnStepChunk[] | undefined = [];
	try {
		for (;;) {
			const piece = await reply.next();
			if (piece.done) return held ? undefined : piece.value;
			if (held && piece.value.kind === "engine") held.push(piece.value);
			else {
				yield* [...(held ?? []), piece.value];
				held = undefined;
			}
		}
	} finally {
		await reply.return?.();
	}
}

export const register: Register = (on) => {
	on("session.start", async ($, e, next) => {
		await $.command.register({
			name: "auto",
			description: "Show or steer pi-auto's routing",
			argumentHint: "[low|medium|high|ultra|MODEL|reset|off|allow USD]",
		});
		return next(e);
	});

	// Unlike session.start, this also comes after /clear and /resume.
	on("classic.SessionStart", async ($, e, next) => {
		// The first prompt tells the user if the program is lost.
		const open = (): Promise<unknown> => call($, "claude.open", {}).catch(() => {});
		// On /resume, this comes just before the session changes.
		if (e.session_id !== (await $.session.id())) $.clock.after(500, open);
		else if (e.source !== "compact") await open();
		return next(e);
	});

	on("command.run", { command: "auto" }, async ($, e) => {
		const answer = await call($, "claude.command", { words: e.args }).catch((error) => ({ text: error.message }));
		return { text: answer.text, isTextDisplayOnly: true };
	});

	on("command.run", async ($, e, next) => {
		// Naming the model that the session already has would otherwise go unnoticed.
		if (e.command === "model") askedFor = e.args;
		// A command may make the session's first request.
		charged ??= (await $.session.usage()).cost?.usd;
		return next(e);
	});

	on("prompt.submit", async ($, e, next) => {
		const needless = e.command || e.isMeta || (!instructs && !/^\s*@/.test(e.text));
		const cut = needless ? undefined : await tryCall($, next.signal, "claude.prompt", { text: e.text });
		if (!cut) return next(e);
		if (cut.drop) return { drop: cut.drop };
		return next({ ...e, text: cut.text, context: [...(e.context ?? []), ...(cut.context ?? [])] });
	});

	on("turn.start", (_$, e, next) => {
		prompts.set(e.agentId ?? "", e.text);
		if (!e.agentId) edited = false;
		return next(e);
	});

	on("tool.call", { tool: ["Edit", "NotebookEdit", "Write"] }, async (_$, e, next) => {
		const result = await next(e);
		edited ||= !e.agentId && !result.isError && result.deny === undefined;
		return result;
	});

	on("turn.step", async function* ($, e, next) {
		let step = await ask($, next.signal, e, false);
		if (step.stop) return yield* refuse(e, step.stop);
		const routed = step.model ? { ...e, model: step.model, effort: step.effort } : e;
		let result = step.mayFallBack ? yield* unlessFailed(next(routed)) : yield* next(routed);
		const failed = result ? undefined : step.model;
		if (!result) {
			next.signal.throwIfAborted();
			step = await ask($, next.signal, e, true);
			if (step.stop) return yield* refuse(e, step.stop);
			result = yield* next(e);
		}
		const outcome = { usage: result.usage, toolCalls: result.toolUses.length, failed };
		await tryCall($, next.signal, "claude.heard", { agentId: e.agentId, ticket: step.ticket, ...outcome });
		return result;
	});

	on("session.compact", async ($, e, next) => {
		const { stop, ticket } = (await tryCall($, next.signal, "claude.step", { asItIs: true })) ?? {};
		if (stop) return { skip: stop };
		const result = await next(e);
		const outcome = result.messages && {
			usage: result.usage,
			compaction: { trigger: e.trigger, tokensAfter: result.tokensAfter },
		};
		await tryCall($, next.signal, "claude.heard", { agentId: e.agentId, ticket, ...outcome });
		return result;
	});

	// These two charge what no step could: a reply that was cut short, and the last side calls.
	on("turn.complete", { isAborted: true }, async ($, e, next) => {
		await tryCall($, next.signal, "claude.heard", {});
		return next(e);
	});

	on("session.end", async ($, e, next) => {
		await tryCall($, next.signal, "claude.heard", {});
		if (e.reason === "clear") cleared = { kept: settled?.kept };
		return next(e);
	});
};
