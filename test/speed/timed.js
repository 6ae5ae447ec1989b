// The extension, with a clock around everything that Pi waits for.
import { appendFileSync } from "node:fs";
import extension from "../../hosts/pi/extension/index.ts";

export default function timed(pi) {
	let spent = 0;
	const clocked =
		(handler) =>
		async (...args) => {
			const start = performance.now();
			try {
				return await handler(...args);
			} finally {
				spent += performance.now() - start;
			}
		};
	extension({
		...pi,
		on: (event, handler) => pi.on(event, clocked(handler)),
		registerVirtualModel: (model) => pi.registerVirtualModel({ ...model, route: clocked(model.route) }),
	});
	pi.on("turn_end", () => {
		appendFileSync(process.env.TIMES_FILE, `${spent}\n`);
		spent = 0;
	});
}
