// Telling the players something, and asking them.

import { byId, h, show } from "./dom.js";
import { button } from "./fields.js";

const IN_PASSING = 6000; // milliseconds
let timer = 0;
let toldAt = 0;

export function dismiss() {
  clearTimeout(timer);
  timer = 0;
  show(byId("notice"));
}

/** A notice stays until the player does something else, and a touch goes through it. */
export function watchNotices() {
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, dismiss, { capture: true });
}

/** @param {string} message @param {{bad?: boolean, passing?: boolean}} [how] */
export function tell(message, { bad = false, passing = false } = {}) {
  dismiss();
  if (message) show(byId("notice"), h("p", { class: bad ? "bad" : "" }, message));
  toldAt = performance.now();
  if (passing) timer = setTimeout(dismiss, IN_PASSING);
}

/** What another player has done. It goes by itself, and leaves this one time to read what they have been told.
 * @param {string} message */
export function mention(message) {
  const isUnread = performance.now() - toldAt < IN_PASSING || byId("notice").querySelector(".bad");
  if (!timer && byId("notice").hasChildNodes() && isUnread) return;
  dismiss();
  show(byId("notice"), h("p", { class: "passing" }, message));
  timer = setTimeout(dismiss, IN_PASSING);
}

/** The server's messages are written to follow "error:". A file's name or an id keeps its own letters.
 * @param {unknown} error */
export function toSentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** @param {unknown} error */
export const complain = (error) => tell(toSentence(error), { bad: true });

/** Resolves to the label that is chosen, or to "" if none is. The first is the safe one.
 * @param {string} title @param {Child} body @param {string[]} labels @returns {Promise<string>} */
export function choose(title, body, labels) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  const buttons = labels.map((label, index) =>
    button(label, () => dialog.close(label), { class: index ? "" : "primary" }),
  );
  show(dialog);
  show(
    dialog,
    h("h2", { id: "question-title" }, title),
    h("div", {}, body),
    h("div", { class: "buttons arriving" }, ...buttons),
  );
  dialog.returnValue = "";
  dialog.showModal();
  dialog.scrollTop = 0;
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
