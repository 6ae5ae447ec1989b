// What consumers and the extension share. Each may have its own copy of this
// module, so they meet on Pi's event bus and on globalThis.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { notify, type Voice } from "./notify.ts";
import type { ProfileName, TaskConfig } from "./protocol.ts";

export const PROFILE_NAMES = ["fast", "balanced", "frontier", "fav"] as const;
export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export const TASK_MODEL_PROVIDER = "task";

/** A model call that an extension makes on its own. */
export interface ModelTask {
	/** `package/task` */
	id: string;
	label?: string;
	purpose?: string;
	defaultProfile: ProfileName;
}

const ROLL_CALL = "pi-auto:model-tasks";

/** Declares a task, so that /task-models lists it. Call it while the extension loads. */
export function registerModelTask(pi: Pick<ExtensionAPI, "events">, task: ModelTask): void {
	if (!PROFILE_NAMES.includes(task.defaultProfile))
		throw new Error(`${task.id}: defaultProfile must be one of ${PROFILE_NAMES.join(", ")}`);
	pi.events.on(ROLL_CALL, (tasks) => void (tasks as Map<string, ModelTask>).set(task.id, task));
}

export function activeTasks(pi: ExtensionAPI): ModelTask[] {
	const tasks = new Map<string, ModelTask>();
	pi.events.emit(ROLL_CALL, tasks);
	return [...tasks.values()];
}

export type ReportContext = Voice & Partial<Pick<ExtensionContext, "sessionManager">>;

const REPORTED = Symbol.for("pi-auto.reported-task-problems");
const shared = globalThis as { [REPORTED]?: Set<string> };

/** Tells each problem once in a session, whoever finds it. */
export function reportProblems(ctx: ReportContext, config: TaskConfig): void {
	shared[REPORTED] ??= new Set();
	for (const problem of config.problems) {
		const key = `${ctx.sessionManager?.getSessionId()} ${problem}`;
		if (shared[REPORTED].has(key)) continue;
		shared[REPORTED].add(key);
		if (config.disabled && problem.includes(config.path)) notify(ctx, `task routing is disabled: ${problem}`, "error");
		else notify(ctx, problem);
	}
}
