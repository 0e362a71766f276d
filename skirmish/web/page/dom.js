// Describing elements, and bringing the page into line with that. Text only ever goes in as text.

const SVG = "http://www.w3.org/2000/svg";
const EVENTS = ["onclick", "onchange", "oninput", "onkeydown", "onfocusin", "onpointerdown", "onscroll"];

/** What each element was last made to look like.
 * @type {WeakMap<Node, Tag>} */
const given = new WeakMap();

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

/** @param {string} name @param {Attributes} attributes @param {Child[]} children @returns {Tag} */
export const h = (name, attributes = {}, ...children) => ({ name, attributes, children, isSvg: false });

/** @param {string} name @param {Attributes} attributes @param {Child[]} children @returns {Tag} */
export const svg = (name, attributes = {}, ...children) => ({ name, attributes, children, isSvg: true });

/** @param {Tag | string | undefined} it */
const identity = (it) => (typeof it === "object" ? `${it.name} ${it.attributes["data-key"] ?? ""}` : "");

/** Makes these the parent's children. Elements are kept where they can be, and so are focus and presses.
 * @param {Element} parent @param {Child[]} children */
export function show(parent, ...children) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (let node = parent.lastChild; node; node = node.previousSibling) {
    const key = identity(given.get(node));
    if (!spare.get(key)?.push(node)) spare.set(key, [node]);
  }
  const nodes = children.flatMap((it) => (it ? patchNode(spare.get(identity(it))?.pop(), it) : []));
  for (const rest of spare.values()) for (const node of rest) node.parentNode?.removeChild(node);
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node | undefined} old @param {Tag | string} wanted @returns {Node} */
function patchNode(old, wanted) {
  if (typeof wanted === "string") {
    if (old && old.nodeValue !== wanted) old.nodeValue = wanted;
    return old ?? document.createTextNode(wanted);
  }
  const { name, attributes, children, isSvg } = wanted;
  const made = () => (isSvg ? document.createElementNS(SVG, name) : document.createElement(name));
  const element = /** @type {Element | undefined} */ (old) ?? made();
  const before = given.get(element) ?? h(name);
  given.set(element, wanted);
  for (const key in before.attributes) if (!(key in attributes)) element.removeAttribute(key);
  for (const key in attributes) if (attributes[key] !== before.attributes[key]) set(element, key, attributes[key]);
  const isAsItWas = children.length === before.children.length && children.every(isText(before.children));
  if (!isAsItWas) show(element, ...children);
  fill(/** @type {HTMLInputElement} */ (element), attributes);
  return element;
}

/** @param {Child[]} before @returns {(child: Child, index: number) => boolean} */
const isText = (before) => (child, index) => typeof child !== "object" && child === before[index];

/** @param {Element} element @param {string} key @param {Attributes[string]} value */
function set(element, key, value) {
  const isAria = key.startsWith("aria-");
  if (key === "value" && element.tagName !== "OPTION") return;
  if (EVENTS.includes(key)) element.addEventListener(key.slice(2), handle);
  else if (value === null || value === undefined || (value === false && !isAria)) element.removeAttribute(key);
  else element.setAttribute(key, value === true && !isAria ? "" : String(value));
}

/** What is being typed is left alone, whatever another player does.
 * @param {HTMLInputElement} field @param {Attributes} attributes */
function fill(field, attributes) {
  if (!("value" in attributes || "checked" in attributes)) return;
  if (edited.has(field) && field.tagName !== "TEXTAREA") return; // the page keeps what is typed in that
  if ("checked" in attributes) field.checked = Boolean(attributes.checked);
  if (!("value" in attributes) || field.tagName === "OPTION" || field.value === String(attributes.value)) return;
  const isToBeTypedOver = field.selectionStart === 0 && field.selectionEnd === field.value.length;
  field.value = String(attributes.value);
  if (isToBeTypedOver && field === document.activeElement) field.select();
}

/** @param {Event} event */
function handle(event) {
  const handler = given.get(/** @type {Element} */ (event.currentTarget))?.attributes[`on${event.type}`];
  if (typeof handler === "function") handler(event);
}

/** @type {WeakMap<Element, string>} */
const drawings = new WeakMap();

/** Shows a drawing from the server, which holds shapes and no names.
 * @param {Element} parent @param {string} markup */
export function showDrawing(parent, markup) {
  if (drawings.get(parent) === markup) return;
  drawings.set(parent, markup);
  const whole = `<svg xmlns="${SVG}">${markup}</svg>`;
  parent.replaceChildren(...new DOMParser().parseFromString(whole, "image/svg+xml").documentElement.children);
}
