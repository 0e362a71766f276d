// Backgrounds, which the server keeps; and the photo that one is being made from, which this browser does.

import { complain, tell } from "./dialogs.js";
import { ask, request, Unreachable } from "./server.js";
import { now, refresh, work } from "./state.js";

export const PHOTO = " the photo"; // no background's name starts with a space
const KEPT_FOR = 30 * 24 * 60 * 60 * 1000;
/** @type {Blob | undefined} */
let photo;
/** @type {Map<string, string | null>} */
const urls = new Map();

/** @template T @param {IDBRequest<T>} asked @returns {Promise<T>} */
const outcome = (asked) =>
  new Promise((resolve, reject) => {
    asked.onsuccess = () => resolve(asked.result);
    asked.onerror = () => reject(asked.error);
  });

async function openPictureStore() {
  const opening = indexedDB.open("skirmish");
  opening.onupgradeneeded = () => opening.result.createObjectStore("pictures");
  return (await outcome(opening)).transaction("pictures", "readwrite").objectStore("pictures");
}

/** @param {Blob} blob */
export async function keepPhoto(blob) {
  photo = blob;
  try {
    const entry = { bytes: await blob.arrayBuffer(), name: PHOTO, file: now.live.file.key, time: Date.now() };
    await outcome((await openPictureStore()).put(entry, [entry.file, PHOTO]));
  } catch {
    tell("This browser cannot keep the photo, so straighten it before you reload.", { bad: true });
  }
}

/** The photo, or a background that the first release's page kept.
 * @param {string} name @returns {Promise<Blob | undefined>} */
export async function readPicture(name) {
  if (name === PHOTO && photo) return photo;
  try {
    const entry = await outcome((await openPictureStore()).get([now.live.file.key, name]));
    return entry && new Blob([entry.bytes]);
  } catch {
    return undefined;
  }
}

export async function forgetOldPhoto() {
  const [pictures, key] = [await openPictureStore(), [now.live.file.key, PHOTO]];
  const entry = await outcome(pictures.get(key));
  if (entry && !work.photo && Date.now() - entry.time > KEPT_FOR) pictures.delete(key);
}

/** Resolves to its name.
 * @param {Blob} blob @returns {Promise<string>} */
export async function sendPicture(blob) {
  const { name } = await ask("table/picture", blob);
  retryMissingPictures();
  return name;
}

/** @param {string} name */
export const pictureCalled = (name) => request(`table/picture?${new URLSearchParams({ name })}`);

/** Null until it has loaded.
 * @param {string} name */
export function urlOf(name) {
  if (!urls.has(name)) {
    urls.set(name, null);
    pictureCalled(name)
      .then((blob) => urls.set(name, URL.createObjectURL(blob)))
      .then(refresh, (error) => error instanceof Unreachable || complain(error));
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
