// The router's few words in Pi's footer.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import { onRouter } from "./pool.ts";

const STATUS_KEY = "pi-auto";

export class StatusLine {
	private readonly link: Link;
	private shown: string | undefined;

	constructor(link: Link) {
		this.link = link;
	}

	show(ctx: ExtensionContext, text: string | undefined): void {
		if (text !== this.shown) ctx.ui.setStatus(STATUS_KEY, text);
		this.shown = text;
	}

	/** Shows what is held, and the tightest limit. A lost program is reported by the next request. */
	async refresh(ctx: ExtensionContext): Promise<void> {
		if (!onRouter(ctx)) return this.show(ctx, undefined);
		const line = ctx.hasUI ? await this.link.call(ctx, "status.line").catch(() => undefined) : undefined;
		this.show(ctx, line?.text ?? "auto");
	}
}
