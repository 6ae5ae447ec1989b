// What the user asks of the router between prompts: /auto, and a change of thinking level.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { holdEntry, storeHold } from "./hold.ts";
import type { Link } from "./link.ts";
import { notify, reporting, show } from "./notify.ts";
import { modelNamed, onRouter, ROUTER } from "./pool.ts";
import { lastTurn, restarter } from "./retry.ts";
import type { StatusLine } from "./status-line.ts";

export function registerSteering(pi: ExtensionAPI, link: Link, statusLine: StatusLine): void {
	const restart = restarter(pi, (ctx, text) => notify(ctx, text, "info"));
	// Pi gives a completer no context.
	let session: ExtensionContext | undefined;
	let wasOnRouter = false;

	const noteModel = (_event: unknown, ctx: ExtensionContext): Promise<void> => {
		session = ctx;
		wasOnRouter = onRouter(ctx);
		return statusLine.refresh(ctx);
	};
	pi.on("session_start", noteModel);
	pi.on("model_select", noteModel);

	pi.on("thinking_level_select", async ({ level }, ctx) => {
		// A switch of model sets the level too, before it is announced.
		if (!wasOnRouter || !onRouter(ctx)) return;
		storeHold(pi, { ...holdEntry(ctx)?.data, thinkingLevel: level });
		await statusLine.refresh(ctx);
	});

	pi.registerCommand("auto", {
		description: "Show the router's pick, hold a mode or a model, retry the last turn, or allow more cash",
		getArgumentCompletions: async (typed) => {
			const choices = session && (await link.call(session, "steer.choices", { typed }).catch(() => undefined));
			return choices?.length ? choices : null;
		},
		handler: reporting(async (words, ctx) => {
			if (words === "") return show(ctx, (await link.call(ctx, "status")).text);
			const { turn, images } = lastTurn(ctx);
			const params = { words, routed: onRouter(ctx), thinking: pi.getThinkingLevel(), lastTurn: turn };
			const { hold, retry, text } = await link.call(ctx, "steer", params);
			if (retry && turn.start) return restart(ctx, turn.start, retry, images);
			if (hold) storeHold(pi, hold);
			if (hold?.model && !onRouter(ctx)) await pi.setModel(modelNamed(ctx, ROUTER));
			await statusLine.refresh(ctx);
			notify(ctx, text, "info");
		}),
	});
}
