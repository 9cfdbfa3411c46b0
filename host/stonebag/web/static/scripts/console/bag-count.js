import { element } from "../dom.js";
import { redraw } from "../store.js";
import { button, formOf, quiet, submit } from "../ui/controls.js";
import { send } from "../ui/feedback.js";
import { openSheet, sendAndClose } from "../ui/sheet.js";
import { countSteppers } from "./counts.js";

const DRAWS_BEFORE_IT_IS_TOO_LATE = 3;
const declined = new Set();

export async function startCounting() {
  if (await sendAndClose("PUT", "mode", { mode: "count" })) location.hash = "play";
}

function openTypedCount({ sun, earth }) {
  const form = { sun, earth };
  const save = () => sendAndClose("PATCH", "table", { ...form, counted: true });
  openSheet("Count the bag", () => formOf(save, countSteppers(form, 1), submit("Set the bag")));
}

export function countingButtons({ moment: { draw }, campaign }) {
  return [
    draw?.sun > 0 &&
      draw.earth > 0 &&
      button("Set the bag", () => send("POST", `draws/${draw.id}/confirm`), { class: "primary" }),
    button("Type it", () => openTypedCount(draw ?? campaign.bag)),
    button("Stop", () => send("PUT", "mode", { mode: "play" })),
  ];
}

/** Offered at the start of each night, since stones get lost between nights. */
export function countOffer({ night, campaign, mode }) {
  const isDue = !night.bag_counted && night.tally.draws < DRAWS_BEFORE_IT_IS_TOO_LATE;
  if (!isDue || campaign.bag.dice || mode !== "play" || declined.has(night.id)) return null;
  const decline = () => {
    declined.add(night.id);
    redraw();
  };
  return element(
    "div",
    { class: "card spread offer", key: "offer" },
    quiet(`Still ${campaign.bag.sun} + ${campaign.bag.earth} stones?`),
    button("Count the bag", startCounting),
    button("Skip", decline, { class: "plain" }),
  );
}
