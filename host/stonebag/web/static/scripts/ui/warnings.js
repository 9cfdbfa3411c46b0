import { element } from "../dom.js";
import { latest } from "../store.js";

export function warnings(view) {
  const sentences = latest.connected
    ? Object.entries(view.warnings).map(([part, text]) =>
        part === "journal" && !view.saved ? [element("strong", {}, "NOT SAVED. "), text] : text,
      )
    : ["The reader is out of reach, so this may be out of date. Trying again…"];
  return sentences.map((sentence) => element("p", { class: "warning" }, sentence));
}
