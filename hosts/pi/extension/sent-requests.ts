// Shows each request as Pi hands it to a provider's client.
//
// No hook gives that. The hooks show a body before later extensions have had their turn, and to send that body
// again would undo their changes, such as a redaction.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Runtime, runtimeOf, type Stream } from "./runtime.ts";

export type SentRequest = Parameters<Stream>;
type Listener = (request: SentRequest) => void;

// Sessions can share a runtime, and it outlives a reload of this module.
const LISTENERS = Symbol.for("pi-auto.sent-requests");

type Watched = Runtime & { [LISTENERS]?: Map<string, Listener> };

/** Calls the listener for each request of this session, and returns a function that stops that. */
export function watchRequests(ctx: ExtensionContext, listener: Listener): () => void {
	const runtime: Watched | undefined = runtimeOf(ctx);
	if (!runtime) return () => {};
	const listeners = runtime[LISTENERS] ?? new Map<string, Listener>();
	if (!runtime[LISTENERS]) {
		const send = runtime.streamSimple.bind(runtime);
		runtime[LISTENERS] = listeners;
		runtime.streamSimple = (model, context, options) => {
			listeners.get(options?.sessionId ?? "")?.([model, context, options]);
			return send(model, context, options);
		};
	}
	const sessionId = ctx.sessionManager.getSessionId();
	listeners.set(sessionId, listener);
	return () => listeners.delete(sessionId);
}
