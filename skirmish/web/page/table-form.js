// The whole table: its mistakes, board, conventions, attacks and profiles.

import { edit, setter, setting } from "./changes.js";
import { tell } from "./dialogs.js";
import {
  button,
  choiceField,
  folded,
  hint,
  iconButton,
  keyedGroup,
  row,
  textField,
  tickField,
  valueField,
} from "./fields.js";
import { nameField } from "./model-form.js";
import { plansForm } from "./plan-form.js";
import { MILLIMETRES, rounded } from "./points.js";
import { profilesForm } from "./profile-form.js";
import { keyOf, now } from "./state.js";
import { problemList } from "./text-form.js";
import { fitBoard } from "./view.js";

const USUAL_RANGE = 12;
/** @type {[string, string][]} */
const TEMPLATES = [
  ["", "none"],
  ["blast3", '3" blast'],
  ["blast5", '5" blast'],
  ["flamer", "flamer"],
];

/** @param {Shown} shown */
export function tableForm({ table, problems }) {
  const { conventions, board } = table;
  const convention = setter(["conventions"]);
  /** @type {[string, string][]} */
  const starts = [
    ["eye", "the base's centre"],
    ["base", "any part of the base"],
  ];
  const newAttack = { type: "ranged", range: USUAL_RANGE, strike: 8 };
  return [
    problemList(problems),
    problems.some(({ kind }) => kind === "stale") &&
      button("Set aside the cases that do not fit", () => edit({ do: "set_aside" })),
    textField("Title", table.name, setter([])("name")),
    row(
      valueField("Board width", board?.width, resize("width"), { placeholder: "no edge" }),
      valueField("Board depth", board?.depth, resize("depth"), { placeholder: "no edge" }),
      board && button("No edge", () => setter([])("board")(null)),
    ),
    board?.background && button("Take away the background", () => setter(["board"])("background")(null)),
    row(
      valueField("Tolerance", conventions.tolerance, convention("tolerance")),
      choiceField("Sight from", conventions.sight_from, starts, convention("sight_from")),
    ),
    hint("Tolerance is how far out the positions may be. If so small a move would change arc or sight, a die decides."),
    folded("House rules", ...houseRules(conventions)),
    folded(
      "Attacks",
      ...table.attacks.map(attackFields),
      button("Add an attack", () => edit({ do: "add", path: ["attacks"], stem: "attack", keys: newAttack })),
    ),
    profilesForm(table),
    plansForm(table),
  ];
}

/** @param {"width" | "depth"} key */
const resize = (key) => async (/** @type {unknown} */ value) => {
  if (value === null) return tell("A board needs a width and a depth. To take it away, choose No edge.", { bad: true });
  await edit(() => {
    if (now.live.table.board) return setting(["board"], [[[key], value]]);
    return setting([], [[["board"], { width: value, depth: value }]]);
  });
  fitBoard();
};

/** @param {Table["conventions"]} conventions */
function houseRules(conventions) {
  const set = setter(["conventions"]);
  /** @param {string} label @param {"soft_cover" | "hard_cover" | "melee_cover" | "aim" | "per_status" | "actions"} key */
  const whole = (label, key) => valueField(label, conventions[key], set(key));
  /** @param {string} label @param {"length" | "tip" | "end"} key */
  const flamer = (label, key) => valueField(label, conventions.flamer[key], set("flamer", key));
  return [
    row(whole("Soft cover", "soft_cover"), whole("Hard cover", "hard_cover"), whole("Melee cover", "melee_cover")),
    row(whole("Aiming", "aim"), whole("Each status", "per_status"), whole("Actions", "actions")),
    row(flamer("Flamer length", "length"), flamer("Flamer tip", "tip"), flamer("Flamer end", "end")),
    row(
      valueField("Contact", `${rounded(conventions.contact * MILLIMETRES)}mm`, set("contact")),
      valueField("Move", conventions.move, set("move"), { placeholder: "6" }),
      valueField("Cover within", conventions.cover_within, set("cover_within"), { placeholder: "contact" }),
    ),
    row(
      valueField("Rough ground costs", conventions.rough, set("rough")),
      tickField("Only ladders are climbed", conventions.climb === "ladders", (on) =>
        set("climb")(on ? "ladders" : null),
      ),
    ),
    row(
      tickField("Models lean", conventions.lean, set("lean")),
      tickField("Walls stop templates", conventions.walls_stop_templates, set("walls_stop_templates")),
    ),
  ];
}

/** @param {Attack} attack */
function attackFields(attack) {
  const set = setter(["attacks", attack.id]);
  /** A range goes with its type, or a punch would reach as far as the pistol that it was.
   * @param {string} type */
  const retype = (type) =>
    edit(
      setting(
        ["attacks", attack.id],
        [
          [["type"], type],
          [["range"], type === "melee" ? null : attack.range || USUAL_RANGE],
        ],
      ),
    );
  return keyedGroup(
    keyOf("attacks", attack.id),
    attack.id,
    row(
      nameField(attack.id, "attacks"),
      choiceField("Type", attack.type, ["ranged", "melee", "presence"], retype),
      iconButton("copy", `Copy the attack ${attack.id}`, () => edit({ do: "copy", section: "attacks", id: attack.id })),
      iconButton("bin", `Delete the attack ${attack.id}`, () =>
        edit({ do: "delete", section: "attacks", id: attack.id }),
      ),
    ),
    row(
      valueField("Range", attack.range, set("range")),
      valueField("Strike", attack.strike, set("strike")),
      valueField("Strikes", attack.written.strikes, set("strikes"), { placeholder: attack.strikes }),
      valueField("Damage", attack.written.damage, set("damage"), { placeholder: attack.damage }),
    ),
    row(
      textField("Status", [attack.written.status ?? []].flat().join(", "), set("status"), {
        placeholder: attack.status.join(", "),
      }),
      choiceField("Template", attack.template ?? "", TEMPLATES, set("template")),
    ),
    textField("Effects, as on its card", attack.written.effects ?? null, set("effects"), {
      placeholder: "0 Health + Stunned",
    }),
    attack.for_players.length > 0 && hint(`For the players to apply: ${attack.for_players.join("; ")}.`),
  );
}
