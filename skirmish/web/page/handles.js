// The handles on the selected model or piece.

import { beyondRim } from "./hits.js";
import { apart, bearing, between, minus, neat, plus, rounded, times, turned } from "./points.js";
import {
  boxOf,
  centreOf,
  isRing,
  modelFacing,
  onPiece,
  rectCentre,
  scaleModel,
  turnPiece,
  withCorner,
  withoutCorner,
} from "./reshaping.js";
import { inPlay, modelCalled, now, openingCalled, pieceCalled, pieces, work } from "./state.js";
import { snapToCorner } from "./tools.js";
import { camera } from "./view.js";

const STALKS = [34, 46, 58, 70, 82, 94]; // pixels from the thing to its turning handle: the first that hides no model
const ROOMY = 13; // pixels of radius; on anything smaller a sizing handle would be grabbed by mistake
const CLEAR = 26; // pixels from a base to its sizing handle, which is more than a finger's slip
const MOST_CORNERS = 80;
const SMALLEST = 0.1;

/** @returns {Handle[]} */
export function handles() {
  const [model, piece] = [modelCalled(work.selected), pieceCalled(work.selected)];
  if (work.tool !== "select" || !(piece || model?.health)) return [];
  if (model) return now.isMoving ? [] : modelHandles(model);
  if (piece?.written.edge || piece?.kind === "objective") return [];
  const openings = pieces()
    .filter((it) => it.id !== it.owner && [it.id, it.owner].includes(work.selected ?? ""))
    .filter((it) => !/\.window-\d+$/.test(it.id) || !pieceCalled(it.owner)?.floor); // those come with their house
  if (!piece || openingCalled(work.selected)) return openings.map(sliding);
  return [...pieceHandles(piece), ...openings.map(sliding), ...stairsHandles(piece)];
}

/** @param {Piece} piece @returns {Handle[]} */
function stairsHandles(piece) {
  const to = (/** @type {Point} */ at) => onPiece(piece, [[["stairs"], neat(at)]]);
  return piece.written.stairs
    ? [{ key: "stairs", label: "Move the stairs", look: "slide", at: piece.written.stairs, to }]
    : [];
}

/** @param {Piece} opening @returns {Handle} */
const sliding = ({ id, middle }) => ({
  key: `opening ${id}`,
  label: `Slide ${id}`,
  look: "slide",
  at: middle,
  to: (at) => ({ do: "slide", id, at: neat(at) }),
});

/** @param {Point} from @param {number} reach @param {number} degrees @param {(degrees: number) => Change} turn
 * @returns {Handle} */
function turningHandle(from, reach, degrees, turn) {
  const along = (/** @type {number} */ length) => plus(from, turned([length, 0], degrees));
  const places = STALKS.map((stalk) => along(reach + camera.units(stalk)));
  const at = places.find((it) => inPlay().every((model) => beyondRim(model, it) > CLEAR - 6)) ?? places[0];
  return { key: "turn", label: "Turn", look: "turn", from: along(reach), at, to: (to) => turn(bearing(from, to)) };
}

/** @param {Point} size @returns {Point} */
const atLeast = (size) => neat([Math.max(SMALLEST, Math.abs(size[0])), Math.max(SMALLEST, Math.abs(size[1]))]);

/** @param {Model} model @returns {Handle[]} */
function modelHandles(model) {
  const { at, handles: grips, size } = model;
  const facing = model.facing ?? 90;
  const turn = turningHandle(at, grips.turn[0], facing, (degrees) => modelFacing(model, degrees));
  if (model.width / 2 < camera.units(ROOMY)) return [turn];
  const from = plus(at, turned(grips.size, facing));
  const stalk = turned([camera.units(CLEAR), 0], facing - 135);
  /** One length follows the distance from the centre, and two follow an axis each.
   * @param {Point} to */
  function resize(to) {
    if (size.lengths.length === 1) return scaleModel(model, (apart(at, to) - camera.units(CLEAR)) / apart(at, from));
    const grip = turned(minus(minus(to, stalk), at), -facing);
    return scaleModel(model, Math.abs(grip[0] / grips.size[0]), Math.abs(grip[1] / grips.size[1]));
  }
  return [turn, { key: "size", label: "Resize", look: "size", from, at: plus(from, stalk), to: resize }];
}

