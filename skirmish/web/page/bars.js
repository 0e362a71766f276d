// The header, the tools, and the strip of options over the board.

import { byId, h, show } from "./dom.js";
import { button, choiceField, icon, iconButton } from "./fields.js";
import { download, downloadBackground, pickFile, revert, save, startAfresh } from "./files.js";
import { floorChoice, heightChoice } from "./heights.js";
import { pickToolByKey, showKeys } from "./keys.js";
import { openPhoto } from "./photo.js";
import { edit, setter, travel } from "./scenario.js";
import { sightLegend } from "./sight.js";
import { isUnsaved, modelCalled, now, pieceCalled, refresh, update, work } from "./state.js";
import {
  canFinish,
  chosenSide,
  finishTrace,
  isDraggedOut,
  makeAttacker,
  makeTarget,
  pickTool,
  sides,
} from "./tools.js";
import { camera, fitBoard } from "./view.js";

const BASES = [20, 25, 28, 30, 32, 40, 50, 60];
/** @type {[string, string][]} */
const SHAPES = [
  ["rect", "rectangle"],
  ["circle", "circle"],
  ["polygon", "outline"],
  ["line", "line"],
];
const LINES = ["wall", "hedge", "barricade", "fence"];
const OUTLINES = ["woods", "hill"];

export function showBars() {
  show(byId("header"), ...header());
  show(byId("tools"), ...tools());
  show(byId("options"), heightOptions(), options());
  show(
    byId("corner"),
    h(
      "div",
      { class: "zoom" },
      iconButton("plus", "Zoom in", () => camera.zoom(1.4)),
      iconButton("minus", "Zoom out", () => camera.zoom(1 / 1.4)),
      iconButton("fit", "Fit the board", fitBoard),
    ),
    sightLegend(),
  );
}

function header() {
  const { name, can_save } = now.file;
  const title = now.answer?.table.name ?? "skirmish";
  const status = !can_save ? "Kept in this browser" : `${isUnsaved() ? "Unsaved" : "Saved"}: ${name}`;
  const isNew = can_save && work.stamp === "absent" && !isUnsaved();
  document.title = `${isUnsaved() ? "• " : ""}${title} – skirmish`;
  return [
    h("img", { src: "icon.svg", alt: "" }),
    h("div", { class: "title" }, h("h1", {}, title), h("p", { id: "status" }, isNew ? `${name} is new` : status)),
    iconButton("undo", "Undo", () => travel("undo"), { disabled: !work.undo.length }),
    iconButton("redo", "Redo", () => travel("redo"), { disabled: !work.redo.length }),
    button(can_save ? "Save" : "Download", save, { class: isUnsaved() ? "save due" : "save" }),
    iconButton("menu", "Menu", () => setMenu(!now.menuOpen), { "aria-expanded": now.menuOpen }),
    now.menuOpen && menu(),
  ];
}

/** @param {boolean} open */
function setMenu(open) {
  now.menuOpen = open;
  refresh();
}

function menu() {
  return h(
    "div",
    { class: "veil", onclick: () => setMenu(false) },
    h(
      "div",
      { class: "menu" },
      button("Open a scenario or a map…", pickFile),
      button("Start an empty table", startAfresh),
      work.stamp !== "absent" && button(`Go back to ${now.file.name}`, revert),
      button("Download the scenario", download),
      now.answer?.table.board?.background && button("Download the background", downloadBackground),
      button("Keys", showKeys),
    ),
  );
}

function tools() {
  /** @param {Parameters<typeof icon>[0]} name @param {string} label @param {boolean | null} on
   * @param {(event: MouseEvent) => unknown} onclick */
  const tool = (name, label, on, onclick) =>
    h("button", { type: "button", "aria-pressed": on, onclick }, icon(name), label);
  /** A click that no pointer made came from the keyboard.
   * @param {Work["tool"]} name */
  const picks = (name) => (/** @type {MouseEvent} */ event) => (event.detail ? pickTool : pickToolByKey)(name);
  return [
    tool("select", "Move", work.tool === "select", picks("select")),
    tool("model", "Models", work.tool === "model", picks("model")),
    tool("terrain", "Terrain", work.tool === "terrain", picks("terrain")),
    tool("photo", "Photo", null, openPhoto),
    tool("sight", "Sight", work.showSight, () => update({ showSight: !work.showSight })),
  ];
}

function options() {
  const done = button("Done", () => pickTool("select"));
  /** @param {Child[]} controls */
  const strip = (...controls) => h("div", { class: "strip", "data-key": work.tool }, ...controls);
  if (work.tool === "model") return strip(...modelOptions(), done);
  if (work.tool === "terrain") return strip(...terrainOptions(), work.trace.length === 0 && done);
  if (work.tool === "spot") return strip(h("b", {}, "Tap the spot to aim at"), done);
  return work.selected !== null && strip(...selectionOptions(work.selected));
}

/** In a strip of its own, as a phone has no room for it beside the others. */
function heightOptions() {
  const model = work.tool === "select" && modelCalled(work.selected);
  const choice = model ? floorChoice(model, "Floor") : work.tool === "terrain" && !work.trace.length && heightChoice();
  return choice && h("div", { class: "strip", "data-key": "height" }, choice);
}

function modelOptions() {
  /** @type {[string, string][]} */
  const sizes = BASES.map((size) => [String(size), `${size} mm`]);
  return [
    choiceField("Side to add", chosenSide(), sides(), (side) => update({ side })),
    choiceField("Size to add", String(work.base), [...sizes, ["hull", "vehicle"]], (size) =>
      update({ base: size === "hull" ? size : Number(size) }),
    ),
  ];
}

function terrainOptions() {
  if (work.trace.length) {
    return [
      h("b", {}, isDraggedOut() ? "Now its far edge" : "Tap a corner"),
      button("Back", () => update({ trace: work.trace.slice(0, -1) })),
      !isDraggedOut() && button("Finish", finishTrace, { class: "primary", disabled: !canFinish() }),
    ];
  }
  return [
    choiceField("Kind to draw", work.kind, now.answer?.table.kinds ?? [], (kind) =>
      update({ kind, height: "", shape: LINES.includes(kind) ? "line" : OUTLINES.includes(kind) ? "polygon" : "rect" }),
    ),
    choiceField("Shape to draw", work.shape, SHAPES, (shape) => update({ shape })),
  ];
}

/** For a wall with one door, as each of a map's doorways is.
 * @param {string} id */
function doorButton(id) {
  const doors = Object.entries(pieceCalled(id)?.written.openings ?? {}).filter(([, { kind }]) => kind === "door");
  if (doors.length !== 1) return null;
  const [[door, { open }]] = doors;
  const swing = () => setter(["terrain", id, "openings", door])("open")(!open);
  return button(open ? "Close" : "Open", swing, { "aria-label": `${open ? "Close" : "Open"} ${door}` });
}

/** @param {string} id */
function selectionOptions(id) {
  const { attacker, target } = work.dispute;
  function showForm() {
    if (now.panel === "folded") now.panel = "usual";
    update({ tab: "edit" });
  }
  return [
    h("b", {}, id),
    modelCalled(id) && button("Attacker", () => makeAttacker(id), { "aria-pressed": attacker === id }),
    doorButton(id),
    button("Target", () => makeTarget(id), { "aria-pressed": target === id }),
    button("Edit", showForm, { "aria-label": `Edit ${id}` }),
    iconButton("bin", `Delete ${id}`, () => edit({ do: "delete", id })),
  ];
}
