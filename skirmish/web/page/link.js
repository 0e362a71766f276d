// The WebSocket that brings the table and its ruling. It mends itself.

import { ask, Unreachable } from "./server.js";
import { now, refreshSoon } from "./state.js";
import { player } from "./storage.js";

const SILENCE = 10_000; // milliseconds; the server speaks every four seconds
const RETRIES = [100, 300, 600, 1000, 2000];
const FULL = 1013;

/** @type {WebSocket | null} */
let socket = null;
/** @type {(broadcast: Broadcast, isFirst: boolean) => void} */
let onBroadcast = () => {};
let [failures, timer, told] = [0, 0, 0];
let broken = new AbortController();

/** Says "change" when the link comes or goes, or a broadcast has been taken in. */
export const link = new EventTarget();

/** Aborts whatever is on its way when the link is lost. */
export const whileLinked = () => broken.signal;

/** @param {typeof onBroadcast} listener */
export function startLink(listener) {
  onBroadcast = listener;
  addEventListener("offline", () => dropLink());
  addEventListener("online", () => socket ?? connect());
  // A phone that has slept does not know that its socket is dead.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}

function connect() {
  hangUp();
  const mine = new WebSocket(`ws://${location.host}/table/news?${new URLSearchParams({ player })}`);
  let isFirst = true;
  [socket, told] = [mine, 0];
  timer = setTimeout(dropLink, now.link === "live" ? SILENCE / 4 : SILENCE);
  mine.onclose = (event) => dropLink(event.code === FULL ? "full" : undefined);
  mine.onmessage = (event) => {
    clearTimeout(timer);
    [failures, timer, now.link] = [0, setTimeout(dropLink, SILENCE), "live"];
    onBroadcast(JSON.parse(event.data), isFirst);
    isFirst = false;
    link.dispatchEvent(new Event("change"));
  };
}

export function hangUp() {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  socket = null;
  broken.abort();
  broken = new AbortController();
}

/** @param {Link} [why] */
export function dropLink(why) {
  hangUp();
  now.link = why ?? (now.link === "live" ? "offline" : now.link);
  timer = setTimeout(connect, RETRIES[failures++] ?? RETRIES.at(-1));
  if (!why) diagnose();
  link.dispatchEvent(new Event("change"));
  refreshSoon();
}

/** A WebSocket is not told why it was turned away. */
async function diagnose() {
  const error = await ask("table", undefined, whileLinked()).catch((it) => it);
  if (now.link !== "live") now.link = error instanceof Unreachable && error.status === 403 ? "shut out" : "offline";
  link.dispatchEvent(new Event("change"));
  refreshSoon();
}

/** @param {() => boolean} isSo */
export async function until(isSo) {
  while (!isSo()) await new Promise((done) => link.addEventListener("change", done, { once: true }));
}

/** The ruling is drawn with strokes that suit this many pixels to the inch.
 * @param {number} scale */
export function tellScale(scale) {
  if (socket?.readyState !== WebSocket.OPEN || scale === told) return;
  told = scale;
  socket.send(JSON.stringify(scale));
}

/** @type {Record<Link, [status: string, why: string]>} */
export const LINK_WORDS = {
  live: ["", ""],
  offline: ["Offline", "The server does not answer. Nothing can be changed until it does."],
  "shut out": ["Shut out", "The table has a new link. Scan its QR code, or open that link."],
  full: ["Table full", "Too many pages are open on this table. Close one."],
};
