// The next question: where can I get this shot, who can hit me, and is the table fair? Only the player who asks sees the answer.

import { edit } from "./changes.js";
import { toSentence } from "./dialogs.js";
import { h, svg } from "./dom.js";
import { button, buttons, hint, iconButton, stepList } from "./fields.js";
import { ask } from "./server.js";
import { modelCalled, now, refresh, select, work } from "./state.js";
import { routeLine } from "./tape.js";

/** @type {{route: string, about: Record<string, unknown>, asked: string, found: Advice | null} | null} */
let advice = null;
let isAsking = false;

/** @param {string} route @param {Record<string, unknown>} about */
function askAdvice(route, about) {
  advice = { route, about, asked: "", found: null };
  if (now.panel === "folded") now.panel = "usual";
  work.tab = "shot";
  refresh();
}

function close() {
  advice = null;
  refresh();
}

function getShot() {
  const { attacker, target, attack } = now.live.dispute;
  return { from_: attacker, to: target, attack: typeof attack === "string" ? attack : null };
}

export const vantageButton = () => button("Where can I get this shot?", () => askAdvice("vantage", { moves: 1 }));

/** The questions about one model.
 * @param {Model} model */
export const modelButtons = ({ id, health }) =>
  health > 0 ? [button(`Who can hit ${id}?`, () => askAdvice("threats", { model: id, moves: 0 }))] : [];

export const reviewButton = () =>
  button("Review the table", () => askAdvice("review", { step: 1 }), { class: "primary" });

/** It is asked again whenever the table or the shot changes, and what was found for the last is not shown meanwhile. */
export function keepAdviceCurrent() {
  const [mine, shot] = [advice, advice?.route === "vantage" ? getShot() : null];
  if (shot ? !(shot.from_ && shot.to) : mine?.about.model && !modelCalled(mine.about.model)) advice = null;
  const question = advice && {
    revision: now.live.text_revision,
    name: advice.route,
    options: { ...advice.about, ...shot },
  };
  if (!mine || mine.asked === JSON.stringify(question)) return;
  Object.assign(mine, { found: null, asked: "" });
  if (isAsking || !question || now.link !== "live") return;
  isAsking = true;
  now.jobs += 1;
  ask("ask", question)
    .catch((error) => ({ verdict: toSentence(error), tone: "no", steps: [], areas: [], spots: [] }))
    .then((found) => {
      Object.assign(mine, { found, asked: JSON.stringify(question) });
      isAsking = false;
      now.jobs -= 1;
      refresh();
    });
}

/** In the place of the shot's form; null if nothing has been asked. */
export function adviceForm() {
  if (!advice) return null;
  const { found, about, route } = advice;
  const counts = { threats: [0, 1, 2], vantage: [1, 2] }[route] ?? [];
  /** @param {number} moves */
  const after = (moves) =>
    button(["Now", "1 move", "2 moves"][moves], () => askAdvice(route, { ...about, moves }), {
      "aria-pressed": about.moves === moves,
    });
  /** @param {number} step */
  const every = (step) =>
    button(`${step}" apart`, () => askAdvice(route, { step }), { "aria-pressed": about.step === step });
  const offers = found?.spots.filter(({ change }) => change) ?? [];
  return [
    h("p", { id: "advice", class: `finding ${found?.tone ?? ""}`, role: "status" }, found?.verdict ?? "Searching…"),
    offers.length > 0 &&
      h(
        "div",
        { class: "buttons arriving" },
        ...offers.map((it) => button(`Move ${it.model} to the ${it.name}`, () => go(it), { class: "primary" })),
      ),
    buttons(
      ...(about.step ? [0.5, 1, 2].map(every) : counts.map(after)),
      iconButton("close", "Close the answer", close),
    ),
    found ? stepList(found.steps, "The answer's reasons") : hint("It takes a moment on a crowded table."),
  ];
}

/** @param {AdviceSpot} spot */
function go({ change, model }) {
  if (change) edit(change);
  select(model);
  close();
}

/** The ids of the models that the answer names. */
export const advised = () => advice?.found?.spots.map(({ model }) => model) ?? [];

export const adviceShading = () =>
  (advice?.found?.areas ?? []).map(({ path, share, look }) =>
    svg("path", { class: look ?? "chance", d: path, "fill-opacity": 0.25 + 0.4 * share }),
  );

/** Each spot, the way to it, and the line of fire from it. */
export function adviceMarks() {
  const { spots = [], routes = [], lanes = [] } = (now.dragging ? null : advice?.found) ?? {};
  const [lines, ways] = [
    [...lanes, ...spots.map(({ at, aim }) => [at, aim])],
    [...routes, ...spots.map((it) => it.route)],
  ];
  return [
    ...lines.map(([from, to]) => svg("path", { class: "fire", d: `M${from.slice(0, 2)}L${to.slice(0, 2)}` })),
    ...ways.map((route) => route.points.length > 1 && routeLine(route, "yes")),
    ...spots.map(({ at, radius }) => svg("circle", { class: "stand", cx: at[0], cy: at[1], r: radius })),
  ];
}
