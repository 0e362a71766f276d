// Asking the server.

export class Refusal extends Error {
  /** @param {string} message @param {Obstacle} [obstacle] */
  constructor(message, obstacle) {
    super(message);
    this.obstacle = obstacle;
  }
}

/** Nobody knows whether the request arrived. */
export class Unreachable extends Error {
  /** @param {number} [status] */
  constructor(status) {
    super("the server does not answer; is skirmish serve still running?");
    this.status = status;
  }
}

const SHUT_OUT = [403, 503];
const TOO_LARGE = 413;

/** @returns {never} */
function throwUnreachable() {
  throw new Unreachable();
}

/** A GET, or with a body a POST.
 * @param {string} route @param {object} [body] @param {AbortSignal} [signal] */
export async function request(route, body, signal) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(route, { ...sent, signal: signal ?? null }).catch(throwUnreachable);
  if (SHUT_OUT.includes(response.status)) throw new Unreachable(response.status);
  if (response.status === TOO_LARGE) throw new Refusal("that is over 64 MB; use a smaller file");
  const answer = await response.blob().catch(throwUnreachable);
  if (response.ok) return answer;
  if (!answer.type.includes("json")) throw new Refusal(await answer.text());
  const { error, obstacle } = JSON.parse(await answer.text());
  throw new Refusal(error, obstacle);
}

/** @param {string} route @param {object} [body] @param {AbortSignal} [signal] */
export const ask = async (route, body, signal) => JSON.parse(await (await request(route, body, signal)).text());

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
