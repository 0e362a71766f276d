// What a press on the board does.

import { byId } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { handles } from "./handles.js";
import { apart, minus, plus, turned } from "./points.js";
import { modelMoved, pieceShifted } from "./reshaping.js";
import { askAgain, edit, preview } from "./scenario.js";
import { inPlay, now, pieceCalled, refresh, update, work } from "./state.js";
import { fillDispute, finishTrace, isDraggedOut, place, snappedToCorner, snapReach } from "./tools.js";
import { camera } from "./view.js";

export function watchBoard() {
  watchGestures(camera, pressed);
  byId("board").addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || event.buttons || !work.trace.length) return;
    now.cursor = camera.under([event.clientX, event.clientY]);
    refresh();
  });
}

/** @param {Point} at @param {PointerEvent} event @returns {Gesture} */
function pressed(at, event) {
  const slack = camera.units(event.pointerType === "touch" ? 20 : 8);
  const model = nearest(inPlay(), at, (it) => beyondRim(it, at) <= slack);
  const handle = nearest(handles(), at, (it) => apart(it.at, at) <= slack);
  if (work.tool === "terrain" && isDraggedOut()) return draggingOut(at);
  if (work.tool === "terrain" || work.tool === "spot") return { tap: place };
  if (handle && !(model && apart(model.at, at) < apart(handle.at, at))) {
    return dragging((to) => handle.to(plus(to, minus(handle.at, at))));
  }
  if (model) {
    const gesture = dragging((to) => modelMoved(model, plus(to, minus(model.at, at)), event.altKey ? 0 : snapReach()));
    if (work.tool === "model" && beyondRim(model, at) > 0) return { ...gesture, tap: place };
    update({ selected: model.id });
    return { ...gesture, tap: () => fillDispute(() => model.id) };
  }
  if (work.tool === "model") return { tap: place };
  const id = /** @type {Element} */ (event.target).closest("[data-piece]")?.getAttribute("data-piece") ?? null;
  const piece = pieceCalled(id);
  // Terrain covers much of a board, so it moves only once it is selected. Until then a drag pans.
  if (piece && id === work.selected) return dragging((to) => pieceShifted(piece, minus(to, at)));
  return { tap: () => update({ selected: id }) };
}

/** @template {{at: Point}} T @param {T[]} things @param {Point} at @param {(thing: T) => boolean} isNear
 * @returns {T | undefined} */
const nearest = (things, at, isNear) => things.filter(isNear).sort((a, b) => apart(a.at, at) - apart(b.at, at))[0];

/** @param {Model} model @param {Point} at */
function beyondRim(model, at) {
  if (!model.hull) return apart(model.at, at) - model.radius;
  const [ahead, aside] = turned(minus(at, model.at), -(model.facing ?? 0));
  return Math.max(Math.abs(ahead) - model.hull[0] / 2, Math.abs(aside) - model.hull[1] / 2);
}

/** @param {(to: Point) => Change} change @returns {Gesture} */
const dragging = (change) => ({
  drag(to) {
    now.dragging = true;
    preview(change(to));
  },
  drop(to) {
    now.dragging = false;
    edit(change(to));
  },
  cancel() {
    if (now.dragging) askAgain();
    now.dragging = false;
  },
});

/** @param {Point} start @returns {Gesture} */
const draggingOut = (start) => ({
  tap: place,
  drag(to) {
    now.cursor = to;
    update({ trace: [snappedToCorner(start)] });
  },
  drop(to) {
    work.trace = [snappedToCorner(start), snappedToCorner(to)];
    finishTrace();
  },
  cancel: () => update({ trace: [] }),
});
