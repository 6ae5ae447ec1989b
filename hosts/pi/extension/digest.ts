// Reduces session entries to what a decision needs: sizes in place of text.
// The sizes are counted as hosts/pi/session counts them in a file, so that a replay agrees.
import { HOLD_ENTRY } from "./hold.ts";
import { RETRY_ENTRY } from "./retry.ts";

interface Block {
	type: string;
	text?: string;
	thinking?: string;
	name?: string;
	arguments?: unknown;
}

interface Sized {
	content?: string | readonly Block[];
	summary?: string;
	command?: string;
	output?: string;
	sections?: Record<string, string | null>;
	toolsAdded?: unknown;
}

const ENTRY_KEYS = [
	"type",
	"id",
	"parentId",
	"timestamp",
	"thinkingLevel",
	"firstKeptEntryId",
	"targetId",
	"usage",
	"kind",
];
const MESSAGE_KEYS = [
	"role",
	"provider",
	"model",
	"thinkingLevel",
	"stopReason",
	"timestamp",
	"usage",
	"excludeFromContext",
	"toolName",
	"isError",
];
// Other extensions' entries can hold anything.
const NOTE_TYPES = [HOLD_ENTRY, RETRY_ENTRY, "pi.virtual-model-state"];

export function pick(source: object, keys: readonly string[]): Record<string, unknown> {
	const picked: Record<string, unknown> = {};
	for (const key of keys) picked[key] = (source as Record<string, unknown>)[key];
	return picked;
}

/** Counts code points, as Go does. */
export function characters(text: string | null | undefined): number {
	return text ? text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0) : 0;
}

function blocksOf({ content }: Sized): readonly Block[] {
	return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

function sizeOf(source: Sized): { chars: number; images: number } {
	const blocks = blocksOf(source);
	const texts = [
		source.summary,
		source.command,
		source.output,
		JSON.stringify(source.toolsAdded),
		...Object.values(source.sections ?? {}),
		...blocks.flatMap((block) => [block.text, block.thinking, block.name, JSON.stringify(block.arguments)]),
	];
	return {
		chars: texts.reduce((sum: number, text) => sum + characters(text), 0),
		images: blocks.filter((block) => block.type === "image").length,
	};
}

interface Entry {
	type: string;
	customType?: string;
	message?: { role: string };
	/** The new content of an edited message, or null to hide it. */
	replacement?: object | null;
}

/** Reports whether a prompt could hold a pin that passed no input hook, as one from a template does. */
export function mayNameModel(message: { role: string } | undefined): boolean {
	return message?.role === "user" && blocksOf(message as Sized).some(({ text }) => /@model:/i.test(text ?? ""));
}

/** Only two kinds of prompt keep their text: the last, which is scored, and one that may name a model. */
export function digest(entries: readonly Entry[]): object[] {
	const prompt = entries.findLast((entry) => entry.message?.role === "user");
	return entries.map((entry) => {
		const source = (entry.message ?? entry.replacement ?? entry) as Sized;
		const content =
			entry === prompt || mayNameModel(entry.message)
				? blocksOf(source).map((block) => pick(block, ["type", "text"]))
				: undefined;
		const message = entry.message && { ...pick(entry.message, MESSAGE_KEYS), content };
		const note = NOTE_TYPES.includes(entry.customType ?? "") ? pick(entry, ["customType", "data"]) : undefined;
		return { ...pick(entry, ENTRY_KEYS), ...note, message, size: sizeOf(source) };
	});
}

export function digestMessages(messages: readonly { role: string }[]): object[] {
	return digest(messages.map((message) => ({ type: "message", message })));
}
