// A model's exact values.

import { modelButtons } from "./advice.js";
import { edit, setter } from "./changes.js";
import { tell } from "./dialogs.js";
import {
  button,
  buttons,
  choiceField,
  folded,
  group,
  hint,
  otherFields,
  row,
  textField,
  tickField,
  valueField,
} from "./fields.js";
import { floorChoice } from "./heights.js";
import { MILLIMETRES, rounded } from "./points.js";
import { onModel, resizeModel, writeBase } from "./reshaping.js";
import { inPlay, modelCalled, models, now, pieces, plans, select, work } from "./state.js";

const PLACED = ["side", "defence", "health", "statuses", "attacks", "arc", "height", "elevation", "stands_on", "move"];
const USUAL_HULL = [4.5, 2.25];
/** @type {{from: string, distance: unknown, bearing: unknown}} */
const tape = { from: "", distance: null, bearing: null };

export function modelList() {
  const ids = [
    ...models().map(({ id }) => id),
    ...new Set([...pieces(), ...plans()].flatMap(({ id, owner }) => [owner, id])),
  ];
  return choiceField("Model or piece", work.selected ?? "", [["", "Tap one, or choose it here"], ...ids], (id) =>
    select(id || null),
  );
}

/** @param {string} id @param {Section} section */
export const nameField = (id, section) => textField("Name", id, (to) => edit({ do: "rename", section, id, to }));

/** @param {Model} model @param {Table} table */
const profileChoice = ({ id, profile }, { profiles }) =>
  row(
    choiceField("Profile", profile ?? "", [["", "none"], ...Object.keys(profiles)], (chosen) =>
      edit({ do: "set_profile", id, profile: chosen || null }),
    ),
    button("Make one from it", () => edit({ do: "make_profile", id }), { "aria-label": `Make a profile from ${id}` }),
  );

/** @param {Model} model @param {Table} table */
export function modelForm(model, table) {
  const set = setter(["models", model.id]);
  /** @param {0 | 1} axis */
  const moveAlong = (axis) => (/** @type {number | string | null} */ value) =>
    edit({ do: "move", id: model.id, at: axis ? [null, value ?? ""] : [value ?? "", null] });
  /** @param {"statuses" | "attacks"} key @param {string[]} words */
  const ticks = (key, words) =>
    words.map((word) =>
      tickField(word.replaceAll("_", " "), model[key].includes(word), (on) => toggle(model, key, word, on)),
    );
  const attacks = table.attacks.map(({ id }) => id);
  return [
    row(nameField(model.id, "things"), textField("Side", model.side, set("side"))),
    profileChoice(model, table),
    model.overrides.length > 0 &&
      row(
        hint(`Its own, and not ${model.profile}'s: ${model.overrides.join(", ")}.`),
        button("Use the profile's", () =>
          edit(
            onModel(
              model,
              model.overrides.map((key) => [[key], null]),
            ),
          ),
        ),
      ),
    buttons(...modelButtons(model)),
    row(
      valueField("x", model.at[0], moveAlong(0)),
      valueField("y", model.at[1], moveAlong(1)),
      valueField("Facing", model.faces ?? model.facing, set("facing"), { placeholder: "any way" }),
    ),
    model.touching && hint(`In contact with ${model.touching}.`),
    row(baseChoice(model), ...sizeFields(model)),
    row(valueField("Defence", model.defence, set("defence")), valueField("Health", model.health, set("health"))),
    row(
      valueField("Height", model.height, set("height")),
      valueField("Held up at", model.elevation, (feet) => edit(heldUp(model, feet)), { placeholder: "it stands" }),
      valueField("Move", model.move, set("move"), { placeholder: String(table.usual_move) }),
    ),
    row(floorChoice(model, "Stands on")),
    group(
      "Statuses",
      row(...ticks("statuses", [...new Set([...now.live.table.statuses, ...model.statuses])])),
      textField("Another status", "", (word) => word && toggle(model, "statuses", word, true)),
    ),
    group("Attacks", row(...ticks("attacks", attacks))),
    folded("Place by tape", ...tapeFields(model)),
    folded(
      "Arc, body and footprint",
      row(
        valueField("Arc (°)", model.arc, set("arc")),
        valueField("Body (mm)", model.body && rounded(2 * model.body * MILLIMETRES), set("body"), {
          placeholder: "all",
        }),
        ...otherFields(table.fields.model, PLACED, model, set, "not given"),
      ),
      tickField("A vehicle, with a hull", model.is_vehicle, (on) => edit(asVehicle(model, on))),
    ),
    model.profile && hint(`A value set here is for this model alone. Its profile, ${model.profile}, is under Table.`),
  ];
}

