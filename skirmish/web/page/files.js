// Opening, saving and downloading.

import { edit, setting } from "./changes.js";
import { choose, tell } from "./dialogs.js";
import { byId, h } from "./dom.js";
import { loadPhoto } from "./photo.js";
import { pictureCalled, sendPicture } from "./pictures.js";
import { ask, fromBase64, request } from "./server.js";
import { now, update, work } from "./state.js";
import { useTyped } from "./text-form.js";
import { pickTool, sides } from "./tools.js";
import { fitBoard } from "./view.js";
import { busyWith } from "./waiting.js";

const background = () => now.live.table.board?.background;
const stem = () => now.live.file.name.replace(/\.[^.]*$/, "");

export function watchFiles() {
  const input = /** @type {HTMLInputElement} */ (byId("scenario-file"));
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    open(files.find((file) => !isPicture(file)) ?? null, files.find(isPicture) ?? null);
  });
}

/** @param {File} file */
const isPicture = (file) => /\.(png|jpe?g|gif|webp|hei[cf])$/i.test(file.name);

export const pickFile = () => byId("scenario-file").click();

/** @param {File} file @returns {Promise<Opened>} */
const read = (file) => ask(`open?${new URLSearchParams({ name: file.name })}`, file);

/** Nothing changes unless both can be read.
 * @param {File | null} scenario @param {File | null} picture */
async function open(scenario, picture) {
  /** @type {(Opened | null)[]} */
  let found = [];
  await busyWith(async () => {
    found = await Promise.all([scenario && read(scenario), picture && read(picture)]);
  });
  const [table, image] = found;
  if (scenario && table?.is_a_cast) {
    await addCast(table.text, scenario.name);
  } else if (scenario && table) {
    if (!(await mayReplace(`Open ${scenario.name}?`, "Open it"))) return;
    await busyWith(() => begin(table, scenario.name, image?.picture ?? null));
  } else if (picture && image?.picture) {
    const [sent, choices] = [image.picture, ["Cancel", "Straighten a photo", "Stretch it over the board"]];
    const words = "A plan can be stretched to fit the board. A photo must be straightened, or its distances are wrong.";
    const choice = await choose(`${picture.name} is a picture`, words, choices);
    if (choice === choices[1]) loadPhoto(picture);
    if (choice === choices[2]) await busyWith(() => layUnder(sent));
  }
}

/** @param {string} text @param {string} name */
async function addCast(text, name) {
  const words = "Its profiles are added to this table, and offered under Models. Whose are they?";
  const [neither, cancel] = ["No side", "Cancel"];
  const side = await choose(`${name} is a cast`, words, [...sides(), neither, cancel]);
  if (!side || side === cancel) return;
  const { made, notice } = await edit({ do: "add_cast", text, name, side: side === neither ? null : side });
  if (!notice) return;
  pickTool("model");
  if (made) update({ adding: `profile ${made}`, side: side === neither ? work.side : side });
  await choose(`Added ${name}`, h("div", {}, ...notice.split("\n").map((line) => h("p", {}, line))), ["OK"]);
}

/** @param {Opened} table @param {string} name @param {SentPicture | null} picture */
async function begin({ text, picture: own, notes }, name, picture) {
  if (own) await sendPicture(fromBase64(own.data));
  if ((await edit({ do: "begin", text, name })).refusal) return;
  fitBoard();
  if (picture && (await layUnder(picture)).refusal) return;
  tell([`Opened ${name}${picture ? ", with its picture stretched over the board" : ""}.`, ...notes].join(" "));
}

/** @param {SentPicture} picture */
async function layUnder(picture) {
  if (!now.live.table.board) throw new Error("a picture covers the board, so give the board a size under Table first");
  return edit(setting(["board"], [[["background"], await sendPicture(fromBase64(picture.data))]]));
}

/** @param {string} title @param {string} label */
async function mayReplace(title, label) {
  if (!now.live.file.has_work && now.live.here.length < 2) return true;
  const words =
    "It takes the place of this table for every player, with any unsaved changes. Your Undo brings it back.";
  return (await choose(title, words, ["Cancel", label])) === label;
}

export async function revert() {
  if (await mayReplace(`Go back to ${now.live.file.name}?`, "Go back")) await edit({ do: "revert" });
}

export async function startAfresh() {
  if (await mayReplace("Start an empty table?", "Start it")) await edit({ do: "begin" }).then(fitBoard);
}

/** What is typed under Text is part of what the player means to save. */
async function hasTypedGoneIn() {
  await useTyped();
  if (work.typed) tell(`Nothing is saved, as the typed text is refused. ${now.refusal}`, { bad: true });
  return !work.typed;
}

export async function save() {
  if (!now.live.file.can_save) return download();
  if (!work.typed || (await hasTypedGoneIn())) await saveOver(null);
}

/** @param {string | null} over */
async function saveOver(over, as_utf8 = false) {
  const { obstacle } = await edit({ do: "save", over, as_utf8 });
  const [{ name, state }, stamp] = [now.live.file, obstacle?.stamp];
  if (obstacle?.encoding) {
    const words =
      "The file's own encoding cannot keep the letters that you have typed. Every name will be saved as it shows here, " +
      "so if any looks wrong, cancel, and save the file as UTF-8 in a text editor first.";
    const choice = await choose(`Save ${name} as UTF-8?`, words, ["Cancel", "Save as UTF-8"]);
    if (choice === "Save as UTF-8") await saveOver(over, true);
  }
  if (!stamp) return;
  const [title, words, more] =
    state === "another"
      ? [`Replace ${name}?`, "This table did not come from that file, and saving replaces what it holds.", []]
      : [`${name} has changed on disk`, "Saving would overwrite those changes with this table.", ["Keep both"]];
  const choice = await choose(title, words, ["Cancel", ...more, "Download ours", "Overwrite"]);
  if (choice === "Download ours") download();
  if (choice === "Keep both" && !(await edit({ do: "keep_both" })).refusal) await saveOver(null);
  if (choice === "Overwrite") await saveOver(stamp);
}

/** @param {Blob} blob @param {string} name */
export function offerDownload(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** It works offline too, and is then the table as this page last had it. */
export async function download() {
  if (now.link === "live") {
    if (work.typed && !(await hasTypedGoneIn())) return;
    await edit(() => undefined); // after whatever is still on its way
  }
  const name = /\.(ya?ml|json)$/i.test(now.live.file.name) ? now.live.file.name : `${stem()}.yaml`;
  offerDownload(new Blob([now.live.text], { type: "application/yaml" }), name);
  if (work.outbox.length || work.typed)
    tell("It is without the changes that this page has yet to send.", { bad: true });
  else if (background()) tell("Its background is a file of its own: download that from the menu, and keep both.");
}

export const downloadBackground = () =>
  busyWith(async () => {
    const name = background();
    if (name) offerDownload(await pictureCalled(name), name);
  });

export const downloadLog = () => busyWith(async () => offerDownload(await request("table/log"), `${stem()}-log.txt`));

export const downloadRuling = () =>
  busyWith(async () => {
    const { text_revision, dispute } = now.live;
    offerDownload(await request("picture", { revision: text_revision, dispute }), `${stem()}-ruling.svg`);
  });
