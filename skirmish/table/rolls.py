"""The defence roll, the strike roll, and what a hit does."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from skirmish.dice import D6, Dice
from skirmish.problems import SkirmishError
from skirmish.table.odds import chance_to_hit, score
from skirmish.table.options import ShotOptions
from skirmish.table.shots import Condition, Contest, Exchange, Modifier, Pool, Roll
from skirmish.table.targets import Defender
from skirmish.table.things import Attack, Conventions, Cover, Model


@dataclass(frozen=True)
class Strikes:
    """One attack as it is made, against any number of targets."""

    attack: Attack
    options: ShotOptions
    conventions: Conventions

    def contest(self, attacker: Model, defender: Model, cover: Cover) -> Contest:
        return Contest(cover, self._defence(defender, cover), self._strike(attacker))

    def contests(self, attacker: Model, defenders: Sequence[Defender]) -> dict[str, Contest]:
        """As things stand before the first roll."""
        return {each.model.id: self.contest(attacker, each.model, each.cover) for each in defenders}

    def roll(self, attacker: Model, defenders: Sequence[Defender], dice: Dice) -> Iterator[Exchange]:
        """Every strike at each target in turn. A status counts from the next roll."""
        for each in defenders:
            defender = each.model
            for number in range(1, self.attack.strikes + 1):
                if defender.out_of_action:
                    break
                contest = self.contest(attacker, defender, each.cover)
                which = f", strike {number} of {self.attack.strikes}" if self.attack.strikes > 1 else ""
                roll = _roll(contest, attacker, defender, dice, which)
                before = condition(defender)
                if roll.hit:
                    defender = wounded(defender, self.attack)
                if defender.id == attacker.id:
                    attacker = defender
                yield Exchange(contest, roll, before, condition(defender))

    def chances_out(self, attacker: Model, defenders: Sequence[Defender]) -> dict[str, Fraction]:
        """Over every way that the strikes could go. An attacker under its own blast may come out of it the worse."""
        attackers, found = {attacker: Fraction(1)}, {}
        for each in defenders:
            ends: defaultdict[Model, Fraction] = defaultdict(Fraction)
            for striker, weight in attackers.items():
                for model, share in self._fates(striker, each).items():
                    ends[model] += weight * share
            found[each.model.id] = sum((share for model, share in ends.items() if model.out_of_action), Fraction())
            attackers = ends if each.model.id == attacker.id else attackers
        return found

    def _fates(self, attacker: Model, defender: Defender) -> dict[Model, Fraction]:
        """Each state in which the strikes could leave the defender, with its chance."""
        states, hitting = [defender.model], []  # after each number of hits, and the chance of one more
        while len(states) <= self.attack.strikes and not (now := states[-1]).out_of_action:
            hitting.append(chance(self.contest(now if now.id == attacker.id else attacker, now, defender.cover)))
            states.append(wounded(now, self.attack))
        shares = [Fraction(1), *(Fraction() for _ in hitting)]
        for _ in range(self.attack.strikes):
            for hits in reversed(range(len(hitting))):
                moving = shares[hits] * hitting[hits]
                shares[hits : hits + 2] = shares[hits] - moving, shares[hits + 1] + moving
        fates: defaultdict[Model, Fraction] = defaultdict(Fraction)
        for model, share in zip(states, shares, strict=True):
            fates[model] += share
        return fates

    def _defence(self, defender: Model, cover: Cover) -> Pool:
        if defender.defence is None:
            raise SkirmishError(
                f"'{defender.id}' would be struck but has no defence; add one, such as 'defence: 8', "
                "to the model or its profile"
            )
        modifiers = (*self._cover(cover), *self._statuses(defender), *_given(self.options.defence_mod))
        return Pool(defender.defence, modifiers, 0 if "stunned" in defender.statuses else self.options.defence_dice)

    def _strike(self, attacker: Model) -> Pool:
        aim = [Modifier("aim", self.conventions.aim)] if self.options.aim and self.attack.type == "ranged" else []
        modifiers = (*aim, *self._statuses(attacker), *_given(self.options.strike_mod))
        return Pool(self.attack.strike, modifiers, self.options.strike_dice)

    def _cover(self, cover: Cover) -> list[Modifier]:
        if cover == "none":
            return []
        if self.attack.type == "melee":
            return [Modifier("melee_cover", self.conventions.melee_cover)]
        if cover == "soft":
            return [Modifier("soft_cover", self.conventions.soft_cover)]
        return [Modifier("hard_cover", self.conventions.hard_cover)]

    def _statuses(self, model: Model) -> list[Modifier]:
        return [Modifier("per_status", self.conventions.per_status, status) for status in dict.fromkeys(model.statuses)]


def chance(contest: Contest) -> Fraction:
    lead = contest.strike.before_dice - contest.defence.before_dice
    return chance_to_hit(lead, contest.strike.dice, contest.defence.dice)


def chances(contests: Mapping[str, Contest]) -> dict[str, Fraction]:
    return {name: chance(contest) for name, contest in contests.items()}


def wounded(model: Model, attack: Attack) -> Model:
    """The model after a hit. A status that it already has costs 1 more Health instead."""
    damage, statuses = attack.damage, model.statuses
    if attack.status in statuses:
        damage += 1
    elif attack.status is not None:
        statuses = (*statuses, attack.status)
    return replace(model, health=max(0, model.health - damage), statuses=statuses)


def condition(model: Model) -> Condition:
    return Condition(model.health, list(model.statuses))


def _given(amount: int) -> list[Modifier]:
    return [Modifier("given", amount)] if amount else []


def _roll(contest: Contest, attacker: Model, defender: Model, dice: Dice, which: str) -> Roll:
    defence_dice = _throw(dice, contest.defence.dice, f"{defender.id}'s defence roll{which}")
    strike_dice = _throw(dice, contest.strike.dice, f"{attacker.id}'s strike roll against {defender.id}{which}")
    defence = contest.defence.before_dice + score(defence_dice)
    strike = contest.strike.before_dice + score(strike_dice)
    return Roll(defender.id, contest.cover, defence_dice, defence, strike_dice, strike, hit=strike >= defence)


def _throw(dice: Dice, count: int, purpose: str) -> list[int]:
    if count == 1:
        return [dice.roll(D6, purpose)]
    return [dice.roll(D6, f"{purpose}, die {number} of {count}") for number in range(1, count + 1)]
