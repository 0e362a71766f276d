// Keeping the work in the browser, so that a reload loses nothing.

import { isUnsaved, now, work } from "./state.js";

const HISTORY_KEPT = 1_500_000; // characters
const key = () => `skirmish ${now.file.key}`;
let safe = true;

/** The tab's own comes first, so that two tabs do not take each other's work.
 * @returns {Storage[]} */
function stores() {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return []; // the browser's settings forbid them
  }
}

export const isNewTab = () => !stores()[0]?.getItem(key());

/** @returns {Work | null} */
export function storedWork() {
  const [stored] = stores().flatMap((store) => store.getItem(key()) ?? []);
  try {
    const found = JSON.parse(stored ?? "null");
    return typeof found?.text === "string" ? { ...work, ...found, savedText: found.savedText ?? found.text } : null;
  } catch {
    return null;
  }
}

export function keepWork() {
  if (!work.text) return;
  const steps = Math.floor(HISTORY_KEPT / 2 / work.text.length);
  const bare = { ...work, savedText: isUnsaved() ? "" : null, undo: [], redo: [] };
  const recent = steps ? { undo: work.undo.slice(-steps), redo: work.redo.slice(-steps) } : {};
  const full = { ...bare, savedText: work.savedText, ...recent };
  safe = stores()
    .map((store) => wrote(store, full) || wrote(store, bare))
    .includes(true);
}

/** @param {Storage} store @param {object} what */
function wrote(store, what) {
  try {
    store.setItem(key(), JSON.stringify(what));
    return true;
  } catch {
    store.removeItem(key()); // it is full, and what it holds is out of date
    return false;
  }
}

let timer = 0;

export function keepWorkSoon() {
  clearTimeout(timer);
  timer = setTimeout(keepWork, 200);
}

export function keepWorkOnLeaving() {
  addEventListener("pagehide", keepWork);
  document.addEventListener("visibilitychange", () => document.hidden && keepWork());
  addEventListener("beforeunload", (event) => {
    keepWork();
    if (!safe && isUnsaved()) event.preventDefault();
  });
}
