import { makeCall } from "../console/calling.js";
import { element, useStylesheet } from "../dom.js";
import { button, section } from "../ui/controls.js";
import { formsOf, openForm } from "./forms.js";
import { addCharacter } from "./party.js";
import { reference } from "./reference.js";
import { tables } from "./tables.js";
import { taskCard } from "./task.js";

export { party } from "./party.js";
export { callExtras, corrections } from "./settling.js";

export const partyName = "Party";
export const settings = [tables];

export function play(view) {
  if (view.board.task) return taskCard(view);
  const systems = reference.systems.filter(({ name }) => name !== "table");
  const time = systems.find(({ name }) => name === "time");
  const open = (system) => button(system.title, () => openForm(system.forms[0].kind));
  const pass = ({ kind, title }) => button(title, () => makeCall({ kind }));
  return [
    view.board.characters.length === 0 && addCharacter(),
    section("Call for", element("div", { class: "systems" }, systems.map(open))),
    time && section("Time passes", element("div", { class: "keys" }, formsOf(time).map(pass))),
  ];
}

useStylesheet("aegypt");
