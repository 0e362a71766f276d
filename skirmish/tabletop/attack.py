"""The strike action: range, who is struck, the odds, the rolls, what a hit does, and who may buy no extra dice."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from math import comb
from typing import NamedTuple

from skirmish.dice import D6, Dice
from skirmish.errors import SkirmishError, suggest_name
from skirmish.geometry.shapes import gap, shortest_lines
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.cover import find_covers
from skirmish.tabletop.line_of_sight import FIRST, Lineup, is_from_the_rear, sees
from skirmish.tabletop.measurement import Measurement, list_nudges, measure
from skirmish.tabletop.model import POSTURES, Attack, Conventions, Cover, Model, Piece, Spot, is_foe
from skirmish.tabletop.position import Table, Target, measure_gap_in_space, on_one_level
from skirmish.tabletop.shot import (
    Condition,
    Contest,
    Exchange,
    Limits,
    Modifier,
    Outcome,
    Pool,
    Reach,
    Reason,
    Roll,
    Shot,
    Working,
)
from skirmish.tabletop.shot_options import ShotOptions
from skirmish.tabletop.templates import Template, find_short_landing, place_blast, place_flame

# Range: whether an attack reaches its target, and whether the tape's tolerance could change that.

# An attack of range 0 reaches this far over these kinds of terrain, and over a solid piece that both see over.
REACH_ACROSS = 1.0
LOW_KINDS = frozenset({"barricade", "fence", "hedge", "window"})


def check_range(table: Table, attacker: Model, target: Target, attack: Attack) -> Reach:
    """Returns whether the target is in range, and where the attack's template lands."""
    if attack.template == "flamer":
        template = place_flame(attacker, target, table.conventions.flamer)
        under = template.covers(target)
        return Reach(under, 0.0 if under else template.gap_to(target), template=template)

    from_above, rise = gap(attacker.footprint, target.footprint), target.feet - attacker.feet
    distance, across = math.hypot(from_above, rise), None
    if attack.range:
        in_range = distance <= attack.range + LENGTH
    elif on_one_level(attacker.feet, target.feet):
        in_range = from_above <= table.conventions.widest_contact
        if not in_range and from_above <= REACH_ACROSS + LENGTH:
            across = _find_piece_between(table, attacker, target)
            in_range = across is not None
    else:
        in_range = False
    short_by = 0.0 if in_range else distance - attack.range
    if attack.template is None:
        return Reach(in_range, short_by, across)
    aim = target.footprint.centre, target.feet
    landing = aim if in_range else find_short_landing(table, attacker, target, attack.range)
    return Reach(in_range, short_by, across, place_blast(attack.template, *landing))


def compute_level_range(attack: Attack, rise: float) -> float:
    """Returns how far its range reaches as seen from above, at feet this much higher. A flamer has none."""
    return 0.0 if attack.template == "flamer" else math.sqrt(max(attack.range**2 - rise**2, 0))


def is_close_call(table: Table, attacker: Model, target: Target, attack: Attack, in_range: bool) -> bool:
    """Returns whether moving either of them by the tolerance changes whether the target is in range."""
    tolerance = table.conventions.tolerance
    if tolerance == 0 or not _is_near_the_limit(table, attacker, target, attack):
        return False
    if target.is_said_to_touch(attacker):
        return False
    moves = list_nudges(table, attacker, target)
    return any(check_range(table, mover, mark, attack).in_range != in_range for mover, mark in moves)


def _is_near_the_limit(table: Table, attacker: Model, target: Target, attack: Attack) -> bool:
    """Returns whether the gap is within the tolerance of the range: a quick test that spares most shots the nudges."""
    if attack.template == "flamer":
        return True
    distance = gap(attacker.footprint, target.footprint)
    slack = table.conventions.tolerance + 2 * LENGTH
    if attack.range == 0:
        return distance <= max(REACH_ACROSS, table.conventions.contact) + slack
    return abs(math.hypot(distance, target.feet - attacker.feet) - attack.range) <= slack


