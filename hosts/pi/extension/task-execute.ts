// Runs a consumer's function on one route after another.
import type { ModelThinkingLevel } from "@earendil-works/pi-ai";
import { type AvailableModel, keyOf } from "./pool.ts";

export interface ResolvedTaskRoute {
	model: AvailableModel;
	thinkingLevel: ModelThinkingLevel;
}

/** One route that was run. It holds no request, result or error text. */
export interface TaskRouteAttempt {
	readonly routeIndex: number;
	readonly model: string;
	readonly outcome: "succeeded" | "failed" | "aborted";
	readonly durationMs: number;
	readonly errorCode?: string;
}

export interface ExecuteOptions {
	shouldFallback(error: unknown): boolean;
	signal?: AbortSignal;
	onAttempt?(record: TaskRouteAttempt): unknown;
}

/** Reads a thrown value, whose getters may throw in turn. */
function inspect<T>(error: unknown, read: (fields: Record<string, unknown>) => T, otherwise: T): T {
	try {
		return read(error as Record<string, unknown>);
	} catch {
		return otherwise;
	}
}

function errorCodeOf(error: Record<string, unknown>): string {
	for (const key of ["taskRouteCode", "code"]) {
		const code = error[key];
		if (typeof code === "string" && /^.+$/.test(code)) return code.slice(0, 64);
	}
	if (Number.isFinite(error.status)) return `http-${error.status}`;
	const name = error.name;
	return typeof name === "string" && /^[A-Za-z]\w{0,63}$/.test(name) ? name : "error";
}

/** Returns the first success, or throws the last error as it was. Each attempt must be safe to repeat. */
export async function executeTaskRoutes<T>(
	routes: readonly ResolvedTaskRoute[],
	attempt: (route: ResolvedTaskRoute) => T | Promise<T>,
	{ shouldFallback, signal, onAttempt }: ExecuteOptions,
): Promise<T> {
	let lastError: unknown = new Error("executeTaskRoutes needs at least one route");
	for (const [routeIndex, route] of routes.entries()) {
		signal?.throwIfAborted();
		const started = performance.now();
		// Nothing that the observer does, or how long it takes, changes the result.
		const observe = (end: Pick<TaskRouteAttempt, "outcome" | "errorCode">): void => {
			const tell = async (): Promise<unknown> =>
				onAttempt?.(
					Object.freeze({ routeIndex, model: keyOf(route.model), durationMs: performance.now() - started, ...end }),
				);
			tell().catch(() => {});
		};
		try {
			const result = await attempt(route);
			observe({ outcome: "succeeded" });
			return result;
		} catch (error) {
			const aborted = signal?.aborted || inspect(error, ({ name }) => name === "AbortError", false);
			observe({ outcome: aborted ? "aborted" : "failed", errorCode: inspect(error, errorCodeOf, "error") });
			if (aborted || !shouldFallback(error)) throw error;
			lastError = error;
		}
	}
	throw lastError;
}
