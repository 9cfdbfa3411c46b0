import { redraw } from "../store.js";
import { send } from "../ui/feedback.js";

/** The latest answers of /api/tray and /api/setup. */
export const setup = { tray: null, tuning: {} };

export async function change(...request) {
  const tuning = await send(...request);
  if (tuning) setup.tuning = tuning;
  redraw();
  return tuning;
}
