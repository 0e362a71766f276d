// The windows and doors of a line, or of a hollow piece.

import { button, buttons, group, iconButton, row, tickField, valueField } from "./fields.js";
import { apart, between, middle, neat, plus, rounded, turned } from "./points.js";
import { rectCentre } from "./reshaping.js";
import { edit, setter } from "./scenario.js";
import { now } from "./state.js";

/** @type {Record<string, {width: number, sill?: number, height: number}>} */
const USUAL = { window: { width: 1, sill: 0.6, height: 1 }, door: { width: 1.5, height: 1.75 } };

/** @param {Piece} piece */
export function openingFields(piece) {
  const path = ["terrain", piece.owner, "openings"];
  /** @param {string} kind */
  function add(kind) {
    const { width, ...heights } = USUAL[kind];
    const isTall = (piece.written.height ?? 0) > (heights.sill ?? 0) + heights.height;
    edit({ do: "add", path, stem: kind, keys: { kind, ...room(piece, width), ...(isTall && heights) } });
  }
  const fields = Object.entries(piece.written.openings ?? {}).map(([id, it]) => {
    const set = setter([...path, id]);
    const place = it.at
      ? it.at.map((value, axis) => valueField("xy"[axis], value, (to) => to !== null && set("at", axis)(to)))
      : [valueField("Starts at", it.from, set("from"))];
    return group(
      id,
      row(
        ...place,
        valueField("Width", it.width, set("width")),
        iconButton("bin", `Delete ${id}`, () => edit({ do: "delete", id })),
      ),
      row(
        valueField("Sill", it.sill, set("sill"), { placeholder: "0" }),
        valueField("Height above it", it.height, set("height"), { placeholder: "to the top" }),
        it.kind === "door" && tickField("Open", it.open, set("open")),
      ),
    );
  });
  return group(
    "Windows and doors",
    ...fields,
    buttons(
      button("Add a window", () => add("window")),
      button("Add a door", () => add("door")),
    ),
  );
}

/** Where there is most wall left.
 * @param {Piece} piece @param {number} widest */
function room(piece, widest) {
  const [{ line }, all] = [piece.written, Object.values(piece.written.openings ?? {})];
  if (!line || all.some((it) => it.at)) {
    const taken = now.terrain.flatMap((it) => (it.owner === piece.owner && it.id !== it.owner ? [it.inside] : []));
    const clearance = (/** @type {Point} */ at) => Math.min(1000, ...taken.map((other) => apart(at, other)));
    return { at: neat(alongTheWalls(piece).sort((a, b) => clearance(b) - clearance(a))[0]), width: widest };
  }
  const length = line.slice(1).reduce((sum, point, index) => sum + apart(point, line[index]), 0);
  const ends = [0, length, ...all.flatMap(({ from = 0, width }) => [from, from + width])].sort((a, b) => a - b);
  const stretches = ends.flatMap((end, index) => (index % 2 ? [[ends[index - 1], end]] : []));
  const [[start, end]] = stretches.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  const width = rounded(Math.min(widest, (end - start) / 2), 2);
  return { from: rounded((start + end - width) / 2, 2), width };
}

/** The middle of each side, and then its quarters.
 * @param {Piece} piece @returns {Point[]} */
function alongTheWalls({ written: { rect, circle, polygon, line }, bounds }) {
  if (circle)
    return [6, 2, 0, 4, 1, 3, 5, 7].map((step) => plus(circle.at, turned([circle.diameter / 2, 0], 45 * step)));
  /** @type {(x: number, y: number) => Point} */
  const corner = (x, y) =>
    rect ? plus(rectCentre(rect), turned([x * rect.size[0], y * rect.size[1]], rect.rotation ?? 0)) : middle(bounds);
  const ring = polygon ?? [corner(-0.5, -0.5), corner(0.5, -0.5), corner(0.5, 0.5), corner(-0.5, 0.5)];
  const points = line ?? [...ring, ring[0]];
  const middles = points.slice(1).map((end, index) => between(points[index], end));
  return [...middles, ...middles.flatMap((at, index) => [between(points[index], at), between(at, points[index + 1])])];
}
