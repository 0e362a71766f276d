// Opening, saving and downloading.

import { edit, refuseOffline, setting } from "./changes.js";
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
  if (!refuseOffline() && (!work.typed || (await hasTypedGoneIn()))) await saveOver(null);
}

/** `news` is what the player has just been told, and has had no time to read.
 * @param {string | null} over */
async function saveOver(over, as_utf8 = false, news = "") {
  const { obstacle, notice } = await edit({ do: "save", over, as_utf8 });
  if (news && notice) tell(`${news} ${notice}`);
  const [{ name, state }, stamp] = [now.live.file, obstacle?.stamp];
  if (obstacle?.encoding) {
    const words =
      "The file's own encoding cannot keep the letters that you have typed. Every name will be saved as it shows here, " +
      "so if any looks wrong, cancel, and save the file as UTF-8 in a text editor first.";
    const choice = await choose(`Save ${name} as UTF-8?`, words, ["Cancel", "Save as UTF-8"]);
    if (choice === "Save as UTF-8") await saveOver(over, true, news);
  }
  if (!stamp) return;
  const [title, words, more] =
    state === "another"
      ? [`Replace ${name}?`, "This table did not come from that file, and saving replaces what it holds.", []]
      : [`${name} has changed on disk`, "Saving would overwrite those changes with this table.", ["Keep both"]];
  const choice = await choose(title, words, ["Cancel", ...more, "Download ours", "Overwrite"]);
  if (choice === "Download ours") download();
  const joined = choice === "Keep both" && (await edit({ do: "keep_both" }));
  if (joined && !joined.refusal) await saveOver(null, false, joined.notice ?? "");
  if (choice === "Overwrite") await saveOver(stamp);
}

/** Returns a remark if the name had to change. On plain http, Chrome blocks all but text and photos.
 * @param {string} text @param {string} name */
export function offerScenario(text, name) {
  const isBlocked = !isSecureContext && !/\.json$/i.test(name);
  offerDownload(
    new Blob([text], { type: isBlocked ? "text/plain" : "application/yaml" }),
    isBlocked ? `${name}.txt` : name,
  );
  return isBlocked
    ? `It is called ${name}.txt, as browsers block a .yaml from this address. Open takes it as it is.`
    : "";
}

/** @param {Blob} drawing @returns {Promise<Blob>} */
async function convertToPng(drawing) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(drawing) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((done, fail) =>
    canvas.toBlob((it) => (it ? done(it) : fail(new Error("the picture is too large")))),
  );
}

/** @param {Blob} blob @param {string} name */
function offerDownload(blob, name) {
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
  const isPart = work.outbox.length > 0 || work.typed !== null;
  const remarks = [
    offerScenario(now.live.text, name),
    isPart && "It is without what this page has yet to send.",
    background() && "Its background is a file of its own: download that from the menu, and keep both.",
  ];
  tell(remarks.filter(Boolean).join(" "), { bad: isPart });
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
    const drawing = await request("picture", { revision: text_revision, dispute });
    if (isSecureContext) offerDownload(drawing, `${stem()}-ruling.svg`);
    else offerDownload(await convertToPng(drawing), `${stem()}-ruling.png`);
  });
