import { api } from "../../api.js";
import { element } from "../../dom.js";
import { quiet } from "../../ui/controls.js";

let invitation = null;

export const devices = {
  title: "Another GM device",
  hint: "Pair a second phone or a laptop",
  async opened() {
    invitation = null;
    invitation = await api("POST", "pair/codes");
  },
  content: () =>
    invitation && [
      element("img", { class: "qr", src: invitation.qr, alt: "A QR code of the pairing link" }),
      element("p", { class: "code" }, invitation.code),
      quiet(
        `Scan it, or open ${new URL(invitation.url).origin} and type the code. It works once, for ten minutes.`,
      ),
      quiet("Whoever uses it can change the game and see every secret."),
    ],
};
