import { api, pairFromLink, tellTime } from "./api.js";
import { element, stones } from "./dom.js";
import { follow } from "./live.js";
import { showPanel } from "./panel.js";
import { showTray } from "./tray.js";

const RECENT = 8;
const part = (id) => document.getElementById(id);
const percent = (chance) => (chance === null ? "" : `${Math.round(chance * 100)}%`);
const drawn = new Map();

/** Redraws a part only when its data has changed, so that focus stays put and nothing is read out twice. */
function redraw(id, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(id) !== key) part(id).replaceChildren(...children(data));
  drawn.set(id, key);
}

async function attempt(work) {
  part("refusal").textContent = "";
  try {
    await work();
  } catch (error) {
    part("refusal").textContent = error.message;
  }
}

const send = (...request) => attempt(() => api(...request));

function showWarnings(warnings) {
  redraw("warnings", warnings, () => warnings.map((warning) => element("p", {}, warning)));
}

function entryRow(entry) {
  const draw = entry.draws.at(-1);
  const told = draw?.problem?.sentence ?? entry.outcome?.text ?? entry.note ?? "A secret draw.";
  return element(
    "li",
    { class: entry.status },
    element("time", { class: "quiet" }, entry.at.slice(11, 16)),
    element("p", {}, entry.status === "unconfirmed" && "Unconfirmed. ", told),
    stones(draw),
    draw?.picture && element("img", { src: draw.picture, alt: "The stones as they lay" }),
  );
}

function taskButton({ difficulty, chance }) {
  const onclick = () => send("POST", "calls", { kind: "task", difficulty });
  const name = difficulty[0].toUpperCase() + difficulty.slice(1);
  return element("button", { onclick }, name, element("small", {}, percent(chance)));
}

function showView({ campaign, night, moment, call, recent, board, warnings }) {
  const odds = moment.stage === "called" && call.need && `Need ${call.need} · ${percent(call.chance)}`;
  const words = { headline: moment.headline, text: moment.text, hint: moment.hint || odds || "" };
  for (const [id, text] of Object.entries(words)) redraw(id, text, () => [text]);
  part("campaign").textContent = `${campaign.name} · night ${night.number}`;
  part("moment").dataset.tone = moment.tone;
  redraw("stones", moment.draw, (draw) => [stones(draw)]);
  redraw("ladder", board.ladder ?? [], (ladder) => ladder.map(taskButton));
  redraw("recent", recent.slice(0, RECENT), (entries) =>
    entries.length ? entries.map(entryRow) : [element("li", { class: "quiet" }, "No draws yet.")],
  );
  showWarnings(Object.values(warnings));
}

function offerBag(reader) {
  const autoplay = part("autoplay");
  const showAutoplay = (on) => autoplay.setAttribute("aria-pressed", on);
  showAutoplay(reader.autoplay);
  autoplay.hidden = !reader.demo;
  autoplay.onclick = () =>
    attempt(async () => {
      const { on } = await api("PUT", "mock/autoplay", { on: autoplay.ariaPressed !== "true" });
      showAutoplay(on);
    });
  part("draw").onclick = () => send("POST", "mock/draw").then(() => showAutoplay(false));
  part("clear").onclick = () => send("PUT", "mock/tray", { sun: 0, earth: 0 });
  part("bag").hidden = false;
}

await attempt(pairFromLink);
const reader = await api("GET", "reader");
part("ladder").hidden = !reader.gm;
part("pairing").hidden = reader.gm;
part("pairing").onsubmit = (event) => {
  event.preventDefault();
  attempt(() => api("POST", "pair", { code: part("code").value }).then(() => location.reload()));
};
addEventListener("hashchange", () => location.reload());
if (reader.gm) tellTime().catch(() => {});
if (reader.gm && reader.mock) offerBag(reader);
showTray(part("tray"));
follow({
  view: showView,
  panel: showPanel(part("panel"), reader.gm && ((button, held) => send("POST", "panel/press", { button, held }))),
  connected: (connected) => connected || showWarnings(["The reader is out of reach. Trying again…"]),
});
