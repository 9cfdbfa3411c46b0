import { element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const FRAME_MS = 120;
const IDLE_MS = 600;

function outline(stone) {
  const polygon = document.createElementNS(SVG, "polygon");
  polygon.setAttribute("points", stone.outline.join(" "));
  polygon.setAttribute("class", stone.kind);
  return polygon;
}

/** Keeps the camera's picture in `holder`, with each stone outlined. */
export async function showTray(holder, query = "") {
  const picture = element("img", { alt: "The tray, as the camera sees it" });
  const outlines = document.createElementNS(SVG, "svg");
  outlines.setAttribute("aria-hidden", "true");

  async function refresh() {
    const tray = await (await fetch(`/api/tray${query}`)).json();
    if (!tray.width) {
      const why = tray.veiled ? "The tray is hidden for a secret draw." : "There is no picture.";
      holder.replaceChildren(element("p", {}, why));
      return false;
    }
    const response = await fetch(`/api/tray.jpg${query}`);
    if (!response.ok) return false;
    const shown = picture.src;
    picture.src = URL.createObjectURL(await response.blob());
    URL.revokeObjectURL(shown);
    await picture.decode();
    outlines.setAttribute("viewBox", `0 0 ${tray.width} ${tray.height}`);
    outlines.replaceChildren(...tray.stones.map(outline));
    if (!picture.isConnected) holder.replaceChildren(picture, outlines);
    return true;
  }

  while (holder.isConnected) {
    const live = !document.hidden && (await refresh().catch(() => false));
    await new Promise((resume) => setTimeout(resume, live ? FRAME_MS : IDLE_MS));
  }
}
