// The player's changes. Each is on its way until the server has said what became of it, and none is taken offline.

import { tell, toSentence } from "./dialogs.js";
import { releaseFields } from "./dom.js";
import { dropLink, link, until, whileLinked } from "./link.js";
import { endPreview } from "./preview.js";
import { ask, Refusal, Unreachable } from "./server.js";
import { modelCalled, now, pieceCalled, refresh, refreshSoon, update, work } from "./state.js";
import { freshToken, keepWork, player } from "./storage.js";
import { waitAfresh } from "./waiting.js";

// These mean nothing unless the shot is still the one that the player saw.
const ON_THE_SHOT = ["roll", "enter_dice", "die", "back_a_die", "clear_dice", "apply", "keep_case"];
const LEAVE_THE_SELECTION = ["rename", "add_window", "add_door"];
const LEAVE_A_REFUSAL = ["save", "attacker", "target", "either"];

const OFFLINE = "That was not done, as the page was offline.";
const DROPPED = "The link was lost, and only the first change that was on its way was sent. See the Log.";
const UNKNOWN = "The link was lost twice, so your last change may not have been made. See the Log.";
const PATIENCE = [8000, 120_000]; // milliseconds, for a change's first sending and its second

/** What a reload cannot keep.
 * @type {Map<Unsent, {remake: (() => Change | undefined) | null, done: (outcome: Outcome) => void, selections: number}>} */
const callers = new Map();
let isSending = false;

/** Returns whether the page is offline, and if so tells the player that nothing was done. */
export function refuseOffline() {
  if (now.link === "live") return false;
  tell(OFFLINE, { bad: true, passing: true });
  refreshSoon();
  return true;
}

/** A function is called again when its turn comes, so that it sees the changes before it.
 * Changes with the same `run` are undone together, a `ghost` shows one that has to wait, and `seen` is the revision
 * at which the player began it.
 * @param {Change | (() => Change | undefined)} change @param {{run?: string, ghost?: Ghost, seen?: number}} [how]
 * @returns {Promise<Outcome>} */
export function edit(change, how = {}) {
  if (refuseOffline()) return Promise.resolve({ refusal: OFFLINE });
  const remake = typeof change === "function" ? change : null;
  /** @type {Unsent} */
  const unsent = {
    id: freshToken(),
    seen: now.live.revision,
    change: typeof change === "function" ? change() : change,
    ...how,
  };
  if (ON_THE_SHOT.includes(unsent.change?.do ?? "")) unsent.shot = now.shot;
  if (!work.outbox.length) waitAfresh();
  work.outbox.push(unsent);
  keepWork();
  return new Promise((done) => {
    callers.set(unsent, {
      remake: work.outbox.length > 1 ? remake : null,
      done,
      selections: now.selections,
    });
    sendAll();
    refresh();
  });
}

export function watchOutbox() {
  link.addEventListener("change", () => now.link === "live" || endPreview());
  sendAll();
}

async function sendAll() {
  if (isSending) return;
  isSending = true;
  while (work.outbox.length) {
    const [unsent] = work.outbox;
    const caller = callers.get(unsent);
    if (caller?.remake) [unsent.change, caller.remake] = [caller.remake(), null];
    keepWork();
    let outcome = unsent.change ? await send(unsent, PATIENCE[0]) : {};
    const dropped = outcome ? [] : work.outbox.splice(1);
    outcome ??= (await send(unsent, PATIENCE[1])) ?? { refusal: UNKNOWN };
    work.outbox.shift();
    conclude(unsent, outcome);
    for (const later of dropped) conclude(later, { refusal: DROPPED });
  }
  isSending = false;
}

/** Null if the link was lost. To send it again is safe, as the server knows it by its id.
 * @param {Unsent} unsent @param {number} patience @returns {Promise<Outcome | null>} */
async function send({ ghost, ...submission }, patience) {
  if (now.link !== "live") await until(() => now.link === "live");
  const [signal, timer] = [whileLinked(), setTimeout(dropLink, patience)];
  try {
    const receipt = await ask("table/change", { ...submission, player, table: now.live.file.key }, signal);
    await until(() => now.live.revision >= receipt.revision || signal.aborted);
    return signal.aborted ? null : receipt;
  } catch (error) {
    if (!(error instanceof Unreachable)) {
      return { refusal: toSentence(error), obstacle: error instanceof Refusal ? error.obstacle : undefined };
    }
    if (!signal.aborted) dropLink();
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Unsent} unsent @param {Outcome} outcome */
function conclude(unsent, outcome) {
  const [{ made, notice, refusal, obstacle }, caller, what] = [outcome, callers.get(unsent), unsent.change?.do ?? ""];
  const isAZone = [unsent.change?.section, String(unsent.change?.path)].includes("zones");
  const thing = made && isAZone ? ` ${made}` : (made ?? null);
  const isAThing = modelCalled(thing) || pieceCalled(thing);
  if (isAThing && !LEAVE_THE_SELECTION.includes(what) && caller?.selections === now.selections) work.selected = thing;
  if (refusal && !(obstacle && caller)) {
    now.refusal = toSentence(refusal);
    tell(now.refusal, { bad: true });
  } else if (what === "save" && now.refusal && notice) {
    tell(`${notice} It is without your last change: ${now.refusal}`, { bad: true });
    now.refusal = "";
  } else if (notice && what !== "add_cast") {
    tell(notice);
  }
  // The shot that the player's own change has led to is as good as seen.
  for (const each of [now, ...work.outbox])
    if (outcome.shots && each.shot === outcome.shots[0]) each.shot = outcome.shots[1];
  if (what === "retype" && !refusal) noteTypedHasGoneIn(String(unsent.change?.text));
  if (!refusal && what && !LEAVE_A_REFUSAL.includes(what)) now.refusal = "";
  if (!now.dragging && !work.outbox.length) endPreview();
  callers.delete(unsent);
  caller?.done(outcome);
  keepWork();
  waitAfresh();
  refreshSoon();
}

/** Whatever has been typed since is a change to that.
 * @param {string} text */
function noteTypedHasGoneIn(text) {
  const isAll = work.typed?.text === text.replaceAll("\r\n", "\n");
  work.typed = work.typed && !isAll ? { ...work.typed, base: text } : null;
  now.inTheBox = null;
}

/** Once nothing is on its way, every field shows what the table has, and not what was typed and refused. */
export const keepFieldsTrue = () => work.outbox.length || releaseFields();

/** @param {Path} path @param {Values} values @returns {Change} */
export const setting = (path, values) => ({ do: "set", path, values });

/** For a form's fields: gives the handler that sets a key under this path.
 * @param {Path} path @returns {(...key: Path) => (value: unknown) => unknown} */
export const setter =
  (path) =>
  (...key) =>
  (value) =>
    edit(setting(path, [[key, value === "" ? null : value]]));

/** The players' next die, if one is wanted.
 * @param {number} face */
export const enterDie = (face) =>
  (now.live.dispute.dice || work.outbox.at(-1)?.change?.do === "enter_dice") && edit({ do: "die", face });

/** The corners that Undo has taken off the outline that is being traced.
 * @type {Point[]} */
export const untraced = [];

/** While an outline is being traced, its corners are the latest changes.
 * @param {"undo" | "redo"} way */
export function undoOrRedo(way) {
  if (way === "undo" && work.trace.length) {
    untraced.push(...work.trace.slice(-1));
    return update({ trace: work.trace.slice(0, -1) });
  }
  if (way === "redo" && untraced.length) return update({ trace: [...work.trace, ...untraced.splice(-1)] });
  return edit({ do: way });
}
