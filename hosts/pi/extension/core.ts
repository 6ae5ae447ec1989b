// pi-auto/core: one routing decision for another extension.
import { callOnce } from "./call-once.ts";
import { digestMessages } from "./digest.ts";
import { type AvailableModel, describePool, keyOf } from "./pool.ts";
import type { Decision } from "./protocol.ts";

export interface RouteOptions {
	models: readonly AvailableModel[];
	/** `auto` (the default), `low`, `medium`, `high`, `ultra` or `provider/id`. */
	hint?: string;
	/** The conversation to judge. */
	context?: { systemPrompt?: string; messages: readonly { role: string }[] };
	/** Settings as in model-router.json, used in place of the user's file. A project's is never read. */
	cfg?: object;
	/** False ignores cooldowns. */
	filterQuota?: boolean;
}

export interface RouteSelection extends Omit<Decision, "model"> {
	/** One of the models that were given. */
	model: AvailableModel;
	/** Its `provider/id`. */
	key: string;
}

/** Picks one of the models. Throws, with the cause, if the config is wrong or none can be picked. */
export function resolveRouteModel({ models, hint, context, cfg, filterQuota = true }: RouteOptions): RouteSelection {
	const system = context?.systemPrompt ? [{ role: "system", content: context.systemPrompt }] : [];
	const decision = callOnce({
		method: "resolve",
		params: { hint, messages: digestMessages([...system, ...(context?.messages ?? [])]), config: cfg, filterQuota },
		open: { project: "", trusted: false, models: describePool(models.map((model) => ({ model }))) },
	});
	return {
		...decision,
		key: decision.model,
		model: models.find((model) => keyOf(model) === decision.model) as AvailableModel,
	};
}
