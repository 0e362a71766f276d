// Telling the players something, and asking them.

import { byId, h, show } from "./dom.js";
import { button, iconButton } from "./fields.js";

export function dismiss() {
  show(byId("notice"));
}

/** A notice stays until the players do something else. */
export function watchNotices() {
  /** @param {Event} event */
  const moveOn = (event) => byId("notice").contains(/** @type {Node} */ (event.target)) || dismiss();
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, moveOn, { capture: true });
}

/** @param {string} message @param {{bad?: boolean}} [how] */
export function tell(message, { bad = false } = {}) {
  const notice = h("div", { class: bad ? "bad" : "" }, h("p", {}, message), iconButton("close", "Dismiss", dismiss));
  show(byId("notice"), notice);
}

/** The server's messages are written to follow "error:". A file's name or an id keeps its own letters.
 * @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** @param {unknown} error */
export const complain = (error) => tell(sentence(error), { bad: true });

/** Resolves to the label that is chosen, or to "" if none is. The first is the safe one.
 * @param {string} title @param {Child} body @param {string[]} labels @returns {Promise<string>} */
export function choose(title, body, labels) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  const buttons = labels.map((label, index) =>
    button(label, () => dialog.close(label), { class: index ? "" : "primary" }),
  );
  dialog.replaceChildren(
    h("h2", { id: "question-title" }, title),
    h("div", {}, body),
    h("div", { class: "buttons" }, ...buttons),
  );
  dialog.returnValue = "";
  dialog.showModal();
  dialog.scrollTop = 0;
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
