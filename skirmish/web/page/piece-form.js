// A piece of terrain's exact values.

import { button, buttons, choiceField, folded, group, hint, iconButton, otherFields, row, tickField, valueField } from "./fields.js";
import { nameField } from "./model-form.js";
import { apart, rounded } from "./points.js";
import { onPiece } from "./reshaping.js";
import { edit, setter } from "./scenario.js";

const MOST_LISTED = 60; // corners; longer lists are easier under Text

/** @param {Piece} piece @param {Table} table */
export function pieceForm(piece, table) {
  const { written, owner } = piece;
  const set = setter(["terrain", owner]);
  return [
    row(nameField(owner, "things"), choiceField("Kind", written.kind ?? piece.kind, table.kinds, set("kind"))),
    ...shapeFields(piece),
    written.line && openings(piece, written.line),
    folded("Sight and cover", row(...otherFields(table.fields.piece, ["kind"], written, set, "as its kind"))),
    hint(`${piece.meaning}.`),
  ];
}

/** @param {Piece} piece @returns {Child[]} */
function shapeFields(piece) {
  const { rect, circle, polygon, line, width, copy, shift, rotation } = piece.written;
  const set = setter(["terrain", piece.owner]);
  /** @param {Path} path @param {Point} point */
  const pair = (path, point, labels = ["x", "y"]) =>
    labels.map((label, axis) => valueField(label, point[axis], (value) => value !== null && set(...path, axis)(value)));
  if (rect) {
    const anchor = rect.at
      ? pair(["rect", "at"], rect.at)
      : pair(["rect", "corner"], rect.corner ?? [0, 0], ["Corner x", "Corner y"]);
    return [
      row(...anchor, valueField("Rotation", rect.rotation ?? 0, set("rect", "rotation"))),
      row(...pair(["rect", "size"], rect.size, ["Width", "Depth"])),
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
    ];
  }
  const [key, points] = [polygon ? "polygon" : "line", polygon ?? line ?? []];
  const corners = points.slice(0, MOST_LISTED).map((point, index) =>
    row(
      ...pair([key, index], point, [`x ${index + 1}`, `y ${index + 1}`]),
      iconButton("bin", `Delete corner ${index + 1}`, () => edit(onPiece(piece, [[[key, index], null]]))),
    ),
  );
  return [
    line && row(valueField("Thickness", width, set("width"), { placeholder: "0.25" })),
    folded("Corners", ...corners, points.length > MOST_LISTED && hint("The rest are under Text.")),
  ];
}

/** @param {Piece} piece @param {Point[]} line */
function openings(piece, line) {
  const path = ["terrain", piece.owner, "openings"];
  const all = Object.entries(piece.written.openings ?? {});
  const length = line.slice(1).reduce((sum, point, index) => sum + apart(point, line[index]), 0);
  /** In the middle of the longest stretch that is still solid.
   * @param {string} kind */
  function add(kind) {
    const ends = [0, length, ...all.flatMap(([, it]) => [it.from, it.from + it.width])].sort((a, b) => a - b);
    const stretches = ends.flatMap((end, index) => (index % 2 ? [[ends[index - 1], end]] : []));
    const [[start, end]] = stretches.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
    const width = rounded(Math.min(kind === "door" ? 1.5 : 1, (end - start) / 2), 2);
    edit({ do: "add", path, stem: kind, keys: { kind, from: rounded((start + end - width) / 2, 2), width } });
  }
  const fields = all.map(([id, it]) => {
    const set = setter([...path, id]);
    return group(
      id,
      row(
        valueField("Starts at", it.from, set("from")),
        valueField("Width", it.width, set("width")),
        it.kind === "door" && tickField("Open", it.open, set("open")),
        iconButton("bin", `Delete ${id}`, () => edit({ do: "delete", id })),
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
