import { latest, redraw } from "../store.js";
import { send } from "../ui/feedback.js";
import { sendAndClose } from "../ui/sheet.js";

// On from the tap on Secret until something is sent. After that, the call itself says so.
let secretWanted = false;

export const isSecret = () => secretWanted || Boolean(latest.view.call?.secret);

async function sendWithSecrecy(path, body) {
  const answer = await sendAndClose("POST", path, { secret: isSecret(), ...body });
  if (answer) secretWanted = false;
  redraw();
  return answer;
}

export const makeCall = (request, when = "next") => sendWithSecrecy("calls", { ...request, when });
export const act = (action) => sendWithSecrecy("actions", action);

/** A change to the call is also meant for stones that lie on the tray and have not yet answered it. */
export function whenAdjusting({ moment }) {
  return moment.on_tray && moment.draw?.status === "unconfirmed" ? "auto" : "next";
}

export function flipSecret() {
  const { view } = latest;
  const secret = !isSecret();
  secretWanted = secret && !view.call;
  if (view.call) {
    send("POST", "calls", { ...view.call.request, note: view.call.note, secret, when: whenAdjusting(view) });
  }
  redraw();
}
