// Heights to offer for new terrain, and the floors that a model can choose from.

import { edit } from "./changes.js";
import { choiceField } from "./fields.js";
import { rounded } from "./points.js";
import { now, update, work } from "./state.js";

const SAME_MOVE = 15_000; // milliseconds after a drop, in which choosing a floor says where that move ended

/** The usual one comes first. A floor's is that of its top.
 * @type {Record<string, number[] | undefined>} */
const OFFERED = {
  building: [3, 2, 4, 6],
  wall: [2, 0.75, 1, 3],
  woods: [4, 3, 6],
  hedge: [1, 1.5],
  barricade: [0.75, 1],
  ruin: [2, 1, 3],
  fence: [0.75, 1],
  hill: [1, 0.5, 2],
  floor: [3, 2, 4, 6],
  smoke: [3, 2, 6],
};

/** @param {string} kind */
export const usualHeight = (kind) => OFFERED[kind]?.[0];

/** A flat table stays flat, unless the players choose a height. */
function chosenHeight() {
  const offered = OFFERED[work.kind] ?? [];
  if (offered.includes(Number(work.height))) return Number(work.height);
  const isFlat = work.height === "none" || !now.live.terrain.some((piece) => piece.has_top);
  return isFlat && work.kind !== "floor" ? undefined : offered[0];
}

/** The keys for the piece that is being drawn. */
export function heightKeys() {
  const height = chosenHeight();
  return height && work.kind === "floor" ? { elevation: rounded(height - now.live.table.floor_thickness) } : { height };
}

export function heightChoice() {
  if (work.kind === "house") {
    /** @type {[string, string][]} */
    const storeys = [1, 2, 3, 4, 5, 6].map((it) => [`${it}`, it > 1 ? `${it} storeys` : "1 storey"]);
    return choiceField("Storeys to draw", String(work.storeys), storeys, (it) => update({ storeys: Number(it) }));
  }
  const isFloor = work.kind === "floor";
  /** @type {[string, string][]} */
  const choices = (OFFERED[work.kind] ?? [])
    .toSorted((a, b) => a - b)
    .map((it) => [`${it}`, `${it}" ${isFloor ? "up" : "high"}`]);
  if (!choices.length) return null;
  if (!isFloor) choices.unshift(["none", "no top"]);
  return choiceField("Height to draw", String(chosenHeight() ?? "none"), choices, (height) => update({ height }));
}

/** Null where there is only the one that it stands on.
 * @param {Model} model @param {string} label */
export function floorChoice({ id, floors, feet, stands_on }, label) {
  /** @type {(feet: number, name: string) => [string, string]} */
  const choice = (feet, name) => [String(feet), feet ? `${rounded(feet, 2)}" up, ${name}` : "on the table"];
  const choices = floors.map((it) => choice(it.feet, it.piece ?? "floor"));
  if (!floors.some((it) => it.feet === feet)) choices.push(choice(feet, stands_on ?? "in the air"));
  if (choices.length < 2) return null;
  return choiceField(label, String(feet), choices, (height) => {
    const isSameMove = now.drop.id === id && Date.now() - now.drop.time < SAME_MOVE;
    edit({ do: "move", id, at: [null, null], feet: Number(height) }, isSameMove ? { run: now.drop.run } : {});
  });
}