/** @param {Piece} piece @returns {Handle[]} */
function pieceHandles(piece) {
  const [{ circle, polygon, line }, centre, [, rect]] = [piece.written, centreOf(piece), boxOf(piece.written)];
  if (circle) {
    /** @param {Point} to */
    const resize = (to) => onPiece(piece, [[["circle", "diameter"], rounded(2 * apart(circle.at, to), 2)]]);
    return [{ key: "size", label: "Resize", look: "size", at: plus(centre, [circle.diameter / 2, 0]), to: resize }];
  }
  const up = 90 + (rect?.rotation ?? 0);
  const reach = rect ? rect.size[1] / 2 : piece.bounds[3] - centre[1];
  const turn = turningHandle(centre, reach, up, (degrees) => turnPiece(piece, degrees - up));
  if (rect) return [turn, ...rectHandles(piece, rect)];
  return [turn, ...cornerHandles(piece, polygon ? "polygon" : "line", polygon ?? line ?? [])];
}

/** Each corner is dragged against the one opposite.
 * @param {Piece} piece @param {NonNullable<Written["rect"]>} rect @returns {Handle[]} */
function rectHandles(piece, rect) {
  const [centre, rotation, [key]] = [rectCentre(rect), rect.rotation ?? 0, boxOf(piece.written)];
  return [0, 1, 2, 3].map((index) => {
    const offset = turned([rect.size[0] * ((index % 2) - 0.5), rect.size[1] * ((index >> 1) - 0.5)], rotation);
    const fixed = minus(centre, offset);
    /** @param {Point} to */
    function resize(to) {
      const size = atLeast(turned(minus(to, fixed), -rotation));
      const half = turned([size[0] * ((index % 2) - 0.5), size[1] * ((index >> 1) - 0.5)], rotation);
      const anchor = minus(plus(fixed, half), rect.at ? [0, 0] : turned(times(size, 0.5), rotation));
      return onPiece(piece, [
        [[key, rect.at ? "at" : "corner"], neat(anchor, 6)],
        [[key, "size"], size],
      ]);
    }
    return { key: `corner ${index}`, label: `Corner ${index + 1}`, look: "size", at: plus(centre, offset), to: resize };
  });
}

/** A handle on each corner in view, and one on each side that has room, which makes a new corner.
 * @param {Piece} piece @param {"polygon" | "line"} key @param {Point[]} points @returns {Handle[]} */
function cornerHandles(piece, key, points) {
  const [west, south, east, north] = camera.bounds;
  const last = points.length - 1;
  /** @param {Point[]} changed */
  const rewritten = (changed) => onPiece(piece, [[[key], changed]]);
  const all = points.flatMap((at, index) => {
    const next = points[index + 1] ?? (key === "polygon" ? points[0] : at);
    /** @type {Handle} */
    const corner = {
      key: `corner ${index}`,
      label: `Corner ${index + 1}`,
      look: "size",
      at,
      to: (to, snap) => rewritten(withCorner(points, index, snapToCorner(to, snap, piece.owner))),
      remove: rewritten(withoutCorner(points, index)),
    };
    /** @type {Handle} */
    const side = {
      key: `side ${index}`,
      label: `New corner after ${index + 1}`,
      look: "add",
      at: between(at, next),
      to: (to) => rewritten(points.toSpliced(index + 1, 0, neat(to))),
    };
    return isRing(points) && index === last ? [] : apart(at, next) > camera.units(110) ? [corner, side] : [corner];
  });
  const inView = all.filter(({ at: [x, y] }) => x >= west && x <= east && y >= south && y <= north);
  return inView.length > MOST_CORNERS ? [] : inView;
}
