// The router's few words in Pi's footer.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { holdEntry } from "./hold.ts";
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

	/** Shows what is held. A lost program is reported by the next request. */
	async refresh(ctx: ExtensionContext): Promise<void> {
		if (!onRouter(ctx)) return this.show(ctx, undefined);
		const asks = ctx.hasUI && holdEntry(ctx);
		const line = asks ? await this.link.call(ctx, "status.line").catch(() => undefined) : undefined;
		this.show(ctx, line?.text ?? "auto");
	}
}
