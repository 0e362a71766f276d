// What the page knows. Whatever changes it calls `refresh`.

/** This tab's own. The table itself is the server's.
 * @type {Work} */
export const work = {
  selected: null,
  tab: "shot",
  view: null,
  showSight: false,
  storey: 0,
  trace: [],
  tool: "select",
  side: "heroes",
  adding: null,
  kind: "building",
  shape: "rect",
  height: "",
  storeys: 2,
  typed: null,
  photo: null,
  sizes: {},
  outbox: [],
};

/** What a reload works out afresh. */
export const now = {
  live: /** @type {Live} */ (/** @type {unknown} */ (null)), // nothing else starts until it has come
  ruling: /** @type {Ruling | null} */ (null),
  isRuled: false, // whether that is for the table as it now is
  shot: 0, // the number of the shot that the player has been shown
  inTheBox: /** @type {string | null} */ (null), // under Text, where nobody else's change may move the caret
  preview: /** @type {Shown | null} */ (null), // what a drag would make of it
  held: /** @type {{id: string, at: Point} | null} */ (null), // the model under the finger, until the preview is there
  isPreviewing: false,
  ghost: /** @type {Ghost | null} */ (null), // where the finger has it
  link: /** @type {Link} */ ("offline"),
  isSlow: false,
  jobs: 0,
  refusal: "",
  selections: 0,
  unclear: /** @type {string[]} */ ([]), // what a tap may have meant
  sight: /** @type {SightMap | null} */ (null),
  cursor: /** @type {Point | null} */ (null),
  dragging: false,
  drop: { id: "", run: "", time: 0 }, // the last model that this page put down
  isMoving: false, // whether what is dragged is a model
  panel: /** @type {"usual" | "folded" | "tall"} */ ("usual"),
  menuOpen: false,
};

/** @type {(() => void)[]} */
export const watchers = [];
let frame = 0;
let isRefreshing = false;

export function refresh() {
  if (isRefreshing) return refreshSoon(); // a field that is taken away reports what was typed in it
  cancelAnimationFrame(frame);
  [frame, isRefreshing] = [0, true];
  try {
    for (const watcher of watchers) watcher();
  } finally {
    isRefreshing = false;
  }
}

export function refreshSoon() {
  frame ||= requestAnimationFrame(refresh);
}

/** @param {Partial<Work>} changes */
export function update(changes) {
  Object.assign(work, changes);
  refresh();
}

/** By the player's own hand, which no answer that is still on its way may overrule.
 * @param {string | null} selected */
export function select(selected) {
  now.selections += 1;
  now.unclear = [];
  update({ selected });
}

/** Whether the ruling at hand is for some earlier position, and has been for long enough to mislead. */
export const isRulingLate = () => now.isSlow && (now.isPreviewing || !(now.preview || now.isRuled));

/** @returns {Shown} */
export function shown() {
  const { table, terrain, problems, dispute } = now.preview ?? now.live;
  const ruling = isRulingLate() ? null : now.preview ? now.preview.ruling : now.ruling;
  return { table, terrain, problems, dispute, ruling };
}

export function models() {
  const [all, held] = [shown().table.models, now.held];
  return held ? all.map((model) => (model.id === held.id ? { ...model, ...held } : model)) : all;
}

export const inPlay = () => models().filter((model) => model.health > 0);
export const pieces = () => shown().terrain;

/** The zones and objectives, which are handled as pieces are. */
export const plans = () => shown().table.plans;

/** What a change calls it. On the page, a zone's id starts with a space.
 * @param {string} id */
export const naming = (id) => (id.startsWith(" ") ? { section: "zones", id: id.trim() } : { id });

export function isUnsaved() {
  const { can_save, has_work, state } = now.live.file;
  return work.typed !== null || (can_save && (has_work || !["same", "new"].includes(state)));
}

/** @param {unknown} id */
export const modelCalled = (id) => models().find((model) => model.id === id);

/** A wall that is all door has no piece of its own, and then its door stands for it.
 * @param {string | null} id */
export const pieceCalled = (id) =>
  pieces().find((piece) => piece.id === id) ?? [...pieces(), ...plans()].find((piece) => piece.owner === id);

/** @param {string | null} id */
export const openingCalled = (id) => pieces().find((piece) => piece.id === id && piece.owner !== id);

/** @type {Map<string, string>} */
const firstNames = new Map();

/** The same for a thing when it is renamed, so that its fields stay, with the focus in them.
 * @param {Section} section @param {string} id */
export const keyOf = (section, id) => firstNames.get(`${section} ${id}`) ?? `${section} ${id}`;

/** @param {Renaming} renaming */
export function followRenaming([section, old, id]) {
  const key = keyOf(section, old);
  firstNames.set(`${section} ${old}`, `${key} again`).set(`${section} ${id}`, key);
  if (section === "things" && work.selected === old) work.selected = id;
  if (section === "zones") followRenaming(["things", ` ${old}`, ` ${id}`]);
}
