// A second tap never lands on a different action. When what is under the last tap changes, it is shielded for a moment.

import { byId } from "./dom.js";
import { now } from "./state.js";

const SHIELDED_FOR = 450; // milliseconds
const WATCHED_FOR = 5000; // so long may a slow answer take to change it
const CONTROLS = "button, select, input, label, summary, textarea, #board, #photo-view";

/** @type {{at: Point, action: string, time: number} | null} */
let last = null;
let timer = 0;

const element = byId("shield");

/** @param {Point} at */
function actionAt(at) {
  const control = document
    .elementsFromPoint(...at)
    .find((it) => it !== element)
    ?.closest(CONTROLS);
  const named = control?.closest("label") ?? control;
  const names = ["data-action", "aria-label", "data-key"].map((key) => named?.getAttribute(key));
  return names.find(Boolean) ?? named?.textContent ?? "";
}

/** Nothing outside an open dialog can be over it. */
function raiseShield() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  Object.assign(element.style, { left: `${last?.at[0]}px`, top: `${last?.at[1]}px` });
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => document.body.append(Object.assign(element, { hidden: true })), SHIELDED_FOR);
}

export function watchTaps() {
  /** @param {PointerEvent} event */
  function lifted(event) {
    if (event.target === element) return;
    const at = /** @type {Point} */ ([event.clientX, event.clientY]);
    last = { at, action: actionAt(at), time: performance.now() };
    requestAnimationFrame(guardSecondTap);
  }
  addEventListener("pointerup", lifted, { capture: true });
  addEventListener("close", guardSecondTap, { capture: true }); // a dialog's
  element.addEventListener("pointerdown", (event) => event.preventDefault());
  // So that no click follows, even if the shield is lowered before the finger is lifted.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
}

export function guardSecondTap() {
  if (!last || now.dragging || performance.now() - last.time > WATCHED_FOR) return;
  const action = actionAt(last.at);
  if (action !== last.action) raiseShield(); // even over nothing, as a phone gives a tap to a button nearby
  last.action = action;
}
