// What each tool does with a point on the board, and what can be done with the thing that is selected.

import { edit, untraced } from "./changes.js";
import { choose } from "./dialogs.js";
import { heightKeys } from "./heights.js";
import { apart, between, disc, minus, neat, rounded } from "./points.js";
import { inPlay, modelCalled, naming, now, openingCalled, plans, select, update, work } from "./state.js";
import { camera } from "./view.js";

const SNAP = 9; // pixels
const MOST_SNAP = 0.3; // inches, so that a model can stand just clear of something in a distant view
const SNAP_ON_A_PICTURE = 0.08; // inches; a base that is tapped on a photo stays where the photo shows it
/** @type {Record<string, number | undefined>} */
const THICKNESS = { hedge: 1, barricade: 0.5 };
/** @type {Record<string, string | null>} */
const COPIES = {
  "Beside it": null,
  "Mirror through the centre": "point",
  "Mirror left to right": "x",
  "Mirror top to bottom": "y",
};

export const snapReach = () => Math.min(MOST_SNAP, camera.units(SNAP));
export const isDraggedOut = () => work.kind !== "objective" && ["rect", "circle", "oval"].includes(work.shape);
export const canFinish = () => work.trace.length >= (work.shape === "polygon" ? 3 : 2);

/** @param {Work["tool"]} tool */
export function pickTool(tool) {
  Object.assign(now, { cursor: null, unclear: [] });
  untraced.length = 0;
  update({ tool, trace: [] });
}

export function sides() {
  const named = [
    ...new Set(
      [...now.live.table.models, ...now.live.table.plans.map((it) => it.written)].flatMap((it) => it.side ?? []),
    ),
  ];
  return named.length > 1 ? named : [...new Set([...named, "heroes", "villains"])].slice(0, 2);
}

export const chosenSide = () => (sides().includes(work.side) ? work.side : sides()[0]);

export const findSideWithNoZone = () =>
  sides().find((side) => !plans().some(({ written }) => written.side === side)) ?? chosenSide();

/** Until the player chooses, it is the first profile of that side, or else a plain model. */
export function chosenModel() {
  const profiles = Object.entries(now.live.table.profiles);
  const isGone = work.adding?.startsWith("profile ") && !profiles.some(([id]) => work.adding === `profile ${id}`);
  const usual = profiles.find(([, { side, hull }]) => side === chosenSide() && !hull);
  return (isGone ? null : work.adding) ?? (usual ? `profile ${usual[0]}` : "25");
}

/** @param {string} id */
export const makeAttacker = (id) => edit({ do: "attacker", id });

/** @param {string | Point} id */
export const makeTarget = (id) => edit({ do: "target", id });

/** Selects it. The first model that is picked attacks, and the second is its target.
 * @param {string | null} id */
export function pick(id) {
  const { attacker, target } = now.live.dispute;
  select(id);
  if (modelCalled(id) && !(attacker && target) && now.link === "live") edit({ do: "either", id });
}

/** @param {string} id */
export async function copy(id) {
  const seen = now.live.revision;
  const canMirror = now.live.table.board && !openingCalled(id);
  const words = "The mirror image of a piece or a zone follows it when it changes, which keeps a table fair.";
  const choice = canMirror ? await choose(`Copy ${id}`, words, [...Object.keys(COPIES), "Cancel"]) : "Beside it";
  if (choice in COPIES) edit({ do: "copy", ...naming(id), mirror: COPIES[choice] }, { seen });
}

/** @param {Point} at */
export function place(at) {
  if (work.tool === "model") addModel(at);
  if (work.tool === "terrain") (work.kind === "objective" ? addObjective : trace)(at);
  if (work.tool === "spot") {
    makeTarget(neat(at));
    pickTool("select");
  }
}

