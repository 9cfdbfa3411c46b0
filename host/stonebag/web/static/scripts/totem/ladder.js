import { element } from "../dom.js";
import { button, twoLines } from "../ui/controls.js";
import { capital, percent } from "../words.js";

/** The named difficulties, each with the chance that it has for this Hunter and this bag. */
export function ladder(board, { hunter, talent, current }, pick) {
  const hindered = board.options.spent_penalty && hunter?.tough === 0;
  const shift = Number(Boolean(talent)) - Number(Boolean(hindered));
  const rung = (step, index) => {
    const odds = shift > 0 ? step.with_talent : board.ladder[index - shift];
    const label = twoLines(capital(step.difficulty), percent(odds?.chance) || "–");
    return button(label, () => pick(step.difficulty), {
      "aria-pressed": step.difficulty === current || null,
    });
  };
  return element(
    "div",
    { class: "keys ladder", role: "group", "aria-label": "Difficulty" },
    board.ladder.map(rung),
  );
}
