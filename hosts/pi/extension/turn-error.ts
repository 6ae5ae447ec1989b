import { type AssistantMessage, isRetryableAssistantError } from "@earendil-works/pi-ai";
import { notify, type Voice } from "./notify.ts";

/** After a routing error Pi measures the session against the virtual model's window, and with none would compact it. */
export const NOMINAL_WINDOW = 1_000_000;

/** Returns the error that ends a turn. Pi would retry one that merely looks like a provider's. */
export function turnError(ctx: Voice, cause: string): Error {
	const errorMessage = `pi-auto: ${cause}`;
	if (!isRetryableAssistantError({ stopReason: "error", errorMessage } as AssistantMessage))
		return new Error(errorMessage);
	notify(ctx, cause, "error");
	return new Error("pi-auto cannot route this turn; its notice says why");
}
