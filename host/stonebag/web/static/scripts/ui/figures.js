import { element } from "../dom.js";

export const number = (value) => value.toLocaleString("en-GB");

/** The items of a `dl`, from `[label, value]` pairs. A false pair is left out. */
export const figures = (...pairs) =>
  pairs
    .filter(Boolean)
    .map(([label, value]) =>
      element("div", { key: label }, element("dt", {}, label), element("dd", {}, number(value))),
    );