def _find_piece_between(table: Table, attacker: Model, target: Target) -> str | None:
    """Returns a low piece that both are in contact with, and that lies on the shortest line between them."""

    def touches(party: Target, piece: Piece) -> bool:
        stated = party.model is not None and party.model.touching == piece.id
        return stated or measure_gap_in_space(party, piece) <= table.conventions.widest_contact

    def is_low(piece: Piece) -> bool:
        return piece.kind in LOW_KINDS or (piece.is_solid and feet + LENGTH < piece.top < eyes - LENGTH)

    def is_crossed(part: Piece) -> bool:
        return bool(between.distance(part.shape.core) <= part.shape.radius + LENGTH)

    def is_walled_above(piece: Piece) -> bool:  # as by the glass of a shop window
        near = table.ground.standing_room.near(between.bounds, 0)
        walls = (it for it in near if it.is_solid and it.bottom <= piece.top + LENGTH and it.top >= eyes)
        return piece.is_solid and any(map(is_crossed, walls))

    feet, eyes = max(attacker.feet, target.feet), min(attacker.top, (target.model or target).top)

    between = shortest_lines(attacker.footprint, target.footprint)
    touched = (it for it in table.terrain.values() if is_low(it) and touches(Target.of(attacker), it))
    crossed = (it for it in touched if touches(target, it) and any(map(is_crossed, it.parts)))
    pieces = (it.id for it in crossed if not is_walled_above(it))
    return min(pieces, default=None)


# Who an attack strikes, in what order, and with what cover. All are settled before the first roll.


class Defender(NamedTuple):
    model: Model
    cover: Cover
    cover_from: list[str]


def find_caught_by(
    table: Table, template: Template, attacker: Model, target: Target
) -> tuple[list[Model], dict[str, list[str]]]:
    """Returns the models that the template strikes, nearest first; and what shields each other that is under it."""
    # The two may be moved copies, which stand in for their namesakes.
    models = {model.id: model for model in (*table.in_play, attacker, target.model) if model}
    if template.kind == "flamer":
        del models[attacker.id]
    under = _sort_nearest_first(attacker, [model for model in models.values() if template.covers(model)])
    found = template.find_shields(table, under)
    shielded = {model.id: shields for model, shields in zip(under, found, strict=True) if shields}
    # A flame can be raised to a balcony, or lowered from a parapet, so it gets wherever its bearer has a line to.
    if template.kind == "flamer" and target.name in shielded and is_in_the_open(table, attacker, target):
        del shielded[str(target.name)]
    return [model for model in under if model.id not in shielded], shielded


def is_in_the_open(table: Table, attacker: Model, target: Target) -> bool:
    """Returns whether the attacker has a line to the target that nothing solid stops, not even glass."""
    return sees(replace(table, terrain=table.ground.shields, models={}, raised=table.has_heights), attacker, target)


def list_defenders(table: Table, attacker: Model, models: Sequence[Model], measurement: Measurement) -> list[Defender]:
    """Returns each model with its cover against the attacker, who has none itself."""
    known: dict[object, tuple[Cover, list[str]]] = {attacker.id: ("none", [])}
    known[measurement.to] = measurement.cover, measurement.cover_from
    if others := [model for model in models if model.id not in known]:
        found = find_covers(table, [(attacker, Target.of(model)) for model in others])
        known.update(zip((model.id for model in others), found, strict=True))
    return [Defender(model, *known[model.id]) for model in models]


def _sort_nearest_first(attacker: Model, models: Sequence[Model]) -> list[Model]:
    """Returns the models by distance and then by id. Distances that differ only by rounding are equal."""
    distances = {model.id: math.hypot(gap(attacker.shape, model.shape), model.feet - attacker.feet) for model in models}
    level = 0.0
    for name in sorted(distances, key=distances.__getitem__):
        if distances[name] > level + LENGTH:
            level = distances[name]
        distances[name] = level
    return sorted(models, key=lambda model: (distances[model.id], model.id))


# What a handful of dice scores, and the exact chance that one roll equals or beats another.

EXTRA_DIE_NEEDS = 4


def score_dice(faces: Sequence[int]) -> int:
    """Returns the highest die, plus 1 for each other die that shows 4 or more."""
    highest, *others = sorted(faces, reverse=True) or [0]
    return highest + sum(face >= EXTRA_DIE_NEEDS for face in others)


@lru_cache(maxsize=4096)
def compute_chance_to_hit(lead: int, strike_dice: int, defence_dice: int) -> Fraction:
    """Returns the chance of a hit, when the strike is `lead` ahead of the defence before any dice."""
    hits = sum(
        strike_ways * defence_ways
        for strike, strike_ways in _count_ways_to_score(strike_dice).items()
        for defence, defence_ways in _count_ways_to_score(defence_dice).items()
        if strike + lead >= defence
    )
    return Fraction(hits, len(D6) ** (strike_dice + defence_dice))


