// What a press on the board does. A drag pans, unless it starts on what is selected or plainly on a base.

import { edit, refuseOffline } from "./changes.js";
import { byId } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { handles } from "./handles.js";
import { AIM, beyondRim, isWithin, plainBase, thingsAt } from "./hits.js";
import { apart, disc, minus, neat, plus } from "./points.js";
import { endPreview, freezePreview, showPreview } from "./preview.js";
import { modelMoved, shiftPiece } from "./reshaping.js";
import {
  inPlay,
  modelCalled,
  now,
  openingCalled,
  pieceCalled,
  pieces,
  plans,
  refresh,
  select,
  update,
  work,
} from "./state.js";
import { freshToken } from "./storage.js";
import { measure, putTheTapeAway } from "./tape.js";
import { finishTrace, isDraggedOut, pick, place, snapReach, snapToCorner } from "./tools.js";
import { camera } from "./view.js";

const DRAWN = 8; // pixels of a handle's radius; a press on that is meant for it, whatever it hides
const OVERSHOOT = 12; // pixels by which a drag may overshoot a wall or a base, and stop at it
const ON_A_HANDLE = 12; // pixels; farther from it, a press on the selected thing moves that

export function watchBoard() {
  watchGestures(camera, chooseGesture);
  byId("board").addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || event.buttons || !work.trace.length) return;
    now.cursor = camera.under([event.clientX, event.clientY]);
    refresh();
  });
}

/** @param {Point} at @param {PointerEvent} event @returns {Gesture} */
function chooseGesture(at, event) {
  const aim = event.pointerType === "touch" ? AIM.finger : AIM.mouse;
  if (now.link !== "live")
    return {
      tap: () => (work.tool === "select" ? pickOrAskWhich(thingsAt(at, aim)) : refuseOffline()),
      start: () => plainBase(at, aim) && refuseOffline(),
    };
  if (work.tool === "terrain" && isDraggedOut()) return draggingOut(at);
  if (work.tool === "terrain" || work.tool === "spot") return { tap: place };
  const base = plainBase(at, aim);
  const drag = work.tool === "model" ? base && modelDrag(base, at, event) : dragFrom(at, event, base, aim);
  const isPlacing = work.tool === "model" && !(base && beyondRim(base, at) <= 0);
  return { ...drag, tap: isPlacing ? place : () => pickOrAskWhich(thingsAt(at, aim)) };
}

/** @param {string[]} ids */
function pickOrAskWhich(ids) {
  if (ids.length < 2) return pick(ids[0] ?? null);
  now.unclear = ids;
  refresh();
}

/** @param {Point} at @param {PointerEvent} event @param {Model | undefined} base @param {typeof AIM.mouse} aim */
function dragFrom(at, event, base, aim) {
  const pixelsTo = (/** @type {Point} */ point) => apart(point, at) * camera.view.scale;
  const [handle] = handles().sort((a, b) => pixelsTo(a.at) - pixelsTo(b.at));
  const [model, piece, { target }] = [modelCalled(work.selected), pieceCalled(work.selected), now.live.dispute];
  const off = handle ? pixelsTo(handle.at) : Number.POSITIVE_INFINITY;
  const rim = model?.health ? beyondRim(model, at) : Number.POSITIVE_INFINITY;
  const wall =
    piece && !openingCalled(work.selected) && !piece.written.edge
      ? [...pieces(), ...plans()].filter((it) => it.owner === piece.owner)
      : [];
  const isOnPiece = wall.some((it) => isWithin(it, at, aim.doubt));
  const across = Math.max(0, ...wall.flatMap(({ bounds: [west, south, east, north] }) => [east - west, north - south]));
  const isAllHandles = isOnPiece && across < camera.units(3 * ON_A_HANDLE);
  const isNearest = off < rim && (off <= DRAWN || inPlay().every((it) => off - DRAWN < beyondRim(it, at)));
  if (!isAllHandles && isNearest && off <= (isOnPiece || base ? Math.min(ON_A_HANDLE, aim.near) : aim.near + 4)) {
    const moved = (/** @type {Point} */ to) => plus(to, minus(handle.at, at));
    return dragging(
      (to) => handle.to(moved(to)),
      (to) => ({ path: disc(moved(to), camera.units(8)) }),
    );
  }
  if (Array.isArray(target) && pixelsTo(target) <= (base ? aim.doubt : aim.near)) return aimDrag(target, at);
  if (base) return modelDrag(base, at, event);
  if (model && rim <= aim.near) return modelDrag(model, at, event);
  if (!piece || !isOnPiece) return undefined;
  return dragging(
    (to) => shiftPiece(piece, minus(to, at)),
    (to) => ({ path: piece.path, shift: minus(to, at) }),
  );
}

/** @param {Model} model @param {Point} at @param {PointerEvent} event @returns {Gesture} */
function modelDrag(model, at, event) {
  const moved = (/** @type {Point} */ to) => plus(to, minus(model.at, at));
  const gesture = dragging(
    (to) =>
      event.altKey
        ? modelMoved(model, moved(to), 0)
        : { ...modelMoved(model, moved(to), snapReach()), overshoot: camera.units(OVERSHOOT) },
    (to) => ({ path: disc(moved(to), model.width / 2) }),
  );
  return { ...gesture, start: () => work.selected === model.id || select(model.id) };
}

/** @param {Point} spot @param {Point} at @returns {Gesture} */
function aimDrag(spot, at) {
  const moved = (/** @type {Point} */ to) => neat(plus(to, minus(spot, at)));
  return dragging(
    (to) => ({ do: "target", id: moved(to) }),
    (to) => ({ path: disc(moved(to), camera.units(8)) }),
    (to) => ({ target: moved(to) }),
  );
}

/** @param {(to: Point) => Change} change @param {(to: Point) => Ghost} ghost
 * @param {(to: Point) => import("./preview.js").Proposal} proposal @returns {Gesture} */
const dragging = (change, ghost, proposal = (to) => ({ change: change(to) }), seen = now.live.revision) => ({
  drag(to) {
    Object.assign(now, { dragging: true, isMoving: change(to).do === "move", ghost: ghost(to), unclear: [] });
    showPreview(proposal(to));
    if (now.isMoving) measure(change(to));
    if (now.isSlow || now.link !== "live") refresh();
  },
  drop(to) {
    Object.assign(now, { dragging: false, isMoving: false, ghost: null });
    freezePreview();
    putTheTapeAway();
    const made = change(to);
    const isPuttingRight = now.drop.id === made.id && now.live.table.models.find(({ id }) => id === made.id)?.illegal;
    const run = isPuttingRight ? now.drop.run : freshToken();
    if (made.do === "move") now.drop = { id: String(made.id), run, time: Date.now() };
    edit(made, { ghost: ghost(to), seen, run });
  },
  cancel() {
    Object.assign(now, { dragging: false, isMoving: false, ghost: null });
    endPreview();
    putTheTapeAway();
    refresh();
  },
});

/** @param {Point} start @returns {Gesture} */
const draggingOut = (start) => ({
  tap: place,
  drag(to) {
    now.cursor = to;
    update({ trace: [snapToCorner(start)] });
  },
  drop(to) {
    work.trace = [snapToCorner(start), snapToCorner(to)];
    finishTrace();
  },
  cancel: () => update({ trace: [] }),
});
