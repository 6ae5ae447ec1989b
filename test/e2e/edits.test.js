import assert from "node:assert/strict";
import { test } from "node:test";
import { Home, reading } from "./home.js";

const editing = (replacement) => `export default (pi) => pi.on("agent_before_settle", (event) => {
	const results = event.context.contextEntries.filter(({ messages }) => messages[0]?.role === "toolResult");
	const edit = { type: "context_edit", replacement: ${replacement} };
	const edits = results.map(({ sourceEntry }) => ({ ...edit, targetId: sourceEntry.id }));
	return { entries: [...event.entries, ...edits] };
});`;

for (const [name, replacement, model] of [
	["hides a long result", "null", "acme/small"],
	["shortens a long result", `{ content: "pruned" }`, "acme/small"],
	["leaves a result as long", `{ content: "other text ".repeat(4400) }`, "acme/mid"],
]) {
	test(`after an extension ${name}, the next turn goes to ${model}`, async (t) => {
		const home = await Home.create(t, { config: { cacheAware: false } });
		home.write("agent/extensions/edit.ts", editing(replacement));
		home.write("project/notes.txt", "some notes ".repeat(4400));
		home.mock.reply = (request) => ({ ...reading(1)(request), tokens: 40000 * request.toolResults.length + 900 });
		const pi = await home.pi();
		await pi.prompt("@medium read it");
		home.mock.take();
		home.mock.reply = () => {};
		await pi.prompt("@low hello");
		assert.deepEqual(home.mock.take(), [model]);
	});
}
