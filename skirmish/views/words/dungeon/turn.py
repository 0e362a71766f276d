"""A hostile's whole turn in words: the verdict, and then each decision with the rules that made it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from skirmish.dungeon.rulings import Movement, Turn, WeaponAction
from skirmish.dungeon.things import STANDARD_ACTIONS, Condition
from skirmish.dungeon.turns import faces_giving
from skirmish.views.words.dungeon import rules
from skirmish.views.words.dungeon.attacks import attack_steps, condition_text, to_wound
from skirmish.views.words.dungeon.moves import MoveWords
from skirmish.views.words.explanation import Explanation, Rule, Step, Tone
from skirmish.views.words.figures import either, listed

A_LINE_EACH = 12  # choices; any more share lines
NAMED_IN_BRIEF = 4  # choices; any more are counted


def explain_turn(turn: Turn, asked: bool = False) -> Explanation:
    """If the leader is `asked`, the choices are not listed again as flags."""
    position, hostile = turn.working.before, turn.working.before.hostiles[turn.hostile]
    steps, last = [_action_step(turn)], None
    for deed in turn.working.deeds:
        if isinstance(deed, Movement):
            words = MoveWords(position, hostile, deed)
            steps += [words.hero_step(), words.route_step(), *_choice_of_end(turn, deed, asked)]
        else:
            # Straight after Moves, the choice of hero has been listed along with that of the space.
            steps += [] if isinstance(last, Movement) else _choice_of_hero(turn, deed, asked)
            steps += attack_steps(position, hostile, deed)
        last = deed
    return Explanation(f"{turn.hostile} {_outcome(turn)}.", _tone(turn), list(each_rule_once(steps, set())))


def explain_turns(turns: Iterable[Turn]) -> Iterator[Explanation]:
    """A rule is quoted the first time that it decides anything."""
    quoted: set[Rule] = set()
    for told in map(explain_turn, turns):
        yield replace(told, steps=list(each_rule_once(told.steps, quoted)))


def heroes_step(heroes: Mapping[str, Condition]) -> Step:
    first, *others = [f"{name} {condition_text(condition)}." for name, condition in heroes.items()] or ["None."]
    return Step("Heroes", "plain", first, others)


def each_rule_once(steps: Iterable[Step], quoted: set[Rule]) -> Iterator[Step]:
    """Leaves out the rules in `quoted`, and adds the others to it."""
    for step in steps:
        fresh = [rule for rule in dict.fromkeys(step.rules) if rule not in quoted]
        quoted.update(fresh)
        yield replace(step, rules=fresh)


def turn_in_brief(turn: Turn, asked: bool = False) -> Step:
    """All that the players must do on the board, and any choice that is still the leader's."""
    heroes, deeds = turn.working.after.heroes, turn.working.deeds
    hit = dict.fromkeys(it.target for it in turn.attacks if it.damage and not heroes[it.target].off_board)
    wounds = "".join(f"; {name} {condition_text(heroes[name].condition)}" for name in hit)
    tied = [] if asked else [deed.choices for deed in deeds if deed.choices[1:] and not deed.chosen]
    choices = ""
    if tied:
        few = len(tied[0]) <= NAMED_IN_BRIEF
        choices = f" Choices: {either(tied[0])}." if few else f" The leader has {len(tied[0])} choices."
    return Step(turn.hostile, _tone(turn), f"{turn.action}: {_outcome(turn)}{wounds}.{choices}")


def _tone(turn: Turn) -> Tone:
    return "yes" if turn.damage else "no" if turn.attacks and turn.damage == 0 else "plain"


def _outcome(turn: Turn) -> str:
    """It follows the hostile's name."""
    went = f"{'goes to' if turn.route[1:] else 'stays in'} {turn.route[-1]}"
    if not turn.attacks:
        return f"{went} and attacks nobody"
    targets = list(dict.fromkeys(attack.target for attack in turn.attacks))
    went += f" and attacks {listed(targets)}"
    if turn.damage is None:
        in_one_row = turn.target and not targets[1:] and _rows(turn) == 1
        return f"{went}: {to_wound(turn.chances)}" if in_one_row else went
    out = [name for name in targets if turn.working.after.heroes[name].condition.out]
    felled = f", and {listed(out)} {'are' if out[1:] else 'is'} out of action" if out else ""
    return f"{went}: {turn.damage or 'no'} damage{felled}"


def _rows(turn: Turn) -> int:
    """How many times the action turns to its weapon."""
    kinds = "".join("w" if isinstance(deed, WeaponAction) else " " for deed in turn.working.deeds)
    return len(kinds.split())


def _action_step(turn: Turn) -> Step:
    hostile, roll = turn.working.before.hostiles[turn.hostile], turn.behaviour_roll
    parts = [{"move": "Move", "weapon": "weapon action"}[part] for part in hostile.actions[turn.action]]
    finding = f"{turn.action}: {', '.join(parts) or 'it does nothing'}."
    cited = [rules.OWN_ACTIONS] if parts and turn.action not in STANDARD_ACTIONS else []
    if roll is None:
        details = [] if turn.working.action_given else ["Every behaviour roll gives that."]
        return Step("Action", "plain", finding, details, cited)
    faces = faces_giving(hostile, turn.action)
    whose = f"The behaviour roll of the group {hostile.group}" if hostile.group else "Its behaviour roll"
    detail = f"{whose} {'is' if turn.working.rolled_by == hostile.id else 'was'} {roll}, and {faces} is {turn.action}."
    return Step(
        "Action", "plain", finding, [detail], [rules.BEHAVIOUR, *[rules.GROUP_ROLL] * bool(hostile.group), *cited]
    )


def _choice_of_end(turn: Turn, movement: Movement, asked: bool) -> list[Step]:
    heroes = {*movement.plan.options, *(hero for targets in movement.targets.values() for hero in targets)}
    cited = [
        *[rules.LEADER_PICKS_HERO] * (len(heroes) > 1),
        *[rules.LEADER_PICKS_SPACE] * (len(movement.plan.ends) > 1),
    ]
    return _choices(turn, movement, asked, cited, rules.BY_DEFAULT)


def _choice_of_hero(turn: Turn, deed: WeaponAction, asked: bool) -> list[Step]:
    return _choices(turn, deed, asked, [rules.LEADER_PICKS_HERO], rules.KEEPS_TO_ITS_HERO)


def _choices(turn: Turn, deed: Movement | WeaponAction, asked: bool, cited: list[Rule], default: Rule) -> list[Step]:
    choices, chosen = deed.choices, deed.chosen
    if len(choices) < 2:
        return []
    typed = [_for_a_shell(f"{turn.hostile}={choice}") for choice in choices]
    finding = f"The leader {'had' if chosen or asked else 'has'} {len(choices)} legal choices"
    if asked:
        finding, details = f"{finding}.", []
    elif len(typed) > A_LINE_EACH:
        finding, details = f"{finding}, each to follow --choose:", ["  ".join(typed)]
    else:
        finding, details = f"{finding}:", [f"--choose {choice}" for choice in typed]
    return [
        Step(
            "Choice", "plain" if chosen or asked else "doubt", finding, details, cited if chosen else [*cited, default]
        )
    ]


def _for_a_shell(text: str) -> str:
    """Double quotes, which Windows knows too, unless a shell would still act on what is inside them."""
    if re.fullmatch(r"[\w=:,./+-]+", text):
        return text
    return "'" + text.replace("'", "'\\''") + "'" if re.search(r'["$`\\!]', text) else f'"{text}"'
