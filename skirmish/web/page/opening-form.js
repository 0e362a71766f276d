// A piece's windows and doors.

import { edit, setter } from "./changes.js";
import {
  button,
  buttons,
  choiceField,
  group,
  hint,
  iconButton,
  keyedGroup,
  row,
  tickField,
  valueField,
} from "./fields.js";
import { nameField } from "./model-form.js";
import { rounded } from "./points.js";
import { keyOf, select } from "./state.js";

let level = 0;

/** For a window or a door that is selected by itself.
 * @param {Piece} opening */
export function openingForm(opening) {
  const { id, owner } = opening;
  const own = listOpenings(opening).filter((_, index) => Object.keys(opening.written.openings ?? {})[index] === id);
  return [...own, !own.length && hint(`${id} comes with ${owner}.`), button(`Edit ${owner}`, () => select(owner))];
}

/** @param {Piece} piece */
function listOpenings({ owner, written }) {
  return Object.entries(written.openings ?? {}).map(([id, it]) => {
    const set = setter(["terrain", owner, "openings", id]);
    const place = it.at
      ? it.at.map((value, axis) => valueField("xy"[axis], value, (to) => to !== null && set("at", axis)(to)))
      : [valueField("Starts at", it.from, set("from"))];
    return keyedGroup(
      keyOf("things", id),
      id,
      row(
        nameField(id, "things"),
        it.kind === "door" && tickField("Open", it.open, (open) => edit({ do: "swing", id, open })),
        iconButton("bin", `Delete the ${it.kind} ${id}`, () => edit({ do: "delete", id })),
      ),
      row(...place, valueField("Width", it.width, set("width"))),
      row(
        Boolean(written.storeys) && valueField("Storey", it.storey, set("storey"), { placeholder: "1" }),
        valueField("Sill", it.sill, set("sill"), { placeholder: written.storeys ? "as usual" : "0" }),
        valueField("Height above it", it.height, set("height"), {
          placeholder: written.storeys ? "as usual" : "to the top",
        }),
      ),
    );
  });
}

/** @param {Piece} piece */
export function openingFields(piece) {
  const { owner, levels } = piece;
  /** @type {[string, string][]} */
  const floors = levels.map((height, index) => [
    String(index),
    height ? `${rounded(height, 2)}" up` : "the ground floor",
  ]);
  return group(
    "Windows and doors",
    floors.length > 1 &&
      choiceField("Add it on", String(Math.min(level, floors.length - 1)), floors, (it) => {
        level = Number(it);
      }),
    buttons(
      button("Add a window", () => edit({ do: "add_window", id: owner, level })),
      button("Add a door", () => edit({ do: "add_door", id: owner, level })),
    ),
    ...listOpenings(piece),
  );
}
