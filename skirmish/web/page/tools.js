// What each tool does with a point on the board.

import { heightKeys } from "./heights.js";
import { apart, between, minus, neat, rounded } from "./points.js";
import { dispute, edit } from "./scenario.js";
import { inPlay, modelCalled, now, update, work } from "./state.js";
import { camera } from "./view.js";

const SNAP = 9; // pixels
const MOST_SNAP = 0.3; // inches, so that a model can stand just clear of something in a distant view
const SNAP_ON_A_PICTURE = 0.08; // inches; a base that is tapped on a photo stays where the photo shows it
/** @type {Record<string, number | undefined>} */
const THICKNESS = { hedge: 1, barricade: 0.5 };

export const snapReach = () => Math.min(MOST_SNAP, camera.units(SNAP));
export const isDraggedOut = () => work.shape === "rect" || work.shape === "circle";
export const canFinish = () => work.trace.length >= (work.shape === "polygon" ? 3 : 2);

/** @param {Work["tool"]} tool */
export function pickTool(tool) {
  now.cursor = null;
  update({ tool, trace: [] });
}

export function sides() {
  const named = now.answer?.table.sides.flatMap((side) => side.name ?? []) ?? [];
  return named.length > 1 ? named : [...new Set([...named, "heroes", "villains"])].slice(0, 2);
}

export const chosenSide = () => (sides().includes(work.side) ? work.side : sides()[0]);

/** Taking the other part swaps the two.
 * @param {string} id */
export const makeAttacker = (id) =>
  dispute(({ attacker, target }) => ({ attacker: id, target: target === id ? attacker : target }));

/** @param {string | Point} id */
export const makeTarget = (id) =>
  dispute(({ attacker, target }) => {
    const former = typeof target === "string" && modelCalled(target) ? target : null;
    return { target: id, attacker: attacker === id ? former : attacker };
  });

/** The first model that is picked attacks, and the second is its target.
 * @param {() => string | null} which */
export const fillDispute = (which) =>
  dispute(({ attacker, target }) => {
    const id = modelCalled(which())?.id;
    if (!id || id === attacker || id === target || (attacker && target)) return null;
    return attacker ? { target: id } : { attacker: id };
  });

/** @param {Point} at */
export function place(at) {
  if (work.tool === "model") addModel(at);
  if (work.tool === "terrain") trace(at);
  if (work.tool === "spot") {
    makeTarget(neat(at));
    pickTool("select");
  }
}

/** @param {Point} at */
function addModel(at) {
  edit(() => {
    const side = chosenSide();
    // After the very first model, the next is most likely its target.
    if (!inPlay().length) work.side = sides().find((other) => other !== side) ?? side;
    const snap = Math.min(snapReach(), now.answer?.table.board?.background ? SNAP_ON_A_PICTURE : MOST_SNAP);
    return { do: "add_model", at: neat(at), side, base: work.base, snap };
  });
  fillDispute(() => work.selected);
}

/** A corner near another piece's goes on it, so that walls meet and no sight leaks between them.
 * @param {Point} at @param {number} reach @param {string} [except] @returns {Point} */
export function snappedToCorner(at, reach = snapReach(), except = undefined) {
  const others = now.terrain.filter((piece) => piece.owner !== except);
  const corners = others.flatMap(({ written }) => written.line ?? written.polygon ?? []);
  const near = corners.filter((corner) => apart(corner, at) < reach);
  return near.sort((a, b) => apart(a, at) - apart(b, at))[0] ?? neat(at);
}

/** @param {Point} at */
function trace(at) {
  /** @param {Point | undefined} point */
  const isOn = (point) => point !== undefined && apart(point, at) < Math.min(0.6, camera.units(14));
  if (work.trace.length > 2 && isOn(work.trace[0])) {
    if (work.shape === "line") work.trace.push(work.trace[0]);
    finishTrace();
  } else if (isOn(work.trace.at(-1))) {
    finishTrace();
  } else {
    update({ trace: [...work.trace, snappedToCorner(at)] });
    if (isDraggedOut()) finishTrace();
  }
}

export function finishTrace() {
  if (!canFinish()) return;
  const keys = { kind: work.kind, ...traced(work.trace), ...heightKeys() };
  edit({ do: "add", path: ["terrain"], stem: work.kind, keys });
  now.cursor = document.activeElement?.matches("#board:focus-visible") ? now.cursor : null;
  update({ trace: [] });
}

/** @param {Point[]} points @returns {Written} */
function traced(points) {
  const [first, second] = points;
  if (work.shape === "circle") return { circle: { at: first, diameter: rounded(2 * apart(first, second), 2) } };
  if (work.shape === "polygon") return { polygon: points };
  if (work.shape === "line") return { line: points, width: THICKNESS[work.kind] };
  const [width, depth] = minus(first, second);
  return { rect: { at: neat(between(first, second), 3), size: neat([Math.abs(width), Math.abs(depth)]) } };
}
