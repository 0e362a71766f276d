// From a photo: the steps from choosing it to laying it, straightened, under the board.

import { edit, setting } from "./changes.js";
import { dismiss, tell, toSentence } from "./dialogs.js";
import { byId, h, show } from "./dom.js";
import { button, buttons, choiceField, iconButton, row, textField, tickField } from "./fields.js";
import { addCorner, drawCorners, showPhoto } from "./photo-corners.js";
import { keepPhoto, PHOTO, readPicture, sendPicture } from "./pictures.js";
import { rounded } from "./points.js";
import { asBase64, ask, fromBase64, request } from "./server.js";
import { inPlay, now, refresh, work } from "./state.js";
import { pickTool } from "./tools.js";
import { fitBoard, roomForBoard } from "./view.js";
import { busyWith } from "./waiting.js";

/** @type {Record<string, {words: string, size?: [string, string]}>} */
const KNOWN = {
  board: { words: "the board" },
  mat: { words: "a mat, or the like" },
  a4: { words: "a sheet of A4", size: ["297mm", "210mm"] },
  letter: { words: "a sheet of US Letter", size: ["11", "8.5"] },
};
const dialog = /** @type {HTMLDialogElement} */ (byId("photo"));
const input = /** @type {HTMLInputElement} */ (byId("photo-file"));
let trouble = "";
let busy = false;

export function watchPhoto() {
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = "";
    if (file) loadPhoto(file);
  });
  dialog.addEventListener("close", () => change({ open: dialog.open }));
  if (work.photo?.open) openPhoto();
}

/** @param {File} file */
export const loadPhoto = (file) => busyWith(() => load(file).catch(reportTrouble));

/** @param {unknown} error */
function reportTrouble(error) {
  trouble = toSentence(error);
  tell(trouble, { bad: true });
}

/** @param {Partial<PhotoWork>} changes */
function change(changes) {
  if (work.photo) Object.assign(work.photo, changes);
  refresh();
}

/** The last photo comes back with its corners, to be adjusted. */
export function openPhoto() {
  if (!work.photo) return input.click();
  busyWith(async () => {
    const blob = await readPicture(PHOTO);
    if (blob) return reveal(blob);
    work.photo = null;
    input.click();
  });
}

/** @param {File} file */
async function load(file) {
  tell("Loading the photo…");
  const blob = await request("photo/upright", file);
  dismiss();
  await keepPhoto(blob);
  const { width, depth } = now.live.table.board ?? { width: 36, depth: 24 };
  /** @type {[string, string]} */
  const size = [String(rounded(width)), String(rounded(depth))];
  work.photo = { what: "board", size, ...work.photo, taps: [], zooms: [], swapped: false, open: true };
  await reveal(blob);
}

/** @param {Blob} blob */
async function reveal(blob) {
  trouble = "";
  if (!dialog.open) dialog.showModal();
  change({ open: true });
  await showPhoto(blob);
}

/** @param {PhotoWork} photo */
async function straighten({ taps, zooms, what, size, swapped }) {
  const picture = await asBase64((await readPicture(PHOTO)) ?? new Blob());
  const known = { size: KNOWN[what].size ?? size, is_board: what === "board" };
  const onScreen = zooms?.length === taps.length ? { zooms, screen: roomForBoard() } : {};
  const flat = await ask("photo/straighten", { picture, taps, swapped, ...known, ...onScreen });
  const background = await sendPicture(fromBase64(flat.picture.data));
  /** @type {Values} */
  const values = [
    [["board", "width"], flat.board[0]],
    [["board", "depth"], flat.board[1]],
    [["board", "background"], background],
    [["conventions", "tolerance"], flat.tolerance],
  ];
  dialog.close();
  if ((await edit(setting([], values))).refusal) return;
  tell(inPlay().length || now.live.terrain.length ? `${flat.note} What was on the board has not moved.` : flat.note);
  fitBoard();
  pickTool(inPlay().length ? "select" : "model");
}

/** @param {PhotoWork} photo */
function submit(photo) {
  [trouble, busy] = ["", true];
  refresh();
  busyWith(async () => {
    await straighten(photo).catch((error) => {
      trouble = toSentence(error);
    });
    busy = false;
  });
}

export function showPhotoForm() {
  const { photo } = work;
  if (!photo || !dialog.open) return;
  const left = 4 - photo.taps.length;
  const step = left ? `Tap its corners, in any order: ${left} to go.` : "Drag any corner that is off.";
  /** @type {[string, string][]} */
  const choices = Object.entries(KNOWN).map(([key, { words }]) => [key, words]);
  const sides = ["Width (inches)", "Depth (inches)"].map((label, axis) =>
    textField(label, photo.size[axis], (text) =>
      change({ size: axis ? [photo.size[0], text] : [text, photo.size[1]] }),
    ),
  );
  show(
    byId("photo-top"),
    h(
      "div",
      {},
      h("h2", {}, "Find something of known size"),
      h("p", { role: "status", class: trouble && "bad" }, trouble || step),
    ),
    iconButton("close", "Close", () => dialog.close()),
  );
  show(
    byId("photo-form"),
    row(
      choiceField("The corners of", photo.what, choices, (what) => change({ what })),
      ...(KNOWN[photo.what].size ? [] : sides),
    ),
    tickField("It came out stretched: swap its sides", photo.swapped, (swapped) => change({ swapped })),
    buttons(
      button("New photo", () => input.click()),
      left ? button("Add corner", addCorner) : button("Clear", () => change({ taps: [], zooms: [] })),
      button(busy ? "Working…" : "Straighten", () => submit(photo), { class: "primary", disabled: left > 0 || busy }),
    ),
  );
  drawCorners();
}
