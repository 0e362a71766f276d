// The scenario's text and its history. Questions go to the server one at a time, so no answer is ever stale.

import { complain, tell } from "./dialogs.js";
import { ask } from "./server.js";
import { modelCalled, now, pieceCalled, refresh, work } from "./state.js";

const MOST_UNDOS = 200;

let queue = Promise.resolve();
let waiting = 0;
/** @type {Change | null} */
let previewed = null;

/** Runs the job after those before it. A failure is told to the players.
 * @param {() => Promise<unknown>} job */
export function inTurn(job) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue
    .then(job)
    .catch(complain)
    .then(refresh)
    .catch(complain)
    .then(() => {
      waiting -= 1;
      document.body.ariaBusy = String(waiting > 0);
    });
  return queue;
}

/** @returns {Moment} */
const moment = () => ({ text: work.text, dispute: work.dispute, selected: work.selected });

/** @param {Moment} at @param {Change} [change] */
async function consult({ text, dispute }, change, preview = false) {
  const [scale, terrain_stamp] = [work.view?.scale, now.answer?.terrain_stamp];
  /** @type {Answer} */
  const answer = await ask("answer", { text, dispute, change, preview, scale, terrain_stamp });
  now.answer = answer;
  now.drawnAt = answer.ruling?.is_whole ? scale : undefined;
  now.terrain = answer.terrain ?? now.terrain;
  return answer;
}

/** @param {Moment} to @param {Change} [change] */
async function arrive(to, change) {
  const answer = await consult(to, change);
  Object.assign(work, { text: answer.text, dispute: answer.dispute });
  if (modelCalled(answer.made) || pieceCalled(answer.made)?.owner === answer.made) work.selected = answer.made;
  if (!modelCalled(work.selected) && !pieceCalled(work.selected)) work.selected = null;
  if (answer.notice) tell(answer.notice);
}

/** @param {Moment} to @param {Change} [change] */
async function advance(to, change) {
  const before = moment();
  await arrive(to, change);
  if (work.text !== before.text) Object.assign(work, { undo: [...work.undo, before].slice(-MOST_UNDOS), redo: [] });
}

/** One step of history. A function is called when its turn comes, so that it sees the steps before it.
 * @param {Change | (() => Change | undefined)} change */
export function edit(change) {
  previewed = null;
  return inTurn(() =>
    advance(moment(), typeof change === "function" ? change() : change).catch(async (error) => {
      await consult(moment()); // takes back any preview
      throw error;
    }),
  );
}

/** @param {Path} path @param {Values} values @returns {Change} */
export const setting = (path, values) => ({ do: "set", path, values });

/** For a form's fields: gives the handler that sets a key under this path.
 * @param {Path} path @returns {(...key: Path) => (value: unknown) => unknown} */
export const setter =
  (path) =>
  (...key) =>
  (value) =>
    edit(setting(path, [[key, value === "" ? null : value]]));

/** Shows a change without making it. Of those that pile up during a drag, only the last is asked about.
 * @param {Change} change */
export function preview(change) {
  const queued = previewed !== null;
  previewed = change;
  if (queued) return;
  inTurn(async () => {
    const latest = previewed;
    previewed = null;
    // A shape that is impossible on the way is no fault, if it ends well.
    if (latest) await consult(moment(), latest, true).catch(() => {});
  });
}

export function askAgain() {
  previewed = null;
  return inTurn(() => arrive(moment()));
}

/** Only within `inTurn`.
 * @param {string} text @param {Dispute} dispute */
export const replaceText = (text, dispute) =>
  advance({ text, dispute: { ...dispute, dice: null, seed: null }, selected: work.selected });

/** Any change to the dispute takes back its dice, unless it gives some.
 * @param {Dispute | ((dispute: Dispute) => Dispute | null)} changes */
export const dispute = (changes) =>
  inTurn(async () => {
    const made = typeof changes === "function" ? changes(work.dispute) : changes;
    if (made) await arrive({ ...moment(), dispute: { ...work.dispute, dice: null, seed: null, ...made } });
  });

/** The players' next die, if one is wanted.
 * @param {number} face */
export const enterDie = (face) =>
  dispute(({ dice }) => (now.answer?.ruling?.next_die ? { dice: [...(dice ?? []), face] } : null));

/** @param {"undo" | "redo"} way */
export const travel = (way) =>
  inTurn(async () => {
    const [here, there] = [moment(), work[way].at(-1)];
    if (!there) return;
    work.selected = there.selected;
    await arrive(there);
    work[way].pop();
    work[way === "undo" ? "redo" : "undo"].push(here);
  });
