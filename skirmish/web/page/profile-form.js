// Profiles: the numbers that several models share.

import { edit, setter } from "./changes.js";
import { button, folded, hint, iconButton, keyedGroup, row, textField, tickField, valueField } from "./fields.js";
import { nameField } from "./model-form.js";
import { keyOf } from "./state.js";

/** @param {Table} table */
export const profilesForm = ({ profiles, attacks }) =>
  folded(
    "Profiles",
    hint("A profile's values are those of every model that uses it, unless the model has its own."),
    ...Object.entries(profiles).map(([id, profile]) => profileFields(id, profile, attacks)),
    button("Add a profile", () => edit({ do: "add", path: ["profiles"], stem: "profile", keys: { defence: 8 } })),
  );

/** @param {string} id @param {Profile} profile @param {Attack[]} attacks */
function profileFields(id, profile, attacks) {
  const set = setter(["profiles", id]);
  /** @param {string} word @param {boolean} on */
  const toggle = (word, on) => edit({ do: "tick", section: "profiles", id, key: "attacks", word, on });
  return keyedGroup(
    keyOf("profiles", id),
    id,
    row(
      nameField(id, "profiles"),
      textField("Side", profile.side ?? null, set("side")),
      iconButton("copy", `Copy the profile ${id}`, () => edit({ do: "copy", section: "profiles", id })),
      iconButton("bin", `Delete the profile ${id}`, () => edit({ do: "delete", section: "profiles", id })),
    ),
    row(
      !profile.hull && valueField("Base (mm)", profile.base, set("base"), { placeholder: "25, or 60x35" }),
      valueField("Defence", profile.defence, set("defence")),
      valueField("Health", profile.health, set("health"), { placeholder: "1" }),
      valueField("Move", profile.move, set("move")),
      valueField("Arc (°)", profile.arc, set("arc"), { placeholder: "180" }),
    ),
    row(...attacks.map((it) => tickField(it.id, profile.attacks?.includes(it.id), (on) => toggle(it.id, on)))),
  );
}
