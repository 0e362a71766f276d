// What the page knows. Whatever changes it calls `refresh`.

/** @type {Work} */
export const work = {
  text: "",
  dispute: {},
  selected: null,
  stamp: "",
  savedText: "",
  undo: [],
  redo: [],
  tab: "shot",
  view: null,
  showSight: false,
  storey: 0,
  trace: [],
  tool: "select",
  side: "heroes",
  base: 25,
  kind: "building",
  shape: "rect",
  height: "",
  typed: null,
  photo: null,
};

/** What a reload works out afresh. */
export const now = {
  file: { name: "", key: "", can_save: false, blank: "" },
  answer: /** @type {Answer | null} */ (null),
  drawnAt: /** @type {number | undefined} */ (undefined), // the scale that the whole ruling is drawn for
  terrain: /** @type {Piece[]} */ ([]),
  sight: /** @type {SightMap | null} */ (null),
  cursor: /** @type {Point | null} */ (null),
  dragging: false,
  panel: /** @type {"usual" | "folded" | "tall"} */ ("usual"),
  menuOpen: false,
};

/** @type {(() => void)[]} */
export const watchers = [];

export function refresh() {
  for (const watcher of watchers) watcher();
}

/** @param {Partial<Work>} changes */
export function update(changes) {
  Object.assign(work, changes);
  refresh();
}

export const models = () => now.answer?.table.models ?? [];
export const inPlay = () => models().filter((model) => model.health > 0);
export const isUnsaved = () => work.text !== work.savedText;

/** @param {string | null | undefined} id */
export const modelCalled = (id) => models().find((model) => model.id === id);

/** A wall that is all door has no piece of its own, and then its door stands for it.
 * @param {string | null} id */
export const pieceCalled = (id) =>
  now.terrain.find((piece) => piece.id === id) ?? now.terrain.find((piece) => piece.owner === id);
