// Talking to the server.

export class Refusal extends Error {
  /** `stamp` is given when the file has changed on disk.
   * @param {string} message @param {string} [stamp] */
  constructor(message, stamp) {
    super(message);
    this.stamp = stamp;
  }
}

/** A GET, or with a body a POST. Throws a Refusal that says what went wrong.
 * @param {string} route @param {object} [body] */
export async function request(route, body) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(route, sent).catch(() => {
    throw new Refusal(
      "The server does not answer. Is skirmish serve still running? Your work is kept in this browser.",
    );
  });
  if (response.ok) return response;
  if (!response.headers.get("content-type")?.includes("json")) throw new Refusal(await response.text());
  const { error, stamp } = await response.json();
  throw new Refusal(error, stamp);
}

/** @param {string} route @param {object} [body] */
export const ask = async (route, body) => (await request(route, body)).json();

/** @param {Blob} blob @returns {Promise<string>} */
export const asBase64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

/** @param {string} text */
export const fromBase64 = (text) => new Blob([Uint8Array.from(atob(text), (character) => character.charCodeAt(0))]);
