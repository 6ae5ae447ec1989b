// The models that a session may use, as the program reads them.
import type { Api, Model } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { pick } from "./digest.ts";
import type { Target } from "./protocol.ts";

export type AvailableModel = Model<Api>;
export type Pool = ExtensionContext["scopedModels"];
export type PoolContext = Pick<ExtensionContext, "scopedModels"> & {
	modelRegistry: Pick<ExtensionContext["modelRegistry"], "getAvailable">;
};

// A list of what to send, since the rest of a model can hold an address or a key.
const MODEL_KEYS = [
	"provider",
	"id",
	"api",
	"reasoning",
	"thinkingLevelMap",
	"input",
	"cost",
	"contextWindow",
	"promptCache",
];

export function isVirtual(model: { api: string }): boolean {
	return model.api === "pi-virtual";
}

export function keyOf(model: { provider: string; id: string }): string {
	return `${model.provider}/${model.id}`;
}

/** A scope of virtual models alone, such as `--models pi-router/auto`, leaves them every model to route to. */
export function poolOf(ctx: PoolContext): Pool {
	const scoped = (ctx.scopedModels ?? []).filter(({ model }) => !isVirtual(model));
	if (scoped.length > 0) return scoped;
	return ctx.modelRegistry.getAvailable().flatMap((model) => (isVirtual(model) ? [] : [{ model }]));
}

export function samePool(a: Pool, b: Pool): boolean {
	return (
		a.length === b.length &&
		a.every((entry, i) => entry.model === b[i]?.model && entry.thinkingLevel === b[i].thinkingLevel)
	);
}

export function describePool(pool: Pool): object[] {
	return pool.map(({ model, thinkingLevel }) => ({
		...pick(model, MODEL_KEYS),
		compat: pick(model.compat ?? {}, ["supportsMidConvoEffort", "forceAdaptiveThinking"]),
		scopedLevel: thinkingLevel,
	}));
}

export function modelNamed(ctx: Pick<ExtensionContext, "modelRegistry">, key: string): AvailableModel {
	const slash = key.indexOf("/");
	const model = ctx.modelRegistry.find(key.slice(0, slash), key.slice(slash + 1));
	if (!model) throw new Error(`Pi has no model ${key}`);
	return model;
}

/** Returns a target as a virtual model hands it to Pi. */
export function routeTo(
	ctx: ExtensionContext,
	{ model, thinkingLevel }: Target,
): Omit<Target, "model"> & { model: AvailableModel } {
	return { model: modelNamed(ctx, model), thinkingLevel };
}

export const ROUTER = "pi-router/auto";

export function onRouter({ model }: ExtensionContext): boolean {
	return model !== undefined && keyOf(model) === ROUTER;
}
