// Keeps one child up to date with one session, and replaces it when it is lost.
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { Child, ChildLost } from "./child.ts";
import { Consent } from "./consent.ts";
import { digest } from "./digest.ts";
import { lastingPool } from "./lasting-pool.ts";
import { notify } from "./notify.ts";
import { describePool, type Pool, poolOf, samePool } from "./pool.ts";
import { type Method, type Request, type Results, resultOf } from "./protocol.ts";

/** A child, and what it has been told. */
interface Peer {
	child: Child;
	sessionId: string;
	entryIds: Set<string>;
	pool?: Pool;
	trusted?: boolean;
}

const READS_SESSION: readonly Method[] = [
	"failover",
	"pin",
	"route",
	"status",
	"status.line",
	"steer",
	"subagent",
	"task.route",
];

export class Link {
	/** A subagent's pool may be narrower than the user's, so it saves no snapshot. */
	savesSnapshot = false;
	/** The session whose budget applies. */
	session: string | undefined;
	/** Whether there is a budget or an allowance, if the program has said. */
	counts: boolean | undefined;
	/** Whether the config, as last read, adds to the system prompt. */
	instructs = true;
	private peer: Peer | undefined;
	private readonly consent = new Consent();

	async call<M extends Method>(ctx: ExtensionContext, method: M, params: object = {}): Promise<Results[M]> {
		try {
			return await this.attempt(ctx, method, params);
		} catch (error) {
			// Asking again after a hang would double the wait, and a save may have been made.
			if (!(error instanceof ChildLost) || error.hung || method === "task.save") throw error;
			return this.attempt(ctx, method, params);
		}
	}

	async close(): Promise<void> {
		this.consent.withdraw();
		await this.dropPeer();
	}

	private async dropPeer(): Promise<void> {
		const peer = this.peer;
		this.peer = undefined;
		await peer?.child.close();
	}

	private async attempt<M extends Method>(ctx: ExtensionContext, method: M, params: object): Promise<Results[M]> {
		const pool = poolOf(ctx);
		// Nothing may wait once the peer is marked as told, or another call could overtake this one.
		const lasting = this.savesSnapshot && !knows(this.peer, pool) ? describePool(await lastingPool(ctx)) : undefined;
		const peer = this.peerFor(ctx);
		const request: Request<M> = { method, params, open: this.opening(ctx, peer, pool, lasting) };
		if (READS_SESSION.includes(method)) {
			const entries =
				method === "status"
					? ctx.sessionManager.getEntries().filter(({ id }) => !peer.entryIds.has(id))
					: unsentBranch(ctx, peer);
			for (const { id } of entries) peer.entryIds.add(id);
			request.entries = digest(entries);
			request.params = { ...params, leaf: ctx.sessionManager.getLeafId() ?? "" };
		}
		const response = await peer.child.send(request);
		this.counts = response.counts ?? this.counts;
		this.instructs = response.instructs === true;
		for (const notice of response.notices ?? []) notify(ctx, notice);
		const agreed = response.consent && (await this.consent.ask(ctx, response.consent));
		return agreed ? this.attempt(ctx, method, params) : resultOf(response);
	}

	private peerFor(ctx: ExtensionContext): Peer {
		const sessionId = ctx.sessionManager.getSessionId();
		const lost = this.peer?.child.lost;
		if (this.peer && !lost && this.peer.sessionId === sessionId) return this.peer;
		void this.dropPeer();
		this.peer = { child: new Child(), sessionId, entryIds: new Set() };
		if (lost && !lost.hung) notify(ctx, `${lost.message}, and was restarted`);
		return this.peer;
	}

	/** Describes the pool and the project, when /login, the scope or /trust has changed them. */
	private opening(ctx: ExtensionContext, peer: Peer, pool: Pool, lasting: object[] | undefined): Request["open"] {
		const trusted = ctx.isProjectTrusted();
		if (knows(peer, pool) && peer.trusted === trusted) return undefined;
		peer.pool = pool;
		peer.trusted = trusted;
		return { project: ctx.cwd, trusted, session: this.session, models: describePool(pool), lasting };
	}
}

function knows(peer: Peer | undefined, pool: Pool): boolean {
	return peer?.pool !== undefined && samePool(peer.pool, pool);
}

/** Walks back from the leaf, so that the work follows what is new and not the length of the session. */
function unsentBranch({ sessionManager }: ExtensionContext, peer: Peer): SessionEntry[] {
	const entries: SessionEntry[] = [];
	let entry = sessionManager.getLeafEntry();
	while (entry && !peer.entryIds.has(entry.id)) {
		entries.push(entry);
		entry = entry.parentId ? sessionManager.getEntry(entry.parentId) : undefined;
	}
	return entries.reverse();
}
