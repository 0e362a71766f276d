"""The models and doors that bear on a ruling, which are all that a case must fix for it to come out the same."""

import shapely

from skirmish.cases.bystanders import could_matter
from skirmish.geometry.shapes import Point, within
from skirmish.table.doubt import nudges
from skirmish.table.position import Target
from skirmish.table.ruling import Ruling
from skirmish.table.templates import Template
from skirmish.table.things import NEARLY_TOUCHING, Model, Piece


class Surroundings:
    """It errs on the side of including: whatever nearly matters is there too."""

    def __init__(self, ruling: Ruling) -> None:
        table, attacker, target = ruling.table, ruling.attacker, ruling.target
        self._ruling = ruling
        self._spare = table.conventions.tolerance + max(NEARLY_TOUCHING, table.conventions.widest_contact)
        # A shot in doubt has no template in its verdict, and still has odds for those who would be under it.
        self._template: Template | None = ruling.shot.working.reach.template if ruling.shot else None
        self._caught = [it for it in table.in_play if self._template and self._template.gap_to(it) <= self._spare]
        self._views = [(attacker, target), *((attacker, Target.of(model)) for model in self._caught)]
        if target.piece:  # its nearest point may leap when the attacker is moved by the tolerance
            self._views += nudges(table, attacker, target)

    @property
    def models(self) -> list[Model]:
        """The attacker, any model that is the target, and then the others in the file's order."""
        ruling = self._ruling
        others = (it for it in ruling.table.in_play if any(could_matter(it, *on, self._spare) for on in self._views))
        return list({it.id: it for it in (ruling.attacker, ruling.target.model, *others) if it}.values())

    @property
    def doors(self) -> list[Piece]:
        """Those by a line of sight or of the template, and those by any of the models."""
        lanes: list[tuple[Point, Point, float]] = [
            (model.at, aim.footprint.centre, max(model.footprint.reach, aim.footprint.reach))
            for model, aim in self._views
        ]
        if template := self._template:
            lanes += [(template.origin, model.at, model.footprint.reach) for model in self._caught]
        models = self.models

        def bears(door: Piece) -> bool:
            return any(within(door.shape, it.shape, self._spare) for it in models) or any(
                door.shape.core.distance(shapely.LineString(ends)) <= width + self._spare for *ends, width in lanes
            )

        return list(filter(bears, self._ruling.table.ground.doors.values()))
