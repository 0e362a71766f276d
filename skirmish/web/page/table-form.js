// The whole table: its mistakes, board, conventions and attacks, and its text.

import { byId, h } from "./dom.js";
import {
  button,
  buttons,
  choiceField,
  folded,
  group,
  hint,
  iconButton,
  row,
  textField,
  tickField,
  valueField,
} from "./fields.js";
import { nameField } from "./model-form.js";
import { MILLIMETRES, rounded } from "./points.js";
import { edit, inTurn, replaceText, setter, setting } from "./scenario.js";
import { now, update, work } from "./state.js";
import { fitBoard } from "./view.js";

const MOST_PROBLEMS = 30;
/** @type {[string, string][]} */
const TEMPLATES = [
  ["", "none"],
  ["blast3", '3" blast'],
  ["blast5", '5" blast'],
  ["flamer", "flamer"],
];

/** @param {Answer} answer */
export function tableForm({ table, problems }) {
  const { conventions, board } = table;
  const convention = setter(["conventions"]);
  /** @type {[string, string][]} */
  const starts = [
    ["eye", "the base's centre"],
    ["base", "any part of the base"],
  ];
  const profiles = Object.entries(table.profiles);
  const newAttack = { type: "ranged", range: 12, strike: 8 };
  return [
    problemList(problems),
    problems.some(({ kind }) => kind === "stale") &&
      button("Set aside the cases that do not fit", () => edit({ do: "set_aside" })),
    textField("Title", table.name, setter([])("name")),
    row(
      valueField("Board width", board?.width, resize("width"), { placeholder: "no edge" }),
      valueField("Board depth", board?.depth, resize("depth"), { placeholder: "no edge" }),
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
    profiles.length > 0 &&
      folded(
        "Profiles",
        hint("A profile's values are those of every model that uses it, unless the model has its own."),
        ...profiles.map(([id, profile]) => profileFields(id, profile, table.attacks)),
      ),
  ];
}

/** @param {"width" | "depth"} key */
const resize = (key) => async (/** @type {unknown} */ value) => {
  await edit(() => {
    if (value === null) return setting([], [[["board"], null]]);
    if (now.answer?.table.board) return setting(["board"], [[[key], value]]);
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
      tickField("Walls stop templates", conventions.walls_stop_templates, set("walls_stop_templates")),
    ),
  ];
}

/** @param {Attack} attack */
function attackFields(attack) {
  const set = setter(["attacks", attack.id]);
  return group(
    attack.id,
    row(
      nameField(attack.id, "attacks"),
      choiceField("Type", attack.type, ["ranged", "melee"], set("type")),
      iconButton("bin", `Delete the attack ${attack.id}`, () =>
        edit({ do: "delete", section: "attacks", id: attack.id }),
      ),
    ),
    row(
      valueField("Range", attack.range, set("range")),
      valueField("Strike", attack.strike, set("strike")),
      valueField("Strikes", attack.strikes, set("strikes")),
      valueField("Damage", attack.damage, set("damage")),
    ),
    row(
      textField("Status", attack.status, set("status")),
      choiceField("Template", attack.template ?? "", TEMPLATES, set("template")),
    ),
  );
}

/** @param {string} id @param {Profile} profile @param {Attack[]} attacks */
function profileFields(id, profile, attacks) {
  const set = setter(["profiles", id]);
  /** @param {string} attack @param {boolean} on */
  const toggle = (attack, on) =>
    edit(() => {
      const others = (now.answer?.table.profiles[id]?.attacks ?? []).filter((other) => other !== attack);
      return setting(["profiles", id], [[["attacks"], on ? [...others, attack] : others]]);
    });
  return group(
    id,
    row(
      !profile.hull &&
        valueField("Base (mm)", profile.base && profile.base * MILLIMETRES, set("base"), { placeholder: "25" }),
      valueField("Defence", profile.defence, set("defence")),
      valueField("Health", profile.health, set("health"), { placeholder: "1" }),
      valueField("Arc (°)", profile.arc, set("arc"), { placeholder: "180" }),
    ),
    row(...attacks.map((it) => tickField(it.id, profile.attacks?.includes(it.id), (on) => toggle(it.id, on)))),
  );
}

/** @param {Problem[]} problems */
function problemList(problems) {
  const items = problems
    .toSorted((a, b) => Number(a.kind === "warning") - Number(b.kind === "warning"))
    .slice(0, MOST_PROBLEMS)
    .map(({ kind, line, message }) =>
      h(
        "li",
        { class: kind },
        button(`Line ${line}`, () => goTo(line)),
        h("p", {}, message),
      ),
    );
  const more = problems.length > MOST_PROBLEMS && h("li", {}, `And ${problems.length - MOST_PROBLEMS} more.`);
  return items.length > 0 && h("ul", { class: "problems", "aria-label": "Problems" }, ...items, more);
}

/** @param {number} line */
function goTo(line) {
  update({ tab: "text" });
  const area = /** @type {HTMLTextAreaElement} */ (byId("text"));
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * (line - 3)) / lines.length;
}

/** A text area has only line feeds, so the file's own line ends are put back. */
const useTyped = () =>
  inTurn(async () => {
    const { typed, text } = work;
    if (typed === null) return;
    await replaceText(text.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed, work.dispute);
    if (work.typed === typed) work.typed = null;
  });

/** @param {Answer} answer */
export function textForm({ problems }) {
  return [
    h("textarea", {
      id: "text",
      "aria-label": "The scenario's text",
      value: work.typed ?? work.text.replaceAll("\r\n", "\n"),
      spellcheck: "false",
      autocapitalize: "off",
      wrap: "off",
      oninput: (event) => update({ typed: event.target.value }),
      onchange: useTyped,
    }),
    buttons(button("Use this text", useTyped, { class: work.typed === null ? "" : "primary" })),
    problemList(problems),
  ];
}
