import { element, useStylesheet } from "../dom.js";
import { counted, dotted } from "../words.js";

const MOST_TROUBLES = 3;

function cartouche({ name, wounds, fatigue, bennies, troubles }, isNext) {
  const figures = dotted(
    wounds > 0 && counted(wounds, "wound"),
    fatigue > 0 && `${fatigue} fatigue`,
    bennies > 0 && `${bennies} ${bennies === 1 ? "benny" : "bennies"}`,
  );
  return element(
    "li",
    { class: `cartouche ${isNext ? "next" : ""}`, key: name },
    element("strong", {}, name),
    element("span", {}, figures || "Unhurt"),
    troubles.slice(0, MOST_TROUBLES).map((trouble) => element("span", { class: "trouble" }, trouble)),
  );
}

export function board({ board: { characters, chariots }, call }) {
  const all = [...characters, ...chariots].map((it) => cartouche(it, it.name === call?.actor));
  return all.length > 0 && element("ul", { class: "cartouches", "aria-label": "The party" }, all);
}

useStylesheet("aegypt");
