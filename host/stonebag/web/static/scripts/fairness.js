import { element, fill } from "./dom.js";
import { plot } from "./fairness-plot.js";
import { fetched, onRedraw, startFollowing } from "./store.js";
import { button, linkButton, quiet, tag } from "./ui/controls.js";
import { send } from "./ui/feedback.js";
import { warnings } from "./ui/warnings.js";
import { counted } from "./words.js";

const VERDICTS = { too_few: "Too few draws to tell", no_sign: "No sign of bias", biased: "Not luck alone" };

function findingCard(finding, title) {
  const { draws, stones, verdict, summary } = finding;

  return element(
    "section",
    { class: `card stack finding ${verdict}`, key: title, "aria-label": title },
    element("h2", {}, title, " ", tag(VERDICTS[verdict])),
    element("p", {}, summary),
    stones > 0 && plot(finding),
    quiet(counted(draws, "draw")),
  );
}

async function countTheBag() {
  if (await send("PUT", "mode", { mode: "count" })) location.assign("/gm");
}

function paint(view) {
  const audit = fetched("audit");
  const { bag, name } = view.campaign;
  const inUse = bag.dice
    ? "dice"
    : `a bag of ${counted(bag.sun, "Sunstone")} and ${counted(bag.earth, "Earthstone")}`;
  fill({
    back: [
      view.gm && !bag.dice && button("Count the bag", countTheBag),
      linkButton(view.gm ? "Console" : "Table display", view.gm ? "/gm" : "/table"),
    ],
    campaign: `${name}, with ${inUse}`,
    warnings: warnings(view),
    whole: audit && [
      findingCard(audit.bag, "The whole table"),
      audit.impossible > 0 &&
        quiet(`Left out: ${counted(audit.impossible, "draw")} that the bag could not have given.`),
    ],
    hunters: audit?.hunters.map((finding) => findingCard(finding, finding.hunter)),
  });
}

onRedraw(paint);
startFollowing();
