// /task-models.
import { type ExtensionAPI, type ExtensionContext, ExtensionSelectorComponent } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import type { Link } from "./link.ts";
import { completions, notify, reporting, show } from "./notify.ts";
import { type ProfileName, Refusal, type Target, type TaskMenu } from "./protocol.ts";
import { activeTasks, PROFILE_NAMES } from "./task-declarations.ts";

const SAVE_PRESET = Symbol("save a preset");
const NO_FALLBACK = "None";

export function registerTaskMenu(pi: ExtensionAPI, link: Link): void {
	pi.registerCommand("task-models", {
		description: "Configure the models of background tasks",
		getArgumentCompletions: (prefix) => completions(["preset", "status"], prefix),
		handler: reporting(async (args, ctx) => {
			if (!["", "preset", "status"].includes(args)) throw new Error("/task-models takes preset, status or nothing");
			const menu = await link.call(ctx, "task.menu", { provider: ctx.model?.provider, tasks: activeTasks(pi) });
			if (args === "status" || !ctx.hasUI) return show(ctx, menu.status);
			for (const problem of menu.problems) notify(ctx, problem);
			const change = await (args === "preset" ? choosePreset : chooseChange)(ctx, menu);
			if (change) await save(ctx, link, { ...change.params, revision: menu.revision }, change.done);
		}),
	});
}

/** What to save, and what to say then. Each dialogue returns undefined when it is cancelled. */
interface Change {
	params: object;
	done: string;
}

async function save(ctx: ExtensionContext, link: Link, params: object, done: string): Promise<void> {
	try {
		await link.call(ctx, "task.save", params);
	} catch (error) {
		if (!(error instanceof Refusal) || error.code !== "confirm") throw error;
		if (!(await ctx.ui.confirm("Save anyway?", error.message))) return;
		await link.call(ctx, "task.save", { ...params, confirmed: true });
	}
	notify(ctx, done, "info");
}

async function choosePreset(ctx: ExtensionContext, menu: TaskMenu): Promise<Change | undefined> {
	if (menu.presets.length === 0) throw new Error("there are no presets; save one with Alt+S in /task-models");
	const name = await ctx.ui.select("Apply a preset", menu.presets);
	return name ? { params: { applyPreset: name }, done: `applied the preset ${name}` } : undefined;
}

async function chooseChange(ctx: ExtensionContext, menu: TaskMenu): Promise<Change | undefined> {
	const rows = [
		...menu.profiles.map((profile) => ({
			label: `${profile.name}: ${profile.summary}`,
			open: () => chooseRoutes(ctx, menu, profile),
		})),
		...menu.tasks.map((task) => ({
			label: `${task.label ? `${task.label} (${task.id})` : task.id}: ${task.profile}`,
			open: () => chooseProfile(ctx, task),
		})),
	];
	const choice = await selectOrSave(
		ctx,
		rows.map(({ label }) => label),
	);
	if (choice !== SAVE_PRESET) return rows.find(({ label }) => label === choice)?.open();
	const name = (await ctx.ui.input("Name of the preset"))?.trim();
	return name ? { params: { savePreset: name }, done: `saved the preset ${name}` } : undefined;
}

/** Pi's own selector, with one more key where there is a terminal. */
function selectOrSave(ctx: ExtensionContext, labels: string[]): Promise<string | typeof SAVE_PRESET | undefined> {
	if (ctx.mode !== "tui") return ctx.ui.select("Task models", labels);
	return ctx.ui.custom((_tui, _theme, _keys, done) => {
		const description = "Alt+S (Option+S) saves the configured profiles as a preset";
		const selector = new ExtensionSelectorComponent("Task models", labels, done, () => done(undefined), {
			description,
		});
		const handleInput = selector.handleInput.bind(selector);
		selector.handleInput = (data) => (matchesKey(data, "alt+s") ? done(SAVE_PRESET) : handleInput(data));
		return selector;
	});
}

async function chooseRoutes(
	ctx: ExtensionContext,
	menu: TaskMenu,
	{ name, takesFallback }: TaskMenu["profiles"][number],
): Promise<Change | undefined> {
	const models = menu.options.map(({ model }) => model);
	if (models.length === 0) throw new Error("no model is available; run /login");
	const withLevel = async (model: string | undefined): Promise<Target | undefined> => {
		const levels = menu.options.find((option) => option.model === model)?.levels;
		const level = levels && (await ctx.ui.select(`Thinking level of ${model}`, levels));
		return model && level ? { model, thinkingLevel: level as Target["thinkingLevel"] } : undefined;
	};
	const primary = await withLevel(await ctx.ui.select(`Primary model of ${name}`, models));
	if (!primary) return undefined;
	const second = takesFallback
		? await ctx.ui.select(`Fallback model of ${name}`, [
				NO_FALLBACK,
				...models.filter((model) => model !== primary.model),
			])
		: NO_FALLBACK;
	const fallback = await withLevel(second);
	if (!fallback && second !== NO_FALLBACK) return undefined;
	return { params: { profile: name, routes: { primary, fallback } }, done: `saved ${name}` };
}

async function chooseProfile(ctx: ExtensionContext, task: TaskMenu["tasks"][number]): Promise<Change | undefined> {
	const labelOf = (profile: ProfileName): string =>
		profile === task.defaultProfile ? `${profile} (default)` : profile;
	const choice = await ctx.ui.select(`Profile of ${task.id}`, PROFILE_NAMES.map(labelOf));
	const profile = PROFILE_NAMES.find((name) => labelOf(name) === choice);
	return (
		profile && {
			params: { task: task.id, profile: profile === task.defaultProfile ? null : profile },
			done: `${task.id} uses ${profile}`,
		}
	);
}
