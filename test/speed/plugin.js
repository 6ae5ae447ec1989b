// Measures what the plugin adds to a turn of one request in the real Claude Code, with a budget set.
import { claudeHome, startClaude } from "../e2e/claude.js";

const TURNS = 150;
const cleanUp = [];
try {
	const sessions = [];
	for (const routed of [false, true]) {
		const home = await claudeHome({ after: (step) => cleanUp.push(step) }, { budget: { day: 1e6 } });
		if (routed) await home.cli("install", "claude");
		sessions.push({ home, claude: await startClaude(home), times: [] });
	}
	for (let turn = 0; turn < TURNS; turn++) {
		for (const { home, claude, times } of sessions) {
			const start = performance.now();
			await claude.say("one more step");
			times.push(performance.now() - start);
			home.mock.take();
		}
	}
	const [plain, routed] = sessions.map(({ times }) => times.sort((a, b) => a - b)[TURNS / 2]);
	console.log(`a turn takes ${plain.toFixed(1)} ms, and the plugin adds ${(routed - plain).toFixed(1)} ms (medians)`);
} finally {
	for (const step of cleanUp) step();
}
