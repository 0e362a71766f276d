// A move: its route from where the model stood and its cost, and while it is dragged, how far it can go.

import { svg } from "./dom.js";
import { text } from "./labels.js";
import { ask } from "./server.js";
import { modelCalled, now, refreshSoon } from "./state.js";
import { camera } from "./view.js";

const PAUSE = 100; // ms before each route; asked for without a break, they slow the steps of the drag
const LINGERING = 250; // ms; a quicker drag would never show its shading, and its drop would wait behind that

/** @type {{wanted: Change | null, isAsking: boolean, route: Tape | null, reach: string, stop: AbortController} | null} */
let drag = null;

/** A route may take longer than a step of the drag, so it is asked for beside that, and only ever the latest.
 * @param {Change} change */
export async function measure(change) {
  const isNew = !drag;
  drag ??= { wanted: null, isAsking: false, route: null, reach: "", stop: new AbortController() };
  const mine = Object.assign(drag, { wanted: change });
  /** @param {string} route @param {Change} it */
  const asked = (route, it) =>
    ask(route, { revision: now.live.text_revision, change: it }, mine.stop.signal).catch(() => null);
  const shade = (/** @type {Change} */ it) =>
    drag === mine && asked("moves/reach", it).then((found) => Object.assign(mine, found) && refreshSoon());
  if (mine.isAsking) return;
  mine.isAsking = true;
  for (let isFirst = isNew; drag === mine && (mine.wanted || isFirst); isFirst = false) {
    await new Promise((done) => setTimeout(done, PAUSE));
    if (drag !== mine) break;
    const latest = mine.wanted ?? change;
    Object.assign(mine, { wanted: null });
    mine.route = await asked("moves/route", latest);
    refreshSoon();
    if (isFirst) setTimeout(shade, LINGERING, latest);
  }
  mine.isAsking = false;
}

export function putTheTapeAway() {
  drag?.stop.abort();
  drag = null;
}

export const reachShading = () => drag?.reach && svg("path", { class: "reach", d: drag.reach });

/** @param {number[][]} points */
const writePath = (points) => `M${points.map(([x, y]) => `${x} ${y}`).join("L")}`;

/** With a dot where it climbs, and thick where the ground is rough.
 * @param {Way} way @param {string} look */
export function routeLine({ points, rough }, look) {
  const climbs = points.filter((point, index) => index > 0 && point[2] !== points[index - 1][2]);
  const d = writePath(points);
  return svg(
    "g",
    { class: `route ${look}` },
    rough.length > 0 && svg("path", { class: "rough", d: rough.map(writePath).join("") }),
    svg("path", { class: "under", d }),
    svg("path", { d }),
    ...[points[0], ...climbs].map(([cx, cy], index) => svg("circle", { cx, cy, r: camera.units(index ? 4 : 2.5) })),
  );
}

/** Returns the last move that was made, for as long as its model stands there. */
export function getLastMove() {
  const made = now.dragging ? null : now.live.last_move;
  const model = modelCalled(made?.model);
  return made && model?.health && Math.hypot(...[...model.at, model.feet].map((it, i) => it - made.at[i])) < 0.001
    ? made
    : null;
}

/** In a drag, its words are well above the model, where the finger does not cover them. */
export function tapeMarks() {
  const [it, made] = [drag?.route, getLastMove()];
  if (!it) return [made?.route && routeLine(made.route, `${made.tone} made`)];
  const words = it.route ? it.words : it.words.split(",")[0]; // the reason is too long for here, and waits for the drop
  const [[west, , east, north], half] = [camera.bounds, camera.units(4.2 * words.length)];
  const above = it.at[1] + camera.units(46);
  const at = /** @type {Point} */ ([
    Math.min(Math.max(it.at[0], west + half), east - half),
    above < north - camera.units(14) ? above : it.at[1] - camera.units(56),
  ]);
  return [it.route && routeLine(it.route, it.tone), text(words, at, `name tape ${it.tone}`, { id: "tape" })];
}
