// A piece of terrain's exact values.

import { edit, setter } from "./changes.js";
import { button, choiceField, folded, hint, iconButton, otherFields, row, tickField, valueField } from "./fields.js";
import { usualHeight } from "./heights.js";
import { nameField } from "./model-form.js";
import { openingFields } from "./opening-form.js";
import { boxOf, isRing, onPiece, pathOf, withCorner, withoutCorner } from "./reshaping.js";
import { pieceCalled, pieces } from "./state.js";

const PLACED = ["kind", "height", "elevation", "stands_on"];
const ENTERED = ["building", "wall", "ruin"];
const MOST_LISTED = 60; // corners; longer lists are easier under Text

/** @param {Piece} piece @param {Table} table */
export function pieceForm(piece, table) {
  const { written, owner, kind } = piece;
  const set = setter(["terrain", owner]);
  return [
    row(nameField(owner, "things"), choiceField("Kind", written.kind ?? piece.kind, table.kinds, set("kind"))),
    ...shapeFields(piece),
    ...heightFields(piece),
    ...((written.kind ?? kind) === "building" && !written.line ? storeyFields(piece) : []),
    (written.line || written.hollow || ENTERED.includes(written.kind ?? kind)) && openingFields(piece),
    folded("Sight, cover and movement", row(...otherFields(table.fields.piece, PLACED, written, set, "as its kind"))),
    hint(`${piece.meaning}.`),
  ];
}

/** @param {Piece} piece @returns {Child[]} */
function storeyFields(piece) {
  const { written, owner, middle } = piece;
  const set = setter(["terrain", owner]);
  const gone = ["storeys", "roof", "parapet", "windows", "stairs", ...(written.hollow ? [] : ["width", "openings"])];
  /** The height follows from them, unless it is given again.
   * @param {unknown} storeys */
  const build = (storeys) =>
    edit(
      onPiece(
        piece,
        storeys
          ? [
              [["storeys"], storeys],
              [["height"], null],
            ]
          : gone.map((key) => [[key], null]),
      ),
    );
  const count = valueField("Storeys", written.storeys, build, {
    placeholder: written.copy ? "as its original" : "none",
  });
  if (!written.storeys) return [row(count)];
  return [
    row(count, valueField("Parapet", written.parapet, set("parapet"), { placeholder: "none" })),
    row(
      tickField("Roof", written.roof ?? true, (on) =>
        edit(
          onPiece(piece, [
            [["roof"], on && null],
            [["parapet"], null],
          ]),
        ),
      ),
      tickField("Windows", written.windows, set("windows")),
      tickField("Stairs", Boolean(written.stairs), (on) => set("stairs")(on ? middle : null)),
    ),
  ];
}

/** @param {Piece} piece @returns {Child[]} */
function heightFields(piece) {
  const { written, owner } = piece;
  const [set, usual] = [setter(["terrain", owner]), usualHeight(written.kind ?? piece.kind)];
  const supports = pieces().flatMap((it) => (it.id === owner ? [] : it.tops));
  /** @param {"elevation" | "stands_on"} key @param {"elevation" | "stands_on"} other */
  const raise = (key, other) => (/** @type {unknown} */ value) =>
    edit(
      onPiece(piece, [
        [[other], null],
        [[key], value || null],
      ]),
    );
  const hollow = (/** @type {boolean} */ on) =>
    edit(onPiece(piece, on ? [[["hollow"], true]] : ["hollow", "width", "openings"].map((key) => [[key], null])));
  return [
    row(
      valueField("Height", written.height, set("height"), {
        placeholder: piece.kind === "floor" ? "0.1" : piece.has_top ? "as usual" : "no top",
      }),
      !piece.has_top && usual !== undefined && button(`Make it ${usual}" high`, () => set("height")(usual)),
      piece.has_top &&
        valueField("Bottom at", written.elevation, raise("elevation", "stands_on"), { placeholder: "0" }),
      piece.has_top &&
        choiceField("Stands on", written.stands_on ?? "", [["", "–"], ...supports], raise("stands_on", "elevation")),
    ),
    !written.line &&
      !written.copy &&
      !written.storeys &&
      row(
        tickField("Hollow: only its walls", written.hollow, hollow),
        written.hollow && valueField("Thickness", written.width, set("width"), { placeholder: "0.25" }),
      ),
  ];
}

/** @param {Piece} piece @returns {Child[]} */
export function shapeFields(piece) {
  const [{ circle, polygon, line, width, copy, shift, rotation }, [box, rect]] = [piece.written, boxOf(piece.written)];
  const set = setter(pathOf(piece));
  /** @param {Path} path @param {Point} point */
  const pair = (path, point, labels = ["x", "y"]) =>
    labels.map((label, axis) => valueField(label, point[axis], (value) => value !== null && set(...path, axis)(value)));
  if (rect) {
    const anchor = rect.at
      ? pair([box, "at"], rect.at)
      : pair(["rect", "corner"], rect.corner ?? [0, 0], ["Corner x", "Corner y"]);
    return [
      row(...anchor, valueField("Rotation", rect.rotation ?? 0, set(box, "rotation"))),
      row(...pair([box, "size"], rect.size, ["Width", "Depth"])),
    ];
  }
  if (circle) {
    return [
      row(...pair(["circle", "at"], circle.at), valueField("Diameter", circle.diameter, set("circle", "diameter"))),
    ];
  }
  if (copy) {
    const by = /** @type {(number | string | null)[]} */ (shift ?? [0, 0]);
    const shifts = ["Shift x", "Shift y"].map((label, axis) =>
      valueField(label, by[axis], (value) => set("shift")(by.with(axis, value ?? 0))),
    );
    return [
      row(...shifts, valueField("Rotation", rotation ?? 0, set("rotation"))),
      hint(`A copy of ${copy}, whose shape it follows.`),
      piece.kind !== "zone" && button("Give it a shape of its own", () => edit({ do: "own_shape", id: piece.owner })),
    ];
  }
  const [key, points] = /** @type {const} */ ([polygon ? "polygon" : "line", polygon ?? line ?? []]);
  /** @param {(points: Point[]) => unknown} change */
  const rewrite = (change) =>
    edit(() => onPiece(piece, [[[key], change(pieceCalled(piece.owner)?.written[key] ?? points)]]));
  /** @param {number} index @param {number} axis */
  const move = (index, axis) => (/** @type {unknown} */ value) =>
    value !== null && rewrite((all) => withCorner(all, index, /** @type {unknown[]} */ (all[index]).with(axis, value)));
  const corners = points.slice(0, Math.min(MOST_LISTED, points.length - Number(isRing(points)))).map((point, index) =>
    row(
      ...point.map((value, axis) => valueField(`${"xy"[axis]} ${index + 1}`, value, move(index, axis))),
      iconButton("bin", `Delete corner ${index + 1}`, () => rewrite((all) => withoutCorner(all, index))),
    ),
  );
  return [
    line && row(valueField("Thickness", width, set("width"), { placeholder: "0.25" })),
    folded("Corners", ...corners, points.length > MOST_LISTED && hint("The rest are under Text.")),
  ];
}
