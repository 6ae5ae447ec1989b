// Measures what the extension adds to a request with 200,000 tokens of history, in the real Pi.
// An argument sets budgets, on a ledger of that many days with twenty sessions each.
import { join } from "node:path";
import { BINARY, Home, POOL, reading } from "../e2e/home.js";

const TURNS = 100;
const headers = { "x-ratelimit-limit-requests": "100", "x-ratelimit-remaining-requests": "90" };
const cleanUp = [];
const pool = POOL.map((model) => ({ ...model, contextWindow: 1_000_000 }));
const home = await Home.create({ after: (step) => cleanUp.push(step) }, { pool, install: false });
try {
	if (process.argv[2]) {
		home.configure({ budget: { session: 1e6, day: 1e6, week: 1e6, month: 1e6 } });
		const charges = Array.from({ length: 20 * process.argv[2] }, (_, i) => ({
			at: new Date(Date.now() - (process.argv[2] - i / 20) * 86_400_000),
			session: crypto.randomUUID(),
			cash: 1 / 3,
		}));
		const lines = [{ version: 1, days: [] }, ...charges].map((line) => `${JSON.stringify(line)}\n`);
		home.write("agent/pi-auto/ledger.jsonl", lines.join(""));
	}
	Object.assign(home.env, { PI_AUTO_BIN: BINARY, TIMES_FILE: home.path("times") });
	const pi = await home.pi(["-e", join(import.meta.dirname, "timed.js"), "--model", "pi-router/auto"]);
	for (let turn = 0; turn < 200; turn++) {
		await pi.prompt("made up. ".repeat(450));
		home.mock.take();
	}
	home.write("times", "");
	home.mock.reply = (request) => ({ ...reading(1)(request), headers });
	for (let turn = 0; turn < TURNS; turn++) {
		const { usage } = await pi.prompt("one more step");
		if (!(usage.input >= 200_000)) throw new Error(`only ${usage.input} tokens of history`);
		home.mock.take();
	}
	const times = home.read("times").trim().split("\n").map(Number);
	for (const [place, kind] of ["a turn's first request", "a continuation"].entries()) {
		const sorted = times.filter((_, i) => i % 2 === place).sort((a, b) => a - b);
		console.log(
			`the extension adds to ${kind}: median ${sorted[TURNS / 2].toFixed(2)} ms, ` +
				`95th percentile ${sorted[TURNS * 0.95].toFixed(2)} ms`,
		);
	}
} finally {
	for (const step of cleanUp) step();
}
