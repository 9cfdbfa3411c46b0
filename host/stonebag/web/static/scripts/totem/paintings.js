import { element } from "../dom.js";

// A creature of the GM's own gets the painting that its name suggests, or a hand print.
const PAINTINGS = {
  mammoth: /mammoth/i,
  rhino: /rhino/i,
  bear: /bear/i,
  bison: /bison|auroch/i,
  horse: /horse/i,
  goat: /goat|ibex/i,
  deer: /deer|elk/i,
  eagle: /eagle/i,
  prowler: /wolf|lion|hyena|cat/i,
  hunter: /ogre/i,
};

export const painting = (name) =>
  element("i", { class: `art ${name}`, style: `--art: url("/static/art/${name}.svg")` });

export const paintingOf = ({ name }) =>
  painting(Object.keys(PAINTINGS).find((art) => PAINTINGS[art].test(name)) ?? "hand");
