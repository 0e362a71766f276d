// Where the attacker can see. It takes the server a moment, so it is asked for beside the other questions.

import { complain } from "./dialogs.js";
import { h } from "./dom.js";
import { choiceField } from "./fields.js";
import { ask } from "./server.js";
import { now, refresh, update, work } from "./state.js";

const LEGEND = {
  plain_sight: "Plain sight",
  soft_cover: "Soft cover",
  hard_cover: "Hard cover",
  out_of_range: "Out of range",
  hidden: "Hidden",
  out_of_arc: "Out of arc",
};
let shown = "";
let asking = false;

function question() {
  const { text_revision, dispute, problems } = now.live;
  const { attacker, attack } = dispute;
  const legal = !problems.some(({ kind }) => kind === "misplaced" || kind === "broken");
  return work.showSight && attacker && legal ? { revision: text_revision, dispute: { attacker, attack } } : null;
}

export function keepSightMapCurrent() {
  const wanted = question();
  const key = JSON.stringify(wanted);
  if (key === shown || now.dragging) return;
  now.sight = null;
  shown = "";
  if (!wanted || asking || now.link !== "live") return;
  asking = true;
  ask("sight", wanted)
    .catch((error) => {
      complain(error);
      work.showSight = false;
      return null;
    })
    .then((map) => {
      [now.sight, shown, asking] = [map, key, false];
      refresh();
    });
}

/** The storey that is chosen, or the highest that there is.
 * @returns {Storey | null} */
export const sightShown = () => now.sight && (now.sight.upstairs.slice(0, work.storey).at(-1) ?? now.sight);

function storeyChoice() {
  const [all, shown] = [now.sight ? [now.sight, ...now.sight.upstairs] : [], sightShown()];
  if (!shown || all.length < 2) return null;
  /** @type {[string, string][]} */
  const choices = all.map((it, storey) => [String(storey), storey ? it.name : "Ground"]);
  const choose = (/** @type {string} */ storey) => update({ storey: Number(storey) });
  return h("li", {}, choiceField("Floor to shade", String(all.indexOf(shown)), choices, choose));
}

export function sightLegend() {
  if (!work.showSight) return null;
  const waiting = question() ? "Working out what it sees…" : "Needs an attacker, on a legal table";
  const entries = Object.entries(LEGEND)
    .filter(([zone]) => sightShown()?.areas[zone] || sightShown()?.spots[zone]?.length)
    .map(([zone, words]) => h("li", {}, h("i", { class: zone }), words));
  entries.push(h("li", {}, h("i", {}), "No room"));
  const label = "A 25 mm base there would be";
  return h(
    "ul",
    { class: "legend", "aria-label": label },
    storeyChoice(),
    ...(now.sight ? entries : [h("li", {}, waiting)]),
  );
}
