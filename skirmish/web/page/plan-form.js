// Zones and objectives: their exact values, and the review of the table.

import { reviewButton } from "./advice.js";
import { edit, setter } from "./changes.js";
import { button, buttons, choiceField, folded, hint, row, textField, valueField } from "./fields.js";
import { nameField } from "./model-form.js";
import { shapeFields } from "./piece-form.js";
import { pieces, select, update } from "./state.js";
import { findSideWithNoZone, pickTool } from "./tools.js";

const EDGES = ["south", "north", "west", "east"];
const USUAL_DEPTH = 6;

/** @param {Table} table */
export function plansForm({ plans, conventions }) {
  const set = setter(["conventions"]);
  const free = EDGES.find((edge) => !plans.some(({ written }) => written.edge === edge)) ?? EDGES[0];
  const side = findSideWithNoZone();

  /** @param {string} kind */
  function draw(kind) {
    pickTool("terrain");
    update({ kind, shape: "rect", side });
  }
  /** @param {string} id */
  function open(id) {
    select(id);
    update({ tab: "edit" });
  }
  return folded(
    "Zones and objectives",
    buttons(...plans.map(({ id, kind }) => button(id, () => open(id), { "aria-label": `Edit the ${kind} ${id}` }))),
    buttons(
      button("Add a strip", () =>
        edit({ do: "add", path: ["zones"], stem: "zone", keys: { side, edge: free, depth: USUAL_DEPTH } }),
      ),
      button("Draw a zone", () => draw("zone")),
      button("Place objectives", () => draw("objective")),
    ),
    row(
      valueField("Fair exposure", conventions.fair_exposure, set("fair_exposure")),
      valueField("Fair distance", conventions.fair_distance, set("fair_distance")),
    ),
    reviewButton(),
  );
}

/** @param {Piece} it */
export function planForm(it) {
  const [{ written, kind }, id] = [it, it.id.trim()];
  const set = setter([`${kind}s`, id]);
  if (kind === "zone") {
    return [
      row(nameField(id, "zones"), textField("Side", written.side ?? null, set("side"))),
      ...(written.edge
        ? [row(choiceField("Edge", written.edge, EDGES, set("edge")), valueField("Depth", written.depth, set("depth")))]
        : shapeFields(it)),
      hint(`Its side sets up in it. On the board, tap ${written.edge ? "" : "or drag "}it by its edge.`),
    ];
  }
  const floors = pieces().flatMap((piece) => piece.tops);
  return [
    row(
      nameField(id, "things"),
      choiceField("Stands on", written.stands_on ?? "", [["", "–"], ...floors], set("stands_on")),
    ),
    row(...it.middle.map((value, axis) => valueField("xy"[axis], value, (to) => to !== null && set("at", axis)(to)))),
  ];
}
