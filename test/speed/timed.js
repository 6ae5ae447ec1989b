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
	// A budget's gate lies between these two marks. The charge is waited for with the answer.
	let arrived;
	const mark = (note) =>
		pi.on("session_start", (_event, { modelRegistry: { runtime } }) => {
			const send = runtime.streamSimple.bind(runtime);
			runtime.streamSimple = (...request) => {
				note(performance.now());
				return send(...request);
			};
		});
	mark((now) => {
		spent += now - arrived;
	});
	extension({
		...pi,
		on: (event, handler) => pi.on(event, clocked(handler)),
		registerVirtualModel: (model) => pi.registerVirtualModel({ ...model, route: clocked(model.route) }),
	});
	mark((now) => {
		arrived = now;
	});
	pi.on("turn_end", () => {
		appendFileSync(process.env.TIMES_FILE, `${spent}\n`);
		spent = 0;
	});
}
