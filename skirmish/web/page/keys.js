// The keyboard. Whatever a finger can do on the board, a key can.

import { edit, enterDie, undoOrRedo } from "./changes.js";
import { choose } from "./dialogs.js";
import { byId, h } from "./dom.js";
import { save } from "./files.js";
import { handles } from "./handles.js";
import { ARROWS, plus, times } from "./points.js";
import { modelFacing, modelMoved, scaleModel, scalePiece, shiftPiece, turnPiece } from "./reshaping.js";
import { modelCalled, naming, now, openingCalled, pieceCalled, refresh, select, update, work } from "./state.js";
import { copy, finishTrace, makeAttacker, makeTarget, pick, pickTool, place } from "./tools.js";
import { camera, fitBoard } from "./view.js";

const STEP = 0.25;
const FINE_STEP = 0.02;
const CURSOR_STEP = 1;
const TYPED_IN = "input:not([type=checkbox]), textarea";

const HELP = [
  ["Tab", "Select the next piece or model; with a tool in hand, go to its options"],
  ["H", "Go to its next handle, such as a corner"],
  ["E  R", "Go to its exact values, or to the ruling"],
  ["Arrows", 'Move it ¼", or with Shift 0.02"; with nothing selected, pan'],
  ["[  ]", "Turn it 15°, or with Shift 1°"],
  ["<  >", "Make it smaller or larger"],
  ["A  T", "Make it the attacker, or the target"],
  ["C", "Copy or mirror it"],
  ["Delete", "Delete it, or the corner"],
  ["M  D", 'Add models, or draw terrain: arrows move the cross 1", or with Shift 0.1"'],
  ["Enter", "Place at the cross; twice on a point finishes an outline"],
  ["1 to 6", "Give the next of your own dice"],
  ["Esc", "Go back to the board, put the tool down, or select nothing"],
  ["+  −  0", "Zoom in, zoom out, fit the board"],
  ["Ctrl+Z  Ctrl+Y", "Undo or redo your own last change"],
  ["Ctrl+S", "Save"],
];

export function showKeys() {
  const lines = HELP.flatMap(([keys, what]) => [h("dt", {}, keys), h("dd", {}, what)]);
  choose("Keys", h("dl", {}, ...lines), ["Close"]);
}

/** The key of the handle that the arrows move. It is not lost when the handle is drawn afresh, or goes.
 * @type {string | null} */
let held = null;
let isInThePanel = false;
let wasTyping = false;

/** @param {Event} event */
function noteThePlace(event) {
  const target = /** @type {Element} */ (event.target);
  isInThePanel = byId("panel").contains(target);
  wasTyping = event.type === "focusin" && target.matches(TYPED_IN);
  held = (event.type === "focusin" && target.closest(".handle")?.getAttribute("data-key")) || null;
}

