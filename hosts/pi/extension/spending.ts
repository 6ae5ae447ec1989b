// Has the program admit each request before it is sent, and charge it afterwards, whoever makes it:
// a turn on any model, a compaction, a cache refresh, the classifier or another extension.
import { type AssistantMessage, lazyStream } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { callOnce } from "./call-once.ts";
import type { Link } from "./link.ts";
import { messageOf, notify } from "./notify.ts";
import { type AvailableModel, describePool, isVirtual, keyOf, onRouter } from "./pool.ts";
import { Refusal, type Ticket } from "./protocol.ts";
import { type Runtime, runtimeOf, type Stream } from "./runtime.ts";
import { activeAgent } from "./subagent-child.ts";
import { payingSession } from "./subagent-handover.ts";
import { turnError } from "./turn-error.ts";

type Reply = ReturnType<Stream>;
type Gate = (model: AvailableModel, send: () => Reply, signal?: AbortSignal) => Reply;

// Sessions can share a runtime, and it outlives a reload of this module.
const GATES = Symbol.for("pi-auto.gates");

/** Returns a runtime's gates by session. A side call names no session, and takes the first, which is the parent's. */
function gatesOf(runtime: Runtime & { [GATES]?: Map<string, Gate> }): Map<string, Gate> {
	if (runtime[GATES]) return runtime[GATES];
	const gates = new Map<string, Gate>();
	runtime[GATES] = gates;
	for (const method of ["stream", "streamSimple"] as const) {
		const original = runtime[method].bind(runtime);
		runtime[method] = (model, context, options) => {
			const gate = gates.get(options?.sessionId ?? "") ?? gates.values().next().value;
			const send = (): Reply => original(model, context, options);
			// A virtual model comes back here with the physical one.
			return gate && !isVirtual(model) ? gate(model, send, options?.signal) : send();
		};
	}
	return gates;
}

/** The requests of one session. */
class Till {
	/** Settles once every request that has ended is charged. */
	charged: Promise<unknown> = Promise.resolve();
	closed = false;
	private readonly ctx: ExtensionContext;
	private readonly link: Link;
	private readonly heard: boolean;
	private readonly open;
	/** The models whose last request cost no cash. Only they go on while the program is lost. */
	private readonly cashless = new Set<string>();

	constructor(ctx: ExtensionContext, link: Link) {
		this.ctx = ctx;
		this.link = link;
		this.heard = !activeAgent(ctx);
		this.open = { project: ctx.cwd, trusted: ctx.isProjectTrusted(), session: link.session, models: [] };
	}

	readonly gate: Gate = (model, send, signal) => {
		if (this.link.counts === false) return send();
		const admitted = async (): Promise<Reply> => {
			const [described] = describePool([{ model }]);
			const ticket = await this.admit(keyOf(model), described);
			const reply = send();
			if (ticket) void reply.result().then((message) => this.note(described, ticket, message));
			return reply;
		};
		return lazyStream(model, admitted, undefined, signal);
	};

	private async admit(key: string, model: object | undefined): Promise<Ticket | undefined> {
		await this.charged;
		try {
			const ticket = await this.link.call(this.ctx, "admit", { model });
			this.cashless[ticket.cash ? "delete" : "add"](key);
			return ticket;
		} catch (error) {
			if (!this.link.counts) return undefined;
			if (error instanceof Refusal) throw turnError(this.ctx, error.message);
			if (this.cashless.has(key)) return undefined;
			throw turnError(this.ctx, `no cash is spent while the budget cannot be counted: ${messageOf(error)}`);
		}
	}

	private note(model: object | undefined, ticket: Ticket, { usage }: AssistantMessage): void {
		const charge = this.charge({ model, ticket, entry: { type: "usage", usage } }).catch((error) =>
			notify(this.closed ? { hasUI: false } : this.ctx, `a charge was not recorded: ${messageOf(error)}`, "error"),
		);
		this.charged = Promise.allSettled([this.charged, charge]).then(() => {});
	}

	private async charge(params: object): Promise<void> {
		try {
			if (!this.closed) return void (await this.link.call(this.ctx, "charge", { ...params, heard: this.heard }));
		} catch {
			// The ticket keeps a second try from counting twice.
		}
		callOnce({ method: "charge", params, open: this.open });
	}
}

export function countSpending(pi: ExtensionAPI, link: Link): void {
	let till: Till | undefined;
	let gates: Map<string, Gate> | undefined;

	pi.on("session_start", (_event, ctx) => {
		link.session = payingSession(ctx, activeAgent(ctx) !== undefined);
		const runtime = runtimeOf(ctx);
		till = new Till(ctx, link);
		gates = runtime && gatesOf(runtime).set(ctx.sessionManager.getSessionId(), till.gate);
	});
	pi.on("agent_start", async (_event, ctx) => {
		// The router reads the config itself.
		if (!onRouter(ctx)) await link.call(ctx, "recount").catch(() => {});
		if (link.counts && !gates) notify(ctx, "budgets and allowances do not work in this version of Pi", "error");
	});
	pi.on("session_shutdown", async (_event, ctx) => {
		gates?.delete(ctx.sessionManager.getSessionId());
		if (till) till.closed = true;
		await till?.charged;
	});
}
