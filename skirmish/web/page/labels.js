// The names on the board, and each model's Health and statuses. A name is beside its own model, or has a line to it.

import { byId, svg } from "./dom.js";
import { handles } from "./handles.js";
import { apart, minus, plus, rounded, times } from "./points.js";
import { inPlay, now, shown, work } from "./state.js";
import { camera } from "./view.js";

const MOST_NAMED = 150;
const HEIGHT = 13; // pixels, as are all lengths here
const BADGE = 6;
/** @type {Point[]} */
const WAYS = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [0.8, -0.8],
  [-0.8, -0.8],
  [0.8, 0.8],
  [-0.8, 0.8],
];
/** @type {Point[]} */
const SHOULDERS = [
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];
const canvas = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
canvas.font = `700 11.5px ${getComputedStyle(document.body).fontFamily}`;

/** @typedef {{at: Point, half: Point}} Box */
/** @typedef {{model: Model, at: Point, radius: number, marks: string[]}} Mark */

/** @param {string} words @param {Point} at @param {string} look @param {Attributes} [more] */
export function text(words, at, look, more) {
  const pixel = camera.units(1);
  return svg("text", { class: look, transform: `translate(${at}) scale(${pixel} ${-pixel})`, ...more }, words);
}

/** @param {Model} model */
export const condition = ({ health, statuses }) =>
  [health ? `${health} Health` : "out of action", ...statuses.map((it) => it.replaceAll("_", " "))].join(", ");

const inPixels = (/** @type {Point} */ at) => times(at, camera.view.scale);
const inInches = (/** @type {Point} */ at) => times(at, camera.units(1));

/** @param {Box} box @param {Point} point */
const gapTo = ({ at, half }, point) =>
  Math.hypot(Math.max(0, Math.abs(point[0] - at[0]) - half[0]), Math.max(0, Math.abs(point[1] - at[1]) - half[1]));

/** @param {Box} a @param {Box} b */
const meet = (a, b) => [0, 1].every((axis) => Math.abs(a.at[axis] - b.at[axis]) < a.half[axis] + b.half[axis]);

/** @param {string[]} advised the models that the advice names, whose names are always shown */
export function labels(advised) {
  const { dispute, ruling, terrain, table } = shown();
  const leading = [work.selected, dispute.attacker, dispute.target, ...now.unclear];
  const needed = [...leading, ...(ruling?.named ?? []), ...advised];
  const [west, south, east, north] = camera.bounds.map((side) => side * camera.view.scale);
  /** @type {Box} */
  const screen = { at: [(west + east) / 2, (south + north) / 2], half: [(east - west) / 2, (north - south) / 2] };
  const all = inPlay()
    .map(marked)
    .filter(({ at, radius }) => gapTo(screen, at) < radius)
    .sort((a, b) => Number(needed.includes(b.model.id)) - Number(needed.includes(a.model.id)));
  const badged = all.slice(0, MOST_NAMED).filter(({ marks }) => marks.length);
  // Where bases are stacked, the badge that shows is the selected model's, or else the highest's.
  const rank = (/** @type {Mark} */ { model }) => (model.id === work.selected ? Number.MAX_VALUE : model.feet);
  badged.sort((a, b) => rank(a) - rank(b));
  const badges = badged.map((it) => badgeBox(it, all));
  const taken = [...badges, ...covered()];
  const drawn = badged.map((it, index) => badge(it, badges[index]));
  const isCrowded = all.length > 16 && camera.view.scale < 9;
  for (const it of all.slice(0, MOST_NAMED)) {
    const { id, feet, statuses } = it.model;
    if (isCrowded && !needed.includes(id)) continue;
    const name = feet ? `${id}, ${rounded(feet, 2)}" up` : id;
    const words = statuses.length && !isCrowded ? `${name} (${statuses.join(", ").replaceAll("_", " ")})` : name;
    const place = placeFor(it, canvas.measureText(words).width / 2 + 1, all, taken, screen, needed.includes(id));
    if (!place) continue;
    taken.push(place.box);
    if (place.needsLine) drawn.push(lineTo(it, place.box));
    drawn.push(text(words, baseline(place.box), leading.includes(id) ? "name leading" : "name", { "data-of": id }));
  }
  for (const { id, kind, inside } of table.plans) {
    const below = kind === "zone" ? 0 : HEIGHT;
    /** @type {Box} */
    const box = { at: minus(inPixels(inside), [0, below]), half: [canvas.measureText(id).width / 2, HEIGHT / 2] };
    if (taken.some((it) => meet(it, box)) || all.some((it) => gapTo(box, it.at) < it.radius + 2)) continue;
    taken.push(box);
    drawn.push(text(id.trim(), baseline(box), "name terrain"));
  }
  for (const { kind, inside } of table.plans) {
    if (kind === "objective") taken.push({ at: inPixels(inside), half: [BADGE, BADGE] });
  }
  // The highest first, as it is a roof that is seen and not the floor under it.
  for (const {
    id,
    name,
    owner,
    bounds,
    inside: onIt,
    floor,
    middle,
    sight,
    written,
    has_top,
  } of terrain.toReversed()) {
    const inside = floor ? /** @type {Point} */ ([middle[0], (middle[1] + bounds[3]) / 2]) : onIt;
    /** @type {Box} */
    const box = { at: inPixels(inside), half: [0, HEIGHT / 2] };
    // A name across a wall would look like a gap in it.
    const suits = id === owner && !written.line && !written.hollow && terrain.length < 60 && !isCrowded;
    if (!(suits || now.unclear.includes(id))) continue;
    box.half[0] = canvas.measureText(name).width / 2;
    const fits = Math.max(bounds[2] - bounds[0], bounds[3] - bounds[1]) * camera.view.scale > 2 * box.half[0] + 8;
    if (!fits || taken.some((it) => meet(it, box)) || all.some((it) => gapTo(box, it.at) < it.radius + 2)) continue;
    taken.push(box);
    drawn.push(text(name, baseline(box), `name terrain ${has_top ? "" : sight}`));
  }
  return drawn;
}

