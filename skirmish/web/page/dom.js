// Building elements, and bringing the page into line with them. Text only ever goes in as text.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

const EVENTS = ["onclick", "onchange", "oninput", "onkeydown", "onfocusin", "onpointerdown"];
/** @type {WeakMap<Element, Attributes>} */
const given = new WeakMap();
/** @type {WeakSet<Element>} */
const listening = new WeakSet();

/** The fields whose content is the player's, and not yet the table's.
 * @type {Map<EventTarget | null, "typing" | "sent">} */
const edited = new Map();
addEventListener("input", ({ target }) => edited.set(target, "typing"), { capture: true });
addEventListener("change", ({ target }) => edited.set(target, "sent"), { capture: true });
addEventListener("focusout", ({ target }) => edited.get(target) === "typing" && edited.delete(target));

export function releaseFields() {
  for (const [field, state] of edited) if (state === "sent") edited.delete(field);
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const h = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} element @param {Attributes} attributes @param {Child[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function" || value === null || value === undefined) continue;
    if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  adopt(element, attributes);
  return element;
}

/** @param {Child[]} children */
const present = (children) => children.filter((child) => typeof child === "string" || child instanceof Element);

/** Takes on the handlers and the value. What is being typed is left alone, whatever another player does.
 * @param {Element} element @param {Attributes} attributes */
function adopt(element, attributes) {
  given.set(element, attributes);
  if (!listening.has(element) && EVENTS.some((name) => attributes[name])) {
    listening.add(element);
    for (const name of EVENTS) element.addEventListener(name.slice(2), handle);
  }
  const field = /** @type {HTMLInputElement} */ (element);
  if (edited.has(element) && element.tagName !== "TEXTAREA") return; // the page keeps what is typed in that
  if ("checked" in attributes) field.checked = Boolean(attributes.checked);
  if ("value" in attributes && field.value !== String(attributes.value)) field.value = String(attributes.value);
}

/** @param {Event} event */
function handle(event) {
  const handler = given.get(/** @type {Element} */ (event.currentTarget))?.[`on${event.type}`];
  if (typeof handler === "function") handler(event);
}

/** @param {Node} node */
const identity = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/** Makes these the parent's children. Elements are kept where they can be, and so are focus and presses.
 * @param {Element} parent @param {Child[]} children */
export function show(parent, ...children) {
  reconcile(
    parent,
    present(children).map((child) => (typeof child === "string" ? document.createTextNode(child) : child)),
  );
}

/** @param {Element} parent @param {Node[]} wanted */
function reconcile(parent, wanted) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) spare.set(identity(node), [...(spare.get(identity(node)) ?? []), node]);
  const nodes = wanted.map((node) => updated(spare.get(identity(node))?.shift(), node));
  for (const node of [...spare.values()].flat()) node.parentNode?.removeChild(node);
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node | undefined} old @param {Node} fresh */
function updated(old, fresh) {
  if (!old) return fresh;
  if (old instanceof Element && fresh instanceof Element) {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    reconcile(old, [...fresh.childNodes]);
    adopt(old, given.get(fresh) ?? {});
  } else if (old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
  return old;
}

/** @type {WeakMap<Element, string>} */
const drawings = new WeakMap();

/** Shows a drawing from the server, which holds shapes and no names.
 * @param {Element} parent @param {string} markup */
export function showDrawing(parent, markup) {
  if (drawings.get(parent) === markup) return;
  drawings.set(parent, markup);
  const whole = `<svg xmlns="http://www.w3.org/2000/svg">${markup}</svg>`;
  parent.replaceChildren(...new DOMParser().parseFromString(whole, "image/svg+xml").documentElement.children);
}
