// The four corners on the photo, and the magnifier that shows what a thumb covers.

import { Camera } from "./camera.js";
import { byId, show, svg } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { ARROWS, apart, minus, plus, times } from "./points.js";
import { refresh, work } from "./state.js";

const MAGNIFIED = 24; // pixels of the screen that the magnifier spans
const WOBBLE = 7; // pixels of the screen, which a tap may slide without meaning to
const THUMB_GEARING = 0.4; // a corner moves less than the finger, so that it can be set finely

const camera = new Camera(byId("photo-view"), -1, drawCorners);
const picture = { href: "", width: 0, height: 0 };
/** @type {number | null} */
let held = null;

const taps = () => work.photo?.taps ?? [];
const fit = () => picture.href && camera.fit([0, 0, picture.width, picture.height], 16);

export function watchCorners() {
  watchGestures(camera, chooseGesture);
  new ResizeObserver(fit).observe(byId("photo-stage"));
}

/** @param {Blob} blob */
export async function showPhoto(blob) {
  const { width, height } = await createImageBitmap(blob);
  URL.revokeObjectURL(picture.href);
  Object.assign(picture, { href: URL.createObjectURL(blob), width, height });
  fit();
}

/** Notes how finely the corner is being set, which the tolerance depends on.
 * @param {number} index @param {number} zoom */
function setAt(index, zoom) {
  if (work.photo)
    work.photo.zooms = Object.assign(
      taps().map((_, each) => work.photo?.zooms?.[each] ?? zoom),
      { [index]: zoom },
    );
}

/** @param {number | null} index */
function hold(index) {
  held = index;
  refresh();
}

/** @param {Point} at @param {PointerEvent} event @returns {Gesture} */
function chooseGesture(at, event) {
  const [nearest] = taps().toSorted((a, b) => apart(a, at) - apart(b, at));
  const isNew = !nearest || apart(nearest, at) > camera.units(taps().length < 4 ? 16 : 30);
  if (isNew && taps().length === 4) return {};
  const index = isNew ? taps().push(at) - 1 : taps().indexOf(nearest);
  const [start, gearing] = [taps()[index], event.pointerType === "touch" ? THUMB_GEARING : 1];
  if (isNew) setAt(index, camera.view.scale);
  hold(index);
  return {
    eager: true,
    tap: () => hold(null),
    drop: () => hold(null),
    drag(to) {
      taps()[index] = plus(start, times(minus(to, at), gearing));
      setAt(index, camera.view.scale / (apart(to, at) > camera.units(WOBBLE) ? gearing : 1));
      drawCorners();
    },
    cancel() {
      taps().splice(index, 1, ...(isNew ? [] : [start]));
      if (isNew) work.photo?.zooms?.pop();
      hold(null);
    },
  };
}

/** For the keyboard: a corner to start from, which the arrows then move. */
export function addCorner() {
  const index = taps().length;
  taps().push([picture.width * (index % 2 ? 0.75 : 0.25), picture.height * (index > 1 ? 0.25 : 0.75)]);
  setAt(index, camera.view.scale);
  hold(index);
  /** @type {SVGElement} */ (byId("photo-world").querySelectorAll(".corner")[index]).focus();
}

/** @param {KeyboardEvent} event @param {number} index */
function nudge(event, index) {
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  taps()[index] = plus(taps()[index], times([arrow[0], -arrow[1]], event.shiftKey ? 1 : 10));
  hold(index);
}

/** @param {Point} at @param {number} arm */
const cross = (at, arm) =>
  ["under", "over"].map((coat) =>
    svg("path", { class: coat, d: `M${at}m${-arm} 0h${2 * arm}m${-arm} ${-arm}v${2 * arm}` }),
  );

export function drawCorners() {
  const all = taps();
  const centre = all.length ? times(all.reduce(plus), 1 / all.length) : camera.centre;
  /** @param {Point} at */
  const angle = (at) => Math.atan2(...minus(at, centre));
  const corners = all.map((at, index) =>
    svg(
      "g",
      {
        class: "corner",
        tabindex: 0,
        role: "button",
        "aria-label": `Corner ${index + 1}`,
        onkeydown: (event) => nudge(event, index),
      },
      svg("circle", { cx: at[0], cy: at[1], r: camera.units(16) }),
      ...cross(at, camera.units(8)),
    ),
  );
  const outline = svg("polygon", { points: all.toSorted((a, b) => angle(a) - angle(b)).join(" ") });
  byId("photo-world").setAttribute("transform", camera.transform);
  show(byId("photo-world"), picture.href && svg("image", { ...picture }), outline, ...corners);
  magnify(all[held ?? -1]);
}

/** @param {Point | undefined} at */
function magnify(at) {
  const span = Math.max(MAGNIFIED, camera.units(MAGNIFIED));
  const side = at && at[0] < camera.view.x ? "right" : "left";
  const viewBox = at && `${at[0] - span / 2} ${at[1] - span / 2} ${span} ${span}`;
  show(
    byId("magnifier"),
    at && svg("svg", { class: side, viewBox }, svg("image", { ...picture }), ...cross(at, span / 2)),
  );
}
