// A piece's windows and doors.

import { edit, setter } from "./changes.js";
import { button, buttons, group, iconButton, keyedGroup, row, tickField, valueField } from "./fields.js";
import { nameField } from "./model-form.js";
import { keyOf } from "./state.js";

/** @param {Piece} piece */
export function openingFields({ owner, written }) {
  const fields = Object.entries(written.openings ?? {}).map(([id, it]) => {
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
        valueField("Sill", it.sill, set("sill"), { placeholder: "0" }),
        valueField("Height above it", it.height, set("height"), { placeholder: "to the top" }),
      ),
    );
  });
  return group(
    "Windows and doors",
    buttons(
      button("Add a window", () => edit({ do: "add_window", id: owner })),
      button("Add a door", () => edit({ do: "add_door", id: owner })),
    ),
    ...fields,
  );
}
