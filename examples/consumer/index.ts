// An extension that makes a background call through a task profile.
// Copy this folder into Pi's extensions folder, and run `/title TEXT`.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import {
	executeTaskRoutes,
	type ModelTask,
	registerModelTask,
	registerTaskModelsConfigReporting,
	resolveConfiguredTaskRoutes,
} from "pi-auto/task-models";

const TITLE: ModelTask = { id: "example/title", label: "Session title", defaultProfile: "fast" };

export default function titles(pi: ExtensionAPI): void {
	registerModelTask(pi, TITLE);
	const reportProblems = registerTaskModelsConfigReporting(pi);

	pi.registerCommand("title", {
		description: "Name this session after some text",
		async handler(text, ctx) {
			reportProblems(ctx);
			const title = await executeTaskRoutes(
				resolveConfiguredTaskRoutes(ctx, TITLE),
				async ({ model, thinkingLevel }) => {
					const messages = [
						{ role: "user" as const, content: `Give this a title of three words: ${text}`, timestamp: Date.now() },
					];
					const reasoning = thinkingLevel === "off" ? undefined : thinkingLevel;
					const reply = await ctx.modelRegistry.streamSimple(model, { messages }, { reasoning }).result();
					if (reply.stopReason === "error") throw new Error(reply.errorMessage);
					return reply.content.map((block) => (block.type === "text" ? block.text : "")).join("");
				},
				{ shouldFallback: () => true },
			);
			pi.setSessionName(title);
		},
	});
}
