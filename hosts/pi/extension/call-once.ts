// A synchronous call for other extensions, which have no share in the kept child.
import { spawnSync } from "node:child_process";
import { findBinary } from "./binary.ts";
import { encode, type Method, type Request, type Results, resultOf } from "./protocol.ts";

export function callOnce<M extends Method>(request: Request<M>, agentDir?: string): Results[M] {
	const env = agentDir ? { ...process.env, PI_CODING_AGENT_DIR: agentDir } : process.env;
	const run = spawnSync(findBinary(), ["serve"], {
		input: encode(1, request),
		env,
		encoding: "utf8",
		timeout: 8000,
		windowsHide: true,
	});
	if (run.error || run.status !== 0) throw new Error(`pi-auto failed: ${run.error?.message ?? run.stderr.trim()}`);
	return resultOf<M>(JSON.parse(run.stdout));
}
