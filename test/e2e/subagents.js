// A parent in the real Pi that launches subagents, and a record of all that they ask.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { BINARY, Home, ROOT, WITH_PRIVATE } from "./home.js";
import { until } from "./pi.js";

export const scout = { agent: "scout", task: "Look." };
export const reviewer = { agent: "ce-security-reviewer", task: "Check." };

export const agentFile = (name, extra = "", tools = "read") =>
	`---\nname: ${name}\ndescription: Does one job\ntools: ${tools}\n${extra}---\nDo the job.\n`;

export const workflow = (...items) =>
	[
		"```js workflow",
		`const results = await runs.all(${JSON.stringify(items.map((item, i) => ({ key: `k${i}`, ...item })))});`,
		'return "succeeded: " + results.filter((result) => result.ok).length;',
		"```",
	].join("\n");

/**
 * `agents` maps names to frontmatter. `lists` turns on `tasks` and `chain`, in place of workflows.
 * `wrapped` runs the program through the script `program`, which a test can break.
 */
export async function startParent(t, model, given = {}) {
	const { subagents, agents = {}, lists, wrapped, args = [], files = {}, ...options } = given;
	const settings = { packages: [join(ROOT, "node_modules", "pi-subagents")], subagents };
	const home = await Home.create(t, { pool: WITH_PRIVATE, ...options, settings });
	for (const [name, extra] of Object.entries({ [reviewer.agent]: "", own: "model: orbit/top\n", ...agents })) {
		home.write(`agent/agents/${name}.md`, agentFile(name, extra));
	}
	home.write("agent/agents/lead.md", agentFile("lead", "", "read, edit, subagent"));
	if (lists) home.write("agent/extensions/subagent/config.json", { disabledFeatures: ["workflow-scripts"] });
	for (const [name, content] of Object.entries(files)) home.write(name, content);
	if (wrapped) {
		home.write("program", `#!/bin/sh\nexec "${BINARY}" "$@"\n`);
		chmodSync(home.path("program"), 0o755);
		home.env.PI_AUTO_BIN = home.path("program");
	}
	const pi = await home.pi(["--model", model, "--exclude-tools", "subagents_enable", ...args]);
	return new Parent(home, pi);
}

class Parent {
	#rounds = 0;

	constructor(home, pi) {
		this.home = home;
		this.pi = pi;
	}

	/** Makes one call, and returns every request that followed. The agent `lead` makes the call `nested`. */
	async call(input, { text = "", nested, nestedText = "" } = {}) {
		const prompt = `round ${++this.#rounds}`;
		const from = this.pi.events.length;
		this.home.mock.requests.length = 0;
		let called = false;
		this.home.mock.reply = ({ agent, toolResults }) => {
			if (agent === "lead" && toolResults.length === 0) return { text: nestedText, calls: [["subagent", nested]] };
			if (agent || called) return;
			called = true;
			return { text, calls: [["subagent", input]] };
		};
		await this.pi.prompt(prompt);
		const end = this.pi.events.slice(from).findLast(({ type }) => type === "tool_execution_end");
		this.result = end.result;
		this.error = end.isError ? end.result.content[0].text : undefined;
		if (input.async && !this.error) {
			const settled = () => this.pi.events.slice(from).filter(({ type }) => type === "agent_settled");
			await until("the result to wake the parent", () => settled().length > 1);
		}
		return this.#asked();
	}

	/** As `call`, for a launch in the foreground that must succeed. */
	async launch(input, options) {
		const asked = await this.call({ async: false, ...input }, options);
		assert.equal(this.error, undefined);
		return asked;
	}

	/** Runs /run to its end, and returns the children's requests. Its report is left in `report`. */
	async run(line, { nested } = {}) {
		const from = this.pi.events.length;
		this.home.mock.requests.length = 0;
		this.home.mock.reply = ({ agent, toolResults }) =>
			agent === "lead" && toolResults.length === 0 ? { calls: [["subagent", nested]] } : undefined;
		await this.pi.command(`/run ${line}`);
		const isReport = ({ type, message }) => type === "message_end" && message.role === "custom";
		const reports = () => this.pi.events.slice(from).filter(isReport);
		await until("the run's report", () => reports().length > (line.includes("--bg") ? 2 : 1));
		this.report = JSON.stringify(reports().at(-1).message.content);
		if (line.includes("--bg")) {
			await until("the parent's turn", () => this.pi.events.slice(from).some(({ type }) => type === "agent_settled"));
		}
		return this.#asked();
	}

	/** Each distinct request as "agent model:effort". The parent's effort is left out. */
	#asked() {
		const lines = this.home.mock.requests.map(({ agent, model, effort }) =>
			agent ? `${agent} ${model}:${effort ?? "off"}` : `parent ${model}`,
		);
		return [...new Set(lines)].sort();
	}
}
