import { element } from "../dom.js";
import { button, quiet, tag } from "../ui/controls.js";
import { dotted, signed } from "../words.js";
import { openForm } from "./forms.js";

const unbroken = (text) => text.replaceAll(" ", "\u00a0");

function figures(named) {
  const figure = ([name, value]) =>
    element("div", {}, element("dt", { class: "caption" }, name), element("dd", {}, `${value}`));
  return element("dl", { class: "figures-row" }, Object.entries(named).map(figure));
}

function card({ name, troubles, notes }, label, details, buttons) {
  return element(
    "section",
    { class: "card stack", key: name, "aria-label": name },
    element("h2", {}, name, " ", label && tag(label)),
    details,
    troubles.map((trouble) => element("p", { class: "flag" }, trouble)),
    notes.length > 0 &&
      element(
        "ul",
        {},
        notes.map((note) => element("li", {}, note)),
      ),
    element("div", { class: "keys" }, buttons),
  );
}

function characterCard(who) {
  const { name, wounds, fatigue, bennies } = who;
  const more = [`Toughness ${who.toughness}`, `Pace ${who.pace}`, `Charisma ${signed(who.charisma)}`];
  return card(
    who,
    !who.wild_card && "Extra",
    [
      figures({ Wounds: wounds, Fatigue: fatigue, Bennies: bennies, Purse: who.purse }),
      quiet(dotted(...[...who.traits, ...more, ...who.edges].map(unbroken))),
    ],
    [
      button("Roll", () => openForm("trait.roll", { who: name })),
      button("Adjust", () => openForm("character.adjust", { who: name })),
      button("Sheet", () => openForm("character.sheet", { name, edge: who.edges.join(", ") })),
    ],
  );
}

function chariotCard(it) {
  const open = (label, action) => button(label, () => openForm(`chariot.${action}`, { chariot: it.name }));
  return card(it, "Chariot", figures({ Wounds: it.wounds, Toughness: it.toughness, Pace: it.pace }), [
    open("Charge", "charge"),
    open("Trample", "trample"),
    open("Hit", "hit"),
  ]);
}

export const addCharacter = () => button("Add a character", () => openForm("character.sheet"));

export function party({ board }) {
  return [board.characters.map(characterCard), board.chariots.map(chariotCard), addCharacter()];
}
