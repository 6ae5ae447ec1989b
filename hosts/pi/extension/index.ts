// The extension. It only carries messages between Pi and `pi-auto serve`,
// which makes all the decisions.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { watchAnswers } from "./answers.ts";
import { buildIfMissing } from "./binary.ts";
import { watchFailures } from "./failover.ts";
import { Link } from "./link.ts";
import { messageOf, notify } from "./notify.ts";
import { countSpending } from "./spending.ts";
import { StatusLine } from "./status-line.ts";
import { registerSteering } from "./steering.ts";
import { activeAgent } from "./subagent-child.ts";
import { routeSubagents } from "./subagents.ts";
import { reportProblems } from "./task-declarations.ts";
import { registerTaskMenu } from "./task-menu.ts";
import { registerTaskProfiles } from "./task-profiles.ts";
import { registerRouter } from "./turns.ts";
import { keepCacheWarm } from "./warming.ts";

export default function piAuto(pi: ExtensionAPI): void {
	const link = new Link();
	// First, since the program must know the session from the start, and a charge must end before the link does.
	countSpending(pi, link);

	pi.on("session_start", async (_event, ctx) => {
		// A subagent starts its program only if it needs it, and leaves the reports to its parent.
		if (activeAgent(ctx)) return;
		link.savesSnapshot = true;
		try {
			await buildIfMissing((text) => notify(ctx, text, "info"));
			reportProblems(ctx, await link.call(ctx, "task.config"));
			await link.call(ctx, "check");
		} catch (error) {
			notify(ctx, messageOf(error), "error");
		}
	});
	pi.on("session_shutdown", () => link.close());

	const statusLine = new StatusLine(link);
	watchAnswers(pi, link, statusLine);
	const routed = watchFailures(pi, link);
	registerRouter(pi, link, routed, statusLine);
	registerSteering(pi, link, statusLine);
	routeSubagents(pi, link);
	registerTaskProfiles(pi, link, routed);
	registerTaskMenu(pi, link);
	keepCacheWarm(pi);
}
