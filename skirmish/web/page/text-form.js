// The scenario's own text, and the mistakes in it.

import { edit } from "./changes.js";
import { byId, h } from "./dom.js";
import { AS_TYPED, button, buttons, hint } from "./fields.js";
import { now, update, work } from "./state.js";

const MOST_PROBLEMS = 30;
/** @type {{typed: Typed, done: Promise<unknown>} | null} */
let sending = null;

/** A text area has only line feeds, so the file's own line ends are put back. */
export function useTyped() {
  const { typed } = work;
  if (!typed || sending?.typed === typed) return sending?.done;
  const text = typed.base.includes("\r\n") ? typed.text.replaceAll("\n", "\r\n") : typed.text;
  // A reload may have left it in the outbox, and to make it twice would undo what came between.
  const isWaiting = work.outbox.some(({ change }) => change?.do === "retype" && change.text === text);
  const done = edit(isWaiting ? () => undefined : { do: "retype", text, base: typed.base }).then(() => {
    sending = null;
  });
  sending = { typed, done };
  return done;
}

function dropTyped() {
  now.refusal = "";
  update({ typed: null });
}

/** @param {Shown} shown */
export function textForm({ problems }) {
  const { typed } = work;
  if (document.activeElement?.id !== "text") now.inTheBox = null;
  now.inTheBox ??= now.live.text;
  const base = typed?.base ?? now.inTheBox;
  const value = typed?.text ?? base.replaceAll("\r\n", "\n");
  return [
    h(
      "div",
      { class: "source" },
      h(
        "div",
        { id: "lines", "aria-hidden": true },
        value
          .split("\n")
          .map((_, index) => index + 1)
          .join("\n"),
      ),
      h("textarea", {
        id: "text",
        "aria-label": "The scenario's text",
        value,
        ...AS_TYPED,
        wrap: "off",
        oninput: (event) => update({ typed: { text: event.target.value, base: work.typed?.base ?? base } }),
        onchange: useTyped,
        onscroll: (event) => byId("lines").scrollTo(0, event.target.scrollTop),
      }),
    ),
    buttons(
      button("Use this text", useTyped, { class: typed ? "primary" : "" }),
      button("Drop what I typed", dropTyped, { disabled: !typed, onpointerdown: (event) => event.preventDefault() }),
    ),
    typed && now.refusal && h("p", { class: "bad" }, now.refusal),
    base !== now.live.text && hint("The table has changed meanwhile. Those changes will stay, beside yours."),
    problemList(problems),
  ];
}

/** @param {Problem[]} problems */
export function problemList(problems) {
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
