// The repository as a Pi package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { test } from "node:test";
import { BINARY, Home, ROOT } from "./home.js";

const TURN = ["--model", "pi-router/auto", "-p", "hello"];

test("an installed clone says what it lacks, uses the program on PATH, or builds it", async (t) => {
	const home = await Home.create(t, { install: false });
	const filter = (path) => !/^(\.|node_modules|dist)/.test(relative(ROOT, path));
	cpSync(ROOT, home.path("clone"), { recursive: true, filter });
	assert.equal((await home.run(["install", home.path("clone")])).code, 0);

	// Pi needs only Node, and the system's folders may hold Go.
	const bare = home.path("bin");
	mkdirSync(bare);
	symlinkSync(process.execPath, join(bare, "node"));
	home.env.PATH = bare;
	assert.match((await home.run(TURN)).stderr, /Put it on PATH, or install Go/);

	home.env.PATH = [dirname(BINARY), bare].join(delimiter);
	assert.equal((await home.run(TURN)).stdout, "done\n");

	const go = JSON.parse(execFileSync("go", ["env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE"], { cwd: ROOT }));
	Object.assign(home.env, go, { PATH: [join(go.GOROOT, "bin"), bare].join(delimiter), GOPROXY: "off" });
	assert.match((await home.run(TURN)).stderr, /building the program/);
	assert.ok(existsSync(home.path("clone/dist/pi-auto")));
	assert.equal((await home.run(TURN)).stderr, "");
	assert.deepEqual(home.mock.take(), Array(3).fill("acme/small"));
});
