// Shows each request as Pi hands it to a provider's client.
//
// No hook gives that. The hooks show a body before later extensions have had their turn, and to send that body
// again would undo their changes, such as a redaction. So this reaches for a field that Pi keeps private.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

type Stream = ExtensionContext["modelRegistry"]["streamSimple"];
export type SentRequest = Parameters<Stream>;
type Listener = (request: SentRequest) => void;

// Sessions can share a runtime, and it outlives a reload of this module.
const LISTENERS = Symbol.for("pi-auto.sent-requests");

interface Runtime {
	streamSimple?: Stream;
	[LISTENERS]?: Map<string, Listener>;
}

/** Calls the listener for each request of this session, and returns a function that stops that. */
export function watchRequests(ctx: ExtensionContext, listener: Listener): () => void {
	const { runtime } = ctx.modelRegistry as unknown as { runtime?: Runtime };
	if (!runtime?.streamSimple) return () => {};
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
