// The virtual models task/<profile>.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { digestMessages } from "./digest.ts";
import type { Routed } from "./failover.ts";
import type { Link } from "./link.ts";
import { messageOf } from "./notify.ts";
import { keyOf, routeTo } from "./pool.ts";
import { Refusal } from "./protocol.ts";
import { PROFILE_NAMES, TASK_MODEL_PROVIDER } from "./task-declarations.ts";
import { NOMINAL_WINDOW, turnError } from "./turn-error.ts";

export function registerTaskProfiles(pi: ExtensionAPI, link: Link, routed: Routed): void {
	for (const profile of PROFILE_NAMES) {
		pi.registerVirtualModel({
			provider: TASK_MODEL_PROVIDER,
			id: profile,
			name: `Task profile: ${profile}`,
			contextWindow: NOMINAL_WINDOW,
			async route({ reason, previous, messages }, ctx) {
				const params = {
					profile,
					reason,
					direct: reason === "direct" ? digestMessages(messages) : undefined,
					provider: previous?.model.provider,
					previous: previous && { model: keyOf(previous.model), thinkingLevel: previous.thinkingLevel },
				};
				const route = await link.call(ctx, "task.route", params).catch((error) => {
					throw turnError(ctx, `${error instanceof Refusal ? `${error.code}: ` : ""}${messageOf(error)}`);
				});
				if (reason === "direct") routed.direct = route.model;
				else routed.next = { task: params };
				return routeTo(ctx, route);
			},
		});
	}
}
