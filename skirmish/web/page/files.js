// Opening, saving and downloading.

import { choose, tell } from "./dialogs.js";
import { byId } from "./dom.js";
import { isNewTab, storedWork } from "./drafts.js";
import { keepSent, kept, pictureCalled, retryMissingPictures } from "./pictures.js";
import { askAgain, edit, inTurn, replaceText, setting } from "./scenario.js";
import { asBase64, ask, Refusal, request } from "./server.js";
import { isUnsaved, now, work } from "./state.js";
import { fitBoard } from "./view.js";

// In place of a stamp, once the page holds some other scenario than the file's.
const ANOTHER = "another";

const background = () => now.answer?.table.board?.background;
const stem = () => now.file.name.replace(/\.[^.]*$/, "");

/** The file as it is on disk, or else the work that this browser has kept on it. */
export async function start() {
  /** @type {OnDisk} */
  const disk = await ask("file");
  now.file = disk;
  await keepSent(disk.picture);
  const stored = storedWork();
  Object.assign(work, stored ?? { text: disk.text, savedText: disk.text, stamp: disk.stamp });
  if (!stored && disk.notes.length) tell(disk.notes.join(" "));
  if (stored && isNewTab() && work.text !== disk.text) {
    tell(
      `This is the table as this browser last had it. The menu can ${disk.stamp === "absent" ? "start an empty one" : "go back to the file"}.`,
    );
  }
  await askAgain();
  if (!now.answer) await inTurn(() => takeUp(disk));
  return disk;
}

/** @param {OnDisk} disk */
async function takeUp(disk) {
  await keepSent(disk.picture);
  await replaceText(disk.text, work.dispute);
  Object.assign(work, { savedText: work.text, stamp: disk.stamp });
}

/** A newer file is never hidden behind old work, and unsaved work is never dropped without a word.
 * @param {OnDisk} disk */
export async function catchUpWith(disk) {
  if (disk.stamp === work.stamp || disk.stamp === "absent" || disk.text === work.savedText) return;
  if (isUnsaved() && disk.text !== work.text) {
    const words = "It is newer than the unsaved changes in this browser. If you open it, Undo brings them back.";
    const choices = ["Open the newer file", "Keep my changes"];
    if ((await choose(`${disk.name} has changed on disk`, words, choices)) !== choices[0]) return;
  }
  await inTurn(() => takeUp(disk));
  tell(`${disk.name} has changed on disk, and this is the new version.`);
}

export function watchFiles() {
  const input = /** @type {HTMLInputElement} */ (byId("scenario-file"));
  input.addEventListener("change", async () => {
    const files = [...(input.files ?? [])].sort((a, b) => Number(isPicture(a)) - Number(isPicture(b)));
    input.value = "";
    for (const file of files) await open(file);
  });
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && now.file.can_save && !isUnsaved()) ask("file").then(catchUpWith, () => {});
  });
}

/** @param {File} file */
const isPicture = (file) => file.type.startsWith("image/");

export const pickFile = () => byId("scenario-file").click();

/** @param {File} file */
const open = (file) =>
  inTurn(async () => {
    /** @type {Opened} */
    const { text, picture, notes } = await ask(`open?${new URLSearchParams({ name: file.name })}`, file);
    await keepSent(picture);
    if (!text) {
      edit(setting(["board"], [[["background"], picture?.name]]));
      return;
    }
    await begin(text);
    tell([`Opened ${file.name}.`, ...notes].join(" "));
  });

export const revert = () => inTurn(async () => takeUp(await ask("file")));

export const startAfresh = () => inTurn(() => begin(now.file.blank));

/** @param {string} text */
async function begin(text) {
  await replaceText(text, {});
  if (now.file.can_save && work.stamp !== "absent" && isUnsaved()) work.stamp = ANOTHER;
  fitBoard();
}

export const save = () => (now.file.can_save ? inTurn(() => saveOver(work.stamp)) : download());

/** @param {string} stamp @returns {Promise<void>} */
async function saveOver(stamp) {
  const { name } = now.file;
  const picture = await kept(background() ?? "");
  try {
    const saved = await ask("save", { text: work.text, stamp, picture: picture && (await asBase64(picture)) });
    Object.assign(work, { stamp: saved.stamp, savedText: work.text });
    retryMissingPictures();
    const mistakes = saved.errors ? " It has mistakes, which are listed under Table." : "";
    const failing = saved.failing.length ? ` Cases that no longer hold: ${saved.failing.slice(0, 5).join("; ")}.` : "";
    tell(`Saved ${name}.${mistakes}${failing}`);
  } catch (error) {
    if (!(error instanceof Refusal && error.stamp)) throw error;
    const [title, words] =
      stamp === ANOTHER
        ? [`Replace ${name}?`, "This table did not come from that file, and saving replaces what it holds."]
        : [`${name} has changed on disk`, "Saving would overwrite those changes with this table."];
    const choice = await choose(title, words, ["Cancel", "Download mine", "Open the file", "Overwrite"]);
    if (choice === "Download mine") download();
    if (choice === "Open the file") await takeUp(await ask("file"));
    if (choice === "Overwrite") await saveOver(error.stamp);
  }
}

/** @param {Blob} blob @param {string} name */
function offer(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const download = () =>
  inTurn(async () => {
    const name = /\.(ya?ml|json)$/i.test(now.file.name) ? now.file.name : `${stem()}.yaml`;
    offer(new Blob([work.text], { type: "application/yaml" }), name);
    if (!now.file.can_save) work.savedText = work.text;
    if (background())
      tell("Its background is a file of its own: download that from the menu, and keep the two together.");
  });

export const downloadBackground = () =>
  inTurn(async () => {
    const name = background();
    if (name) offer(await pictureCalled(name), name);
  });

export const downloadRuling = () =>
  inTurn(async () => {
    const name = background();
    const picture = name && (await pictureCalled(name).then(asBase64, () => null));
    const response = await request("picture", { text: work.text, dispute: work.dispute, picture });
    offer(await response.blob(), `${stem()}-ruling.svg`);
  });
