// The board's camera.

import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { tellScale } from "./link.js";
import { now, refresh, refreshSoon, work } from "./state.js";

const ROOM_FOR_OPTIONS = 76;
let timer = 0;
let fitted = false;

export const camera = new Camera(byId("board"), 1, (view) => {
  work.view = view;
  fitted = false;
  refreshSoon();
});

const margin = () => (camera.screen.clientWidth < 600 ? 16 : 36);

/** The pixels across and up into which the board is fitted.
 * @returns {Point} */
export const roomForBoard = () => [
  Math.max(1, camera.screen.clientWidth - 2 * margin()),
  Math.max(1, camera.screen.clientHeight - 2 * margin() - ROOM_FOR_OPTIONS),
];

export function fitBoard() {
  camera.fit(now.live.table.extent, margin(), ROOM_FOR_OPTIONS);
  fitted = true;
}

export function startView() {
  if (work.view) camera.set(work.view);
  else fitBoard();
  new ResizeObserver(() => (fitted && now.panel !== "tall" ? fitBoard() : refresh())).observe(byId("stage"));
}

let board = "";

/** Once the zooming has stopped. A board that another player has resized is fitted again, if it was before. */
export function keepScaleTold() {
  const size = JSON.stringify([now.live.table.board?.width, now.live.table.board?.depth]);
  if (fitted && board && size !== board) fitBoard();
  board = size;
  clearTimeout(timer);
  timer = setTimeout(() => tellScale(camera.view.scale), 100);
}