/** @param {Point} at */
function addModel(at) {
  const snap = Math.min(snapReach(), now.live.table.board?.background ? SNAP_ON_A_PICTURE : MOST_SNAP);
  const waiting = work.outbox.flatMap(({ change }) =>
    change?.do === "add_model" ? [/** @type {Point} */ (change.at)] : [],
  );
  if (waiting.some((other) => apart(other, at) < 0.5)) return; // a second tap, before the first has been answered
  const [side, what] = [chosenSide(), chosenModel()];
  // After the very first model, the next is most likely its target.
  if (!inPlay().length && !waiting.length) work.side = sides().find((other) => other !== side) ?? side;
  const keys = what.startsWith("profile ")
    ? { profile: what.slice("profile ".length) }
    : { base: Number(what) || what };
  edit({ do: "add_model", at: neat(at), side, snap, ...keys }, { ghost: { path: disc(at, 0.5) } });
}

/** @param {Point} at */
const addObjective = (at) =>
  edit(
    { do: "add", path: ["objectives"], stem: "objective", keys: { at: neat(at) } },
    { ghost: { path: disc(at, 0.5) } },
  );

/** A corner near another piece's goes on it, so that walls meet and no sight leaks between them.
 * @param {Point} at @param {number} reach @param {string} [except] @returns {Point} */
export function snapToCorner(at, reach = snapReach(), except = undefined) {
  const others = now.live.terrain.filter((piece) => piece.owner !== except);
  const corners = others.flatMap(({ written }) => written.line ?? written.polygon ?? []);
  const near = corners.filter((corner) => apart(corner, at) < reach);
  return near.sort((a, b) => apart(a, at) - apart(b, at))[0] ?? neat(at);
}

/** @param {Point} at */
function trace(at) {
  /** @param {Point | undefined} point */
  const isOn = (point) => point !== undefined && apart(point, at) < Math.min(0.6, camera.units(14));
  if (work.trace.length > 2 && isOn(work.trace[0])) {
    if (work.shape === "line") work.trace.push(work.trace[0]);
    finishTrace();
  } else if (isOn(work.trace.at(-1))) {
    finishTrace();
  } else {
    untraced.length = 0;
    update({ trace: [...work.trace, snapToCorner(at)] });
    if (isDraggedOut()) finishTrace();
  }
}

/** The shape so far, as the data of an SVG path.
 * @param {Point[]} points */
export function tracedPath(points) {
  const [first, last] = [points[0], points[points.length - 1]];
  if (work.shape === "rect") return `M${first}H${last[0]}V${last[1]}H${first[0]}Z`;
  const [across, up] = minus(last, first);
  const half = (/** @type {number} */ way) => `a${across / 2} ${up / 2} 0 0 0 ${way * across} 0`;
  if (work.shape === "oval") return `M${first[0]} ${first[1] + up / 2}${half(1)}${half(-1)}Z`;
  return work.shape === "circle" ? disc(first, apart(first, last)) : `M${points.join("L")}`;
}

/** An outline that is refused comes back, to be mended. */
export function finishTrace() {
  if (!canFinish()) return;
  const { trace: points, shape, kind } = work;
  const [section, own] = kind === "zone" ? ["zones", { side: chosenSide() }] : ["terrain", { kind }];
  const keys = { ...own, ...writeTracedShape(points), ...heightKeys() };
  const house = kind === "house" && { do: "add_house", shape: writeTracedShape(points), storeys: work.storeys };
  edit(house || { do: "add", path: [section], stem: kind, keys }, { ghost: { path: tracedPath(points) } }).then(
    ({ refusal }) => {
      if (!refusal && kind === "zone") update({ side: findSideWithNoZone() });
      if (refusal && !isDraggedOut() && work.shape === shape && !work.trace.length)
        update({ trace: points, tool: "terrain" });
    },
  );
  untraced.length = 0;
  now.cursor = document.activeElement?.matches("#board:focus-visible") ? now.cursor : null;
  update({ trace: [] });
}

/** @param {Point[]} points @returns {Written} */
function writeTracedShape(points) {
  const [first, second] = points;
  if (work.shape === "circle") return { circle: { at: first, diameter: rounded(2 * apart(first, second), 2) } };
  if (work.shape === "polygon") return { polygon: points };
  if (work.shape === "line") return { line: points, width: THICKNESS[work.kind] };
  const [width, depth] = minus(first, second);
  return { [work.shape]: { at: neat(between(first, second), 3), size: neat([Math.abs(width), Math.abs(depth)]) } };
}
