// Unsaved work that this browser kept for the first release's page, in which each tab had a table of its own.

import { edit } from "./changes.js";
import { choose, tell } from "./dialogs.js";
import { offerScenario } from "./files.js";
import { readPicture, sendPicture } from "./pictures.js";
import { now, refresh, update } from "./state.js";
import { getStorage, recall } from "./storage.js";
import { fitBoard } from "./view.js";
import { busyWith } from "./waiting.js";

/** @typedef {{text: string, savedText?: string | null, stamp?: string, typed?: string | null} & Partial<Omit<Work, "typed">>} Earlier */

const key = () => `skirmish ${now.live.file.key}`;
const stores = () => [getStorage("sessionStorage"), getStorage("localStorage")];
/** @type {Earlier[] | undefined} */
let found;

/** With no file, a table was kept even once it had been downloaded.
 * @param {Earlier | null} it @returns {it is Earlier} */
function isUnsaved(it) {
  if (typeof it?.text !== "string") return false;
  if (typeof it.typed === "string" || it.trace?.length || it.photo?.open) return true;
  return it.text !== now.live.text && (it.text !== (it.savedText ?? it.text) || !now.live.file.can_save);
}

/** @returns {Banner | null} */
export function earlierWorkBanner() {
  found ??= stores()
    .map((it) => recall(it, key()))
    .filter(isUnsaved);
  const [first] = found;
  if (!first) return null;
  return {
    words: "This browser has unsaved work from an earlier version of skirmish.",
    choices: {
      "Put it on the table": () => busyWith(() => bringIn(first)),
      "Download it": () => tell(offerScenario(first.typed ?? first.text, "unsaved.yaml")),
      "Discard it": async () =>
        (await choose("Discard that work?", "It cannot be brought back.", ["Cancel", "Discard"])) === "Discard" &&
        forget(first),
    },
  };
}

/** Its changes join those that the table has had since, if it is known what it was made from.
 * @param {Earlier} it */
async function bringIn(it) {
  for (const name of new Set(it.text.match(/background-\w+\.\w+/g))) {
    const picture = await readPicture(name);
    if (picture) await sendPicture(picture);
  }
  const isFromTheFile = now.live.file.can_save && it.savedText && it.stamp !== "another";
  const joined = isFromTheFile && !(await edit({ do: "retype", text: it.text, base: it.savedText })).refusal;
  if (!joined && (await edit({ do: "begin", text: it.text, name: "work that a browser had kept" })).refusal) return;
  now.refusal = "";
  if (typeof it.typed === "string") update({ typed: { text: it.typed, base: it.text }, tab: "text" });
  if (it.trace?.length)
    update({ trace: it.trace, tool: "terrain", kind: it.kind ?? "wall", shape: it.shape ?? "line" });
  if (it.photo) update({ photo: { ...it.photo, open: false } });
  forget(it);
  fitBoard();
}

/** @param {Earlier} it */
function forget(it) {
  /** @param {Earlier | null} other */
  const isSame = (other) => other?.text === it.text && other.typed === it.typed;
  for (const each of stores()) if (isSame(recall(each, key()))) each?.removeItem(key());
  found = found?.filter((other) => !isSame(other));
  refresh();
}
