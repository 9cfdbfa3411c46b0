import { element } from "../dom.js";
import { formOf, quiet, submit, textField } from "./controls.js";
import { send } from "./feedback.js";

const form = { code: "" };
const codeInLink = () => location.hash.match(/^#([A-Z0-9]{8})$/)?.[1];

/** Uses the code in a pairing link, and takes it out of the address bar. True if that paired the device. */
export async function pairFromLink() {
  addEventListener("hashchange", () => codeInLink() && location.reload());
  const code = codeInLink();
  if (!code) return false;
  history.replaceState(null, "", location.pathname);
  return Boolean(await send("POST", "pair", { code }));
}

export function pairingForm() {
  const pair = async () => (await send("POST", "pair", { code: form.code.trim() })) && location.assign("/gm");
  return formOf(
    pair,
    element("h2", {}, "Are you the GM?"),
    quiet("Get a code from the reader's display, or with ", element("code", {}, "stonebag pair"), "."),
    textField("Pairing code", form, "code", { required: true, autocapitalize: "characters", maxlength: 40 }),
    submit("Pair"),
  );
}
