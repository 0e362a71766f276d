// Whether the page is waiting for the server, and whether that has gone on long enough to be worth showing.

import { complain } from "./dialogs.js";
import { now, refresh, work } from "./state.js";

const NOTICEABLE = 350; // milliseconds
let timer = 0;

const isWaiting = () => work.outbox.length > 0 || !now.isRuled || now.isPreviewing || now.jobs > 0;

/** Whenever something has been asked, or has come. */
export function waitAfresh() {
  clearTimeout(timer);
  now.isSlow = false;
  timer = setTimeout(() => {
    now.isSlow = isWaiting();
    if (!now.isSlow) return;
    if (!now.dragging) now.preview = now.held = null; // a move that has not arrived is not shown as made
    refresh();
  }, NOTICEABLE);
}

export function showWaiting() {
  document.body.setAttribute("aria-busy", String(isWaiting()));
}

/** For a job that is no change to the table. A failure is told to the player.
 * @param {() => Promise<unknown>} job */
export async function busyWith(job) {
  now.jobs += 1;
  waitAfresh();
  refresh();
  await job().catch(complain);
  now.jobs -= 1;
  refresh();
}
