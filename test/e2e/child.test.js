import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { BINARY, Home, LONG } from "./home.js";
import { until } from "./pi.js";

function running(pid) {
	// A process that nothing has waited for is dead too.
	return new RegExp(`^\\s*${pid} [^Z]`, "m").test(execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" }));
}

test("killing the child, or its hanging, loses no turn", async (t) => {
	const home = await Home.create(t, { config: { cacheAware: false } });
	const pi = await home.pi();
	await pi.prompt("hello");
	process.kill(pi.servers()[0], "SIGKILL");
	await pi.prompt(LONG);
	assert.match(pi.notices(), /was restarted/);
	const [hung] = pi.servers();
	process.kill(hung, "SIGSTOP");
	await pi.prompt("x".repeat(130));
	assert.match(pi.notices(), /did not answer; this request stays on acme\/mid/);
	await pi.prompt("x".repeat(130));
	assert.deepEqual(home.mock.take(), ["acme/small", "acme/mid", "acme/mid", "acme/small"]);
	assert.ok(!running(hung));
});

test("with the program gone a turn stays on the previous point, and a first turn fails with the cause", async (t) => {
	const home = await Home.create(t, { install: false });
	home.binary = home.path("pi-auto");
	copyFileSync(BINARY, home.binary);
	await home.cli("install");
	const pi = await home.pi();
	await pi.prompt("@high hello");
	rmSync(home.binary);
	process.kill(pi.servers()[0], "SIGKILL");
	await pi.prompt(LONG);
	const { code, stderr } = await home.run(["--model", "pi-router/auto", "-p", "hello"]);
	assert.equal(code, 1);
	assert.match(stderr, /program was not found/);
	assert.deepEqual(home.mock.take(), ["orbit/big", "orbit/big"]);
});

for (const [how, end] of [
	["quits", (pi) => pi.quit()],
	["is killed", (pi) => pi.process.kill("SIGKILL")],
]) {
	test(`no child is left after Pi ${how}`, async (t) => {
		const pi = await (await Home.create(t)).pi();
		await pi.prompt("hello");
		const [server] = pi.servers();
		assert.ok(running(server));
		await end(pi);
		await until("the child to exit", () => !running(server));
	});
}