/** What the handles and the controls over the board would hide.
 * @returns {Box[]} */
function covered() {
  const controls = [...byId("options").children, ...byId("last-move").children, byId("zoom")].map((it) =>
    it.getBoundingClientRect(),
  );
  return [
    ...handles().map(({ at }) => /** @type {Box} */ ({ at: inPixels(at), half: [9, 9] })),
    ...controls.map(({ x, y, width, height }) => {
      const at = inPixels(camera.under([x + width / 2, y + height / 2]));
      return /** @type {Box} */ ({ at, half: [width / 2, height / 2] });
    }),
  ];
}

/** @param {Box} box */
const baseline = ({ at }) => inInches([at[0], at[1] - 4]);

/** In a distant view, a Health of 1 goes without saying.
 * @param {Model} model @returns {Mark} */
function marked(model) {
  const radius = model.reach * camera.view.scale;
  const health = model.health > 1 || radius >= 9 ? [String(model.health)] : [];
  const statuses = model.statuses.map((status) => [...status][0].toUpperCase());
  return { model, at: inPixels(model.at), radius, marks: [...health, ...statuses] };
}

/** On the first of the base's shoulders that no neighbour is under, or else on the base itself.
 * @param {Mark} it @param {Mark[]} all @returns {Box} */
function badgeBox({ model, at, radius, marks }, all) {
  const [wide, out] = [BADGE + 3.2 * (marks.join("").length - 1), (model.is_vehicle ? 0.3 : 0.7) * radius];
  /** @type {(way: Point) => Box} */
  const boxAt = ([x, y]) => ({ at: plus(at, [x * (out + wide - 2), y * (out + BADGE - 2)]), half: [wide, BADGE] });
  const isFree = (/** @type {Box} */ box) => all.every((it) => it.model === model || gapTo(box, it.at) >= it.radius);
  return SHOULDERS.map(boxAt).find(isFree) ?? boxAt([0, 0]);
}

/** @param {Mark} it @param {Box} box */
function badge(it, { at, half }) {
  const [pixel, { id, statuses }] = [camera.units(1), it.model];
  const transform = `translate(${inInches(at)}) scale(${pixel} ${-pixel})`;
  return svg(
    "g",
    { class: statuses.length ? "badge ailing" : "badge", "data-of": id, transform },
    svg("rect", { x: -half[0], y: -half[1], width: 2 * half[0], height: 2 * half[1], rx: BADGE }),
    svg("text", { y: 3.2 }, it.marks.join("")),
  );
}

/** The nearest free place. One that could be taken for another model's will do only for a name that must be shown.
 * @param {Mark} it @param {number} wide @param {Mark[]} all @param {Box[]} taken @param {Box} screen
 * @param {boolean} isNeeded */
function placeFor(it, wide, all, taken, screen, isNeeded) {
  const others = all.filter((other) => other !== it && apart(other.at, it.at) < 2 * wide + other.radius + 150);
  const places = (isNeeded ? [5, 16, 30, 48, 70] : [3]).flatMap((gap) =>
    WAYS.map(([x, y]) => {
      const out = it.radius + gap;
      /** @type {Box} */
      const box = {
        at: plus(it.at, [x * out + Math.sign(x) * wide, y * out + (Math.sign(y) * HEIGHT) / 2]),
        half: [wide, HEIGHT / 2],
      };
      const room = Math.min(...others.map((other) => gapTo(box, other.at) - other.radius));
      const isInView = [0, 1].every((i) => Math.abs(box.at[i] - screen.at[i]) + box.half[i] <= screen.half[i]);
      const isFree = room > 0 && isInView && !taken.some((other) => meet(other, box));
      return { box, isFree, isInView, needsLine: gap > 5 || room < gap + 5 };
    }),
  );
  const beside = places.find((place) => place.isFree && !place.needsLine);
  if (beside || !isNeeded) return beside;
  const afar = places.slice(WAYS.length);
  return afar.find((place) => place.isFree) ?? afar.findLast((place) => place.isInView) ?? afar[0];
}

/** @param {Mark} it @param {Box} box */
function lineTo({ model, at, radius }, { at: middle, half }) {
  const end = /** @type {Point} */ (
    at.map((part, i) => Math.min(Math.max(part, middle[i] - half[i]), middle[i] + half[i]))
  );
  const start = plus(at, times(minus(end, at), (model.is_vehicle ? 0 : radius) / apart(end, at)));
  return svg("path", { class: "leader", "data-of": model.id, d: `M${inInches(start)}L${inInches(end)}` });
}
