// pi-auto/task-models: task profiles for other extensions.
import type { ModelThinkingLevel } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { callOnce } from "./call-once.ts";
import { holdEntry } from "./hold.ts";
import { type AvailableModel, describePool, keyOf, type PoolContext, poolOf } from "./pool.ts";
import type { ProfileName, TaskModelsConfig, TaskRouteErrorCode } from "./protocol.ts";
import { activeAgent } from "./subagent-child.ts";
import { payingSession } from "./subagent-handover.ts";
import { type ModelTask, type ReportContext, reportProblems } from "./task-declarations.ts";
import type { ResolvedTaskRoute } from "./task-execute.ts";

export type { Target as TaskModelRoute, TaskModelProfile } from "./protocol.ts";
export { PROFILE_NAMES, registerModelTask, TASK_MODEL_PROVIDER, THINKING_LEVELS } from "./task-declarations.ts";
export { executeTaskRoutes, type TaskRouteAttempt } from "./task-execute.ts";
export type {
	AvailableModel,
	ModelTask,
	ModelThinkingLevel as ThinkingLevel,
	ProfileName,
	ResolvedTaskRoute,
	TaskModelsConfig,
	TaskRouteErrorCode,
};

/** A profile that has no route. */
export class TaskRouteError extends Error {
	override readonly name = "TaskRouteError";
	readonly taskRouteCode: TaskRouteErrorCode;
	readonly profileName: ProfileName | undefined;

	constructor(code: TaskRouteErrorCode, message: string, profileName?: ProfileName) {
		super(message);
		this.taskRouteCode = code;
		this.profileName = profileName;
	}
}

/** Reads the valid part of the config. Throws if it is too broken to route by. */
export function loadTaskModelsConfig(agentDir?: string): { source: "file" | "missing"; value: TaskModelsConfig } {
	const config = callOnce({ method: "task.config", params: {} }, agentDir);
	if (config.disabled)
		throw new TaskRouteError("config-disabled", `task routing is disabled: ${config.problems.join("; ")}`);
	return { source: config.missing ? "missing" : "file", value: config.value };
}

/** Reports the config's problems when a session starts. The function returned reports later ones. */
export function registerTaskModelsConfigReporting(
	pi: Pick<ExtensionAPI, "on">,
	agentDir?: string,
): (ctx: ReportContext) => void {
	const report = (ctx: ReportContext): void =>
		reportProblems(ctx, callOnce({ method: "task.config", params: {} }, agentDir));
	pi.on("session_start", (_event, ctx) => report(ctx));
	return report;
}

type TaskContext = PoolContext & { model?: { provider: string } } & Partial<Pick<ExtensionContext, "sessionManager">>;

/** Returns a task's routes in the order to try them: at least one, and cooling ones last. A held session has one. */
export function resolveConfiguredTaskRoutes(
	ctx: TaskContext,
	task: ModelTask,
	agentDir?: string,
	thinking?: ModelThinkingLevel,
): ResolvedTaskRoute[] {
	const pool = poolOf(ctx);
	const { sessionManager } = ctx;
	const hold = sessionManager && holdEntry({ sessionManager })?.data?.model;
	const { profile, routes, error } = callOnce(
		{
			method: "task.resolve",
			params: { task: task.id, profile: task.defaultProfile, provider: ctx.model?.provider, thinking, hold },
			open: { ...projectOf(ctx), session: sessionOf(ctx), models: describePool(pool) },
		},
		agentDir,
	);
	if (error) throw new TaskRouteError(error.code, error.message, profile);
	return routes.flatMap((route) =>
		pool
			.filter(({ model }) => keyOf(model) === route.model)
			.map(({ model }) => ({ model, thinkingLevel: route.thinkingLevel })),
	);
}

/** Returns the first of a task's routes. */
export function resolveConfiguredTaskRoute(
	ctx: TaskContext,
	task: ModelTask,
	agentDir?: string,
	thinking?: ModelThinkingLevel,
): ResolvedTaskRoute {
	return resolveConfiguredTaskRoutes(ctx, task, agentDir, thinking)[0] as ResolvedTaskRoute;
}

/** A whole context brings the project's filter to the automatic routes. */
function projectOf(ctx: TaskContext & { cwd?: string; isProjectTrusted?(): boolean }): {
	project: string;
	trusted: boolean;
} {
	return { project: ctx.cwd ?? "", trusted: ctx.isProjectTrusted?.() ?? false };
}

/** A whole context brings the session's budget too. */
function sessionOf(ctx: TaskContext): string | undefined {
	if (!("getSystemPrompt" in ctx && ctx.sessionManager)) return undefined;
	const whole = ctx as unknown as ExtensionContext;
	return payingSession(whole, activeAgent(whole) !== undefined);
}
