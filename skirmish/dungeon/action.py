"""One hostile's action: each run of Moves and each weapon action, decided afresh."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from skirmish.dice import Dice
from skirmish.dungeon import wounds
from skirmish.dungeon.barring import BarredAttack, barred_attack
from skirmish.dungeon.choices import Choice, Leader, Tie, as_typed
from skirmish.dungeon.planner import plan
from skirmish.dungeon.position import Position
from skirmish.dungeon.rulings import Attack, Movement, WeaponAction
from skirmish.dungeon.things import Hero, Hostile, Result
from skirmish.problems import SkirmishError

Deed = Movement | WeaponAction


class Performance:
    """Carries out an action. `position` follows it, and `deeds` records it."""

    def __init__(
        self, position: Position, name: str, action: str, choice: Choice, dice: Dice | None, leader: Leader | None
    ) -> None:
        self.position, self._name, self._action, self._choice, self._dice = position, name, action, choice, dice
        self._leader = leader
        self.deeds: list[Deed] = []
        self._quarry: str | None = None  # whom it went for, or last attacked
        # The action as runs: so many Moves, or so many weapon actions, in a row.
        self._runs = [(part, len(list(same))) for part, same in groupby(self.hostile.actions[action])]
        self._spaces, self._heroes = self._one_for_each(choice)

    @property
    def hostile(self) -> Hostile:
        return self.position.hostiles[self._name]

    def perform(self) -> Iterator[None]:
        """It pauses before the leader is asked, and whenever the last of `deeds` is an attack about to be rolled."""
        for index, (part, count) in enumerate(self._runs):
            if part == "move":
                self.deeds.append((yield from self._move(count, then_attacks=index + 1 < len(self._runs))))
            else:
                for left in range(count, 0, -1):
                    self.deeds.append(declared := (yield from self._weapon_action(left)))
                    if declared.attack and self._dice:
                        yield
                        self.deeds[-1] = self._suffered(declared, self._rolled(declared.attack, self._dice))

    def _one_for_each(self, choice: Choice) -> tuple[list[str | None], list[str | None]]:
        """The leader's space for each run of Moves, and hero for each weapon action."""
        runs = sum(part == "move" for part, _ in self._runs)
        weapon_actions = sum(count for part, count in self._runs if part == "weapon")
        spaces = () if not runs and choice.spaces == (self.hostile.at,) else choice.spaces
        if len(spaces) > runs:
            raise self._illegal(f"it has only {runs} run{'s' * (runs > 1)} of Moves" if runs else "it does not move")
        if len(choice.heroes) > weapon_actions:
            has = f"only {weapon_actions}" if weapon_actions else "no"
            raise self._illegal(f"it has {has} weapon action{'s' * (weapon_actions > 1)}")
        return [*[None] * (runs - len(spaces)), *spaces], [
            *choice.heroes,
            *[None] * (weapon_actions - len(choice.heroes)),
        ]

    def _move(self, moves: int, then_attacks: bool) -> Generator[None, None, Movement]:
        hostile, planned = self.hostile, plan(self.position, self.hostile, moves)
        run, number = self._done(Movement), self._done(WeaponAction)
        targets = {end: self.position.targets(hostile.weapon, end) if then_attacks else [] for end in planned.ends}
        legal = [
            as_typed(_with(self._spaces, run, end), [*self._heroes[:number], target])
            for end in planned.ends
            for target in targets[end] or [""]
        ]
        space, hero = self._spaces[run], self._heroes[number] if then_attacks else None
        # Rule 5: the first hero, and the first space for that hero, of those that fit what the leader has said.
        pairs: list[tuple[str | None, str]] = [(name, end) for name, ends in planned.options.items() for end in ends]
        pairs = pairs or [(None, hostile.at)]

        def fitting() -> list[tuple[str | None, str]]:
            allowed = (it for it in pairs if space in (None, it[1]) and hero in (None, *targets[it[1]]))
            return sorted(allowed, key=lambda pair: pair[0] != hero)

        if not fitting():
            raise self._illegal(self._offer(legal))
        while self._leader and len(ends := {end: [hero] if hero else targets[end] for _, end in fitting()}) > 1:
            yield
            space, named = self._leader(Tie(self.position, hostile.id, ends))
            self._spaces[run] = space
            if named is None:
                break
            hero = self._heroes[number] = named
        self._quarry, end = fitting()[0]
        self.position = self.position.with_models(replace(hostile, at=end))
        return Movement(planned, hostile.at, end, self._quarry, targets, legal, chosen=bool(space or hero))

    def _weapon_action(self, left: int) -> Generator[None, None, WeaponAction]:
        """As it stands before any roll. `left` counts this one and those that directly follow it."""
        hostile, heroes, number = self.hostile, self.position.heroes, self._done(WeaponAction)
        targets, chosen = self.position.targets(hostile.weapon, hostile.at), self._heroes[number]
        legal = [as_typed(self._spaces, [*self._heroes[:number], target]) for target in targets]
        if chosen and chosen not in targets:
            raise self._illegal(self._offer(legal) if legal else f"it can attack nobody from {hostile.at}")
        if not targets:
            return WeaponAction(hostile.at, targets, barred=self._barred_attacks())
        nearest = min(targets, key=lambda name: self.position.board.distance(hostile.at, heroes[name].at))
        usual = self._quarry if self._quarry in targets else nearest
        if self._leader and not chosen and targets[1:]:
            yield
            offered = sorted(targets, key=lambda name: name != usual)
            _, chosen = self._leader(Tie(self.position, hostile.id, {hostile.at: offered}))
        hero = heroes[chosen or usual]
        self._quarry, in_a_row = hero.id, self._in_a_row(hero, self._heroes[number + 1 : number + left])
        odds = wounds.odds(hostile.weapon, hero, self.position.conventions.activation_spaces)
        attack = Attack(hero.id, odds.damage, odds.out, [], None, None)
        return WeaponAction(hostile.at, targets, legal, attack, bool(chosen), hero.condition, hero.condition, in_a_row)

    def _barred_attacks(self) -> dict[str, BarredAttack]:
        """After Moves, their plan has told it."""
        position, hostile = self.position, self.hostile
        heroes = [] if self.deeds else position.in_action
        found = {hero.id: barred_attack(position, hostile.weapon, {hostile.at}, hero) for hero in heroes}
        return {name: barred for name, barred in found.items() if barred}

    def _in_a_row(self, hero: Hero, following: Sequence[str | None]) -> tuple[int, wounds.Odds] | None:
        last = self.deeds[-1] if self.deeds else None
        times = 1 + len(list(takewhile(lambda chosen: chosen in (None, hero.id), following)))
        if times == 1 or (isinstance(last, WeaponAction) and last.attack and last.attack.target == hero.id):
            return None
        return times, wounds.odds(self.hostile.weapon, hero, self.position.conventions.activation_spaces, times)

    def _rolled(self, attack: Attack, dice: Dice) -> Attack:
        weapon, hero = self.hostile.weapon, self.position.heroes[attack.target]
        scored = [dice.roll(die.faces, f"{self._name}'s weapon {die.name} against {hero.id}") for die in weapon.dice]
        defence: Result | None = None
        if damage := weapon.damage_on(wounds.best(scored)):
            defence = dice.roll(hero.defence.faces, f"{hero.id}'s defence {hero.defence.name}")
            damage = wounds.after_defence(damage, defence)
        return replace(attack, weapon_dice=scored, defence_die=defence, damage=damage)

    def _suffered(self, declared: WeaponAction, attack: Attack) -> WeaponAction:
        hero, done = self.position.heroes[attack.target], self._done(WeaponAction)
        after = wounds.wounded(hero.condition, attack.damage or 0, self.position.conventions.activation_spaces)
        self.position = self.position.with_models(replace(hero, condition=after))
        if after.out:  # the leader chose before the dice fell, and any later choice of this hero lapses
            self._heroes[done:] = [None if name == hero.id else name for name in self._heroes[done:]]
        return replace(declared, attack=attack, after=after)

    def _done(self, kind: type[Deed]) -> int:
        return sum(isinstance(deed, kind) for deed in self.deeds)

    def _offer(self, legal: Sequence[str]) -> str:
        typed = ", ".join(f"{self._name}={choice}" for choice in legal)
        return f"choose from {typed}" if len(legal) > 1 else f"the only one is {typed}"

    def _illegal(self, why: str) -> SkirmishError:
        """What is legal can depend on earlier rolls, so the seed that gives them again is told too."""
        seed = f" (with seed {self._dice.seed})" if self._dice and self._dice.seed is not None else ""
        return SkirmishError(f"{self._name}={self._choice} is no legal choice for its {self._action}{seed}; {why}")


def _with(names: Sequence[str | None], index: int, name: str) -> list[str | None]:
    """The choices before this one as they were, and those after it left open."""
    return [*names[:index], name, *[None] * (len(names) - index - 1)]
