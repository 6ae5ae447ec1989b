// Finds the pi-auto program.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const here = dirname(fileURLToPath(import.meta.url));
const suffix = process.platform === "win32" ? ".exe" : "";
// Pi cleans a package's clone when it updates it, so this is never older than its source.
const clone = join(here, "..", "..", "..");
const built = join(clone, "dist", `pi-auto${suffix}`);

function onPath(name: string): string | undefined {
	// A relative entry would let the project supply the program.
	const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
	return folders.map((folder) => join(folder, name + suffix)).find(existsSync);
}

function locate(): string | undefined {
	if (process.env.PI_AUTO_BIN) return process.env.PI_AUTO_BIN;
	const receipt = join(here, "installed.json");
	const known: string = existsSync(receipt) ? JSON.parse(readFileSync(receipt, "utf8")).binary : built;
	return existsSync(known) ? known : onPath("pi-auto");
}

export function findBinary(): string {
	const binary = locate();
	if (binary) return binary;
	throw new Error(
		"the pi-auto program was not found. Put it on PATH, or install Go and restart Pi; " +
			"if you moved it, run `pi-auto install` again",
	);
}

/** Builds the program if this is a clone that lacks it, and Go is there. */
export async function buildIfMissing(announce: (text: string) => void): Promise<void> {
	if (locate() || !existsSync(join(clone, "cmd", "pi-auto"))) return;
	const go = onPath("go");
	if (!go) return;
	announce("building the program with Go; this happens once");
	// Another Pi may be building too, and must never run half a file.
	const partial = `${built}.${process.pid}`;
	await promisify(execFile)(go, ["build", "-o", partial, "./cmd/pi-auto"], {
		cwd: clone,
		env: { ...process.env, CGO_ENABLED: "0" },
	});
	renameSync(partial, built);
}
