// Makes the classifier's call, with Pi's credentials.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "./notify.ts";
import { modelNamed } from "./pool.ts";
import type { Classify } from "./protocol.ts";

/** Returns the reply's text, or why there is none. It sets no temperature, which several providers refuse. */
export async function classify(
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	call: Classify,
	turn?: AbortSignal,
): Promise<{ reply: string } | { error: string }> {
	const deadline = AbortSignal.timeout(call.timeoutMs);
	const signal = turn ? AbortSignal.any([turn, deadline]) : deadline;
	// A provider that ignores the signal must not hold the turn.
	const abandoned = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
	try {
		const model = modelNamed(ctx, call.model);
		const stream = ctx.modelRegistry.streamSimple(
			model,
			{ systemPrompt: call.instructions, messages: [{ role: "user", content: call.question, timestamp: Date.now() }] },
			{
				maxTokens: call.maxTokens,
				reasoning: call.thinkingLevel === "off" ? undefined : call.thinkingLevel,
				maxRetries: 0,
				signal,
			},
		);
		const reply = await Promise.race([stream.result(), abandoned]);
		if (!reply || reply.stopReason === "aborted") return { error: `no reply within ${call.timeoutMs} ms` };
		if (reply.usage.totalTokens > 0)
			pi.appendUsage({ kind: "classifier", provider: model.provider, model: model.id, usage: reply.usage });
		if (reply.stopReason === "error") return { error: reply.errorMessage ?? "no cause was given" };
		return { reply: reply.content.map((block) => (block.type === "text" ? block.text : "")).join("") };
	} catch (error) {
		return { error: messageOf(error) };
	}
}