def _count_ways_to_score(dice: int) -> Counter[int]:
    """Returns how many of the possible throws give each score."""
    if dice == 0:
        return Counter({0: 1})
    low_faces = EXTRA_DIE_NEEDS - 1
    ways = Counter({highest: _count_ways_to_top(highest, dice) for highest in D6[:low_faces]})
    for high_dice in range(1, dice + 1):
        rest = comb(dice, high_dice) * low_faces ** (dice - high_dice)
        for highest in D6[low_faces:]:
            ways[highest + high_dice - 1] += rest * _count_ways_to_top(highest - low_faces, high_dice)
    return ways


def _count_ways_to_top(faces: int, dice: int) -> int:
    """Returns how many throws have every die on one of so many faces, and at least one on the best of them."""
    return int(faces**dice - (faces - 1) ** dice)


# The defence roll, the strike roll, and what a hit does.


@dataclass(frozen=True)
class Strikes:
    """One attack as it is made, against any number of targets."""

    attack: Attack
    options: ShotOptions
    conventions: Conventions

    def make_contest(self, attacker: Model, defender: Model, cover: Cover) -> Contest:
        return Contest(cover, self._make_defence_pool(defender, cover), self._make_strike_pool(attacker))

    def make_contests(self, attacker: Model, defenders: Sequence[Defender]) -> dict[str, Contest]:
        """Returns each defender's contest, as things stand before the first roll."""
        return {each.model.id: self.make_contest(attacker, each.model, each.cover) for each in defenders}

    def roll(self, attacker: Model, defenders: Sequence[Defender], dice: Dice) -> Iterator[Exchange]:
        """Yields every strike at each target in turn. A status counts from the next roll."""
        for each in defenders:
            defender = each.model
            for number in range(1, self.attack.strikes + 1):
                if defender.out_of_action:
                    break
                contest = self.make_contest(attacker, defender, each.cover)
                which = f", strike {number} of {self.attack.strikes}" if self.attack.strikes > 1 else ""
                roll = _roll_contest(contest, attacker, defender, dice, which)
                before = get_condition(defender)
                if roll.hit:
                    if isinstance(self.attack.damage, str):
                        purpose = f"the {self.attack.damage} of damage to {defender.id}{which}"
                        roll = replace(roll, damage_die=dice.roll(D6, purpose))
                    defender = apply_hit(defender, self.attack, roll.damage_die)
                if defender.id == attacker.id:
                    attacker = defender
                yield Exchange(contest, roll, before, get_condition(defender))

    def compute_chances_out(self, attacker: Model, defenders: Sequence[Defender]) -> dict[str, Fraction]:
        """Returns each one's chance of being put out. An attacker under its own blast may strike the worse after."""
        attackers, found = {attacker: Fraction(1)}, {}
        for each in defenders:
            ends: defaultdict[Model, Fraction] = defaultdict(Fraction)
            for striker, weight in attackers.items():
                for model, share in self._compute_fates(striker, each).items():
                    ends[model] += weight * share
            found[each.model.id] = sum((share for model, share in ends.items() if model.out_of_action), Fraction())
            attackers = ends if each.model.id == attacker.id else attackers
        return found

    def _compute_fates(self, attacker: Model, defender: Defender) -> dict[Model, Fraction]:
        """Returns each state in which the strikes could leave the defender, with its chance."""
        faces = D6 if isinstance(self.attack.damage, str) else (None,)

        @cache
        def list_next(now: Model) -> list[tuple[Model, Fraction]]:
            if now.out_of_action:
                return [(now, Fraction(1))]
            hit = compute_chance(self.make_contest(now if now.id == attacker.id else attacker, now, defender.cover))
            return [(now, 1 - hit), *((apply_hit(now, self.attack, it), hit / len(faces)) for it in faces)]

        fates = {defender.model: Fraction(1)}
        for _ in range(self.attack.strikes):
            before, fates = fates, defaultdict(Fraction)
            for now, share in before.items():
                for then, chance in list_next(now):
                    fates[then] += share * chance
        return fates

    def _make_defence_pool(self, defender: Model, cover: Cover) -> Pool:
        if defender.defence is None:
            advice = "add one, such as 'defence: 8', to the model or its profile"
            raise SkirmishError(f"'{defender.id}' would be struck but has no defence; {advice}")
        given = _list_given_modifier(self.options.defence_mod)
        modifiers = (*self._list_cover_modifiers(cover), *self._list_status_modifiers(defender), *given)
        return Pool(defender.defence, modifiers, 0 if "stunned" in defender.statuses else self.options.defence_dice)

    def _make_strike_pool(self, attacker: Model) -> Pool:
        aim = [Modifier("aim", self.conventions.aim)] if self.options.aim and self.attack.is_helped_by_aiming else []
        modifiers = (*aim, *self._list_status_modifiers(attacker), *_list_given_modifier(self.options.strike_mod))
        return Pool(self.attack.strike, modifiers, self.options.strike_dice)

    def _list_cover_modifiers(self, cover: Cover) -> list[Modifier]:
        if cover == "none":
            return []
        if self.attack.type != "ranged":
            return [Modifier("melee_cover", self.conventions.melee_cover)]
        if cover == "soft":
            return [Modifier("soft_cover", self.conventions.soft_cover)]
        return [Modifier("hard_cover", self.conventions.hard_cover)]

    def _list_status_modifiers(self, model: Model) -> list[Modifier]:
        statuses = (status for status in dict.fromkeys(model.statuses) if status not in POSTURES)
        return [Modifier("per_status", self.conventions.per_status, status) for status in statuses]


