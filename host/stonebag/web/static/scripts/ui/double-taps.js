const DOUBLE_TAP_MS = 300;
const FINGER_WIDTH = 30;

let byFinger = false;
let last = null;

const controlOf = ({ target }) => target.closest("button, a, label, summary") ?? target;

function isRepeat(tap) {
  // Not every browser counts a finger's taps in `detail`.
  const isNear = Math.hypot(tap.clientX - last.x, tap.clientY - last.y) < FINGER_WIDTH;
  return tap.detail > 1 || (byFinger && isNear && tap.timeStamp - last.at < DOUBLE_TAP_MS);
}

/** The first tap may open or close a sheet. The second must not press whatever has come under the finger. */
export function ignoreDoubleTaps() {
  const guard = (tap) => {
    if (tap.detail === 0) return; // from the keyboard
    if (last && controlOf(tap) !== last.control && isRepeat(tap)) {
      tap.preventDefault();
      tap.stopPropagation();
      return;
    }
    last = { control: controlOf(tap), x: tap.clientX, y: tap.clientY, at: tap.timeStamp };
  };
  addEventListener("pointerdown", ({ pointerType }) => (byFinger = pointerType === "touch"), true);
  addEventListener("click", guard, true);
}
