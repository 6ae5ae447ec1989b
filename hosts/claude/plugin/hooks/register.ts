// Relays between Claude Code and `pi-auto serve`. Claude Code lets `$` reach only functions of this file.
import type { Child, EngineInterface, Register, TurnStepChunk, TurnStepInput, TurnStepResult } from "claude-code";
import { type Method, PROTOCOL_VERSION, type Response, type Results, type Step } from "./protocol.ts";

// A charge may wait five seconds for the ledger's lock.
const PATIENCE_MS = { "claude.prompt": 3000, "claude.step": 3000, "claude.heard": 8000, "claude.command": 8000 };

let program: { token: Child; unread: string } | undefined;
let lastCall: Promise<unknown> = Promise.resolve();
/** What is read once for a session, as the store is slow. */
let settled: { session: string; kept: unknown; switch?: string } | undefined;
let lastComplaint = "";
let lastStatus = "";
/** Set once the program is lost in a turn, so that each later request does not wait for it again. */
let lostInTurn = false;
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
		throw late ? new Error("it did not answer") : error;
	} finally {
		timer.cancel();
	}
}

async function call<M extends Method>($: EngineInterface, method: M, params: object): Promise<Results[M]> {
	const [session, project, sessionModel] = await Promise.all([$.session.id(), $.session.root(), $.session.model()]);
	const key = `session:${session}`;
	if (settled?.session !== session)
		settled = { session, kept: await $.store.get(key), switch: await $.env.get("PI_AUTO") };
	const place = { ...settled, project, sessionModel };
	const line = JSON.stringify({ v: PROTOCOL_VERSION, method, params: { ...place, ...params } });
	// Subagents run at once, and the program answers one request at a time.
	const answer = lastCall.then(() => exchange($, line, PATIENCE_MS[method]));
	lastCall = answer.catch(() => {});
	const { result, error, notices = [] }: Response<M> = JSON.parse(await answer);
	for (const notice of notices) $.ui.log(notice);
	if (!result) throw new Error(error?.message);
	if (result.kept) {
		settled = { ...place, kept: result.kept };
		await $.store.set(key, result.kept);
	}
	instructs = result.instructs ?? instructs;
	if (result.status) show($, result.status);
	return result;
}

/** Without the program, work goes on as if there were no plugin. */
async function tryCall<M extends Method>(
	$: EngineInterface,
	method: M,
	params: object,
): Promise<Results[M] | undefined> {
	if (lostInTurn) return undefined;
	try {
		return await call($, method, params);
	} catch (error) {
		lostInTurn = true;
		const cause = error instanceof Error ? error.message : String(error);
		if (cause !== lastComplaint)
			$.ui.log(
				`the program cannot be used (${cause}), so work runs on the session's own model, and no budget applies. ` +
					"Run `pi-auto install claude` again.",
			);
		lastComplaint = cause;
		show($, "auto: not running");
		return undefined;
	}
}

async function ask($: EngineInterface, e: TurnStepInput, asItIs: boolean): Promise<Step> {
	const { agentId = "" } = e;
	const { context } = await $.session.usage();
	const first = e.index === 0 && !asItIs;
	const agent = first && agentId ? (await $.agent.list()).find(({ id }) => id === agentId) : undefined;
	const news = agentId ? { agentType: agent?.type, description: agent?.description } : { edited, askedFor };
	if (!agentId) askedFor = "";
	const prompt = first ? prompts.get(agentId) : undefined;
	prompts.delete(agentId);
	return (await tryCall($, "claude.step", { ...e, ...news, first, prompt, context, asItIs })) ?? {};
}

async function report($: EngineInterface, agentId: string | undefined, step: Step, outcome: object): Promise<void> {
	const { rateLimits } = await $.session.usage();
	if (step.ticket) await tryCall($, "claude.heard", { agentId, ticket: step.ticket, rateLimits, ...outcome });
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

	on("command.run", { command: "auto" }, async ($, e) => {
		const answer = await call($, "claude.command", { words: e.args }).catch((error) => ({ text: error.message }));
		return { text: answer.text, isTextDisplayOnly: true };
	});

	// Naming the model that the session already has would otherwise go unnoticed.
	on("command.run", { command: "model" }, (_$, e, next) => {
		askedFor = e.args;
		return next(e);
	});

	on("prompt.submit", async ($, e, next) => {
		lostInTurn = false;
		const needless = e.command || e.isMeta || (!instructs && !/^\s*@/.test(e.text));
		const cut = needless ? undefined : await tryCall($, "claude.prompt", { text: e.text });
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
		let step = await ask($, e, false);
		if (step.stop) return yield* refuse(e, step.stop);
		const routed = step.model ? { ...e, model: step.model, effort: step.effort } : e;
		let result = step.mayFallBack ? yield* unlessFailed(next(routed)) : yield* next(routed);
		const failed = result ? undefined : step.model;
		if (!result) {
			next.signal.throwIfAborted();
			step = await ask($, e, true);
			if (step.stop) return yield* refuse(e, step.stop);
			result = yield* next(e);
		}
		await report($, e.agentId, step, { usage: result.usage, toolCalls: result.toolUses.length, failed });
		return result;
	});

	on("session.compact", async ($, e, next) => {
		const step = (await tryCall($, "claude.step", { asItIs: true })) ?? {};
		if (step.stop) return { skip: step.stop };
		const result = await next(e);
		if (result.messages)
			await report($, e.agentId, step, {
				usage: result.usage,
				compaction: { ...result, messages: undefined, trigger: e.trigger },
			});
		return result;
	});
};
