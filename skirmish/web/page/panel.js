// The verdict, and the forms beneath it.

import { byId, h, show } from "./dom.js";
import { button, iconButton } from "./fields.js";
import { LINK_WORDS } from "./link.js";
import { logForm } from "./log-form.js";
import { modelForm, modelList } from "./model-form.js";
import { openingForm } from "./opening-form.js";
import { pieceForm } from "./piece-form.js";
import { planForm } from "./plan-form.js";
import { shotForm } from "./shot-form.js";
import {
  inPlay,
  isRulingLate,
  keyOf,
  modelCalled,
  now,
  openingCalled,
  pieceCalled,
  plans,
  refresh,
  shown,
  update,
  work,
} from "./state.js";
import { tableForm } from "./table-form.js";
import { textForm } from "./text-form.js";
import { isDraggedOut } from "./tools.js";

/** @type {Record<string, [label: string, form: (shown: Shown) => Child[]]>} */
const TABS = {
  shot: ["Shot", shotForm],
  edit: ["Selected", selectedForm],
  table: ["Table", tableForm],
  log: ["Log", logForm],
  text: ["Text", textForm],
};
/** @type {Record<string, string>} */
const SIGNS = { yes: "✓", no: "✕", doubt: "?", illegal: "!", plain: "i", waiting: "…" };
let lastTopic = "";

export function showPanel() {
  const state = shown();
  const [words, usualTone] = verdict(state);
  const [tone, remark] = [now.link === "live" ? usualTone : "waiting", remarkOn(state)];
  /** @param {typeof now.panel} size */
  function toggle(size) {
    now.panel = now.panel === size ? "usual" : size;
    refresh();
  }
  document.body.className = now.panel;
  byId("verdict").className = tone;
  show(
    byId("verdict"),
    h("span", { class: "sign", "aria-hidden": true }, SIGNS[tone]),
    h(
      "div",
      {},
      h("p", { "aria-live": "polite", "aria-busy": now.dragging }, words),
      remark && h("small", { id: "remark" }, remark),
    ),
    iconButton("fold", now.panel === "folded" ? "Show the panel" : "Hide the panel", () => toggle("folded")),
  );
  const stale = state.problems.filter(({ kind }) => kind !== "warning").length;
  const tabs = Object.entries(TABS).map(([tab, [label]]) =>
    button(label, () => update({ tab }), {
      "aria-pressed": work.tab === tab,
      "aria-label": label,
      "data-count": tab === "table" && (stale || null),
    }),
  );
  show(
    byId("tabs"),
    ...tabs,
    iconButton("tall", "Enlarge the panel", () => toggle("tall"), { "aria-pressed": now.panel === "tall" }),
  );
  const key =
    work.tab === "edit"
      ? `edit ${keyOf("things", pieceCalled(work.selected)?.owner ?? work.selected ?? "")}`
      : work.tab;
  const wasOnDice = document.activeElement?.closest("#dice");
  show(byId("form"), h("div", { class: "stack", "data-key": key }, ...TABS[work.tab][1](state)));
  // Another form starts at its top, and so does the question of which die is next.
  const topic = JSON.stringify([
    key,
    Boolean(state.ruling?.next_die),
    Boolean(state.ruling?.is_rolled),
    Boolean(byId("advice")),
  ]);
  if (topic !== lastTopic) byId("form").scrollTop = 0;
  lastTopic = topic;
  // A button that rolls gives way to others, and the keyboard goes on from those.
  if (wasOnDice && document.activeElement === document.body) byId("dice")?.querySelector("button")?.focus();
}

/** @param {Shown} state @returns {[words: string, tone: string]} */
function verdict({ ruling, problems }) {
  const broken = problems.find(({ kind }) => kind === "broken");
  const misplaced = problems.filter(({ kind }) => kind === "misplaced");
  if (broken) return [`Mend line ${broken.line} under Text: ${broken.message}`, "illegal"];
  if (misplaced.length) {
    const more = misplaced.length > 1 ? `, and ${misplaced.length - 1} more` : "";
    return [`Illegal position: ${misplaced[0].message}${more}.`, "illegal"];
  }
  if (isRulingLate())
    return [now.link === "live" ? "Working out the ruling…" : "No ruling until the server answers.", "waiting"];
  return ruling ? [ruling.verdict, ruling.tone] : [nextStep(), "plain"];
}

/** @param {Shown} state */
function remarkOn({ ruling, dispute }) {
  if (now.link !== "live") return `${LINK_WORDS[now.link][0]}: this may be out of date.`;
  const how = ruling?.attack ? `With ${[ruling.attack, ...now.live.modifiers].join(", ")}.` : "";
  return ruling?.is_a_friend ? `${dispute.target} is a friend. ${how}` : how;
}

function nextStep() {
  if (work.tool === "terrain" && work.kind === "objective") return "Tap where each objective is.";
  if (work.tool === "terrain") return isDraggedOut() ? "Drag on the board to draw it." : "Tap each corner in turn.";
  const role = now.live.dispute.attacker ? "target" : "attacker";
  if (work.tool === "model") return `Tap the board where the ${role} stands.`;
  return inPlay().length < 2 ? "Add two models, or start from a photo of your table." : `Tap the ${role}.`;
}

/** @param {Shown} state */
function selectedForm({ table }) {
  const [model, piece] = [modelCalled(work.selected), pieceCalled(work.selected)];
  const opening = openingCalled(work.selected);
  if (opening) return [modelList(), ...openingForm(opening)];
  return [
    modelList(),
    ...(model ? modelForm(model, table) : piece ? (plans().includes(piece) ? planForm : pieceForm)(piece, table) : []),
  ];
}
