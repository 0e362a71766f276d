// The tools, and the strips of options over the board.

import { edit, undoOrRedo } from "./changes.js";
import { byId, h, show } from "./dom.js";
import { button, choiceField, icon, iconButton } from "./fields.js";
import { floorChoice, heightChoice } from "./heights.js";
import { pickToolByKey } from "./keys.js";
import { condition } from "./labels.js";
import { openPhoto } from "./photo.js";
import { sightLegend } from "./sight.js";
import { modelCalled, naming, now, openingCalled, pieces, plans, refresh, update, work } from "./state.js";
import { getLastMove } from "./tape.js";
import {
  canFinish,
  chosenModel,
  chosenSide,
  copy,
  findSideWithNoZone,
  finishTrace,
  isDraggedOut,
  makeAttacker,
  makeTarget,
  pick,
  pickTool,
  sides,
} from "./tools.js";
import { camera, fitBoard } from "./view.js";

const BASES = [20, 25, 28, 30, 32, 40, 50, 60];
const OVALS = ["60x35mm", "75x42mm", "90x52mm", "105x70mm", "120x92mm"];
const SQUARES = ["20mm square", "25mm square", "40mm square", "50mm square", "50x25mm square"];
/** @type {[string, string][]} */
const SHAPES = [
  ["rect", "rectangle"],
  ["circle", "circle"],
  ["oval", "oval"],
  ["polygon", "outline"],
  ["line", "line"],
];
const LINES = ["wall", "hedge", "barricade", "fence"];
const OUTLINES = ["woods", "hill", "rough", "water", "impassable"];

export function showBars() {
  show(byId("tools"), ...tools());
  show(byId("options"), options());
  const made = getLastMove();
  show(
    byId("last-move"),
    made && h("p", { class: made.tone }, `${made.model} moved${made.route ? "" : ":"} ${made.words}`),
  );
  show(byId("legend"), sightLegend());
  show(
    byId("zoom"),
    iconButton("plus", "Zoom in", () => camera.zoom(1.4)),
    iconButton("minus", "Zoom out", () => camera.zoom(1 / 1.4)),
    iconButton("fit", "Fit the board", fitBoard),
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

/** @param {string} key @param {Child[]} controls */
const strip = (key, ...controls) => h("div", { class: `strip ${key}`, "data-key": key }, ...controls);

function options() {
  const done = button("Done", () => pickTool("select"));
  if (now.unclear.length) return strip("unclear", h("p", {}, h("b", {}, "Which one?")), ...now.unclear.map(candidate));
  if (work.tool === "model") return strip("adding", ...modelOptions(), done);
  if (work.tool === "terrain") return strip("drawing", ...terrainOptions(), work.trace.length === 0 && done);
  if (work.tool === "spot") return strip("aiming", h("b", {}, "Tap the spot to aim at"), done);
  return work.selected !== null && strip("selection", ...selectionOptions(work.selected));
}

/** @param {string} id */
const candidate = (id) => button(id, () => pick(id), { "aria-label": `Select ${id}` });

/** Its name and condition, its floor, and a button that ends each of its statuses.
 * @param {Model} model */
function modelSummary(model) {
  /** @param {string} word */
  const ending = (word) =>
    button(now.live.table.postures.includes(word) ? "Stand up" : `End ${word.replaceAll("_", " ")}`, () =>
      edit({ do: "tick", id: model.id, key: "statuses", word, on: false }),
    );
  return h(
    "div",
    { class: "about" },
    h("p", {}, h("b", {}, model.id), ` ${condition(model)}`),
    ...model.statuses.map(ending),
    floorChoice(model, "Floor"),
  );
}

function modelOptions() {
  const { profiles } = now.live.table;
  /** @type {[string, string][]} */
  const choices = [
    ...Object.keys(profiles).map((id) => /** @type {[string, string]} */ ([`profile ${id}`, id])),
    ...BASES.map((size) => /** @type {[string, string]} */ ([String(size), `${size} mm`])),
    ...OVALS.map((size) => /** @type {[string, string]} */ ([size, `${size} oval`])),
    ...SQUARES.map((size) => /** @type {[string, string]} */ ([size, size])),
    ["hull", "vehicle"],
  ];
  /** @param {string} adding */
  const add = (adding) => update({ adding, side: profiles[adding.slice("profile ".length)]?.side ?? work.side });
  return [
    choiceField("Side to add", chosenSide(), sides(), (side) => update({ side })),
    choiceField("Model to add", chosenModel(), choices, add),
  ];
}

function terrainOptions() {
  if (work.trace.length) {
    return [
      h("b", {}, isDraggedOut() ? "Now its far edge" : "Tap a corner"),
      button("Back", () => undoOrRedo("undo")),
      !isDraggedOut() && button("Finish", finishTrace, { class: "primary", disabled: !canFinish() }),
    ];
  }
  return [
    choiceField("Kind to draw", work.kind, ["house", ...now.live.table.kinds, "zone", "objective"], (kind) =>
      update({
        kind,
        height: "",
        side: kind === "zone" ? findSideWithNoZone() : work.side,
        shape: LINES.includes(kind) ? "line" : OUTLINES.includes(kind) ? "polygon" : "rect",
      }),
    ),
    work.kind !== "objective" &&
      choiceField("Shape to draw", work.shape, SHAPES.slice(0, work.kind === "house" ? -1 : undefined), (shape) =>
        update({ shape }),
      ),
    work.kind === "zone"
      ? choiceField("Whose zone", chosenSide(), sides(), (side) => update({ side }))
      : heightChoice(),
  ];
}

/** For a door, or a wall that has just one.
 * @param {string} id */
function doorButton(id) {
  const doors = pieces().filter((it) => it.kind === "door" && (it.id === id || it.owner === id));
  if (doors.length !== 1) return null;
  const [{ id: door, is_open }] = doors;
  const word = is_open ? "Close" : "Open";
  return button(word, () => edit({ do: "swing", id: door, open: !is_open }), { "aria-label": `${word} ${door}` });
}

/** @param {string} id */
function selectionOptions(id) {
  const [{ attacker, target }, model, opening] = [now.live.dispute, modelCalled(id), openingCalled(id)];
  function showForm() {
    if (now.panel === "folded") now.panel = "usual";
    work.tab = "edit";
    refresh();
  }
  return [
    model ? modelSummary(model) : h("p", {}, h("b", {}, id), opening && ` in ${opening.owner}`),
    model && button("Attacker", () => makeAttacker(id), { "aria-pressed": attacker === id }),
    doorButton(id),
    !plans().some((it) => it.id === id) && button("Target", () => makeTarget(id), { "aria-pressed": target === id }),
    button("Edit", showForm, { "aria-label": `Edit ${id}` }),
    iconButton("copy", `Copy ${id}`, () => copy(id)),
    iconButton("bin", `Delete ${id}`, () => edit({ do: "delete", ...naming(id) })),
  ];
}
