// The messages of `pi-auto serve`. docs/architecture.md describes each method.
import type { ModelThinkingLevel } from "@earendil-works/pi-ai";

const PROTOCOL_VERSION = 2;

export type ProfileName = "fast" | "balanced" | "frontier" | "fav";
export type TaskRouteErrorCode = "config-missing" | "config-disabled" | "profile-missing" | "no-route";

export interface Target {
	/** `provider/id` */
	model: string;
	thinkingLevel: ModelThinkingLevel;
}

export interface Hold {
	model?: string;
	/** A mode, such as `@high`. */
	pin?: string;
	thinkingLevel?: ModelThinkingLevel;
}

export interface Retry {
	/** To be stored in front of the prompt. */
	tries: object;
	prompt: string;
	notice: string;
}

export interface Classify extends Target {
	instructions: string;
	question: string;
	maxTokens: number;
	timeoutMs: number;
}

export interface Decision extends Target {
	mode: string;
	targetMode: string;
	score: number;
	/** Null when unknown. */
	quality: number | null;
	cost: number | null;
	reason: string;
	fallbacks: Target[];
}

export interface TaskModelProfile {
	primary: Target;
	fallback?: Target;
}

export interface TaskModelsConfig {
	profiles: Partial<Record<ProfileName, TaskModelProfile>>;
	tasks: Record<string, ProfileName>;
}

export interface TaskConfig {
	path: string;
	missing: boolean;
	disabled: boolean;
	value: TaskModelsConfig;
	problems: string[];
}

export interface TaskMenu {
	profiles: { name: ProfileName; summary: string; takesFallback: boolean }[];
	tasks: { id: string; label: string; defaultProfile: ProfileName; profile: ProfileName }[];
	options: { model: string; levels: ModelThinkingLevel[] }[];
	presets: string[];
	problems: string[];
	revision: string;
	status: string;
}

/** Lets one request be sent, and goes back whole with its usage. */
export interface Ticket {
	cash: boolean;
}

/** Each method's result. */
export interface Results {
	check: unknown;
	trusted: { trusted: boolean };
	recount: unknown;
	admit: Ticket;
	charge: unknown;
	answer: { text: string };
	failover: { moves: boolean };
	pin: { pin?: string; hold?: Hold; text: string };
	route: Target & { classify?: Classify; status: string; state?: Target; hold?: Hold };
	resolve: Decision;
	status: { text: string };
	"status.line": { text: string };
	instructions: { text: string };
	steer: { hold?: Hold; retry?: Retry; text: string };
	"steer.choices": { value: string; label: string; description?: string }[];
	/** With no level, the model is the parent's own. */
	subagent: Target | { model: string; thinkingLevel?: undefined };
	"subagent.kept": { model?: string };
	"subagent.command": { text: string; profile?: string };
	"task.config": TaskConfig;
	"task.resolve": { profile: ProfileName; routes: Target[]; error?: { code: TaskRouteErrorCode; message: string } };
	"task.route": Target;
	"task.menu": TaskMenu;
	"task.save": unknown;
}

export type Method = keyof Results;

export interface Request<M extends Method = Method> {
	method: M;
	params: object;
	open?: { project: string; trusted: boolean; session?: string; models: object[]; lasting?: object[] };
	entries?: object[];
}

export interface Response<M extends Method = Method> {
	id: number;
	result: Results[M];
	error?: { code: string; message: string };
	notices?: string[];
	/** Whether requests are to be admitted and charged, once the config has been read. */
	counts?: boolean;
	instructs?: boolean;
	/** What to ask the user, when the error's code is `consent`. */
	consent?: { question: string; agreement: string };
}

/** The program answered, and the answer is no. */
export class Refusal extends Error {
	readonly code: string;

	constructor(code: string, message: string) {
		super(message);
		this.code = code;
	}
}

export function encode(id: number, request: Request): string {
	return `${JSON.stringify({ v: PROTOCOL_VERSION, id, agreed: process.env.PI_AUTO_AGREED, ...request })}\n`;
}

export function resultOf<M extends Method>(response: Response<M>): Results[M] {
	if (response.error) throw new Refusal(response.error.code, response.error.message);
	return response.result;
}

/** Returns a target as `pi --model` takes it. */
export function reference(target: Target): string {
	return `${target.model}:${target.thinkingLevel}`;
}
