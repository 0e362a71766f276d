// The board's camera.

import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { ask } from "./server.js";
import { now, refresh, work } from "./state.js";

const ROOM_FOR_OPTIONS = 56;
let frame = 0;
let timer = 0;
let fitted = false;

export const camera = new Camera(byId("board"), 1, (view) => {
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
  new ResizeObserver(() => (fitted && now.panel !== "tall" ? fitBoard() : refresh())).observe(byId("stage"));
}

/** An answer leaves out what is slow to draw, and its strokes suit one scale. Once all is still, both are put right. */
export function keepOverlayCurrent() {
  const [ruling, { scale }] = [now.answer?.ruling, camera.view];
  clearTimeout(timer);
  if (!ruling?.overlay || now.dragging || now.drawnAt === scale) return;
  timer = setTimeout(async () => {
    now.drawnAt = scale;
    const drawn = await ask("overlay", { text: work.text, dispute: work.dispute, scale }).catch(() => ruling);
    if (scale === camera.view.scale) ruling.overlay = drawn.overlay;
    ruling.heights = drawn.heights;
    refresh();
  }, 120);
}
