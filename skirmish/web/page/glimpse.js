// What a drag would make of the table. Only this page sees it, and nothing changes until the drop.

import { ask, Refusal } from "./server.js";
import { now, refresh, work } from "./state.js";
import { waitAfresh } from "./waiting.js";

/** @typedef {{change?: Change, target?: Point}} Trial */
/** @type {Trial | null} */
let trial = null;
let isDue = false;
let asking = new AbortController();

/** Of those that pile up during a drag, only the last is asked about.
 * @param {Trial} wanted */
export function glimpse(wanted) {
  trial = wanted;
  glimpseAgain();
}

export async function glimpseAgain() {
  isDue = true;
  if (now.isGlimpsing) return;
  const { signal } = asking;
  while (isDue && trial && now.link === "live" && !signal.aborted) {
    [isDue, now.isGlimpsing] = [false, true];
    waitAfresh();
    const found = await askAbout(trial, signal);
    if (signal.aborted) return;
    Object.assign(now, { glimpse: found, isGlimpsing: false, isSlow: false });
    refresh();
  }
}

/** @param {Trial} it @param {AbortSignal} signal @returns {Promise<Shown | null>} */
async function askAbout({ change, target }, signal) {
  const { topic, text_revision, dispute, terrain, table } = now.live;
  const shot = { ...dispute, ...(target && { target, dice: null, seed: null }) };
  const question = { revision: text_revision, change, dispute: shot, scale: work.view?.scale };
  try {
    const answer = await ask("preview", question, signal);
    return { ...answer, topic, terrain: answer.terrain ?? terrain, table: { ...answer.table, sides: table.sides } };
  } catch (error) {
    // A shape that is impossible on the way may yet end well.
    return error instanceof Refusal && now.glimpse?.topic === topic ? now.glimpse : null;
  }
}

/** The last one stays in view, until the table that it led to comes. */
export function stopGlimpsing() {
  asking.abort();
  [asking, trial, now.isGlimpsing] = [new AbortController(), null, false];
}

export function endGlimpse() {
  stopGlimpsing();
  now.glimpse = null;
}
