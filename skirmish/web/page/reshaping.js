// The changes that move, turn and resize a model or a piece.

import { MILLIMETRES, middle, minus, neat, plus, rounded, times, turned, wrapped } from "./points.js";
import { setting } from "./scenario.js";

// So many that pieces which meet, or lie on each other's corners, still do when they are turned alike.
const PLACES = 6;

/** @param {Model} model @param {Values} values */
export const onModel = (model, values) => setting(["models", model.id], values);

/** @param {Piece} piece @param {Values} values */
export const onPiece = (piece, values) => setting(["terrain", piece.owner], values);

/** @param {Model} model @param {Point} at @param {number} snap @returns {Change} */
export const modelMoved = (model, at, snap) => ({ do: "move", id: model.id, at: neat(at), snap });

/** @param {Model} model @param {number} degrees */
export const modelFacing = (model, degrees) => onModel(model, [[["facing"], wrapped(Math.round(degrees))]]);

/** @param {Model} model @param {number} factor */
export function modelScaled(model, factor) {
  if (model.hull) return onModel(model, [[["hull"], neat(times(model.hull, factor))]]);
  return onModel(model, [[["base"], Math.max(10, Math.round(2 * model.radius * MILLIMETRES * factor))]]);
}

/** @param {NonNullable<Written["rect"]>} rect @returns {Point} */
export const rectCentre = (rect) =>
  rect.at ?? plus(rect.corner ?? [0, 0], turned(times(rect.size, 0.5), rect.rotation ?? 0));

/** @param {Piece} piece @returns {Point} */
export function centreOf({ written, bounds }) {
  const points = written.polygon ?? written.line;
  if (points) return times(points.reduce(plus), 1 / points.length);
  return written.rect ? rectCentre(written.rect) : middle(bounds);
}

/** Every point that the piece is written with, put somewhere else.
 * @param {Written} written @param {(point: Point) => Point} place @returns {Values} */
function placed(written, place) {
  /** @param {Point} point */
  const put = (point) => neat(place(point), PLACES);
  /** @type {Values} */
  const openings = [];
  for (const [id, { at }] of Object.entries(written.openings ?? {}))
    if (at) openings.push([["openings", id, "at"], put(at)]);
  return [...outline(written, put), ...openings];
}

/** @param {Written} written @param {(point: Point) => Point} put @returns {Values} */
function outline({ rect, circle, polygon, holes, line }, put) {
  if (rect) return [[["rect", rect.at ? "at" : "corner"], put(rect.at ?? rect.corner ?? [0, 0])]];
  if (circle) return [[["circle", "at"], put(circle.at)]];
  if (line) return [[["line"], line.map(put)]];
  if (!polygon) return [];
  return [
    [["polygon"], polygon.map(put)],
    [["holes"], holes?.map((hole) => hole.map(put)) ?? null],
  ];
}

/** @param {Piece} piece @param {Point} by */
export function pieceShifted(piece, by) {
  const { written } = piece;
  /** @param {Point} point */
  const shifted = (point) => neat(plus(point, neat(by)), PLACES);
  return onPiece(piece, written.copy ? [[["shift"], shifted(written.shift ?? [0, 0])]] : placed(written, shifted));
}

/** @param {Piece} piece @param {number} degrees */
export function pieceTurned(piece, degrees) {
  const [{ written }, centre, by] = [piece, centreOf(piece), Math.round(degrees)];
  if (written.copy) return onPiece(piece, [[["rotation"], wrapped((written.rotation ?? 0) + by)]]);
  const values = placed(written, (point) => plus(centre, turned(minus(point, centre), by)));
  if (written.rect) values.push([["rect", "rotation"], wrapped((written.rect.rotation ?? 0) + by)]);
  return onPiece(piece, values);
}

/** @param {Piece} piece @param {number} factor */
export function pieceScaled(piece, factor) {
  const [{ written }, centre] = [piece, centreOf(piece)];
  const values = placed(written, (point) => plus(centre, times(minus(point, centre), factor)));
  if (written.rect) values.push([["rect", "size"], neat(times(written.rect.size, factor))]);
  if (written.circle) values.push([["circle", "diameter"], rounded(written.circle.diameter * factor, 2)]);
  return onPiece(piece, values);
}
