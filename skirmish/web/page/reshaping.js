// The changes that move, turn and resize a model or a piece.

import { setting } from "./changes.js";
import { apart, middle, minus, neat, plus, rounded, times, turned, wrapped } from "./points.js";

// So many that pieces which meet, or lie on each other's corners, still do when they are turned alike.
const PLACES = 6;

/** @param {Model} model @param {Values} values */
export const onModel = (model, values) => setting(["models", model.id], values);

/** @param {Piece} piece @param {Values} values */
export const onPiece = (piece, values) => setting(pathOf(piece), values);

/** @param {Piece} piece */
export const pathOf = ({ kind, owner }) => [
  ["zone", "objective"].includes(kind) ? `${kind}s` : "terrain",
  owner.trim(),
];

/** @param {Model} model @param {Point} at @param {number} snap @returns {Change} */
export const modelMoved = (model, at, snap) => ({ do: "move", id: model.id, at: neat(at), snap });

/** @param {Model} model @param {number} degrees */
export const modelFacing = (model, degrees) => onModel(model, [[["facing"], wrapped(Math.round(degrees))]]);

/** @param {Model} model @param {unknown[]} lengths */
export function resizeModel(model, lengths) {
  const { key, form } = model.size;
  return onModel(model, [[[key], form ? writeBase(form, lengths) : lengths]]);
}

/** A base as a file gives it.
 * @param {string} form @param {unknown[]} lengths */
export function writeBase(form, lengths) {
  const [length, width] = lengths.map((it) => (typeof it === "number" ? rounded(it) : it));
  if (form === "round" || (form === "oval" && length === width)) return length || null;
  return `${length === width ? length : `${length}x${width}`}mm${form === "square" ? " square" : ""}`;
}

/** @param {Model} model @param {number} along @param {number} across */
export function scaleModel(model, along, across = along) {
  const { lengths, least, places } = model.size;
  const scaled = lengths.map((length, axis) => Math.max(least, rounded(length * (axis ? across : along), places)));
  return resizeModel(model, scaled);
}

/** @param {NonNullable<Written["rect"]>} rect @returns {Point} */
export const rectCentre = (rect) =>
  rect.at ?? plus(rect.corner ?? [0, 0], turned(times(rect.size, 0.5), rect.rotation ?? 0));

/** An oval is written, turned and resized as a rectangle is.
 * @param {Written} written @returns {[key: string, box: Written["rect"]]} */
export const boxOf = ({ rect, oval }) => (oval ? ["oval", oval] : ["rect", rect]);

/** @param {Piece} piece @returns {Point} */
export function centreOf({ written, bounds }) {
  const all = written.polygon ?? written.line;
  const points = all && isRing(all) ? all.slice(1) : all;
  if (points) return times(points.reduce(plus), 1 / points.length);
  return written.rect ? rectCentre(written.rect) : middle(bounds);
}

/** Whether the last point is the first again.
 * @param {Point[]} points */
export const isRing = (points) => points.length > 3 && apart(points[0], points[points.length - 1]) === 0;

/** @template T @param {Point[]} points @param {number} index @param {T} corner @returns {(Point | T)[]} */
export function withCorner(points, index, corner) {
  const twins = isRing(points) && index === 0 ? [0, points.length - 1] : [index];
  return points.map((point, each) => (twins.includes(each) ? corner : point));
}

/** A ring stays closed, for as long as it has the corners to be one.
 * @param {Point[]} points @param {number} index */
export function withoutCorner(points, index) {
  if (!isRing(points)) return points.toSpliced(index, 1);
  const rest = points.slice(0, -1).toSpliced(index, 1);
  return rest.length > 2 ? [...rest, rest[0]] : rest;
}

/** Every point that the piece's outline is written with, put somewhere else. The server brings its openings along.
 * @param {Written} written @param {(point: Point) => Point} place */
const placed = (written, place) => outline(written, (point) => neat(place(point), PLACES));

/** @param {Written} written @param {(point: Point) => Point} put @returns {Values} */
function outline({ at, rect, circle, oval, polygon, holes, line }, put) {
  if (at) return put([at[0], at[1]]).map((value, axis) => [["at", axis], value]);
  if (rect) return [[["rect", rect.at ? "at" : "corner"], put(rect.at ?? rect.corner ?? [0, 0])]];
  if (circle) return [[["circle", "at"], put(circle.at)]];
  if (oval) return [[["oval", "at"], put(oval.at)]];
  if (line) return [[["line"], line.map(put)]];
  if (!polygon) return [];
  return [
    [["polygon"], polygon.map(put)],
    [["holes"], holes?.map((hole) => hole.map(put)) ?? null],
  ];
}

/** @param {Piece} piece @param {Point} by */
export function shiftPiece(piece, by) {
  const { written } = piece;
  /** @param {Point} point */
  const shifted = (point) => neat(plus(point, neat(by)), PLACES);
  return onPiece(piece, written.copy ? [[["shift"], shifted(written.shift ?? [0, 0])]] : placed(written, shifted));
}

/** @param {Piece} piece @param {number} degrees */
export function turnPiece(piece, degrees) {
  const [{ written }, centre, by] = [piece, centreOf(piece), Math.round(degrees)];
  if (written.copy) return onPiece(piece, [[["rotation"], wrapped((written.rotation ?? 0) + by)]]);
  const values = placed(written, (point) => plus(centre, turned(minus(point, centre), by)));
  const [key, box] = boxOf(written);
  if (box) values.push([[key, "rotation"], wrapped((box.rotation ?? 0) + by)]);
  return onPiece(piece, values);
}

/** @param {Piece} piece @param {number} factor */
export function scalePiece(piece, factor) {
  const [{ written }, centre] = [piece, centreOf(piece)];
  const values = placed(written, (point) => plus(centre, times(minus(point, centre), factor)));
  const [key, box] = boxOf(written);
  if (box) values.push([[key, "size"], neat(times(box.size, factor))]);
  if (written.circle) values.push([["circle", "diameter"], rounded(written.circle.diameter * factor, 2)]);
  return onPiece(piece, values);
}
