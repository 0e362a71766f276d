// Taps, drags, pinches and the wheel, by mouse, pen or finger.

import { apart, between } from "./points.js";

const TAP = 250; // milliseconds; a finger that stays longer means even a short move

/** @param {MouseEvent} event @returns {Point} */
const pixelOf = (event) => [event.clientX, event.clientY];

/** `chooseGesture` says what a press at that point is to do.
 * @param {import("./camera.js").Camera} camera @param {(at: Point, event: PointerEvent) => Gesture} chooseGesture */
export function watchGestures(camera, chooseGesture) {
  const screen = /** @type {HTMLElement} */ (camera.screen);
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {{gesture: Gesture, start: Point, at: Point, time: number, moved: boolean} | null} */
  let press = null;

  function abandon() {
    press?.gesture.cancel?.();
    press = null;
  }

  screen.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    if (event.isPrimary) pointers.clear();
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur(); // so that what was typed counts
    const [start, at] = [pixelOf(event), camera.under(pixelOf(event))];
    screen.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, start);
    abandon();
    if (pointers.size === 1)
      press = { gesture: event.button ? {} : chooseGesture(at, event), start, at, time: event.timeStamp, moved: false };
  });

  screen.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!from) return;
    const other = [...pointers.values()].find((pointer) => pointer !== from);
    pointers.set(event.pointerId, to);
    if (other) {
      const spread = Math.max(1, apart(to, other)) / Math.max(1, apart(from, other));
      camera.pin(camera.under(between(from, other)), between(to, other), spread);
    } else if (!press) {
      camera.pin(camera.under(from), to);
    } else {
      const wobble = press.gesture.eager
        ? 0
        : event.pointerType === "touch" && event.timeStamp - press.time < TAP
          ? 7
          : 3;
      if (!press.moved && apart(press.start, to) > wobble) {
        press.moved = true;
        press.gesture.start?.();
      }
      if (press.moved && press.gesture.drag) press.gesture.drag(camera.under(to));
      else if (press.moved) camera.pin(press.at, to);
    }
  });

  screen.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || !press) return;
    const { gesture, moved, at } = press;
    press = null;
    if (moved) gesture.drop?.(camera.under(pixelOf(event)));
    else gesture.tap?.(at);
  });

  screen.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    abandon();
  });
  addEventListener("keydown", (event) => event.key === "Escape" && abandon());
  // Otherwise a tap is followed by a click on whatever it put under the finger, and a flick swallows the next tap.
  screen.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { passive: false });

  screen.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const turn = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 0.01 : 0.002);
      camera.pin(camera.under(pixelOf(event)), pixelOf(event), Math.exp(-Math.max(-0.5, Math.min(0.5, turn))));
    },
    { passive: false },
  );
}
