// Questions that wait for an answer without stopping the game.

import { edit } from "./changes.js";
import { byId, h, show } from "./dom.js";
import { earlierWorkBanner } from "./earlier-work.js";
import { button, buttons } from "./fields.js";
import { revert, startAfresh } from "./files.js";
import { LINK_WORDS } from "./link.js";
import { now, refresh } from "./state.js";

const putOff = new Set();

export function showBanners() {
  const banner = shutOut() ?? changedOnDiskBanner() ?? restoredBanner() ?? earlierWorkBanner() ?? warningBanner();
  const choices = Object.entries(banner?.choices ?? {}).map(([label, act]) => button(label, act));
  show(
    byId("banner"),
    banner && h("div", { class: "arriving", "data-key": banner.words }, h("p", {}, banner.words), buttons(...choices)),
  );
}

/** @param {string} what */
const later = (what) => () => putOff.add(what) && refresh();

/** These do not mend themselves.
 * @returns {Banner | null} */
const shutOut = () =>
  ["shut out", "full"].includes(now.link) ? { words: LINK_WORDS[now.link][1], choices: {} } : null;

/** @returns {Banner | null} */
function changedOnDiskBanner() {
  const { name, state, stamp } = now.live.file;
  if (state !== "changed" || putOff.has(stamp)) return null;
  return {
    words: `${name} has changed on disk, and this table does not have those changes.`,
    choices: { "Keep both": () => edit({ do: "keep_both" }), "Open the file": revert, "Not now": later(stamp) },
  };
}

/** @returns {Banner | null} */
function restoredBanner() {
  const { name, stamp, restored: time, has_work } = now.live.file;
  if (!time || !has_work) return null;
  const when = new Date(1000 * time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const [label, act] = stamp === "absent" ? ["Start afresh", startAfresh] : [`Go back to ${name}`, revert];
  return {
    words: `This table has unsaved work from ${when}.`,
    choices: { "Go on with it": () => edit({ do: "resume" }), [label]: act },
  };
}

/** @returns {Banner | null} */
function warningBanner() {
  const words = now.live.file.warnings.find((it) => !putOff.has(it));
  return words ? { words, choices: { "I see": later(words) } } : null;
}
