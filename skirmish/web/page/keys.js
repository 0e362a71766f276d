// The keyboard. Whatever a finger can do on the board, a key can.

import { choose } from "./dialogs.js";
import { byId, h } from "./dom.js";
import { save } from "./files.js";
import { handles } from "./handles.js";
import { ARROWS, plus, times } from "./points.js";
import { modelFacing, modelMoved, modelScaled, pieceScaled, pieceShifted, pieceTurned } from "./reshaping.js";
import { edit, enterDie, travel } from "./scenario.js";
import { modelCalled, now, pieceCalled, refresh, update, work } from "./state.js";
import { fillDispute, finishTrace, makeAttacker, makeTarget, pickTool, place } from "./tools.js";
import { camera, fitBoard } from "./view.js";

const STEP = 0.25;
const FINE_STEP = 0.02;
const CURSOR_STEP = 1;

const HELP = [
  ["Tab", "Select the next piece or model"],
  ["H", "Go to its next handle, such as a corner"],
  ["E  R", "Go to its exact values, or to the ruling"],
  ["Arrows", 'Move it ¼", or with Shift 0.02"; with nothing selected, pan'],
  ["[  ]", "Turn it 15°, or with Shift 1°"],
  ["<  >", "Make it smaller or larger"],
  ["A  T", "Make it the attacker, or the target"],
  ["Delete", "Delete it, or the corner"],
  ["M  D", 'Add models, or draw terrain: arrows move the cross 1", or with Shift 0.1"'],
  ["Enter", "Place at the cross; twice on a point finishes an outline"],
  ["1 to 6", "Give the next of your own dice"],
  ["Esc", "Go back to the board, put the tool down, or select nothing"],
  ["+  −  0", "Zoom in, zoom out, fit the board"],
  ["Ctrl+Z  Ctrl+Y", "Undo, redo"],
  ["Ctrl+S", "Save"],
];

export function showKeys() {
  const lines = HELP.flatMap(([keys, what]) => [h("dt", {}, keys), h("dd", {}, what)]);
  choose("Keys", h("dl", {}, ...lines), ["Close"]);
}