def compute_chance(contest: Contest) -> Fraction:
    lead = contest.strike.before_dice - contest.defence.before_dice
    return compute_chance_to_hit(lead, contest.strike.dice, contest.defence.dice)


def compute_chances(contests: Mapping[str, Contest]) -> dict[str, Fraction]:
    return {name: compute_chance(contest) for name, contest in contests.items()}


def apply_hit(model: Model, attack: Attack, damage_die: int | None) -> Model:
    """Returns the model after a hit."""
    damage = count_damage(attack, damage_die) + len(list_repeated_statuses(model.statuses, attack))
    statuses = tuple(dict.fromkeys((*model.statuses, *attack.status)))
    return replace(model, health=max(0, model.health - damage), statuses=statuses)


def count_damage(attack: Attack, die: int | None) -> int:
    """Returns the attack's damage, given the face of any D6 that is rolled for it."""
    if isinstance(attack.damage, int):
        return attack.damage
    assert die
    return math.ceil(die / 2) if attack.damage == "D3" else die


def list_repeated_statuses(statuses: Sequence[str], attack: Attack) -> list[str]:
    """Returns those that the hit gives and the model has already, each of which costs 1 Health. No posture does."""
    return [it for it in attack.status if it in statuses and it not in POSTURES]


def get_condition(model: Model) -> Condition:
    return Condition(model.health, list(model.statuses))


def _list_given_modifier(amount: int) -> list[Modifier]:
    return [Modifier("given", amount)] if amount else []


def _roll_contest(contest: Contest, attacker: Model, defender: Model, dice: Dice, which: str) -> Roll:
    defence_dice = _throw_dice(dice, contest.defence.dice, f"{defender.id}'s defence roll{which}")
    strike_dice = _throw_dice(dice, contest.strike.dice, f"{attacker.id}'s strike roll against {defender.id}{which}")
    defence = contest.defence.before_dice + score_dice(defence_dice)
    strike = contest.strike.before_dice + score_dice(strike_dice)
    return Roll(defender.id, contest.cover, defence_dice, defence, strike_dice, strike, hit=strike >= defence)


def _throw_dice(dice: Dice, count: int, purpose: str) -> list[int]:
    if count == 1:
        return [dice.roll(D6, purpose)]
    return [dice.roll(D6, f"{purpose}, die {number} of {count}") for number in range(1, count + 1)]


# The strike action, in the rulebook's order.

DOUBT_NEEDS = 4
NO_LIMITS = Limits()


