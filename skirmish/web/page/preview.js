// What a drag would make of the table. Only this page sees it, and nothing changes until the drop.

import { ask, Refusal } from "./server.js";
import { now, refresh, refreshSoon, work } from "./state.js";
import { waitAfresh } from "./waiting.js";

/** @typedef {{change?: Change, target?: Point}} Proposal */
/** @type {Proposal | null} */
let proposal = null;
let isDue = false;
let asking = new AbortController();

/** Of those that pile up during a drag, only the last is asked about.
 * @param {Proposal} wanted */
export function showPreview(wanted) {
  proposal = wanted;
  const { change } = wanted;
  now.held = change?.do === "move" ? { id: String(change.id), at: /** @type {Point} */ (change.at) } : null;
  refreshPreview();
  if (now.held) refreshSoon();
}

export async function refreshPreview() {
  isDue = true;
  if (now.isPreviewing) return;
  const { signal } = asking;
  while (isDue && proposal && now.link === "live" && !signal.aborted) {
    [isDue, now.isPreviewing] = [false, true];
    waitAfresh();
    const found = await fetchPreview(proposal, signal);
    if (signal.aborted) return;
    Object.assign(now, { preview: found, isPreviewing: false, isSlow: false, held: isDue ? now.held : null });
    refresh();
  }
}

/** @param {Proposal} it @param {AbortSignal} signal @returns {Promise<Shown | null>} */
async function fetchPreview({ change, target }, signal) {
  const { topic, text_revision, dispute, terrain, table } = now.live;
  const shot = { ...dispute, ...(target && { target, dice: null, seed: null }) };
  const question = { revision: text_revision, change, dispute: shot, scale: work.view?.scale };
  try {
    const answer = await ask("preview", question, signal);
    return { ...answer, topic, terrain: answer.terrain ?? terrain, table: { ...answer.table, sides: table.sides } };
  } catch (error) {
    // A shape that is impossible on the way may yet end well.
    return error instanceof Refusal && now.preview?.topic === topic ? now.preview : null;
  }
}

/** The last one stays in view, until the table that it led to comes. */
export function freezePreview() {
  asking.abort();
  [asking, proposal, now.isPreviewing] = [new AbortController(), null, false];
}

export function endPreview() {
  freezePreview();
  now.preview = now.held = null;
}
