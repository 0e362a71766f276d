// Backgrounds and photos. Those that came through this browser are kept in it, since they may be nowhere else.

import { complain, tell } from "./dialogs.js";
import { fromBase64, request } from "./server.js";
import { now, refresh, work } from "./state.js";

const KEPT_FOR = 30 * 24 * 60 * 60 * 1000;
/** @type {Map<string, Blob>} */
const held = new Map();
/** @type {Map<string, string | null>} */
const urls = new Map();

/** @template T @param {IDBRequest<T>} asked @returns {Promise<T>} */
const outcome = (asked) =>
  new Promise((resolve, reject) => {
    asked.onsuccess = () => resolve(asked.result);
    asked.onerror = () => reject(asked.error);
  });

async function shelf() {
  const opening = indexedDB.open("skirmish");
  opening.onupgradeneeded = () => opening.result.createObjectStore("pictures");
  return (await outcome(opening)).transaction("pictures", "readwrite").objectStore("pictures");
}

/** @param {string} name @param {Blob} blob */
export async function keep(name, blob) {
  held.set(name, blob);
  URL.revokeObjectURL(urls.get(name) ?? "");
  urls.set(name, URL.createObjectURL(blob));
  try {
    const entry = { bytes: await blob.arrayBuffer(), name, file: now.file.key, time: Date.now() };
    await outcome((await shelf()).put(entry, [now.file.key, name]));
  } catch {
    tell("This browser cannot keep the picture, so save before you reload.", { bad: true });
  }
}

/** @param {SentPicture | null} picture */
export async function keepSent(picture) {
  if (picture) await keep(picture.name, fromBase64(picture.data));
}

/** @param {string} name @returns {Promise<Blob | undefined>} */
export async function kept(name) {
  if (held.has(name)) return held.get(name);
  try {
    const entry = await outcome((await shelf()).get([now.file.key, name]));
    return entry && new Blob([entry.bytes]);
  } catch {
    return undefined;
  }
}

/** @param {string} name */
export const pictureCalled = async (name) =>
  (await kept(name)) ?? (await request(`background?${new URLSearchParams({ name })}`)).blob();

/** Null until it has loaded.
 * @param {string} name */
export function urlOf(name) {
  if (!urls.has(name)) {
    urls.set(name, null);
    pictureCalled(name)
      .then((blob) => urls.set(name, URL.createObjectURL(blob)))
      .then(refresh, complain);
  }
  return urls.get(name) ?? null;
}

let drawing = { markup: "", url: "" };

/** Only the latest is kept.
 * @param {string} markup */
export function urlOfDrawing(markup) {
  if (markup !== drawing.markup) {
    setTimeout(URL.revokeObjectURL, 5000, drawing.url);
    drawing = { markup, url: URL.createObjectURL(new Blob([markup], { type: "image/svg+xml" })) };
  }
  return drawing.url;
}

export function retryMissingPictures() {
  for (const [name, url] of urls) if (url === null) urls.delete(name);
}

/** Those of this file that are old, and that no step of its history shows. */
export async function forgetOldPictures() {
  const store = await shelf();
  const texts = [work, ...work.undo, ...work.redo].map((moment) => moment.text);
  for (const { name, file, time } of await outcome(store.getAll())) {
    const unused = file === now.file.key && !work.photo?.open && !texts.some((text) => text.includes(name));
    if (unused && Date.now() - time > KEPT_FOR) store.delete([file, name]);
  }
}
