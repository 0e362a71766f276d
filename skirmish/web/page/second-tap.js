// A second tap never lands on a different action. When what is under the last tap changes, it is shielded for a moment.

import { byId } from "./dom.js";
import { now } from "./state.js";

const SHIELDED_FOR = 450; // milliseconds
const WATCHED_FOR = 5000; // so long may a slow answer take to change it
const CONTROLS = "button, select, input, label, summary, textarea, #board, #photo-view";

/** @type {{at: Point, action: string, time: number} | null} */
let last = null;
let timer = 0;

/** @param {Point} at */
function actionAt(at) {
  const top = document.elementsFromPoint(...at).find((element) => element.id !== "shield");
  const control = top?.closest(CONTROLS);
  const named = control?.closest("label") ?? control;
  return named ? (named.getAttribute("aria-label") ?? named.getAttribute("data-key") ?? named.textContent) : "";
}

function shield() {
  const element = byId("shield");
  Object.assign(element.style, { left: `${last?.at[0]}px`, top: `${last?.at[1]}px` });
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => Object.assign(element, { hidden: true }), SHIELDED_FOR);
}

export function watchTaps() {
  /** @param {PointerEvent} event */
  function lifted(event) {
    if (event.target === byId("shield")) return;
    const at = /** @type {Point} */ ([event.clientX, event.clientY]);
    last = { at, action: actionAt(at), time: performance.now() };
    requestAnimationFrame(guardSecondTap);
  }
  addEventListener("pointerup", lifted, { capture: true });
  addEventListener("close", guardSecondTap, { capture: true }); // a dialog's
  byId("shield").addEventListener("pointerdown", (event) => {
    event.preventDefault();
    shield();
  });
}

export function guardSecondTap() {
  if (!last || now.dragging || performance.now() - last.time > WATCHED_FOR) return;
  const action = actionAt(last.at);
  if (action && action !== last.action) shield();
  last.action = action;
}
