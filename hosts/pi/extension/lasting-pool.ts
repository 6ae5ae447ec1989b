// The pool that the user has in every session. Other extensions import pool.ts, which must not load Pi.
import {
	type ExtensionContext,
	getAgentDir,
	type ModelRuntime,
	resolveModelScopeWithDiagnostics,
	SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { type Pool, poolOf } from "./pool.ts";

/** A session's scope does not say whether it came from `--models` or a project, so this reads the user's settings. */
export async function lastingPool({ cwd, modelRegistry }: ExtensionContext): Promise<Pool> {
	const { enabledModels } = SettingsManager.create(cwd, getAgentDir(), { projectTrusted: false }).getGlobalSettings();
	// Extensions are not given Pi's runtime, of which the resolver needs only this.
	const runtime: Pick<ModelRuntime, "getAvailable"> = { getAvailable: async () => modelRegistry.getAvailable() };
	const { scopedModels } = await resolveModelScopeWithDiagnostics(enabledModels ?? [], runtime as ModelRuntime);
	return poolOf({ scopedModels, modelRegistry });
}
