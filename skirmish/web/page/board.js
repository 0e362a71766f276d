// Drawing the table from the server's answer.

import { adviceMarks, adviceShading, advised } from "./advice.js";
import { byId, show, showDrawing, svg } from "./dom.js";
import { handles } from "./handles.js";
import { condition, labels, text } from "./labels.js";
import { urlOf } from "./pictures.js";
import { neat } from "./points.js";
import { sightShown } from "./sight.js";
import { inPlay, now, select, shown, work } from "./state.js";
import { reachShading, tapeMarks } from "./tape.js";
import { tracedPath } from "./tools.js";
import { camera } from "./view.js";

const GRID_STEPS = [1, 6, 12, 60, 120, 600, 6000, 60000];
const USUAL_THICKNESS = 0.25;
const STAIRS = "m-.4 -.4h.8v.8h-.8zm0 .2h.8m-.8 .2h.8m-.8 .2h.8";
/** @type {unknown[]} */
let terrainDrawn = [];

export function drawBoard() {
  const { table, terrain, ruling, problems } = shown();
  const [pixel, sight] = [camera.units(1), sightShown()];
  const background = table.board?.background && urlOf(table.board.background);
  byId("world").setAttribute("transform", camera.transform);
  byId("board").setAttribute("class", `${work.tool}${background ? " pictured" : ""}`);
  showDrawing(byId("patterns"), table.patterns);
  for (const pattern of byId("patterns").querySelectorAll("pattern")) {
    pattern.setAttribute("patternTransform", `scale(${pixel} ${-pixel})`);
  }
  show(byId("ground"), ...ground(table, background));
  const basis = [terrain, pixel, work.selected, work.tool];
  if (basis.some((it, index) => it !== terrainDrawn[index])) show(byId("terrain"), ...terrain.map(piece));
  terrainDrawn = basis;
  show(byId("plans"), ...table.plans.map((it) => plan(it, table)));
  show(byId("sight"), ...(sight && !now.dragging ? sightMap(sight) : []));
  show(byId("shading"), reachShading() || null, ...adviceShading());
  show(
    byId("models"),
    ...inPlay()
      .sort((a, b) => a.feet - b.feet)
      .map((it) => model(it, table)),
  );
  show(byId("edge"), ...edge(table));
  showDrawing(byId("overlay"), ruling?.overlay ?? "");
  show(byId("labels"), ...problems.map(trouble), ...adviceMarks(), ...labels(advised()), ...ghosts(), ...tapeMarks());
  show(byId("handles"), ...handles().map(handle), ...tracing());
}

/** @param {Point} at @param {number} pixels @param {Attributes} more */
const dot = (at, pixels, more) => svg("circle", { cx: at[0], cy: at[1], r: camera.units(pixels), ...more });

/** The ruling is drawn on the board and round a spot that is aimed at, and its range does not sweep over the desk.
 * @param {Table} table */
function edge({ board, extent }) {
  const [[west, south, east, north], margin] = [board ? extent : camera.bounds, camera.units(16)];
  const [width, height] = [east - west + 2 * margin, north - south + 2 * margin];
  const { target } = shown().dispute;
  return [
    svg("rect", { x: west - margin, y: south - margin, width, height }),
    Array.isArray(target) && dot(target, 24, {}),
  ];
}

/** @param {Table} table @param {string | null | undefined} href */
function ground({ board }, href) {
  const inView = camera.bounds;
  const [west, south, east, north] = board ? [0, 0, board.width, board.depth] : inView;
  const [width, height] = [east - west, north - south];
  /** @param {number} step @param {0 | 1} axis */
  function marks(step, axis) {
    const first = Math.ceil(Math.max(inView[axis], axis ? south : west) / step);
    const last = Math.floor(Math.min(inView[axis + 2], axis ? north : east) / step);
    return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  }
  /** @param {number} step */
  const lines = (step) => [
    ...marks(step, 0).map((x) => `M${x} ${south}V${north}`),
    ...marks(step, 1).map((y) => `M${west} ${y}H${east}`),
  ];
  const [fine, bold] = [9, 44].map((least) => GRID_STEPS.find((step) => step >= camera.units(least)) ?? 60000);
  const [left, bottom] = [Math.max(west, inView[0] + camera.units(16)), Math.max(south, inView[1] + camera.units(16))];
  const upright = `translate(0 ${north}) scale(1 -1)`;
  return [
    svg("rect", { class: "felt", x: west, y: south, width, height }),
    href && svg("image", { href, width, height, preserveAspectRatio: "none", transform: upright }),
    svg("path", { class: "grid", d: lines(fine).join("") }),
    svg("path", { class: "grid bold", d: lines(bold).join("") }),
    ...marks(bold, 0).map((x) => text(`${x}"`, [x, bottom - camera.units(12)], "ruler")),
    ...marks(bold, 1).map((y) => y !== south && text(`${y}`, [left - camera.units(8), y - camera.units(3)], "ruler")),
  ];
}

/** Reaching a thing by keyboard selects it. A press has its own ideas about what it has hit.
 * @param {string} id @param {string} label @param {Point} at */
const focusable = (id, label, at) => ({
  tabindex: work.tool === "select" ? 0 : -1,
  role: "button",
  "aria-label": label,
  "aria-pressed": work.selected === id,
  onfocusin: (/** @type {FocusEvent} */ event) => {
    if (work.selected === id || !(event.target instanceof Element && event.target.matches(":focus-visible"))) return;
    camera.reveal(at);
    select(id);
  },
});

