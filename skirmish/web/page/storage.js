// What the browser keeps: who the player is, and for each tab, what it was in the middle of.

import { now, work } from "./state.js";

/** Null if the browser's settings forbid it.
 * @param {"localStorage" | "sessionStorage"} which */
export function getStorage(which) {
  try {
    return window[which];
  } catch {
    return null;
  }
}

/** @param {Storage | null} from @param {string} key */
export function recall(from, key) {
  try {
    return JSON.parse(from?.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Storage | null} into @param {string} key @param {unknown} value */
export function remember(into, key, value) {
  try {
    into?.setItem(key, JSON.stringify(value));
  } catch {
    into?.removeItem(key); // it is full, and what it holds is out of date
  }
}

export const freshToken = () => [...crypto.getRandomValues(new Uint32Array(4))].map((it) => it.toString(36)).join("-");

/** Every tab of a browser is the same player, so Undo outlasts a closed one.
 * @type {string} */
export const player = recall(getStorage("localStorage"), "skirmish player") ?? freshToken();
remember(getStorage("localStorage"), "skirmish player", player);

const key = () => `skirmish tab ${now.live.file.key}`;
let timer = 0;

export const recallWork = () => Object.assign(work, recall(getStorage("sessionStorage"), key()));

export const keepWork = () => remember(getStorage("sessionStorage"), key(), work);

export function keepWorkSoon() {
  clearTimeout(timer);
  timer = setTimeout(keepWork, 200);
}

export function keepWorkOnLeaving() {
  addEventListener("pagehide", keepWork);
  document.addEventListener("visibilitychange", () => document.hidden && keepWork());
  addEventListener("beforeunload", (event) => {
    const isUnsent = work.outbox.length > 0 && (now.isSlow || now.link !== "live");
    if (isUnsent || work.typed !== null) event.preventDefault();
  });
}