def shoot(
    table: Table,
    attacker: Model,
    target: Target,
    options: ShotOptions,
    dice: Dice | None,
    measurement: Measurement | None = None,
    limits: Limits = NO_LIMITS,
) -> Shot:
    """Returns the ruling on one attack; with no dice, just the odds. `measurement` saves measuring again."""
    attack = find_declared_attack(table, attacker, options.attack)
    measured = measurement or measure(table, attacker, target)
    shot = _strike(table, attacker, target, attack, options, dice, measured, limits)
    declared = {it.id: it for it in (target.model, attacker) if it}
    targets = [(declared.get(name) or table.models[name], it.cover) for name, it in shot.working.contests.items()]
    if shot.outcome != "strike" and target.model and not target.model.out_of_action:
        targets = [(target.model, shot.cover)]
    struck = [model for model, _ in targets]
    risks, rear = find_risks(table, attacker, attack, struck), {shot.to: shot.from_rear, attacker.id: False}
    engaged = find_engaged(table, [attacker, *struck])
    disadvantaged = find_disadvantages(table, attacker, targets, rear, is_risky=bool(risks))
    return replace(shot, engaged=engaged, disadvantaged=disadvantaged, working=replace(shot.working, risks=risks))


def _strike(
    table: Table,
    attacker: Model,
    target: Target,
    attack: Attack,
    options: ShotOptions,
    dice: Dice | None,
    measured: Measurement,
    limits: Limits,
) -> Shot:
    strikes = Strikes(attack, options, table.conventions)
    working = Working(options, limits, check_range(table, attacker, target, attack))
    if is_close_call(table, attacker, target, attack, working.reach.in_range):
        measured = replace(measured, close_calls=[*measured.close_calls, "range"])

    # 1. Who may strike, and 2. at what.
    if reason := _check_attacker(attacker) or limits.refusal or _check_target(target, attack):
        return _record_shot(measured, attack, dice, working, "refused", reason)

    # 3. Arc, then sight. In doubt the die decides, whichever way the exact ruling fell.
    if limits.lost_doubt_roll:
        return _record_shot(measured, attack, dice, working, "refused", "lost_doubt_roll")
    if options.doubt or measured.doubtful:
        if dice is None:
            able = [it for it in _find_struck(table, attacker, target, working.reach)[0] if it.defence is not None]
            contests = strikes.make_contests(attacker, list_defenders(table, attacker, able, measured))
            shot = _record_shot(measured, attack, dice, working, "in_doubt")
            return replace(shot, chances_if_allowed=compute_chances(contests))
        die = dice.roll(D6, "the doubt roll")
        working = replace(working, doubt_die=die)
        if die < DOUBT_NEEDS:
            return _record_shot(measured, attack, dice, working, "refused", "lost_doubt_roll")
    elif not measured.in_arc:
        return _record_shot(measured, attack, dice, working, "refused", "out_of_arc")
    elif not measured.visible:
        return _record_shot(measured, attack, dice, working, "refused", "no_sight")

    # 4. Range. A template lands somewhere even when the target is beyond it.
    if not (working.reach.template or working.reach.in_range):
        return _record_shot(measured, attack, dice, working, "out_of_range")
    struck, shielded = _find_struck(table, attacker, target, working.reach)

    # 5. Defence roll, then strike roll, for each target in turn, and 6. the effects of each hit.
    defenders = list_defenders(table, attacker, struck, measured)
    contests, cover_from = strikes.make_contests(attacker, defenders), {it.model.id: it.cover_from for it in defenders}
    exchanges = list(strikes.roll(attacker, defenders, dice)) if dice else []
    working = replace(working, shielded=shielded, cover_from=cover_from, contests=contests, exchanges=exchanges)
    shot = _record_shot(measured, attack, dice, working, "strike", defenders=defenders)
    return replace(shot, chances_out=strikes.compute_chances_out(attacker, defenders))


def _find_struck(
    table: Table, attacker: Model, target: Target, reached: Reach
) -> tuple[list[Model], dict[str, list[str]]]:
    """Returns the models that are struck, in order, and what shields any others."""
    if reached.template:
        return find_caught_by(table, reached.template, attacker, target)
    return [target.model] if target.model and reached.in_range else [], {}


def find_declared_attack(table: Table, attacker: Model, name: str | None) -> Attack:
    """Returns the attack of that name from the model's profile. A model with only one need not name it."""
    known = list(dict.fromkeys(attacker.attacks))
    if not known:
        advice = "list some under its 'attacks', or use measure for sight and cover alone"
        raise SkirmishError(f"'{attacker.id}' has no attacks; {advice}")
    if name is None and len(known) > 1:
        raise SkirmishError(f"'{attacker.id}' has several attacks; say which attack it makes: {', '.join(known)}")
    if name is not None and name not in known:
        raise SkirmishError(f"'{attacker.id}' has no attack '{name}'; {suggest_name(name, known)}")
    return table.attacks[known[0] if name is None else name]


