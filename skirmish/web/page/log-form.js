// Who is at the table, and what each of them has done.

import { edit } from "./changes.js";
import { h } from "./dom.js";
import { button, hint, row, textField } from "./fields.js";
import { downloadLog } from "./files.js";
import { now } from "./state.js";

const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export function logForm() {
  const { log, you, here } = now.live;
  const others = here.filter((name) => name !== you.name);
  return [
    row(
      textField("Your name", you.name, (name) => edit({ do: "call_me", name }), { maxlength: 24 }),
      button("Download the log", downloadLog),
    ),
    others.length > 0 && hint(`Also here: ${others.join(", ")}.`),
    log.length ? h("ol", { class: "log", "aria-label": "Log" }, ...log.map(entry)) : hint("Nothing has been done yet."),
  ];
}

/** @param {LogEntry} it */
const entry = ({ revision, time, name, words, details }) =>
  h(
    "li",
    { "data-key": revision },
    h("time", {}, CLOCK.format(1000 * time)),
    h(
      "div",
      {},
      h("p", {}, h("b", {}, name), ` ${words}.`),
      ...details.map((detail) => h("p", { class: "hint" }, detail)),
    ),
  );
