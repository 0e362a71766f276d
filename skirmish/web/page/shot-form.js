// Who attacks what, the dice, and the ruling's reasons.

import { h } from "./dom.js";
import { button, buttons, choiceField, folded, hint, iconButton, row, tickField } from "./fields.js";
import { downloadRuling } from "./files.js";
import { pickToolByKey } from "./keys.js";
import { urlOfDrawing } from "./pictures.js";
import { dispute, edit, enterDie } from "./scenario.js";
import { modelCalled, models, now, work } from "./state.js";
import { makeAttacker, makeTarget } from "./tools.js";

// No id starts with a space.
const [A_SPOT, THAT_SPOT] = [" a spot", " that spot"];
const WAITING = "The ruling and its reasons appear here, and follow as you drag a model.";
const ILLEGAL = "There is no ruling until that is put right. Drag it clear, or undo the move.";
const MOST_DICE = 20;
const SEEDS = 1_000_000;

/** @param {Answer} answer */
export function shotForm({ ruling, problems }) {
  const isIllegal = problems.some(({ kind }) => kind === "misplaced");
  return [
    !ruling?.next_die && parties(),
    ruling?.needs_dice && h("div", { id: "dice", "data-key": "dice" }, dice(ruling)),
    !isIllegal && typeof work.dispute.attack === "string" && modifiers(),
    ruling?.has_heights && !ruling.heights && h("p", { class: "heights" }, "Drawing the side view…"),
    ruling?.heights &&
      h("img", {
        class: "heights",
        src: urlOfDrawing(ruling.heights),
        alt: "The shot from the side, and through the attacker's eye. The reasons below say what it shows.",
      }),
    ruling && h("ol", { class: "steps", "aria-label": "Reasons" }, ...ruling.steps.map(step)),
    ruling?.overlay &&
      buttons(
        button("Keep as a case", () => edit({ do: "keep_case" })),
        button("Download the picture", downloadRuling),
      ),
    !ruling && hint(isIllegal ? ILLEGAL : WAITING),
  ];
}

function parties() {
  const { attacker, target, attack } = work.dispute;
  /** @type {(model: Model) => [string, string]} */
  const entry = ({ id, health }) => [id, health ? id : `${id} (out of action)`];
  /** @type {(chosen: unknown) => [string, string][]} */
  const blank = (chosen) => (chosen ? [] : [["", "–"]]);
  /** @type {Parameters<typeof choiceField>[2]} */
  const targets = [...blank(target), ...models().map(entry), ...now.terrain.map(({ id }) => id), [A_SPOT, "a spot…"]];
  if (Array.isArray(target)) targets.push([THAT_SPOT, target.join(", ")]);
  const canSwap = attacker && typeof target === "string" && modelCalled(target);
  return h(
    "div",
    { class: "parties" },
    choiceField("Attacker", attacker ?? "", [...blank(attacker), ...models().map(entry)], makeAttacker),
    iconButton("swap", "Swap attacker and target", () => attacker && makeTarget(attacker), { disabled: !canSwap }),
    choiceField("Target", Array.isArray(target) ? THAT_SPOT : (target ?? ""), targets, (id) =>
      id === A_SPOT ? pickToolByKey("spot") : makeTarget(id),
    ),
    choiceField(
      "Attack",
      typeof attack === "string" ? attack : "",
      [...(modelCalled(attacker)?.attacks ?? []), ["", attacker ? "none" : "–"]],
      (id) => dispute({ attack: id || null }),
    ),
  );
}

/** @param {Ruling} ruling */
function dice(ruling) {
  const { dice: entered, seed } = work.dispute;
  const clear = () => dispute({});
  if (ruling.next_die) {
    const faces = [1, 2, 3, 4, 5, 6].map((face) => button(String(face), () => enterDie(face), { class: "die" }));
    const back = () => dispute(({ dice }) => ({ dice: dice?.length ? dice.slice(0, -1) : null }));
    return h(
      "div",
      { class: "stack" },
      h(
        "p",
        {},
        entered?.length ? `After ${entered.join(", ")}, the die for ` : "The die for ",
        h("b", {}, ruling.next_die),
      ),
      buttons(...faces, iconButton("undo", "Back a die", back)),
    );
  }
  if (!entered && typeof seed !== "number") {
    return buttons(
      button("Roll", () => dispute({ seed: Math.floor(Math.random() * SEEDS) }), { class: "primary" }),
      button("Enter our dice", () => dispute({ dice: [] })),
    );
  }
  const rolls = ruling.steps.filter(isRoll);
  return h(
    "div",
    { class: "stack" },
    buttons(
      ruling.has_effect && button("Apply the result", () => edit({ do: "apply" }), { class: "primary" }),
      button("Clear the dice", clear),
    ),
    ...rolls.flatMap(({ finding, details }) => [
      rolls.length > 1 && h("p", { class: "finding" }, finding),
      ...details.map((detail) => h("p", {}, detail)),
    ]),
    hint(entered ? `Your dice: ${entered.join(", ")}.` : `Rolled with seed ${seed}.`),
  );
}

/** @param {Step} it */
const isRoll = (it) => it.title.startsWith("Roll");

function modifiers() {
  /** @param {string} label @param {"strike_mod" | "defence_mod" | "strike_dice" | "defence_dice"} key */
  function amount(label, key) {
    const least = key.endsWith("mod") ? -MOST_DICE : 0;
    const choices = Array.from({ length: MOST_DICE - least + 1 }, (_, index) => String(least + index));
    return choiceField(label, String(work.dispute[key]), choices, (value) => dispute({ [key]: Number(value) }));
  }
  return folded(
    "Aim, doubt and modifiers",
    row(
      tickField("Aimed", work.dispute.aim, (aim) => dispute({ aim })),
      tickField("We doubt it", work.dispute.doubt, (doubt) => dispute({ doubt })),
    ),
    row(amount("Strike modifier", "strike_mod"), amount("Strike dice", "strike_dice")),
    row(amount("Defence modifier", "defence_mod"), amount("Defence dice", "defence_dice")),
  );
}

/** @param {Step} it */
const step = (it) =>
  h(
    "li",
    { class: it.tone },
    h("h3", {}, it.title),
    h(
      "div",
      {},
      h("p", { class: "finding" }, it.finding),
      ...it.details.map((detail) => h("p", {}, detail)),
      ...it.rules.map((rule) => h("p", { class: "rule" }, h("b", {}, `${rule.source}: `), rule.text)),
    ),
  );
