"""Cover: a piece, or a model with cover of its own, that the target touches and that is across the view."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from skirmish.geometry import visibility as kernel
from skirmish.geometry.arrays import Bools, Ints, list_members, mark_rows
from skirmish.geometry.shapes import Disc, gap, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.line_of_sight import Lineup
from skirmish.tabletop.model import COVERS, Cover, Model
from skirmish.tabletop.position import Table, Target, is_a_kerb, measure_gap_in_space, measure_shared_height


def find_across_the_view(
    lineup: Lineup, attacker: Ints, target: Ints, near: float, kerbs: bool = False
) -> tuple[Ints, Ints]:
    """Returns each pair with the things, numbered in `scenery.cover`, this near its target and across the view.

    They are those that are high enough to give cover, or else the `kerbs`.
    """
    things = lineup.scenery.cover
    whose, beside = _find_things_beside(lineup, np.flatnonzero(mark_rows(target, len(lineup.targets))), near)
    pair, row = list_members(whose, target, len(lineup.targets))
    thing, pieces = beside[row], len(lineup.scenery.ground.cover)
    numbers = {model.id: number for number, model in enumerate(things[pieces:], pieces)}
    itself = np.array([numbers.get(model.id, -1) for model in lineup.attackers], np.intp)
    wanted = (thing != itself[attacker[pair]]) & (lineup.aims.footprint.reach[target[pair]] > 0)
    if lineup.has_heights:  # a kerb is not enough, unless the attacker looks up at it
        top, feet = np.array([lineup.table.thing(it.id).top for it in things])[thing], lineup.aims.feet[target[pair]]
        too_low = is_a_kerb(top, feet) & (lineup.sources.top[attacker[pair]] >= feet - LENGTH)
        wanted &= too_low if kerbs else ~too_low
    pair, thing = pair[wanted], thing[wanted]
    if len(pair):
        # So that a graze gives nothing, the lines join points that are well inside the two.
        pairs = lineup.make_pairs(lineup.scenery.for_cover, attacker[pair], target[pair])
        found = kernel.is_across_the_view(pairs, thing, lineup.from_base, inset=lineup.table.conventions.contact)
        found[found] = ~is_sharing_cover(lineup, attacker[pair[found]], target[pair[found]], thing[found])
        pair, thing = pair[found], thing[found]
    return pair, thing


def _find_things_beside(lineup: Lineup, targets: Ints, near: float) -> tuple[Ints, Ints]:
    """Returns each target with every part of each other thing this near. Stated contact holds whatever the gap."""
    things, parts = lineup.scenery.cover, defaultdict(list)
    for number, thing in enumerate(things):
        parts[thing.id].append(number)
    touched_by = [(thing.touching, thing.id) for thing in things if isinstance(thing, Model) and thing.touching]
    solids, aims = lineup.scenery.for_cover, lineup.aims
    place, nearby = solids.index.within(aims.shape[targets], near + LENGTH)
    rows = targets[place]
    if lineup.has_heights:
        upright = np.maximum(solids.bottom[nearby] - aims.top[rows], aims.feet[rows] - solids.top[nearby]).clip(0)
        close = np.hypot(gap(solids.shapes[nearby], aims.shape[rows]), upright) <= near + LENGTH
        rows, nearby = rows[close], nearby[close]
    found = {(row, things[each].id) for row, each in zip(rows.tolist(), nearby.tolist(), strict=True)}
    for row in targets.tolist():
        if model := lineup.targets[row].model:
            stated = [(model.id, model.touching or ""), *touched_by]
            found.update((row, name) for whom, name in stated if whom == model.id)
            found.discard((row, model.id))
    couples = sorted((row, each) for row, name in found for each in parts.get(name, ()))
    whose, beside = np.array(couples, np.intp).reshape(-1, 2).T
    return whose, beside


def is_sharing_cover(lineup: Lineup, attacker: Ints, target: Ints, thing: Ints) -> Bools:
    """Returns whether the two are in contact with both their centres in the thing, as in a brawl inside a ruin."""
    conventions, found = lineup.table.conventions, np.zeros(len(thing), bool)
    widest = conventions.widest_contact + conventions.tolerance
    near = within(lineup.sources.shape[attacker], lineup.aims.shape[target], widest)
    for row in np.flatnonzero(near).tolist():
        model, aim = lineup.attackers[attacker[row]], lineup.targets[target[row]]
        piece = lineup.scenery.cover[thing[row]]
        if measure_gap_in_space(aim, model) <= conventions.widest_contact or aim.is_said_to_touch(model):
            is_level = all(measure_shared_height(it, piece) > LENGTH for it in (model, aim))
            found[row] = is_level and all(within(piece.shape, Disc(it.shape.centre), LENGTH) for it in (model, aim))
    return found


class Covers:
    """Each pair's cover, as its place in COVERS."""

    def __init__(self, lineup: Lineup, attacker: Ints, target: Ints) -> None:
        self._pieces = lineup.scenery.cover
        self._pair, self._piece = find_across_the_view(lineup, attacker, target, lineup.table.conventions.cover_gap)
        self._given = np.array([COVERS.index(piece.cover) for piece in self._pieces], np.intp)[self._piece]
        self.level = np.zeros(len(attacker), np.intp)
        np.maximum.at(self.level, self._pair, self._given)

    def list_evidence(self) -> list[tuple[Cover, list[str]]]:
        """Returns each pair's cover and the pieces that give it. Hard beats soft, so then soft pieces give nothing."""
        found: list[tuple[Cover, list[str]]] = [(COVERS[level], []) for level in self.level.tolist()]
        best = self._given == self.level[self._pair]
        for pair, piece in zip(self._pair[best].tolist(), self._piece[best].tolist(), strict=True):
            if (name := self._pieces[piece].id) not in found[pair][1]:
                found[pair][1].append(name)
        return found


def find_covers(table: Table, pairs: Sequence[tuple[Model, Target]]) -> list[tuple[Cover, list[str]]]:
    return Covers(*Lineup.of(table, pairs)).list_evidence()
