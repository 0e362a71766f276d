// Taking in what the server says, and telling the player what the others have done.

import { mention, tell } from "./dialogs.js";
import { hangUp } from "./link.js";
import { retryMissingPictures } from "./pictures.js";
import { endPreview, refreshPreview } from "./preview.js";
import { followRenaming, now, refreshSoon, work } from "./state.js";
import { getStorage, keepWork, remember } from "./storage.js";
import { waitAfresh } from "./waiting.js";

/** @param {Broadcast} broadcast @param {boolean} isFirst */
export function receiveBroadcast({ table, ruled }, isFirst) {
  if (table && now.live && table.file.key !== now.live.file.key) return switchTable(table.file.name);
  if (table) adoptTable(table, isFirst);
  if (ruled) Object.assign(now, { ruling: ruled.ruling, isRuled: true });
  if (now.isRuled) now.shot = now.live.shot;
  if (!table && !ruled) return;
  waitAfresh();
  refreshSoon();
}

/** Nothing that was meant for one table is done to another.
 * @param {string} name */
function switchTable(name) {
  const unsent = work.outbox.length ? " Your last change waits in this tab for the old one." : "";
  remember(getStorage("sessionStorage"), "skirmish word", `The server now has another table, ${name}.${unsent}`);
  hangUp(); // or the ruling that follows would revive the link, and the unsent changes would be sent and refused
  now.link = "offline";
  keepWork();
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true });
  location.reload();
}

/** @param {NonNullable<Broadcast["table"]>} table @param {boolean} isFirst */
function adoptTable(table, isFirst) {
  const last = /** @type {Live | null} */ (now.live);
  now.live = { ...table, terrain: table.terrain ?? last?.terrain ?? [] };
  if (!last) return;
  if (isFirst || table.topic !== last.topic) {
    now.isRuled = false;
    now.ruling = now.preview ? now.preview.ruling : now.ruling;
    if (now.dragging) refreshPreview();
    else endPreview();
  }
  if (isFirst || table.file.stamp !== last.file.stamp) retryMissingPictures();
  const entries = table.log.filter((entry) => entry.revision > last.revision).toReversed();
  for (const { renaming } of entries) if (renaming) followRenaming(renaming);
  forgetWhatHasGone();
  reportChanges(entries.filter((entry) => entry.player !== table.you.number));
}

export function forgetWhatHasGone() {
  const { table, terrain } = now.live;
  const ids = new Set([
    ...table.models.map(({ id }) => id),
    ...[...terrain, ...table.plans].flatMap(({ id, owner }) => [id, owner]),
  ]);
  if (work.selected !== null && !ids.has(work.selected)) work.selected = null;
  now.unclear = now.unclear.filter((id) => ids.has(id));
}

/** @param {LogEntry[]} entries */
function reportChanges(entries) {
  const mine = entries.findLast((entry) => entry.over.includes(now.live.you.number));
  const clearing = entries.findLast((entry) => entry.cleared_dice);
  // One who has been away must not miss a wound, nor that it was undone.
  const news = entries.filter((entry) => entry === entries.at(-1) || entry.tells_of_a_hit).slice(-3);
  if (clearing) tell(`${clearing.name} ${clearing.words}. ${clearing.details[0]}`);
  else if (mine) tell(`${mine.name} ${mine.words}. That came after your change to it.`);
  else if (news.length) mention(news.map((it) => `${it.name} ${it.words}.`).join(" "));
}