/** @param {Model} model @param {"statuses" | "attacks"} key @param {string} word @param {boolean} on */
const toggle = ({ id }, key, word, on) => edit({ do: "tick", id, key, word, on });

/** @param {Model} model */
function baseChoice(model) {
  const { form, lengths } = model.size;
  const width = Math.min(...lengths);
  /** @param {string} to */
  const reshape = (to) =>
    setter(["models", model.id])("base")(writeBase(to, [to === "oval" ? Math.round(1.7 * width) : width, width]));
  return form && choiceField("Base", form, ["round", "oval", "square"], reshape);
}

/** @param {Model} model */
function sizeFields(model) {
  /** @returns {unknown[]} */
  const latest = () => {
    const { key, lengths } = (modelCalled(model.id) ?? model).size;
    return key === model.size.key ? lengths : model.size.lengths;
  };
  return model.size.labels.map((label, axis) =>
    valueField(label, model.size.lengths[axis], (value) => edit(() => resizeModel(model, latest().with(axis, value)))),
  );
}

/** As on a ladder, or in flight.
 * @param {Model} model @param {unknown} feet */
const heldUp = (model, feet) =>
  onModel(model, [
    [["stands_on"], null],
    [["elevation"], feet],
  ]);

/** The file has room for a base or a hull, so this tab remembers the other.
 * @param {Model} model @param {boolean} on */
function asVehicle(model, on) {
  const last = work.sizes[model.id] ?? {};
  const profile = now.live.table.profiles[model.profile ?? ""] ?? {};
  const { length, width, facing, size } = model;
  work.sizes[model.id] = model.is_vehicle
    ? { ...last, hull: [length, width] }
    : { base: writeBase(size.form ?? "round", size.lengths), facing };
  const base = last.base ?? profile.base ?? 25;
  const neverTurned = !on && last.facing === null && model.facing === 0;
  return onModel(model, [
    [["base"], on ? null : base],
    [["hull"], on ? (last.hull ?? profile.hull ?? USUAL_HULL) : null],
    [["facing"], neverTurned ? null : (model.faces ?? model.facing ?? 0)],
  ]);
}

/** @param {Model} model */
function tapeFields(model) {
  const others = inPlay().flatMap(({ id }) => (id === model.id ? [] : id));
  const origin = () => (others.includes(tape.from) ? tape.from : others[0]);
  /** @param {keyof typeof tape} key */
  const note = (key) => (/** @type {unknown} */ value) => Object.assign(tape, { [key]: value });
  function place() {
    if (tape.distance === null || tape.bearing === null)
      return tell("Type a distance and a bearing first.", { bad: true });
    return edit(
      onModel(model, [
        [["at"], { ...tape, from: origin() }],
        [["touching"], null],
      ]),
    );
  }
  if (!others.length) return [hint("Add another model to measure from.")];
  return [
    row(
      choiceField("From", origin(), others, note("from")),
      valueField("Distance", String(tape.distance ?? ""), note("distance")),
      valueField("Bearing", String(tape.bearing ?? ""), note("bearing")),
    ),
    hint("Edge to edge. The bearing is a compass word, or degrees anticlockwise from east."),
    button("Place it", place),
  ];
}
