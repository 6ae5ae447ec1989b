// Hangs the program just before a turn is routed. Any sooner, and an earlier call would have it replaced in time.

const EXTENSION = `
import { existsSync, readFileSync, rmSync } from "node:fs";
export default (pi) => pi.on("agent_start", () => {
	const file = process.env.HOME + "/hang";
	if (!existsSync(file)) return;
	process.kill(Number(readFileSync(file, "utf8")), "SIGSTOP");
	rmSync(file);
});`;

/** Starts Pi with a way to hang its program in the next turn. That returns the program's process id. */
export async function hangablePi(home) {
	home.write("agent/extensions/hang.js", EXTENSION);
	const pi = await home.pi();
	const hang = () => {
		const [server] = pi.servers();
		home.write("hang", String(server));
		return server;
	};
	return { pi, hang };
}