export function watchKeys() {
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (document.querySelector("dialog[open]") || (event.altKey && !/^[[\]{}]$/.test(event.key))) return;
    const onBoard = target === document.body || byId("board").contains(target);
    const typing = target.matches("input:not([type=checkbox]), textarea");
    const plain = !typing && !target.matches("select") && (anywhere(event.key) ?? (onBoard && boardAction(event)));
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey; // many keyboards need AltGr for a bracket
    const action = event.key === "Escape" ? backOut : isCommand ? command(event, typing) : plain;
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** @param {KeyboardEvent} event @param {boolean} typing */
function command(event, typing) {
  const key = event.key.toLowerCase();
  if (key === "s") return saveWhatIsTyped;
  if (typing || !["y", "z"].includes(key)) return undefined;
  return () => travel(key === "y" || event.shiftKey ? "redo" : "undo");
}

function saveWhatIsTyped() {
  const field = /** @type {HTMLElement} */ (document.activeElement);
  field.blur();
  field.focus();
  save();
}

/** @param {Work["tool"]} tool */
export function pickToolByKey(tool) {
  pickTool(tool);
  if (tool === "select") return;
  now.cursor = [Math.round(camera.view.x), Math.round(camera.view.y)];
  byId("board").focus();
  refresh();
}

/** @param {string} key */
function anywhere(key) {
  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = {
    m: () => pickToolByKey("model"),
    d: () => pickToolByKey("terrain"),
    e: () => goToPanel("edit"),
    r: () => goToPanel("shot"),
    h: nextHandle,
    "+": () => camera.zoom(1.4),
    "=": () => camera.zoom(1.4),
    "-": () => camera.zoom(1 / 1.4),
    0: fitBoard,
    "?": showKeys,
  };
  return /^[1-6]$/.test(key) ? () => enterDie(Number(key)) : actions[key.toLowerCase()];
}

/** @param {string} tab */
function goToPanel(tab) {
  if (now.panel === "folded") now.panel = "usual";
  update({ tab });
  /** @type {HTMLElement | null} */ (byId("form").querySelector("select, button"))?.focus();
}

function nextHandle() {
  const all = /** @type {SVGElement[]} */ ([...byId("handles").querySelectorAll(".handle")]);
  all[(all.findIndex((handle) => handle.matches(":focus")) + 1) % all.length]?.focus();
}

function backOut() {
  if (now.menuOpen) now.menuOpen = false;
  else if (byId("panel").contains(document.activeElement)) byId("board").focus();
  else if (work.trace.length) work.trace = [];
  else if (work.tool !== "select") pickTool("select");
  else work.selected = null;
  refresh();
}

/** @param {KeyboardEvent} event */
function boardAction(event) {
  const arrow = ARROWS[event.key];
  if (work.tool !== "select") return toolAction(event);
  if (work.selected !== null) return handleAction(event) ?? selectionAction(event, work.selected);
  if (!arrow) return undefined;
  const [x, y] = plus(camera.centre, times(arrow, camera.units(60)));
  return () => camera.set({ x, y });
}

/** @param {KeyboardEvent} event */
function toolAction(event) {
  const [arrow, cursor] = [ARROWS[event.key], now.cursor];
  if (event.key === "Enter") return cursor ? () => place(cursor) : finishTrace;
  if (event.key === "Backspace") return () => update({ trace: work.trace.slice(0, -1) });
  if (!arrow) return undefined;
  return () => {
    now.cursor = plus(cursor ?? camera.centre, times(arrow, event.shiftKey ? CURSOR_STEP / 10 : CURSOR_STEP));
    camera.reveal(now.cursor);
    refresh();
  };
}

/** @param {KeyboardEvent} event */
function handleAction(event) {
  const [arrow, key] = [ARROWS[event.key], /** @type {Element} */ (event.target).getAttribute("data-key")];
  const focused = () => handles().find((handle) => handle.key === key);
  if (!focused()) return undefined;
  if (isDelete(event) && focused()?.remove) return () => edit(() => focused()?.remove);
  if (!arrow) return undefined;
  const by = times(arrow, event.shiftKey ? FINE_STEP : STEP);
  return () =>
    edit(() => {
      const handle = focused();
      return handle?.to(plus(handle.at, by), 0);
    });
}

/** @param {KeyboardEvent} event */
const isDelete = (event) => event.key === "Delete" || event.key === "Backspace";

/** @param {KeyboardEvent} event @param {string} id */
function selectionAction(event, id) {
  const [arrow, key] = [ARROWS[event.key], event.key.toLowerCase()];
  const turn = { "[": 15, "]": -15, "{": 1, "}": -1 }[key];
  const factor = { "<": 1 / 1.1, ">": 1.1 }[key];
  /** @param {(model: Model) => Change} ofModel @param {(piece: Piece) => Change} ofPiece */
  const either = (ofModel, ofPiece) => () =>
    edit(() => {
      const [model, piece] = [modelCalled(id), pieceCalled(id)];
      if (model) camera.reveal(model.at);
      return model ? ofModel(model) : piece && ofPiece(piece);
    });
  if (arrow) {
    // Just over half a step, so that a model cannot step past contact and can always step out of it.
    const [by, snap] = event.shiftKey ? [times(arrow, FINE_STEP), 0] : [times(arrow, STEP), 0.55 * STEP];
    return either(
      (model) => modelMoved(model, plus(model.at, by), snap),
      (piece) => pieceShifted(piece, by),
    );
  }
  if (turn) {
    return either(
      (model) => modelFacing(model, (model.facing ?? 90) + turn),
      (piece) => pieceTurned(piece, turn),
    );
  }
  if (factor) {
    return either(
      (model) => modelScaled(model, factor),
      (piece) => pieceScaled(piece, factor),
    );
  }
  if (isDelete(event)) return () => edit({ do: "delete", id }).then(() => byId("board").focus());
  if (key === "enter" || key === " ") return () => fillDispute(() => id);
  if (key === "a" && modelCalled(id)) return () => makeAttacker(id);
  return key === "t" ? () => makeTarget(id) : undefined;
}
