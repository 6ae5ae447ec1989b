// The virtual models task/<profile>.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { digestMessages } from "./digest.ts";
import type { Link } from "./link.ts";
import { messageOf } from "./notify.ts";
import { keyOf, routeTo } from "./pool.ts";
import { Refusal } from "./protocol.ts";
import { PROFILE_NAMES, TASK_MODEL_PROVIDER } from "./task-declarations.ts";
import { turnError } from "./turn-error.ts";

export function registerTaskProfiles(pi: ExtensionAPI, link: Link): void {
	for (const profile of PROFILE_NAMES) {
		pi.registerVirtualModel({
			provider: TASK_MODEL_PROVIDER,
			id: profile,
			name: `Task profile: ${profile}`,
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
				return routeTo(ctx, route);
			},
		});
	}
}
