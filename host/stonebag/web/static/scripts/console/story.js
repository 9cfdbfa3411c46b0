import { element } from "../dom.js";
import { fetched, redraw } from "../store.js";
import { button, grid, linkButton, quiet, section } from "../ui/controls.js";
import { entryClass, entryLine } from "../ui/entries.js";
import { counted, nightName } from "../words.js";
import { openCorrection } from "./correction.js";
import { openNote } from "./tools.js";

const IN_THE_VIEW = 20;
const A_PAGE = 50;

// The id before which the list starts, for each page back; empty for the newest entries.
let pages = [];
let pagesOf = null;

function turn(to) {
  pages = to;
  scrollTo(0, 0);
  redraw();
}

function line(entry) {
  const open = button(entryLine(entry), () => openCorrection(entry), {
    class: entryClass(entry),
    key: "entry",
  });
  return element("li", { key: entry.id }, open);
}

export function storyTab({ campaign, night, recent }) {
  if (pagesOf !== night.id) [pages, pagesOf] = [[], night.id];
  const query = `all=true&newest_first=true&campaign=${campaign.id}&limit=${A_PAGE}&before=${pages.at(-1)}`;
  const entries = pages.length ? (fetched(`entries?${query}`)?.entries ?? []) : recent;
  const more = pages.length ? entries.length === A_PAGE : recent.length === IN_THE_VIEW || night.number > 1;
  const oldest = entries.at(-1)?.id ?? Number.MAX_SAFE_INTEGER;
  return [
    grid(button("Write a note", openNote), linkButton("Chronicle", "/chronicle")),
    section(
      pages.length ? "Earlier" : `${nightName(night)} · ${counted(night.tally.draws, "draw")}`,
      quiet(entries.length ? "Tap a line to put it right." : "Nothing here yet."),
      element("ol", { class: "list" }, entries.map(line)),
    ),
    grid(
      pages.length > 0 && button("Later", () => turn(pages.slice(0, -1))),
      more && button("Earlier", () => turn([...pages, oldest])),
    ),
  ];
}
