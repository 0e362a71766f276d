// The board's camera.

import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { askAgain } from "./scenario.js";
import { now, refresh, work } from "./state.js";

const ROOM_FOR_OPTIONS = 56;
let frame = 0;
let timer = 0;
let fitted = false;

export const camera = new Camera(byId("board"), 1, (view) => {
  // The ruling's strokes are drawn for one scale, so it is drawn again once the zoom settles.
  if (view.scale !== work.view?.scale && now.answer?.ruling) {
    clearTimeout(timer);
    timer = setTimeout(() => now.dragging || askAgain(), 120);
  }
  work.view = view;
  fitted = false;
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(refresh);
});

export function fitBoard() {
  if (now.answer) camera.fit(now.answer.table.extent, camera.screen.clientWidth < 600 ? 16 : 36, ROOM_FOR_OPTIONS);
  fitted = true;
}

export function startView() {
  if (work.view) camera.set(work.view);
  else fitBoard();
  new ResizeObserver(() => (fitted ? fitBoard() : refresh())).observe(byId("stage"));
}
