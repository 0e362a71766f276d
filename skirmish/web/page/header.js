// The header: the table's name and how it stands, Undo, Save and the menu.

import { undoOrRedo, untraced } from "./changes.js";
import { tell } from "./dialogs.js";
import { byId, h, show } from "./dom.js";
import { button, iconButton } from "./fields.js";
import { download, downloadBackground, downloadLog, pickFile, revert, save, startAfresh } from "./files.js";
import { showKeys } from "./keys.js";
import { LINK_WORDS } from "./link.js";
import { isUnsaved, now, refresh, work } from "./state.js";

export function showHeader() {
  const { file, table, you } = now.live;
  const [title, [words, why]] = [table.name ?? "skirmish", status()];
  document.title = `${isUnsaved() ? "• " : ""}${title} – skirmish`;
  byId("header").className = why ? "troubled" : "";
  /** @param {"undo" | "redo"} way @param {string} label @param {boolean} isTracing */
  function travelling(way, label, isTracing) {
    const what = isTracing ? "a corner" : you[way];
    const disabled = !what && !work.outbox.length && !(way === "undo" && you.has_forgotten);
    return iconButton(way, label, () => undoOrRedo(way), { disabled, title: what ? `${label}: ${what}` : label });
  }
  show(
    byId("header"),
    h("img", { src: "icon.svg", alt: "" }),
    h(
      "div",
      { class: "title", onclick: () => tell(why || words) },
      h("h1", {}, title),
      h("p", { id: "status", role: "status", title: why || null }, words),
    ),
    travelling("undo", "Undo", work.trace.length > 0),
    travelling("redo", "Redo", untraced.length > 0),
    button(file.can_save ? "Save" : "Download", save, { class: isUnsaved() ? "save due" : "save" }),
    iconButton("menu", "Menu", () => setMenu(!now.menuOpen), { "aria-expanded": now.menuOpen }),
    now.menuOpen && menu(),
  );
}

/** With more to say, if something is amiss.
 * @returns {[words: string, why?: string]} */
function status() {
  const [{ name, can_save, state, is_kept }, unsent] = [now.live.file, work.outbox.length];
  const [trouble, why] = LINK_WORDS[now.link];
  if (trouble) return [trouble, why];
  if (now.isSlow && (unsent || now.jobs)) return ["Waiting…"];
  if (now.refusal) return ["Last change refused", now.refusal];
  if (work.typed) return ["Unsaved: typed text"];
  if (!can_save) return [is_kept ? "Kept by the server" : "Not kept: download it"];
  if (state === "changed") return ["Changed on disk", `${name} has changed on disk. Save asks before it overwrites.`];
  if (state === "deleted") return ["Deleted from disk", `${name} is no longer there. Save makes it again.`];
  if (isUnsaved() || unsent) return [`Unsaved: ${name}`];
  return [state === "new" ? `${name} is new` : `Saved: ${name}`];
}

/** @param {boolean} open */
function setMenu(open) {
  now.menuOpen = open;
  refresh();
}

function menu() {
  const { file, table } = now.live;
  return h(
    "div",
    { class: "veil", "data-key": "menu", onclick: () => setMenu(false) },
    h(
      "div",
      { class: "menu" },
      button("Open a scenario, a map or a cast…", pickFile),
      button("Start an empty table", startAfresh),
      file.stamp !== "absent" && button(`Go back to ${file.name}`, revert),
      button("Download the scenario", download),
      table.board?.background && button("Download the background", downloadBackground),
      button("Download the log", downloadLog),
      button("Keys", showKeys),
    ),
  );
}
