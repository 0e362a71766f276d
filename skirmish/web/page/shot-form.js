// Who attacks what, the dice, and the ruling's reasons.

import { adviceForm, modelButtons, vantageButton } from "./advice.js";
import { edit, enterDie } from "./changes.js";
import { h } from "./dom.js";
import { button, buttons, choiceField, folded, hint, iconButton, row, stepList, tickField } from "./fields.js";
import { downloadRuling } from "./files.js";
import { pickToolByKey } from "./keys.js";
import { urlOfDrawing } from "./pictures.js";
import { modelCalled, models, now, pieces, work } from "./state.js";
import { makeAttacker, makeTarget } from "./tools.js";

// No id starts with a space.
const [A_SPOT, THAT_SPOT] = [" a spot", " that spot"];
const WAITING = "The ruling and its reasons appear here, and follow as you drag a model.";
const ILLEGAL = "There is no ruling until that is put right. Drag it clear, or undo the move.";
const MOST_DICE = 20;

/** @param {Dispute} choices */
const choose = (choices) => edit({ do: "choose", ...choices });

/** @param {Shown} shown */
export function shotForm({ ruling, problems }) {
  const isIllegal = problems.some(({ kind }) => kind === "misplaced");
  const [advice, selected] = [adviceForm(), modelCalled(work.selected)];
  if (advice) return advice;
  const hasDice = ruling?.next_die || ruling?.is_rolled;
  return [
    ruling?.needs_dice && h("div", { id: "dice", "data-key": "dice" }, dice(ruling)),
    ruling?.needs_a_move && buttons(vantageButton()),
    !ruling?.next_die && parties(),
    selected && !isIllegal && !hasDice && buttons(...modelButtons(selected)),
    !isIllegal && typeof now.live.dispute.attack === "string" && modifiers(),
    ruling?.has_heights && !ruling.heights && h("p", { class: "heights" }, "Drawing the side view…"),
    ruling?.heights &&
      h("img", {
        class: "heights",
        src: urlOfDrawing(ruling.heights),
        alt: "The shot from the side, and through the attacker's eye. The reasons below say what it shows.",
      }),
    ruling && stepList(ruling.steps, "Reasons"),
    ruling?.overlay &&
      buttons(
        button("Keep as a case", () => edit({ do: "keep_case" })),
        button("Download the picture", downloadRuling),
      ),
    !ruling && !now.isSlow && hint(isIllegal ? ILLEGAL : WAITING),
  ];
}

function parties() {
  const { attacker, target, attack } = now.live.dispute;
  /** @type {(model: Model) => [string, string]} */
  const entry = ({ id, health }) => [id, health ? id : `${id} (out of action)`];
  /** @type {(chosen: unknown) => [string, string][]} */
  const blank = (chosen) => (chosen ? [] : [["", "–"]]);
  /** @type {Parameters<typeof choiceField>[2]} */
  const targets = [...blank(target), ...models().map(entry), ...pieces().map(({ id }) => id), [A_SPOT, "a spot…"]];
  if (Array.isArray(target)) targets.push([THAT_SPOT, target.join(", ")]);
  const canSwap = attacker && typeof target === "string" && modelCalled(target);
  return h(
    "div",
    { class: "parties", "data-key": "parties" },
    choiceField("Attacker", attacker ?? "", [...blank(attacker), ...models().map(entry)], makeAttacker),
    iconButton("swap", "Swap attacker and target", () => attacker && makeTarget(attacker), { disabled: !canSwap }),
    choiceField("Target", Array.isArray(target) ? THAT_SPOT : (target ?? ""), targets, (id) =>
      id === A_SPOT ? pickToolByKey("spot") : makeTarget(id),
    ),
    choiceField(
      "Attack",
      typeof attack === "string" ? attack : "",
      [...(modelCalled(attacker)?.attacks ?? []), ["", attacker ? "none" : "–"]],
      (id) => choose({ attack: id || null }),
    ),
  );
}

/** Each stage has a key of its own, so that its buttons ignore a press that was meant for the last.
 * @param {Ruling} ruling */
function dice(ruling) {
  const { dice: entered, seed } = now.live.dispute;
  const disabled = now.link !== "live";
  /** @param {string} key @param {Child[]} children */
  const stage = (key, ...children) => h("div", { class: "stack arriving", "data-key": key }, ...children);
  const back = iconButton("undo", "Back a die", () => edit({ do: "back_a_die" }), { disabled });
  if (ruling.next_die) {
    const faces = [1, 2, 3, 4, 5, 6].map((it) => button(String(it), () => enterDie(it), { class: "die", disabled }));
    const words = entered?.length ? `After ${entered.join(", ")}, the die for ` : "The die for ";
    return stage("entering", h("p", {}, words, h("b", {}, ruling.next_die)), buttons(...faces, back));
  }
  const rolls = ruling.steps.filter(isRoll);
  if (!ruling.is_rolled) {
    return stage(
      "ready",
      buttons(
        button("Roll", () => edit({ do: "roll" }), { class: "primary", disabled }),
        button("Enter our dice", () => edit({ do: "enter_dice" }), { disabled }),
      ),
    );
  }
  return stage(
    "rolled",
    buttons(
      ruling.has_effect && button("Apply the result", () => edit({ do: "apply" }), { class: "primary", disabled }),
      button("Clear the dice", () => edit({ do: "clear_dice" }), { disabled }),
    ),
    ...rolls.flatMap(({ finding, details }) => [
      rolls.length > 1 && h("p", { class: "finding" }, finding),
      ...details.map((detail) => h("p", {}, detail)),
    ]),
    entered && h("div", { class: "row entered" }, hint(`The dice: ${entered.join(", ")}.`), back),
    typeof seed === "number" && hint(`Rolled with seed ${seed}.`),
  );
}

/** @param {Step} it */
const isRoll = (it) => it.title.startsWith("Roll") || it.title === "Card";

function modifiers() {
  /** @param {string} label @param {string} key */
  function amount(label, key) {
    const least = key.endsWith("mod") ? -MOST_DICE : 0;
    const choices = Array.from({ length: MOST_DICE - least + 1 }, (_, index) => String(least + index));
    return choiceField(label, String(now.live.dispute[key]), choices, (value) => choose({ [key]: Number(value) }));
  }
  return folded(
    now.live.modifiers.length
      ? `Aim, doubt and modifiers: ${now.live.modifiers.join(", ")}`
      : "Aim, doubt and modifiers",
    row(
      tickField("Aimed", Boolean(now.live.dispute.aim), (aim) => choose({ aim })),
      tickField("We doubt it", Boolean(now.live.dispute.doubt), (doubt) => choose({ doubt })),
    ),
    row(amount("Strike modifier", "strike_mod"), amount("Strike dice", "strike_dice")),
    row(amount("Defence modifier", "defence_mod"), amount("Defence dice", "defence_dice")),
  );
}
