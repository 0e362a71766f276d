"""Where the attacker can see and shoot, as a path for each sort of spot."""

import numpy as np
from numpy.typing import NDArray

from skirmish.analysis.survey import FieldOfFire, Lattice, Prospect, field_of_fire
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.views.pictures.table.surveys import surveyed_area
from skirmish.views.words.heights import storey_name
from skirmish.web.board import Json
from skirmish.web.dispute import fitted
from skirmish.web.messages import Dispute, Request


class SightMap(Request):
    dispute: Dispute

    def answer(self, scenario: Scenario) -> Json:
        table, dispute = scenario.table, fitted(self.dispute, scenario.table)
        if scenario.table_errors or dispute.attacker is None:
            raise SkirmishError("pick an attacker on a legal table first")
        attack = dispute.attack if isinstance(dispute.attack, str) else None
        field = field_of_fire(table, table.model(dispute.attacker), surveyed_area(table), attack)
        ground, *upstairs = (_storey(field, storey) for storey in range(len(field.prospects)))
        return ground | {"upstairs": upstairs}


def _storey(field: FieldOfFire, storey: int) -> Json:
    squares, contacts = field.prospects[storey], field.contact_prospects[storey]
    in_cover = (Prospect.SOFT_COVER, Prospect.HARD_COVER)
    return {
        "name": storey_name(storey),
        "areas": {
            it.name.lower(): squares_path(field.grid, squares == it) for it in Prospect if it != Prospect.NO_FLOOR
        },
        "spots": {it.name.lower(): field.contacts[contacts == it].round(3).tolist() for it in in_cover},
    }


def squares_path(grid: Lattice, chosen: NDArray[np.bool_]) -> str:
    return "".join(f"M{w:g} {s:g}H{e:g}v{grid.spacing:g}H{w:g}Z" for w, s, e, _ in grid.strips(chosen).tolist())
