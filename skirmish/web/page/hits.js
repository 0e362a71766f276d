// What is under a finger, and whether that is plain.

import { minus, signedDistance, turned } from "./points.js";
import { inPlay, pieces, plans } from "./state.js";
import { camera } from "./view.js";

/** In pixels: how far off a press may be and still be `on` a thing, in `doubt` between two, or `near` one. */
export const AIM = { finger: { on: 3, doubt: 8, near: 16 }, mouse: { on: 1, doubt: 1, near: 6 } };
const MOST_OFFERED = 6;
const canvas = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** In pixels, and less than none inside it.
 * @param {Model} model @param {Point} at */
export function beyondRim(model, at) {
  const local = turned(minus(at, model.at), -(model.facing ?? 0));
  return camera.view.scale * (signedDistance(model.core, local) - model.radius);
}

/** A zone covers much of a board, so only its edge counts.
 * @param {Piece} piece @param {Point} at @param {number} pixels */
export function isWithin({ path: walls, floor, bounds, kind }, [x, y], pixels) {
  const path = floor?.path ?? walls;
  const [{ scale }, reach] = [camera.view, camera.units(pixels)];
  if (x < bounds[0] - reach || y < bounds[1] - reach || x > bounds[2] + reach || y > bounds[3] + reach) return false;
  const outline = new Path2D();
  outline.addPath(new Path2D(path), new DOMMatrix().scale(scale).translate(-x, -y));
  Object.assign(canvas, { lineWidth: 2 * pixels, lineJoin: "round" });
  return (kind !== "zone" && canvas.isPointInPath(outline, 0, 0, "evenodd")) || canvas.isPointInStroke(outline, 0, 0);
}

/** @param {Piece} piece */
const isOpening = (piece) => piece.id !== piece.owner;

/** The base that the press is on, if it could hardly mean anything else.
 * @param {Point} at @param {typeof AIM.mouse} aim */
export function plainBase(at, aim) {
  const [first, second] = inPlay()
    .map((model) => ({ model, gap: beyondRim(model, at) }))
    .sort((a, b) => a.gap - b.gap);
  if (!first || first.gap > aim.on) return undefined;
  const rival = first.gap > 0 ? aim.doubt : aim.on;
  if (second && second.gap <= (first.gap < -aim.doubt ? 0 : rival)) return undefined;
  const isByAnOpening = first.gap > 0 && pieces().some((it) => isOpening(it) && isWithin(it, at, aim.doubt));
  return isByAnOpening ? undefined : first.model;
}

/** The ids of all that a tap here may mean, the likeliest first.
 * @param {Point} at @param {typeof AIM.mouse} aim */
export function thingsAt(at, aim) {
  const base = plainBase(at, aim);
  const openings = pieces().filter((it) => isOpening(it) && isWithin(it, at, aim.doubt));
  // A base that is smaller than the fingertip cannot be told from the door beside it.
  if (base && (!openings.length || beyondRim(base, at) < -aim.on)) return [base.id];
  const models = inPlay()
    .filter((model) => beyondRim(model, at) <= aim.near)
    .sort((a, b) => beyondRim(a, at) - beyondRim(b, at));
  const pierced = openings.filter((it) => isWithin(it, at, aim.on)).map((it) => it.owner);
  const whole = pieces().filter((it) => !isOpening(it) && !pierced.includes(it.id));
  const isThin = (/** @type {Piece} */ it) => it.kind !== "open" && Boolean(it.written.line || it.written.hollow);
  const under = whole.filter((it) => isWithin(it, at, isThin(it) ? aim.doubt : aim.on)).toReversed();
  const standing = [
    ...plans().filter((it) => isWithin(it, at, aim.doubt)),
    ...whole.filter((it) => it.kind === "ladder" && isWithin(it, at, aim.doubt)),
    ...openings,
    ...under.filter((it) => it.kind !== "open" && it.kind !== "ladder"),
  ];
  const found = [...models.slice(0, 2), ...standing, ...models.slice(2)];
  return (standing.length ? found : [...found, ...under]).slice(0, MOST_OFFERED).map(({ id }) => id);
}