def _check_attacker(attacker: Model) -> Reason | None:
    if attacker.out_of_action:
        return "out_of_action"
    if "knocked_down" in attacker.statuses:
        return "knocked_down"
    if "stunned" in attacker.statuses:
        return "stunned"
    return None


def _check_target(target: Target, attack: Attack) -> Reason | None:
    if target.model is None:
        return None if attack.template else "needs_template"
    return "out_of_action" if target.model.out_of_action else None


def _record_shot(
    measured: Measurement,
    attack: Attack,
    dice: Dice | None,
    working: Working,
    outcome: Outcome,
    reason: Reason | None = None,
    defenders: Sequence[Defender] = (),
) -> Shot:
    after = {each.model.id: get_condition(each.model) for each in defenders}
    after.update((exchange.roll.target, exchange.after) for exchange in working.exchanges)
    rolls = [exchange.roll for exchange in working.exchanges]
    return Shot(
        **vars(measured),
        attack=attack.id,
        seed=dice.seed if dice else None,
        outcome=outcome,
        reason=reason,
        action_spent=outcome in ("strike", "out_of_range"),
        in_range=working.reach.in_range,
        template=working.reach.template if outcome == "strike" else None,
        targets=list(after),
        chances=compute_chances(working.contests),
        chances_out={},
        chances_if_allowed={},
        rolls=rolls,
        hits=list(dict.fromkeys(roll.target for roll in rolls if roll.hit)),
        after=after,
        engaged={},
        disadvantaged={},
        for_players=list(attack.for_players),
        unused_dice=dice.left_over if dice else [],
        working=working,
    )


# Who may buy no extra dice, and why: attacks from the rear, fights, cover and statuses.

_HAMPERING = frozenset({"distracted", "immobilised", "knocked_down", "on_fire", "stunned"})  # a target


def list_touching(table: Table, model: Model, parties: Sequence[Model]) -> list[Model]:
    """Returns the other models that it touches. Any of the `parties` may be a moved copy of a model."""
    contact, others = table.conventions.widest_contact, {**table.models, **{it.id: it for it in parties}}
    reach = model.footprint.reach + contact
    near = (it for it in others.values() if math.dist(it.at, model.at) <= reach + it.footprint.reach)
    near = (it for it in near if it.id != model.id and not it.out_of_action)
    return [it for it in near if measure_gap_in_space(model, it) <= contact]


def find_engaged(table: Table, parties: Sequence[Model]) -> dict[str, list[str]]:
    """Returns the foes that each of these touches, for those that touch any."""
    found = {it.id: sorted(foe.id for foe in list_touching(table, it, parties) if is_foe(it, foe)) for it in parties}
    return {name: foes for name, foes in found.items() if foes}


def find_risks(table: Table, attacker: Model, attack: Attack, targets: Sequence[Model]) -> dict[str, list[str]]:
    """Returns the attacker's friends that each target touches, where that makes a shot risky."""
    if attack.type != "ranged":
        return {}
    touching = {it.id: list_touching(table, it, [attacker, *targets]) for it in targets if it.id != attacker.id}
    friends = {it.id for it in (*table.models.values(), *targets) if it.id != attacker.id and not is_foe(attacker, it)}
    found = {name: sorted(friends.intersection(it.id for it in each)) for name, each in touching.items()}
    return {name: friends for name, friends in found.items() if friends}


def find_disadvantages(
    table: Table,
    attacker: Model,
    targets: Sequence[tuple[Model, Cover]],
    rear: Mapping[str | Spot, bool],
    is_risky: bool,
) -> dict[str, list[str]]:
    """Returns the reasons of the attacker and of each target that has any. `rear` has what is known of that already."""
    found = {attacker.id: {"on_fire"}.intersection(attacker.statuses) | ({"risky_shot"} if is_risky else set())}
    for model, cover in targets:
        if (is_behind := rear.get(model.id)) is None and model.facing is not None:
            is_behind = is_from_the_rear(Lineup(table, [attacker], [Target.of(model)]), FIRST, FIRST)[0]
        reasons = (reason for reason, holds in (("cover", cover != "none"), ("rear", is_behind)) if holds)
        found.setdefault(model.id, set()).update(reasons, _HAMPERING.intersection(model.statuses))
    return {name: sorted(reasons) for name, reasons in found.items() if reasons}
