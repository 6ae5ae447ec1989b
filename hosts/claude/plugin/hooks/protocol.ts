// What the plugin and `pi-auto serve` say to each other. docs/architecture.md lists the methods.
import type { ModelEffort } from "claude-code";

export const PROTOCOL_VERSION = 2;

/** What outlasts the program, in the plugin's store. Only the program reads it. */
export type Kept = Record<string, unknown>;

export interface Step {
	/** Without a model, the request goes as it is. */
	model?: string;
	effort?: ModelEffort;
	/** Why no request may be sent. */
	stop?: string;
	/** Set if the session's own model may stand in when this one fails. */
	mayFallBack?: boolean;
	/** Goes back with the request's usage. */
	ticket?: object;
}

export interface Results {
	"claude.open": object;
	"claude.prompt": { text: string; context?: string[]; drop?: string };
	"claude.step": Step;
	"claude.heard": object;
	"claude.command": { text: string };
}

export type Method = keyof Results;

export interface Response<M extends Method> {
	id: number;
	result?: Results[M] & { kept?: Kept; status?: string; paid?: boolean };
	error?: { message: string };
	notices?: string[];
	instructs?: boolean;
}
