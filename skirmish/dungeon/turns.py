"""The hostiles' turns, one after another: who acts, and the behaviour rolls that say what they do."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from skirmish.dice import D12, Dice
from skirmish.document.spelling import as_id, as_word
from skirmish.dungeon.action import Performance
from skirmish.dungeon.choices import Choice, Leader, read_choice
from skirmish.dungeon.position import Position
from skirmish.dungeon.rulings import HostileTurns, Movement, Turn, WeaponAction, Working
from skirmish.dungeon.things import Hostile, as_ranges
from skirmish.problems import SkirmishError, suggestion

_SAY_WHICH = "say what it does with --action"


def take_turns(
    position: Position,
    ids: Iterable[str] | None = None,
    action: str | None = None,
    choose: Mapping[str, str] | None = None,
    dice: Dice | None = None,
    watch: Callable[[Turn, bool], None] | None = None,
    leader: Leader | None = None,
) -> HostileTurns:
    """With no dice the hostiles move and give their odds, and nobody is hurt.

    The `leader` is asked whatever `choose` leaves open. `watch` is shown the turn so far before each such question
    and each attack's roll, and once more when it is over, and is told which. A slain hostile takes no turn.
    """
    acting = [hostile for hostile in _named(position, ids) if not hostile.off_board]
    choices = _choices(position, acting, choose or {})
    given = {hostile.id: _action_without_a_roll(hostile, action, dice) for hostile in acting}
    group_rolls: dict[str, tuple[int, str]] = {}
    turns = []
    for hostile in acting:
        taken, roll, rolled_by = given[hostile.id], None, None
        if taken is None:
            assert dice is not None
            roll, rolled_by = _behaviour_roll(hostile, group_rolls, dice)
            taken = hostile.behaviour[roll - 1]
        performance = Performance(position, hostile.id, taken, choices.get(hostile.id, Choice()), dice, leader)
        start = Working(position, position, (), rolled_by, action is not None)
        for _ in performance.perform():
            if watch:
                watch(_turn(hostile, taken, roll, _so_far(start, performance), rolled=False), False)
        turns.append(_turn(hostile, taken, roll, _so_far(start, performance), rolled=dice is not None))
        if watch:
            watch(turns[-1], True)
        position = performance.position
    heroes = {name: hero.condition for name, hero in position.heroes.items()}
    return HostileTurns(turns, heroes, dice.seed if dice else None, dice.left_over if dice else [], position.slain)


def named_in_vain(position: Position, ids: Iterable[str]) -> set[str]:
    """The slain hostiles of each name that leaves nobody to take a turn."""
    named = (_hostile_or_group(position, as_id(name)) for name in ids)
    return {it.id for hostiles in named if all(it.off_board for it in hostiles) for it in hostiles}


def action_named(hostile: Hostile, text: str) -> str | None:
    """The hostile's own spelling of an action's name."""
    return next((name for name in hostile.actions if as_word(name) == as_word(text)), None)


def only_action(hostile: Hostile) -> str | None:
    """The action, if every face of the behaviour D12 gives the same one."""
    return hostile.behaviour[0] if len(set(hostile.behaviour)) == 1 else None


def faces_giving(hostile: Hostile, action: str) -> str:
    """The behaviour rolls that give the action, as in `4-8`."""
    return as_ranges([face for face, its in enumerate(hostile.behaviour, 1) if its == action])


def _named(position: Position, ids: Iterable[str] | None) -> list[Hostile]:
    if ids is None:
        return list(position.hostiles.values())
    acting = [hostile for name in ids for hostile in _hostile_or_group(position, as_id(name))]
    if twice := [name for name, times in Counter(hostile.id for hostile in acting).items() if times > 1]:
        raise SkirmishError(f"'{twice[0]}' is named twice, and a hostile takes one turn; name it once")
    return acting


def _hostile_or_group(position: Position, name: str) -> list[Hostile]:
    hostiles = position.hostiles
    if found := [hostiles[name]] if name in hostiles else [it for it in hostiles.values() if it.group == name]:
        return found
    raise _no_hostile(position, name, [*hostiles, *dict.fromkeys(it.group for it in hostiles.values() if it.group)])


def _no_hostile(position: Position, name: str, choices: Collection[str]) -> SkirmishError:
    what = f"'{name}' is a hero, and not a hostile" if name in position.heroes else f"there is no hostile '{name}'"
    return SkirmishError(f"{what}; {suggestion(name, choices)}")


def _choices(position: Position, acting: Sequence[Hostile], choose: Mapping[str, str]) -> dict[str, Choice]:
    choices = {as_id(name): text for name, text in choose.items()}
    for name in choices:
        if name not in position.hostiles:
            raise _no_hostile(position, name, position.hostiles)
        if position.hostiles[name].off_board:
            raise SkirmishError(f"there is a choice for '{name}', which is slain; drop that")
        if position.hostiles[name] not in acting:
            raise SkirmishError(f"there is a choice for '{name}', which is not taking a turn; name it, or drop that")
    return {name: read_choice(position, text) for name, text in choices.items()}


def _action_without_a_roll(hostile: Hostile, action: str | None, dice: Dice | None) -> str | None:
    """None if the behaviour roll decides. It is settled for every hostile before any die is thrown."""
    if action is not None:
        if (named := action_named(hostile, action)) is None:
            raise SkirmishError(f"'{hostile.id}' has no action '{action}'; {suggestion(action, hostile.actions)}")
        return named
    if not hostile.behaviour:
        raise SkirmishError(f"'{hostile.id}' has no behaviour table; {_SAY_WHICH}: {', '.join(hostile.actions)}")
    if dice is None and only_action(hostile) is None:
        table = ", ".join(f"{name} on {faces_giving(hostile, name)}" for name in dict.fromkeys(hostile.behaviour))
        raise SkirmishError(
            f"the action of '{hostile.id}' depends on its behaviour roll ({table}), and nothing is being rolled; "
            f"{_SAY_WHICH}, or give dice or a seed"
        )
    return None if dice else only_action(hostile)


def _behaviour_roll(hostile: Hostile, group_rolls: dict[str, tuple[int, str]], dice: Dice) -> tuple[int, str]:
    """The D12, and who rolled it: once for all the hostiles of a group."""
    if hostile.group is None:
        return dice.roll(D12, f"{hostile.id}'s behaviour D12"), hostile.id
    if hostile.group not in group_rolls:
        group_rolls[hostile.group] = dice.roll(D12, f"the behaviour D12 of the group {hostile.group}"), hostile.id
    return group_rolls[hostile.group]


def _so_far(start: Working, performance: Performance) -> Working:
    return replace(start, after=performance.position, deeds=list(performance.deeds))


def _turn(hostile: Hostile, action: str, roll: int | None, working: Working, rolled: bool) -> Turn:
    movements = [deed for deed in working.deeds if isinstance(deed, Movement)]
    weapon_actions = [deed for deed in working.deeds if isinstance(deed, WeaponAction)]
    attacks = [deed.attack for deed in weapon_actions if deed.attack]
    first = weapon_actions[0].attack if weapon_actions else None
    together = weapon_actions[0].in_a_row if weapon_actions else None
    return Turn(
        hostile=hostile.id,
        action=action,
        behaviour_roll=roll,
        ends=movements[-1].plan.ends if movements else [hostile.at],
        targets=_first_targets(working),
        route=[hostile.at, *(space for run in movements for leg in run.plan.routes[run.end].legs() for space in leg)],
        target=first.target if first else None,
        chances=together[1].damage if together else first.chances if first else {},
        chance_out=together[1].out if together else first.chance_out if first else None,
        attacks=attacks,
        damage=sum(attack.damage or 0 for attack in attacks) if rolled else None,
        working=working,
    )


def _first_targets(working: Working) -> list[str]:
    """Whom the first weapon action could attack: from any legal end, if Moves come before it."""
    if not working.deeds:
        return []
    first = working.deeds[0]
    found = set(first.targets) if isinstance(first, WeaponAction) else set().union(*first.targets.values())
    return [name for name in working.before.heroes if name in found]