export function watchKeys() {
  for (const type of ["focusin", "pointerdown"]) addEventListener(type, noteThePlace, { capture: true });
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (document.querySelector("dialog[open]") || (event.altKey && !/^[[\]{}]$/.test(event.key))) return;
    // Enter belongs to the button that has the focus, and Backspace to the form, even if its field has just gone.
    const isTaken = target.matches("button, summary, input") && ["Enter", " "].includes(event.key);
    const onBoard = !isTaken && !now.menuOpen && !(isInThePanel && isDelete(event));
    if (event.repeat && isTaken) return event.preventDefault();
    const typing = target.matches(TYPED_IN) || (wasTyping && target === document.body); // its field has been taken away
    const plain = !typing && !target.matches("select") && (globalAction(event.key) ?? (onBoard && boardAction(event)));
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey; // many keyboards need AltGr for a bracket
    const action = event.key === "Escape" ? backOut : isCommand ? shortcutAction(event, typing) : plain;
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** @param {KeyboardEvent} event @param {boolean} typing */
function shortcutAction(event, typing) {
  const key = event.key.toLowerCase();
  if (key === "s") return saveWhatIsTyped;
  if (typing || !["y", "z"].includes(key)) return undefined;
  return () => undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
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
function globalAction(key) {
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
  else if (now.unclear.length) now.unclear = [];
  else if (work.trace.length) work.trace = [];
  else if (work.tool !== "select") pickTool("select");
  else select(null);
  [held, wasTyping] = [null, false];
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
  if (event.key === "Backspace") return () => work.trace.length && undoOrRedo("undo");
  if (!arrow) return undefined;
  return () => {
    now.cursor = plus(cursor ?? camera.centre, times(arrow, event.shiftKey ? CURSOR_STEP / 10 : CURSOR_STEP));
    camera.reveal(now.cursor);
    refresh();
  };
}

/** @param {KeyboardEvent} event */
function handleAction(event) {
  const [key, owner] = [held, work.selected];
  const handle = () => (work.selected === owner ? handles().find((it) => it.key === key) : undefined);
  if (key?.startsWith("corner") && isDelete(event)) return () => edit(() => handle()?.remove);
  if (key === null || !ARROWS[event.key]) return undefined;
  function moved() {
    const it = handle();
    if (it) camera.reveal(plus(it.at, times(stepOf(event), 2)));
    return it?.to(plus(it.at, stepOf(event)), 0);
  }
  return async () => {
    // A side's handle makes a corner, and the next press moves that.
    const next = key.startsWith("side") ? `corner ${Number(key.slice(5)) + 1}` : key;
    held = next;
    await edit(moved, { run: `${next} ${owner}` });
    refresh();
    if (held === next)
      /** @type {SVGElement | null} */ (byId("handles").querySelector(`[data-key="${CSS.escape(next)}"]`))?.focus();
  };
}

/** @param {KeyboardEvent} event */
const stepOf = (event) => times(ARROWS[event.key] ?? [0, 0], event.shiftKey ? FINE_STEP : STEP);

/** @param {KeyboardEvent} event */
const isDelete = (event) => event.key === "Delete" || event.key === "Backspace";

/** @param {KeyboardEvent} event @param {string} id */
function selectionAction(event, id) {
  const [arrow, key] = [ARROWS[event.key], event.key.toLowerCase()];
  const turn = { "[": 15, "]": -15, "{": 1, "}": -1 }[key];
  const factor = { "<": 1 / 1.1, ">": 1.1 }[key];
  /** @param {(model: Model) => Change} ofModel @param {(piece: Piece) => Change} ofPiece */
  const either = (ofModel, ofPiece) => () =>
    edit(
      () => {
        const [model, piece, opening] = [modelCalled(id), pieceCalled(id), openingCalled(id)];
        if (model) camera.reveal(model.at);
        if (opening) return arrow && { do: "slide", id, at: plus(opening.middle, stepOf(event)) };
        return model ? ofModel(model) : piece && ofPiece(piece);
      },
      { run: `${arrow ? "move" : turn ? "turn" : "resize"} ${id}` },
    );
  if (arrow) {
    // Just over half a step, so that a model cannot step past contact and can always step out of it.
    const [by, snap] = [stepOf(event), event.shiftKey ? 0 : 0.55 * STEP];
    return either(
      (model) => modelMoved(model, plus(model.at, by), snap),
      (piece) => shiftPiece(piece, by),
    );
  }
  if (turn) {
    return either(
      (model) => modelFacing(model, (model.facing ?? 90) + turn),
      (piece) => turnPiece(piece, turn),
    );
  }
  if (factor) {
    return either(
      (model) => scaleModel(model, factor),
      (piece) => scalePiece(piece, factor),
    );
  }
  if (isDelete(event)) return () => edit({ do: "delete", ...naming(id) }).then(() => byId("board").focus());
  if (key === "enter" || key === " ") return () => pick(id);
  if (key === "c") return () => copy(id);
  if (key === "a" && modelCalled(id)) return () => makeAttacker(id);
  return key === "t" ? () => makeTarget(id) : undefined;
}
