// What forms are made of: labelled controls, and the list of an answer's reasons.

import { h, svg } from "./dom.js";
import { rounded } from "./points.js";

/** Ids and lengths are not words, so a phone must leave them alone. */
export const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

const ICONS = {
  select: "M6 3v16l4.5-4 2.7 6 2.6-1.2-2.7-5.8h5.9z",
  model: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 8.5v7M8.5 12h7",
  terrain: "M3 20v-9l5-4 5 4v9zM13 20h8M18 20v-4M18 6l3 10h-6z",
  photo: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7z",
  sight: "M2 12s3.5-6.5 10-6.5S22 12 22 12s-3.5 6.5-10 6.5S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-2",
  redo: "m15 5 5 5-5 5M20 10H10a5 5 0 0 0 0 10h2",
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "m6 6 12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  tall: "m8 8 4-4 4 4M8 16l4 4 4-4M12 4v16",
  fold: "m6 9 6 6 6-6",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** @param {string} label @param {() => unknown} act @param {Attributes} [more] */
export const button = (label, act, more) => h("button", { type: "button", onclick: () => act(), ...more }, label);

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} act @param {Attributes} [more] */
export const iconButton = (name, label, act, more) =>
  h(
    "button",
    { type: "button", class: "square", "aria-label": label, title: label, onclick: () => act(), ...more },
    icon(name),
  );

/** @param {string} label @param {Tag} control */
const labelled = (label, control) => h("label", { class: "field", "data-key": label }, h("span", {}, label), control);

/** @param {string} label @param {string | null} value @param {(text: string) => unknown} act @param {Attributes} [more] */
export const textField = (label, value, act, more) =>
  labelled(
    label,
    h("input", {
      value: value ?? "",
      ...AS_TYPED,
      enterkeyhint: "done",
      onchange: (event) => act(event.target.value.trim()),
      ...more,
    }),
  );

/** A number, or whatever else a file may have there, such as 30cm. The server reads it. Empty gives null.
 * @param {string} label @param {number | string | null | undefined} value
 * @param {(value: number | string | null) => unknown} act @param {Attributes} [more] */
export const valueField = (label, value, act, more) =>
  textField(
    label,
    typeof value === "number" ? String(rounded(value)) : (value ?? ""),
    (text) => act(/^-?\d{1,15}(\.\d+)?$/.test(text) ? Number(text) : text || null),
    more,
  );

/** @param {string} label @param {string} value @param {(string | [value: string, words: string])[]} choices
 * @param {(value: string) => unknown} act */
export function choiceField(label, value, choices, act) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  const options = pairs.map(([each, words]) => h("option", { value: each }, words));
  const select = h("select", { value, "aria-label": label, onchange: (event) => act(event.target.value) }, ...options);
  return labelled(label, select);
}

/** @param {string} label @param {boolean | undefined} checked @param {(checked: boolean) => unknown} act */
export const tickField = (label, checked, act) =>
  h(
    "label",
    { class: "tick", "data-key": label },
    h("input", { type: "checkbox", checked: Boolean(checked), onchange: (event) => act(event.target.checked) }),
    label,
  );

/** @param {Child[]} fields */
export const row = (...fields) => h("div", { class: "row" }, ...fields);

/** @param {Child[]} children */
export const buttons = (...children) => h("div", { class: "buttons" }, ...children);

/** @param {string} title @param {Child[]} fields */
export const group = (title, ...fields) => keyedGroup(title, title, ...fields);

/** For a thing that can be renamed.
 * @param {string} key @param {string} title @param {Child[]} fields */
export const keyedGroup = (key, title, ...fields) =>
  h("fieldset", { "data-key": key }, h("legend", {}, title), h("div", { class: "stack" }, ...fields));

/** Whatever follows a colon in the title may change, and it stays open.
 * @param {string} title @param {Child[]} fields */
export const folded = (title, ...fields) =>
  h("details", { "data-key": title.split(":")[0] }, h("summary", {}, title), h("div", { class: "stack" }, ...fields));

/** @param {string} words */
export const hint = (words) => h("p", { class: "hint" }, words);

/** A field for each key that the server names and the form has not `placed` itself, so that none is left out.
 * @param {Field[]} fields @param {string[]} placed @param {Record<string, any>} values
 * @param {(key: string) => (value: any) => unknown} set @param {string} unset */
export const otherFields = (fields, placed, values, set, unset) =>
  fields
    .filter(({ key }) => !placed.includes(key))
    .map(({ key, about, choices }) => {
      const label = key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");
      return choices
        ? choiceField(label, values[key] ?? "", [["", unset], ...choices], (word) => set(key)(word || null))
        : valueField(label, values[key], set(key), { title: about });
    });

/** @param {Step[]} steps @param {string} label */
export const stepList = (steps, label) => h("ol", { class: "steps", "aria-label": label }, ...steps.map(step));

/** @param {Step} it */
const step = (it) =>
  h(
    "li",
    { class: it.tone },
    h("h3", {}, it.title),
    h(
      "div",
      {},
      h("p", { class: "finding" }, it.finding),
      ...it.details.map((detail) => h("p", {}, detail)),
      ...it.rules.map((rule) => h("p", { class: "rule" }, h("b", {}, `${rule.source}: `), rule.text)),
    ),
  );
