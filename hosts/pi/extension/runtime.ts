// Pi's model runtime, which every request of a session passes. No hook sees them all, or can stop one,
// so this reaches for a field that Pi keeps private.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

export type Stream = ExtensionContext["modelRegistry"]["streamSimple"];

export interface Runtime {
	streamSimple: Stream;
	stream: Stream;
}

/** Returns nothing in a Pi that has moved it. */
export function runtimeOf(ctx: ExtensionContext): Runtime | undefined {
	const { runtime } = ctx.modelRegistry as unknown as { runtime?: Partial<Runtime> };
	return runtime?.streamSimple && runtime.stream ? (runtime as Runtime) : undefined;
}
