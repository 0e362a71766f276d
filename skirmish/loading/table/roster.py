"""The scenario's models: from their entries and profiles, and again with some keys overridden by a `place`."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from skirmish.document.tree import Node, Scalar, walk
from skirmish.geometry.shapes import Point
from skirmish.loading.keys import CONFLICTING_KEYS, MISSING_KEY
from skirmish.loading.layers import Layer, overlaid
from skirmish.loading.references import SELF_REFERENCE
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import Named, section
from skirmish.loading.table.arranging import Arrangement, Listing, body_fits, called
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.faults import OFF_BOARD, report_fault
from skirmish.loading.table.forms import FOOTING, ChangeForm, ProfileForm
from skirmish.loading.table.names import Names
from skirmish.loading.table.values import MILLIMETRES, NEEDS_UNIT, as_millimetres
from skirmish.problems import inches
from skirmish.table.changes import Place, changed_by, with_only
from skirmish.table.moving import feet_of
from skirmish.table.placement import Fault
from skirmish.table.position import Table
from skirmish.table.things import Model

LONGEST_HULL = 24  # inches; beyond it, millimetres are likelier
TALLEST_BARE_MODEL = 15

DISPLACES = {"base": "hull", "hull": "base", "at": "touching", "elevation": "stands_on", "stands_on": "elevation"}


class Roster:
    """`table` is the position, less the models that are set aside for a mistake in their keys."""

    def __init__(self, form: TableForm, bare_table: Table, names: Names, report: Report) -> None:
        self._names, self._board, self._pieces = names, bare_table.board, bare_table.terrain
        self._profiles = self._layers(section(form, "profiles"), report, own=False)
        for name, profile in self._profiles.items():
            if not profile.values.keys().isdisjoint(("base", "hull")):
                self._check_body(name, Listing(profile.values, profile), report)
        self._entries = self._layers(section(form, "models"), report)
        self.listings = {
            name: listing for name, own in self._entries.items() if (listing := self._listing(name, [own], report))
        }
        self.arrangement = Arrangement(bare_table, self.listings, report)
        self.table = replace(bare_table, models=self.arrangement.models)

    def faults(self) -> list[Fault]:
        return list(self.arrangement.first_faults(self.table, self.table.models))

    def _layers(
        self, forms: Named[ProfileForm] | Named[ChangeForm], report: Report, own: bool = True
    ) -> dict[str, Layer]:
        return {
            name: layer
            for name, form in forms.readable()
            if (layer := self._layer(name if own else None, forms.ids[name], form, report))
        }

    def _layer(
        self, owner: str | None, label: Node, form: ProfileForm, report: Report, in_a_case: bool = False
    ) -> Layer | None:
        """Returns the entry's values, or None if it is set aside."""
        failures, values = report.failures, form.given()
        self._names.check_keys(owner, form, report)
        if "base" in values and "hull" in values:
            report.tell(form.key("hull"), CONFLICTING_KEYS, "a model has a round 'base' or a 'hull'", "keep one")
        elif "hull" in values:
            self._check_hull(form, values["hull"], report)
        self._check_heights(form, values, report, in_a_case)
        return Layer(label, form, values) if report.failures == failures else None

    def _check_heights(self, form: ProfileForm, values: dict[str, Any], report: Report, in_a_case: bool) -> None:
        """A case may try out a giant, so there a height that looks like millimetres is only warned of."""
        ways = [key for key in values if key in FOOTING or (key == "at" and feet_of(values[key]) is not None)]
        if ways[1:]:
            message = f"'{ways[0]}' and '{ways[1]}' both say how high its feet are"
            report.tell(form.key(ways[1]), CONFLICTING_KEYS, message, "keep one")
        height = values.get("height", 0)
        if height >= TALLEST_BARE_MODEL and isinstance(node := form.node("height"), Scalar) and node.text[-1].isdigit():
            check = MILLIMETRES if in_a_case else NEEDS_UNIT
            report.tell(node, check, f"a bare {height:g} is inches here", as_millimetres(height))

    def _check_hull(self, form: ProfileForm, hull: Point, report: Report) -> None:
        """As a bare `base` is millimetres, people take a hull to be so too."""
        if (length := max(hull)) <= LONGEST_HULL:
            return
        message = f"this hull is {inches(length)} long"
        advice = f"a bare number is inches here, so if these are millimetres, write each as in {length:g}mm"
        if self._board and length > math.hypot(self._board.width, self._board.depth):
            report.tell(form.node("hull"), OFF_BOARD, f"{message}, which is more than the board", advice)
        elif all(it.text[-1:].isdigit() for it in walk(form.node("hull")) if isinstance(it, Scalar)):
            report.tell(form.node("hull"), MILLIMETRES, message, advice)

    def _check_body(self, name: str, listing: Listing, report: Report) -> None:
        if "body" in listing.values and not body_fits(name, listing, report):
            del listing.values["body"]

    def _listing(self, name: str, layers: list[Layer], report: Report) -> Listing | None:
        if (profile := layers[-1].values.get("profile") or layers[0].values.get("profile")) is not None:
            if profile not in self._profiles:
                return None
            layers = [self._profiles[profile], *layers]
        listing = Listing(overlaid(layers, DISPLACES), layers[-1])
        self._check_body(name, listing, report)
        if "stands_on" in listing.values and listing.values["stands_on"] not in self._pieces:
            return None  # that piece is set aside
        if "hull" in listing.values and "facing" not in listing.values:
            message = f"{called(name)} has a hull, so it needs a 'facing' to say which way that lies"
            report.tell(listing.entry.label, MISSING_KEY, message)
            return None
        if listing.faces == name:
            message = f"{quoted(name)} cannot face itself, as its profile says"
            report.tell(listing.entry.where("profile"), SELF_REFERENCE, message, "give it a 'facing' of its own")
            return None
        return listing

    def may_have(self, name: str, attack: str, placed: Iterable[Model] = ()) -> bool:
        """Whether the model has the attack, or a mistake elsewhere leaves that unknown."""
        model = next((model for model in placed if model.id == name), self.table.models.get(name))
        return model is None or attack in model.attacks

    def placed(
        self,
        changes: Named[ChangeForm],
        concerned: Iterable[object],
        report: Report,
        in_a_case: bool = False,
        doors: Mapping[str, bool] | None = None,
        only: Collection[object] | None = None,
    ) -> tuple[Model, ...]:
        """The changed models, and then those of `concerned` that now face another way or have lost contact.

        They need room with the `doors` in that state, and among `only` those models, if any are given.
        """
        table = self.table.with_doors(doors) if doors else self.table
        listings = dict(self._relisted(changes, report, in_a_case))
        if len(listings) < len(changes):
            report.failures += 1
            return ()
        held = [name for name, listing in listings.items() if self._keeps_its_ground(name, listing)]
        arrangement = Arrangement(table, listings, report)
        models, standing = arrangement.models, self.table.models
        if len(models) < len(listings):
            return ()
        stirred = [name for name in models if name not in held or standing[name].out_of_action]
        among = table if only is None else with_only(table, only)
        for fault in arrangement.first_faults(among, stirred, models.values()):
            report_fault(arrangement, fault)
        models.update((name, replace(models[name], touching=standing[name].touching)) for name in held)
        bystanders = [name for name in concerned if isinstance(name, str) and name in standing]
        return tuple(changed_by(table, Place(models.values()), bystanders).values())

    def _relisted(self, changes: Named[ChangeForm], report: Report, in_a_case: bool) -> Iterator[tuple[str, Listing]]:
        for name, form in changes.items():
            if self._names.model(changes.ids[name], name, report) and form:
                change = self._layer(name, changes.ids[name], form, report, in_a_case)
                layers = [self._entries[name], change] if change and name in self.table.models else None
                if layers and (listing := self._listing(name, layers, report)):
                    yield name, listing

    def _keeps_its_ground(self, name: str, listing: Listing) -> bool:
        """Pins the listing to where the model stands, if the change gives no reason to move it."""
        given, standing = listing.entry.values, self.table.models[name]
        if "at" in given:
            return False
        before = self.listings[name].values
        keys = ("base", "hull", "height", "elevation", "stands_on", *(["facing"] if "hull" in before else []))
        if "touching" in given or any(listing.values.get(key) != before.get(key) for key in keys):
            return False
        listing.values["at"] = (
            (*standing.at, standing.feet) if self.listings[name].at_gives_feet(standing) else standing.at
        )
        listing.values.pop("touching", None)
        if "hull" in before:
            listing.values["facing"] = standing.facing
        return True
