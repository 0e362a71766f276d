"""The strike action: range, who is struck, the odds, the rolls, what a hit does, and who may buy no extra dice."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from skirmish.dice import D6, Dice
from skirmish.errors import SkirmishError, suggest_name
from skirmish.geometry.shapes import gap, shortest_lines
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop import shot
from skirmish.tabletop.cover import find_covers
from skirmish.tabletop.line_of_sight import FIRST, Lineup, is_from_the_rear, sees
from skirmish.tabletop.measurement import Measurement, list_nudges, measure
from skirmish.tabletop.model import POSTURES, Attack, Conventions, Cover, Model, Piece, is_foe
from skirmish.tabletop.position import Table, Target, measure_gap_in_space, on_one_level
from skirmish.tabletop.shot import Condition, Contest, Exchange, Limits, Modifier, Pool, Reach, Roll, Shot, Working
from skirmish.tabletop.shot_options import ShotOptions
from skirmish.tabletop.templates import Template, find_short_landing, place_blast, place_flame

ListsByModel = dict[str, list[str]]  # of ids or of reasons, by the id of a model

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
    else:
        is_level = bool(on_one_level(attacker.feet, target.feet))
        if is_level and table.conventions.widest_contact < from_above <= REACH_ACROSS + LENGTH:
            across = _find_piece_between(table, attacker, target)
        in_range = across is not None or (is_level and from_above <= table.conventions.widest_contact)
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
    if tolerance == 0 or target.is_said_to_touch(attacker) or not _is_near_the_limit(table, attacker, target, attack):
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
    return min((it.id for it in crossed if not is_walled_above(it)), default=None)


# Who an attack strikes, in what order, and with what cover. All are settled before the first roll.


class Defender(NamedTuple):
    model: Model
    cover: Cover
    cover_from: list[str]


def find_caught_by(
    table: Table, template: Template, attacker: Model, target: Target
) -> tuple[list[Model], ListsByModel]:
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
    throws = product(_count_throws(strike_dice).items(), _count_throws(defence_dice).items())
    hits = sum(ours * theirs for (strike, ours), (defence, theirs) in throws if sum(strike) + lead >= sum(defence))
    return Fraction(hits, len(D6) ** (strike_dice + defence_dice))


def _count_throws(dice: int) -> Counter[tuple[int, int]]:
    """Returns how many of the possible throws give each score, which is the highest die and what the others add."""
    throws = Counter({(0, 0): 1})
    for _ in range(dice):
        before, throws = throws, Counter()
        for ((highest, added), count), face in product(before.items(), D6):
            throws[max(highest, face), added + (min(highest, face) >= EXTRA_DIE_NEEDS)] += count
    return throws


# The defence roll, the strike roll, and what a hit does.


@dataclass(frozen=True)
class Strikes:
    """One attack as it is made, against any number of targets."""

    attack: Attack
    options: ShotOptions
    conventions: Conventions

    def make_contest(self, attacker: Model, defender: Model, cover: Cover) -> Contest:
        return Contest(cover, self._make_defence_pool(defender, cover), self._make_strike_pool(attacker))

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
    strikes, reach = Strikes(attack, options, table.conventions), check_range(table, attacker, target, attack)
    if is_close_call(table, attacker, target, attack, reach.in_range):
        measured = replace(measured, close_calls=[*measured.close_calls, "range"])

    # 1. Who may strike, and 2. at what.
    reason = _find_refusal(attacker, target, attack, limits)

    # 3. Arc, then sight. In doubt the die decides, whichever way the exact ruling fell.
    in_doubt, doubt_die = options.doubt or measured.doubtful, None
    if not (reason or in_doubt or (measured.in_arc and measured.visible)):
        reason = "no_sight" if measured.in_arc else "out_of_arc"
    elif in_doubt and dice and not reason:
        doubt_die = dice.roll(D6, "the doubt roll")
        reason = "lost_doubt_roll" if doubt_die < DOUBT_NEEDS else None

    # 4. Range. A template lands somewhere even when the target is beyond it.
    outcome: shot.Outcome = "strike" if reach.template or reach.in_range else "out_of_range"
    if reason or (in_doubt and not dice):
        outcome = "refused" if reason else "in_doubt"
    struck, shielded = _find_struck(table, attacker, target, reach) if outcome == "strike" else ([], {})

    # With no dice, a doubt stays open, and the odds are those that would follow a won roll.
    would_be_struck = _find_struck(table, attacker, target, reach)[0] if outcome == "in_doubt" else []
    able = list_defenders(table, attacker, [it for it in would_be_struck if it.defence is not None], measured)
    if_allowed = {it.model.id: compute_chance(strikes.make_contest(attacker, it.model, it.cover)) for it in able}

    # 5. Defence roll, then strike roll, for each target in turn, and 6. the effects of each hit.
    defenders = list_defenders(table, attacker, struck, measured)
    contests = {it.model.id: strikes.make_contest(attacker, it.model, it.cover) for it in defenders}
    exchanges = list(strikes.roll(attacker, defenders, dice)) if dice else []
    after = {it.id: get_condition(it) for it in struck} | {it.roll.target: it.after for it in exchanges}

    # Fights and disadvantages are given for the target even if it is not struck.
    aimed_at = defenders
    if outcome != "strike" and target.model and not target.model.out_of_action:
        aimed_at = [Defender(target.model, measured.cover, measured.cover_from)]
    engaged, risks = find_engaged_and_risks(table, attacker, attack, [it.model for it in aimed_at])
    cover_from = {it.model.id: it.cover_from for it in defenders}
    return Shot(
        **vars(measured),
        attack=attack.id,
        seed=dice.seed if dice else None,
        outcome=outcome,
        reason=reason,
        action_spent=outcome in ("strike", "out_of_range"),
        in_range=reach.in_range,
        template=reach.template if outcome == "strike" else None,
        targets=list(after),
        chances={name: compute_chance(contest) for name, contest in contests.items()},
        chances_out=strikes.compute_chances_out(attacker, defenders),
        chances_if_allowed=if_allowed,
        rolls=[it.roll for it in exchanges],
        hits=list(dict.fromkeys(it.roll.target for it in exchanges if it.roll.hit)),
        after=after,
        engaged=engaged,
        disadvantaged=find_disadvantages(table, attacker, aimed_at, measured, is_risky=bool(risks)),
        for_players=list(attack.for_players),
        unused_dice=dice.left_over if dice else [],
        working=Working(options, limits, reach, doubt_die, contests, cover_from, shielded, exchanges, risks),
    )


def _find_refusal(attacker: Model, target: Target, attack: Attack, limits: Limits) -> shot.Reason | None:
    """Returns the first reason to refuse the attack that is known before arc and sight are judged."""
    if attacker.out_of_action:
        return "out_of_action"
    if "knocked_down" in attacker.statuses:
        return "knocked_down"
    if "stunned" in attacker.statuses:
        return "stunned"
    if limits.refusal:
        return limits.refusal
    if not (target.model or attack.template):
        return "needs_template"
    if target.model and target.model.out_of_action:
        return "out_of_action"
    return "lost_doubt_roll" if limits.lost_doubt_roll else None


def _find_struck(table: Table, attacker: Model, target: Target, reach: Reach) -> tuple[list[Model], ListsByModel]:
    """Returns the models that are struck, in order, and what shields any others."""
    if reach.template:
        return find_caught_by(table, reach.template, attacker, target)
    return [target.model] if target.model and reach.in_range else [], {}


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


# Who may buy no extra dice, and why: attacks from the rear, fights, cover and statuses.

_HAMPERING = frozenset({"distracted", "immobilised", "knocked_down", "on_fire", "stunned"})  # a target


def list_touching(table: Table, model: Model, parties: Sequence[Model]) -> list[Model]:
    """Returns the other models that it touches. Any of the `parties` may be a moved copy of a model."""
    contact, others = table.conventions.widest_contact, {**table.models, **{it.id: it for it in parties}}
    reach = model.footprint.reach + contact
    near = (it for it in others.values() if math.dist(it.at, model.at) <= reach + it.footprint.reach)
    near = (it for it in near if it.id != model.id and not it.out_of_action)
    return [it for it in near if measure_gap_in_space(model, it) <= contact]


def find_engaged_and_risks(
    table: Table, attacker: Model, attack: Attack, targets: Sequence[Model]
) -> tuple[ListsByModel, ListsByModel]:
    """Returns the foes that each touches, and the attacker's friends that make a shot risky by touching a target."""
    parties, engaged, risks = [attacker, *targets], {}, {}
    for model in parties:
        others = list_touching(table, model, parties)
        if foes := [it.id for it in others if is_foe(model, it)]:
            engaged[model.id] = sorted(foes)
        friends = [it.id for it in others if it.id != attacker.id and not is_foe(attacker, it)]
        if friends and attack.type == "ranged" and model.id != attacker.id:
            risks[model.id] = sorted(friends)
    return engaged, risks


def find_disadvantages(
    table: Table, attacker: Model, targets: Sequence[Defender], measured: Measurement, is_risky: bool
) -> ListsByModel:
    """Returns the reasons of the attacker and of each target that has any."""
    found = {attacker.id: {"on_fire"}.intersection(attacker.statuses) | ({"risky_shot"} if is_risky else set())}
    rear = {measured.to: measured.from_rear, attacker.id: False}
    for model, cover, _ in targets:
        if (is_behind := rear.get(model.id)) is None and model.facing is not None:
            is_behind = is_from_the_rear(Lineup(table, [attacker], [Target.of(model)]), FIRST, FIRST)[0]
        reasons = (reason for reason, holds in (("cover", cover != "none"), ("rear", is_behind)) if holds)
        found.setdefault(model.id, set()).update(reasons, _HAMPERING.intersection(model.statuses))
    return {name: sorted(reasons) for name, reasons in found.items() if reasons}
