import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { CONFIG, Home, POOL, ROOT } from "./home.js";
import { until } from "./pi.js";
import { agentFile, reviewer, scout, workflow } from "./subagents.js";

async function start(t, parent, options = {}) {
	const settings = { packages: [join(ROOT, "node_modules", "pi-subagents")], ...options.settings };
	const home = await Home.create(t, { ...options, settings });
	home.write("agent/agents/ce-security-reviewer.md", agentFile("ce-security-reviewer"));
	home.write("agent/agents/own.md", agentFile("own", "model: orbit/top\n"));
	const pi = await home.pi(["--model", parent, "--exclude-tools", "subagents_enable"]);
	let rounds = 0;

	/** Has the parent make the calls, and returns each child's first request as "agent model". */
	async function launch(calls, { text = "", children = calls.length, child = () => {} } = {}) {
		const prompt = `round ${++rounds}`;
		home.mock.requests.length = 0;
		home.mock.reply = (request) => {
			if (request.agent) return child(request);
			if (request.prompt === prompt && request.toolResults.length === 0)
				return { text, calls: calls.map((call) => ["subagent", call]) };
		};
		await pi.prompt(prompt);
		const firsts = () =>
			[
				...Map.groupBy(
					home.mock.requests.filter(({ agent }) => agent),
					({ agent }) => agent,
				).values(),
			].map(([first]) => first);
		const failed = pi.events
			.filter(({ type, isError }) => type === "tool_execution_end" && isError)
			.map(({ result }) => result.content[0].text);
		if (firsts().length === 0) assert.deepEqual(failed, []);
		await until("the children's requests", () => firsts().length >= children);
		return {
			failed,
			picks: firsts()
				.map(({ agent, model }) => `${agent} ${model}`)
				.sort(),
		};
	}
	return { home, pi, launch };
}

const BY_TIER = { failed: [], picks: ["ce-security-reviewer orbit/big", "scout acme/small"] };

for (const parent of ["pi-router/auto", "orbit/top"]) {
	test(`under ${parent}, foreground children get their tiers' models`, async (t) => {
		const { launch } = await start(t, parent);
		assert.deepEqual((await launch([{ ...scout, async: false }])).picks, ["scout acme/small"]);
		assert.deepEqual(await launch([{ ...reviewer, async: false }]), {
			failed: [],
			picks: ["ce-security-reviewer orbit/big"],
		});
	});

	test(`under ${parent}, background children get their tiers' models`, async (t) => {
		const { launch } = await start(t, parent);
		assert.deepEqual(await launch([scout, reviewer]), BY_TIER);
	});

	for (const async of [false, true]) {
		test(`under ${parent}, a ${async ? "background" : "foreground"} workflow's children get their tiers`, async (t) => {
			const { home, launch } = await start(t, parent);
			const settings = home.read("agent/settings.json");
			const text = workflow(
				scout,
				reviewer,
				{ agent: "own", task: "Work." },
				{ agent: "worker", task: "Work.", model: "orbit/big" },
			);
			const { failed, picks } = await launch([{ workflow: true, async }], { text, children: 4 });
			assert.deepEqual(
				{ failed, picks },
				{ failed: [], picks: [...BY_TIER.picks, "own orbit/top", "worker orbit/big"].sort() },
			);
			assert.ok(home.mock.requests.every(({ agent, all }) => !agent || !all.includes("<pi-auto")));
			await until("the workflow's result", () => home.mock.requests.some(({ all }) => /succeeded: \d/.test(all)));
			assert.match(home.mock.requests.at(-1).all, /succeeded: 4/);
			assert.equal(home.read("agent/settings.json"), settings);
		});
	}
}

test("a model named in the call, the definition or the settings is left alone", async (t) => {
	const { launch } = await start(t, "pi-router/auto", {
		settings: { subagents: { agentOverrides: { worker: { model: "acme/small" } } } },
	});
	for (const [call, pick] of [
		[{ ...scout, model: "orbit/top" }, "scout orbit/top"],
		[{ agent: "own", task: "Work." }, "own orbit/top"],
		[{ agent: "worker", task: "Say hello." }, "worker acme/small"],
		[{ ...reviewer, model: "pi-router/auto" }, "ce-security-reviewer acme/small"],
		[{ ...reviewer, model: "task/frontier" }, "ce-security-reviewer orbit/top"],
	]) {
		assert.deepEqual((await launch([{ ...call, async: false }])).picks, [pick]);
	}
});

test("a forked child gets a window that holds its parent's conversation", async (t) => {
	const { pi, launch } = await start(t, "orbit/top");
	await pi.prompt("made up. ".repeat(30_000));
	assert.deepEqual((await launch([{ ...scout, async: false, options: { context: "fork" } }])).picks, [
		"scout acme/mid",
	]);
});

test("a child started by /run under the router gets its tier's model", async (t) => {
	const { home, pi } = await start(t, "pi-router/auto");
	await pi.command("/run ce-security-reviewer Check.");
	assert.equal(
		(await until("the child's request", () => home.mock.requests.find(({ agent }) => agent))).model,
		"orbit/big",
	);
});

const twin = {
	pool: [...POOL, { ...POOL[2], provider: "zenith" }],
	config: { modelOverrides: { ...CONFIG.modelOverrides, big: { intelligence: 83 } } },
};

for (const async of [false, true]) {
	test(`a ${async ? "background" : "foreground"} child's 429 sends the next child to another provider`, async (t) => {
		const { home, pi, launch } = await start(t, "acme/mid", twin);
		const child = ({ model }) => (model === "orbit/big" ? { status: 429, error: "Too Many Requests" } : undefined);
		assert.deepEqual((await launch([{ ...reviewer, async }], { child })).picks, ["ce-security-reviewer orbit/big"]);
		// A child that has failed wakes its parent once more.
		if (async) await until("the failure", () => pi.events.filter(({ type }) => type === "agent_settled").length > 1);
		assert.deepEqual(
			(await home.json("cooldowns")).map(({ target }) => target),
			["orbit"],
		);
		assert.deepEqual((await launch([{ ...reviewer, async: false }], { child })).picks, [
			"ce-security-reviewer zenith/big",
		]);
	});
}

test("a child that prints 429, or whose tool fails with it, cools nothing", async (t) => {
	const { home, launch } = await start(t, "acme/mid", twin);
	const child = ({ toolResults }) =>
		toolResults.length
			? { text: "429 Too Many Requests: rate limit" }
			: { calls: [["bash", { command: "echo 429 Too Many Requests; exit 1" }]] };
	await launch([{ ...scout, async: false }], { child });
	assert.match(home.mock.requests.findLast(({ agent }) => agent).toolResults[0], /429 Too Many Requests/);
	assert.deepEqual(await home.json("cooldowns"), []);
});

test("/model-policy shows the tiers, changes the profile and explains", async (t) => {
	const { home, pi, launch } = await start(t, "orbit/top");
	assert.match(await pi.command("/model-policy status"), /Profile: balanced.*oracle +orbit\/top.*No cooldowns/s);
	assert.match(await pi.command("/model-policy profile quota-saver"), /is quota-saver/);
	assert.deepEqual((await launch([{ ...reviewer, async: false }])).picks, ["ce-security-reviewer acme/small"]);
	assert.equal(home.mock.requests.find(({ agent }) => agent).effort, "low");
	assert.match(
		await pi.command("/model-policy explain ce-security-reviewer"),
		/reason, as its name has the word "reviewer".*last run went to acme\/small:low/s,
	);
	assert.match(await pi.command("/model-policy profile qualty"), /did you mean "quality"/);
});
