// Asks the user whether an untrusted project's filter may apply.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Response } from "./protocol.ts";

type Terms = NonNullable<Response["consent"]>;

const TITLE = "Use this project's model filter in this session?";

/** The agreement is kept in the environment, where subagents and one-off calls find it too. */
export class Consent {
	private given = false;
	private asking: Promise<boolean> | undefined;

	/** Calls that come at once, as for parallel subagents, share one question. */
	async ask(ctx: ExtensionContext, consent: Terms): Promise<boolean> {
		if (!ctx.hasUI) return false;
		this.asking ??= this.confirm(ctx, consent).finally(() => {
			this.asking = undefined;
		});
		return this.asking;
	}

	/** Ends an agreement that was given here. A subagent must not end its parent's. */
	withdraw(): void {
		if (this.given) delete process.env.PI_AUTO_AGREED;
		this.given = false;
	}

	private async confirm(ctx: ExtensionContext, { question, agreement }: Terms): Promise<boolean> {
		if (!(await ctx.ui.confirm(TITLE, `pi-auto: ${question}.`))) return false;
		process.env.PI_AUTO_AGREED = agreement;
		this.given = true;
		return true;
	}
}
