// Drives the real Pi over RPC.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export async function until(what, condition) {
	for (let tries = 0; tries < 4000; tries++) {
		const value = condition();
		if (value) return value;
		await sleep(15);
	}
	assert.fail(`gave up waiting for ${what}`);
}

export class Pi {
	events = [];
	/** The answers to the coming dialogues, in order. A function is given the dialogue. */
	answers = [];
	stderr = "";
	#lastId = 0;

	constructor(process) {
		this.process = process;
		this.exited = once(process, "exit");
		process.stderr.on("data", (data) => {
			this.stderr += data;
		});
		// Not readline, which also splits at U+2028.
		let partial = "";
		process.stdout.setEncoding("utf8").on("data", (data) => {
			const lines = (partial + data).split("\n");
			partial = lines.pop();
			for (const line of lines) this.#receive(JSON.parse(line));
		});
	}

	#receive(event) {
		this.events.push(event);
		if (event.type !== "extension_ui_request" || !["select", "confirm", "input"].includes(event.method)) return;
		let answer = this.answers.shift();
		if (typeof answer === "function") answer = answer(event);
		const value = event.options?.find((option) => option.startsWith(answer)) ?? answer;
		const body =
			answer === undefined ? { cancelled: true } : event.method === "confirm" ? { confirmed: answer } : { value };
		this.process.stdin.write(`${JSON.stringify({ type: "extension_ui_response", id: event.id, ...body })}\n`);
	}

	async send(type, fields) {
		const id = String(++this.#lastId);
		this.process.stdin.write(`${JSON.stringify({ id, type, ...fields })}\n`);
		const response = await until(`the answer to ${type}`, () => {
			assert.equal(this.process.exitCode, null, this.stderr);
			return this.events.find((event) => event.type === "response" && event.id === id);
		});
		assert.ok(response.success, response.error);
		return response.data;
	}

	/** Runs a turn to its end, and returns the last reply. */
	async prompt(message) {
		const from = this.events.length;
		await this.send("prompt", { message });
		await until("the turn to end", () => this.events.slice(from).some(({ type }) => type === "agent_settled"));
		return this.events.findLast(({ type, message }) => type === "message_end" && message.role === "assistant").message;
	}

	/** Runs a slash command, and returns what it told the user. */
	async command(message, ...answers) {
		const from = this.events.length;
		this.answers = answers;
		await this.send("prompt", { message });
		return this.notices(from);
	}

	notices(from = 0) {
		return this.events
			.slice(from)
			.flatMap((event) => (event.method === "notify" ? [event.message] : []))
			.join("\n");
	}

	/** Returns the ids of its `pi-auto serve` processes. */
	servers() {
		const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).matchAll(
			/^\s*(\d+)\s+(\d+) .*pi-auto serve$/gm,
		);
		return [...rows].filter((row) => Number(row[2]) === this.process.pid).map((row) => Number(row[1]));
	}

	async quit() {
		this.process.stdin.end();
		await this.exited;
	}
}
