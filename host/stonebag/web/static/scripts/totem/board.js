import { element, useStylesheet } from "../dom.js";
import { meter, tag } from "../ui/controls.js";
import { conditionOf, conditionOfFoe, partInFight } from "./terms.js";

const A_CROWD = 4;
const PAINTINGS = {
  mammoth: /mammoth/i,
  bison: /bison|auroch|rhino|bear/i,
  deer: /deer|goat|horse|elk/i,
  prowler: /wolf|lion|hyena|cat/i,
  hunter: /ogre/i,
};

const paintingOf = ({ name }) => Object.keys(PAINTINGS).find((art) => PAINTINGS[art].test(name)) ?? "hand";

function figure({ id, name, tough, full_tough }, art, condition, look) {
  return element(
    "li",
    { class: `figure ${look}`, key: id },
    element("i", { class: `art ${art}` }),
    element("strong", {}, name),
    meter(tough, full_tough, "Tough"),
    condition && tag(condition),
  );
}

function side(label, name, figures) {
  const crowd = figures.length > A_CROWD ? "crowd" : "";
  return (
    figures.length > 0 && element("ul", { class: `${name} figures ${crowd}`, "aria-label": label }, figures)
  );
}

export function board({ board: { hunters, fight, day }, call }) {
  const hunterFigure = (hunter) => {
    const fighter = fight?.fighters.find((one) => one.hunter === hunter.id);
    const isNext = call?.request?.hunter === hunter.id;
    const condition = conditionOf(hunter) ?? (isNext ? "Next" : fighter && partInFight(fighter, fight));
    const isOut = hunter.life === "dead" || (fight && (!fighter || fighter.fled));
    return figure(hunter, "hunter", condition, isNext ? "next" : isOut ? "out" : "");
  };
  const foeFigure = (foe) =>
    figure(foe, paintingOf(foe.creature), conditionOfFoe(foe), foe.standing ? "" : "out");
  return element(
    "div",
    { class: "hunt" },
    side("The band", "band", hunters.filter(({ away }) => !away).map(hunterFigure)),
    hunters.length > 0 &&
      element(
        "p",
        { class: "caption" },
        fight && !fight.over ? `Turn ${fight.turn}` : `Day ${Math.floor(day)}`,
      ),
    fight && side("Their foes", "foes", fight.foes.map(foeFigure)),
  );
}

useStylesheet("totem");
