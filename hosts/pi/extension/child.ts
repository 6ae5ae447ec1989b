// One running `pi-auto serve`.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { findBinary } from "./binary.ts";
import { encode, type Method, type Request, type Response } from "./protocol.ts";

// A turn waits for a route. Other methods may wait five seconds for a file lock.
const ROUTE_PATIENCE_MS = 3000;
const PATIENCE_MS = 8000;

/** The program is gone. */
export class ChildLost extends Error {
	readonly hung: boolean;

	constructor(message: string, hung = false) {
		super(message);
		this.hung = hung;
	}
}

export class Child {
	lost: ChildLost | undefined;
	private readonly process: ChildProcessWithoutNullStreams;
	private readonly waiting = new Map<number, (outcome: Response | ChildLost) => void>();
	private lastId = 0;
	private latest: Promise<unknown> = Promise.resolve();

	constructor() {
		this.process = spawn(findBinary(), ["serve"], { windowsHide: true });
		const { stdin, stdout, stderr } = this.process;
		let complaint = "";
		stderr.on("data", (data) => {
			complaint ||= `: ${String(data).split("\n", 1)[0]}`;
		});
		stdin.on("error", () => {}); // "close" reports it
		this.process.on("error", (error) => this.end(new ChildLost(`the program cannot start: ${error.message}`)));
		this.process.on("close", (code, signal) =>
			this.end(new ChildLost(`the program stopped (${signal ?? code})${complaint}`)),
		);
		createInterface({ input: stdout }).on("line", (line) => this.receive(line));
		// It must not keep Pi alive. It exits when its input closes, however Pi ends.
		for (const handle of [this.process, stdin as Socket, stdout as Socket, stderr as Socket]) handle.unref();
	}

	send<M extends Method>(request: Request<M>): Promise<Response<M>> {
		const id = ++this.lastId;
		const response = new Promise<Response<M>>((resolve, reject) => {
			const giveUp = (): void => {
				if (this.waiting.has(id)) this.end(new ChildLost("the program did not answer", true));
			};
			// If Pi itself was busy, the answer is waiting to be read.
			const timer = setTimeout(
				() => setImmediate(giveUp),
				request.method === "route" ? ROUTE_PATIENCE_MS : PATIENCE_MS,
			);
			this.waiting.set(id, (outcome) => {
				clearTimeout(timer);
				this.waiting.delete(id);
				if (outcome instanceof ChildLost) reject(outcome);
				else resolve(outcome as Response<M>);
			});
			this.process.stdin.write(encode(id, request));
		});
		this.latest = response.catch(() => {});
		return response;
	}

	/** Lets it finish what it was asked, then ends it. */
	async close(): Promise<void> {
		await this.latest;
		this.end(new ChildLost("the session has ended"));
	}

	private receive(line: string): void {
		try {
			const response: Response = JSON.parse(line);
			this.waiting.get(response.id)?.(response);
		} catch {
			this.end(new ChildLost("the program's answer cannot be read"));
		}
	}

	private end(cause: ChildLost): void {
		this.lost ??= cause;
		this.process.kill("SIGKILL");
		for (const settle of this.waiting.values()) settle(this.lost);
	}
}
