import { button } from "./controls.js";
import { send } from "./feedback.js";

export const lay = (sun, earth) => send("PUT", "mock/tray", { sun, earth });

/** A player's hands, for a reader with the mock camera. */
export function virtualBag(drawLook, clearLook) {
  return [
    button("Draw from the bag", () => send("POST", "mock/draw"), drawLook),
    button("Clear the tray", () => lay(0, 0), clearLook),
  ];
}
