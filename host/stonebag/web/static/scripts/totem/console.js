import { useStylesheet } from "../dom.js";
import { bestiary } from "./bestiary.js";
import { deeds, duties } from "./deeds.js";
import { fightCard } from "./fight.js";
import { houseOptions } from "./house-options.js";
import { isRaging } from "./terms.js";

export { party } from "./band.js";
export { corrections } from "./corrections.js";
export { callExtras, dock } from "./dock.js";

export const partyName = "Band";
export const settings = [houseOptions, bestiary];
export const play = (view) => [
  duties(view),
  view.board.fight && fightCard(view),
  !isRaging(view.board) && deeds(view),
];

useStylesheet("totem");
