import { latest, redraw } from "../store.js";
import { send } from "../ui/feedback.js";
import { sendAndClose } from "../ui/sheet.js";

// Set from the tap on Secret until something is sent or another call arrives, which then says so itself.
let wish = null;

export function isSecret() {
  const { call } = latest.view;
  if (call && call.id !== wish?.call) wish = null;
  return Boolean(wish || call?.secret);
}

async function sendWithSecrecy(path, body) {
  const answer = await sendAndClose("POST", path, { secret: isSecret(), ...body });
  if (answer) wish = null;
  redraw();
  return answer;
}

export const makeCall = (request, when = "next") => sendWithSecrecy("calls", { ...request, when });
export const act = (action) => sendWithSecrecy("actions", action);

/** A change to the call is also meant for stones that lie on the tray and have not yet answered it. */
export function whenAdjusting({ moment }) {
  return moment.on_tray && moment.draw?.status === "unconfirmed" ? "auto" : "next";
}

export async function flipSecret() {
  const { view } = latest;
  const secret = !isSecret();
  wish = secret ? { call: view.call?.id } : null;
  redraw();
  if (!view.call) return;
  const again = { ...view.call.request, note: view.call.note, secret, when: whenAdjusting(view) };
  if (!(await send("POST", "calls", again))) wish = null;
  redraw();
}
