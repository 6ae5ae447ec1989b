// Rewrites the bundled catalogue from the pinned @earendil-works/pi-ai: node scripts/catalog.js
// If a price changes, run `go test -update` in the catalogue's folder as well.
import { writeFileSync } from "node:fs";
import { getBuiltinModels, getBuiltinProviders } from "@earendil-works/pi-ai/providers/all";

const FILE = new URL("../pi/catalog/models.jsonl", import.meta.url);
const CACHE_TRAITS = ["supportsMidConvoEffort", "forceAdaptiveThinking"];

/** The Go reader finds a line's provider without parsing it, so that key comes first. */
function lineOf(model) {
	const { provider, id, api, reasoning, thinkingLevelMap, input, cost, contextWindow, promptCache } = model;
	const traits = CACHE_TRAITS.filter((trait) => model.compat?.[trait]).map((trait) => [trait, true]);
	const compat = traits.length > 0 ? Object.fromEntries(traits) : undefined;
	const kept = { provider, id, api, reasoning, thinkingLevelMap, input, cost, contextWindow, promptCache, compat };
	return `${JSON.stringify(kept)}\n`;
}

const byId = (a, b) => (a.id < b.id ? -1 : 1);
const providers = getBuiltinProviders().toSorted();
const models = providers.flatMap((provider) => getBuiltinModels(provider).toSorted(byId));
writeFileSync(FILE, models.map(lineOf).join(""));