/** @param {Piece} it */
function piece(it) {
  const label = `${it.id}, ${it.kind}`;
  return svg(
    "g",
    {
      "data-key": it.id,
      class: it.owner === work.selected ? "piece selected" : "piece",
      ...focusable(it.id, label, it.inside),
    },
    svg("title", {}, `${it.id}: ${it.meaning}`),
    svg("path", { class: "halo", d: it.path }),
    ...(it.floor?.coats ?? []).map((coat) => svg("path", { class: "coat", d: it.floor?.path, ...coat })),
    ...it.coats.map((coat) => svg("path", { class: "coat", d: it.path, ...coat })),
    it.stairs && svg("path", { class: "stairs", d: `M${it.stairs}${STAIRS}` }),
    ...doorMarks(it),
  );
}

/** @param {Piece} it @param {Table} table */
function plan({ id, kind, path, inside, written }, table) {
  const [coat, ...over] = table.sides.find((side) => side.name === written.side && kind === "zone")?.coats ?? [];
  const colour = [coat, ...over].map((each) => each?.fill).find((fill) => /^#(?!fff)/i.test(fill ?? "")) ?? "#5d6661";
  const [[x, y], arm] = [inside, camera.units(5)];
  return svg(
    "g",
    { "data-key": id, class: kind, color: colour, ...focusable(id, `${id.trim()}, ${kind}`, inside) },
    svg("path", { class: "halo", d: path }),
    svg("path", {
      class: "ground",
      d: kind === "zone" ? path : `M${x - arm} ${y}l${arm} ${arm} ${arm} ${-arm} ${-arm} ${-arm}z`,
    }),
  );
}

/** A map's doors are as thin as its walls, and could not be told from them or, if open, be found.
 * @param {Piece} it */
function doorMarks({ kind, path, sight, written }) {
  if (kind !== "door" || (written.width ?? USUAL_THICKNESS) > camera.units(2)) return [];
  const state = sight === "blocks" ? "closed" : "open";
  return ["edge", "leaf"].map((part) => svg("path", { class: `door ${state} ${part}`, d: path }));
}

/** @param {Model} it @param {Table} table */
function model(it, table) {
  const { length, width, outline } = it;
  /** @param {Attributes} paint */
  const footprint = (paint) => svg("path", { d: outline, ...paint });
  const coats = table.sides.find((side) => side.name === it.side)?.coats ?? [];
  const [tip, head] = [0.45 * length, Math.min(0.4 * Math.min(length, width), camera.units(11))];
  const label = `${it.id}, at ${neat(it.at).join(", ")}${it.is_lying ? ", lying down" : ""}${it.illegal ? ", in an illegal position" : ""}`;
  return svg(
    "g",
    {
      "data-key": it.id,
      class: it.illegal ? "model illegal" : "model",
      transform: `translate(${it.at}) rotate(${it.facing ?? 0})`,
      ...focusable(it.id, label, it.at),
    },
    svg("title", {}, `${it.id}: ${condition(it)}`),
    footprint({ class: "halo" }),
    it.is_under_a_floor &&
      footprint({ class: "indoors", transform: `scale(${1 + camera.units(6) / Math.min(length, width)})` }),
    it.body !== null && footprint({ class: "base" }),
    ...coats.map((coat) => (it.body === null ? footprint(coat) : svg("circle", { r: it.body, ...coat }))),
    it.is_lying && svg("path", { class: "lying", d: `M0 ${-width / 2}v${width}` }),
    it.facing !== null && svg("path", { class: "facing", d: `M${tip} 0l${-head} ${0.6 * head}v${-1.2 * head}z` }),
  );
}

/** @param {Problem} problem */
const trouble = ({ spot, kind }) => spot && kind === "misplaced" && dot(spot, 24, { class: "trouble" });

/** Where things are going, when the server has yet to say that they are there. */
function ghosts() {
  const waiting = now.isSlow || now.link !== "live" ? [...work.outbox.map(({ ghost }) => ghost), now.ghost] : [];
  return waiting.map(
    (it) => it && svg("path", { class: "ghost", d: it.path, transform: `translate(${it.shift ?? 0})` }),
  );
}

/** @param {Storey} map */
const sightMap = ({ areas, spots }) => [
  ...Object.entries(areas).map(([zone, d]) => svg("path", { class: zone, d })),
  ...Object.entries(spots).flatMap(([zone, all]) => all.map((at) => dot(at, 2.5, { class: zone }))),
];

/** @param {Handle} it */
const handle = (it) =>
  svg(
    "g",
    { "data-key": it.key, class: `handle ${it.look}`, tabindex: 0, role: "button", "aria-label": it.label },
    it.from && svg("path", { d: `M${it.from}L${it.at}` }),
    dot(it.at, { turn: 8, size: 6, add: 4.5, slide: 7 }[it.look], {}),
  );

/** The shape so far, and the cross that the keyboard moves. */
function tracing() {
  if (work.tool === "select") return [];
  const points = now.cursor ? [...work.trace, now.cursor] : work.trace;
  const arm = camera.units(12);
  const cross = now.cursor && `M${now.cursor}m${-arm} 0h${2 * arm}m${-arm} ${-arm}v${2 * arm}`;
  return [
    work.trace.length > 0 && svg("path", { class: `trace ${work.shape}`, d: tracedPath(points) }),
    ...work.trace.map((at) => dot(at, 4, { class: "traced" })),
    cross && svg("path", { class: "cross", d: cross }),
  ];
}
