"""Measurements and the hostiles' turns in words, with the rules that they quote."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from skirmish.dungeon import model
from skirmish.dungeon.board import NO_ROUTE, Barrier, Board, Grid, Partition
from skirmish.dungeon.model import Condition, Conventions, Die, Hostile, WeaponType, find_fatal_damage, pick_best_result
from skirmish.dungeon.planner import PassedOver
from skirmish.dungeon.position import BarredAttack, BarredWay, Position, SpaceMeasurement
from skirmish.dungeon.turns import Attack, HostileTurns, Movement, Tie, Turn, WeaponAction
from skirmish.text import terminal
from skirmish.text.explanation import COLOURS, Explanation, Rule, Step, Tone, format_step, print_explanation
from skirmish.text.figures import counted, either, listed, odds

# The rules as a ruling quotes them. docs/hostiles.md has them in full, with the same marks.

USUAL = Conventions()

BEHAVIOUR = Rule("book", "a behaviour roll gives the hostile's action.")
GROUP_ROLL = Rule("play", "one D12 serves all the hostiles of a group.")
OWN_ACTIONS = Rule("ours", "each run of Moves and each weapon action is decided afresh.")

NEAREST = Rule("book", "it goes for the nearest hero that it could attack.")
DISTANCE = Rule("book", "distance is by the shortest route.")
CUT_OFF = Rule("ours", "a hero with no route is farther than any other.")
BESIDE = Rule("book", "a small hostile ends beside the hero if it can.")
JOINS = Rule("book", "a small hostile joins another small one if it can.")
SETTLES_TIES = Rule("ours", "that decides among equally near heroes.")
DIRECT = Rule("book", "it takes the most direct route.")
STILL_TIED = Rule("ours", "steps are compared for each hero separately, so equally near heroes stay tied.")
CLOSES_IN = Rule("book", "if it can attack nobody, it ends as near to a hero as it can.")
FEWEST_STEPS = Rule("ours", "of equally near spaces, it takes the fewest steps.")
STAYS = Rule("ours", "if no hero has a route, it stays.")

NOT_THROUGH_HEROES = Rule("play", "a hostile cannot enter a hero's space.")
EACH_MOVE_ENDS = Rule("ours", "each of several Moves must end where there is room.")
HALTS = Rule("house", "a Move ends on entering a space beside a hero.")
GRID_SIGHT = Rule("ours", "a wall blocks sight even at its corner; models do not.")

GRID_PARTITIONS = Rule("ours", "no step or sight line may touch a thin wall or a closed door, even at its end.")
NAMED_PARTITIONS = Rule("ours", "a thin wall or a closed door stops steps and sight.")
OPENS_NO_DOORS = Rule("ours", "hostiles open no doors.")
GRID_STEPS = Rule("ours", "a square is adjacent to the eight round it, but never across the corner of a wall.")
NAMED_SIGHT = Rule("ours", "a space sees those adjacent to it and those that the board lists; models block nothing.")
SLAIN = Rule("play", "a hostile that is hurt by as much as its health is slain, and leaves the board.")

LEADER_PICKS_HERO = Rule("book", "the leader chooses among heroes that are tied, or that the weapon can attack.")
LEADER_PICKS_SPACE = Rule("ours", "the leader chooses among spaces that are tied.")
BY_DEFAULT = Rule("ours", "unless the leader says otherwise, it takes the first hero and that hero's first space.")
KEEPS_TO_ITS_HERO = Rule("ours", "unless the leader says otherwise, it keeps to its hero, or else takes the nearest.")

BEST_DIE = Rule("play", "of several dice, the best counts.")
DEFENCE = Rule("book", "a defence success stops 1 damage, and a critical 3.")
ONE_AT_A_TIME = Rule("book", "each point makes a plain wound grievous, or else is a new wound.")
OUT_OF_ACTION = Rule("book", "with no space for a new wound, a hero is out of action.")

WEAPONS: dict[WeaponType, Rule] = {
    "melee": Rule("play", "a melee weapon attacks an adjacent hero."),
    "ranged": Rule("play", "a ranged weapon attacks a visible hero that is not adjacent."),
    "dual": Rule("play", "a dual weapon attacks an adjacent or a visible hero."),
}


def _cite_room(conventions: Conventions) -> Rule:
    text = f"a space holds {conventions.space_holds}, and a large or huge hostile takes all of it."
    return Rule("play" if conventions.space_holds == USUAL.space_holds else "house", text)


def _cite_wound_spaces(conventions: Conventions) -> Rule:
    text = f"a hero has {counted(conventions.activation_spaces, 'activation space')} for wounds."
    return Rule("play" if conventions.activation_spaces == USUAL.activation_spaces else "house", text)


def _cite_sides(die: Die) -> Rule:
    fail, success, critical = die.sides
    text = f"the sides of a {die.name} are {fail} fail, {success} success and {critical} critical."
    return Rule("play" if model.STANDARD_DICE.get(die.name) == die else "house", text)


def _cite_partition_rule(board: Board) -> Rule:
    return GRID_PARTITIONS if isinstance(board, Grid) else NAMED_PARTITIONS


def _cite_barring_rules(board: Board, barred: Iterable[BarredAttack | BarredWay]) -> list[Rule]:
    """Returns the rules by which these stand in a hostile's way."""
    partitions = [partition for it in barred for partition in it.partitions]
    cited = [_cite_partition_rule(board)] if partitions else []
    return [*cited, OPENS_NO_DOORS] if any(it.door for it in partitions) else cited


# Walls and doors in words.

MOST_NAMED = 6
MOST_BARRED = 3  # sentences in one step


def _describe_barriers(barriers: Sequence[Barrier]) -> str:
    squares = [it for it in barriers if isinstance(it, str)]
    doors = [it.door for it in barriers if isinstance(it, Partition) and it.door]
    pairs = [it.between for it in barriers if isinstance(it, Partition) and not it.door]
    walls = ["|".join(pair) if pairs[1:] else f"between {listed(pair)}" for pair in pairs]
    kinds = (("the wall", " at", squares), ("the closed door", "", doors), ("the thin wall", "", walls))
    phrases = [f"{it}{'s' if names[1:] else ''}{at} {listed(names, MOST_NAMED)}" for it, at, names in kinds if names]
    return listed(phrases)


def _describe_barred(attacks: Mapping[str, BarredAttack], ways: Mapping[str, BarredWay]) -> list[str]:
    """Returns sentences on what keeps it from each hero. Those whom the same things shield share one."""
    shielded: dict[BarredAttack, list[str]] = defaultdict(list)
    farther: dict[tuple[Partition, ...], list[str]] = defaultdict(list)
    for hero, attack in attacks.items():
        shielded[attack].append(hero)
    for hero in (hero for hero in ways if hero not in attacks):
        farther[ways[hero].partitions].append(f"{hero} would be {counted(ways[hero].steps, 'space')} away")
    could = {it: f"it could attack {either(heroes, MOST_NAMED)} from {it.space}" for it, heroes in shielded.items()}
    clauses = [(attack.partitions, clause) for attack, clause in could.items()]
    clauses += [(partitions, listed(heroes, MOST_NAMED)) for partitions, heroes in farther.items()]
    return [f"But for {_describe_barriers(partitions)}, {clause}." for partitions, clause in clauses[:MOST_BARRED]]


# A weapon action in words: its odds, its rolls and its wounds.


def _explain_attack(position: Position, hostile: Hostile, deed: WeaponAction) -> Iterator[Step]:
    weapon, attack = hostile.weapon, deed.attack
    if attack is None:
        finding = f"It can attack nobody from {deed.at}, so no dice are rolled."
        cited = [WEAPONS[weapon.type], *_cite_barring_rules(position.board, deed.barred.values())]
        yield Step("Weapon", "no", finding, _describe_barred(deed.barred, {}), cited)
        return
    defence, conventions = position.heroes[attack.target].defence, position.conventions
    dice = listed([die.name for die in weapon.dice])
    usual, critical = weapon.damage
    more = f", or {critical} on a critical" if critical != usual else ""
    finding = f"It attacks {attack.target} with {dice}, for {usual} damage{more}."
    cited = [WEAPONS[weapon.type], BEST_DIE] if len(weapon.dice) > 1 else [WEAPONS[weapon.type]]
    yield Step("Weapon", "plain", finding, rules=cited)
    fatal = find_fatal_damage(deed.before, conventions.activation_spaces)
    details = _list_amounts(attack.chances)
    details.append(f"Out of action, which takes {fatal} damage: {_describe_chance(attack.chance_out)}.")
    cited = [*map(_cite_sides, (*weapon.dice, defence)), DEFENCE]
    finding = f"{_describe_chance_to_wound(attack.chances)}, against a {defence.name} defence."
    yield Step("Odds", "plain", finding, details, cited)
    if deed.in_a_row:
        times, together = deed.in_a_row
        finding = f"{_describe_chance_to_wound(together.damage)}, over its {times} weapon actions in a row."
        details = [*_list_amounts(together.damage), f"Out of action: {_describe_chance(together.out)}."]
        yield Step("In all", "plain", finding, details)
    if attack.damage is not None:
        yield _explain_roll(hostile, attack)
    if attack.damage:
        yield _explain_wounds(position, attack, deed)


def describe_condition(condition: Condition) -> str:
    """Returns the hero's wounds, in words that follow its name."""
    if condition.out:
        return "is out of action"
    held = {"plain wound": condition.wounds, "grievous wound": condition.grievous}
    return f"has {listed([counted(count, kind) for kind, count in held.items() if count]) or 'no wounds'}"


def _describe_chance_to_wound(chances: Mapping[int, Fraction]) -> str:
    return f"{odds(1 - chances.get(0, Fraction()))} to wound"


def _list_amounts(chances: Mapping[int, Fraction]) -> list[str]:
    return [f"{damage or 'No'} damage: {_describe_chance(chance)}." for damage, chance in chances.items()]


def _describe_chance(chance: Fraction) -> str:
    return "no chance" if chance == 0 else "certain" if chance == 1 else odds(chance)


def _explain_roll(hostile: Hostile, attack: Attack) -> Step:
    scored = pick_best_result(attack.weapon_dice)
    of = f", the best of {listed(attack.weapon_dice)}" if attack.weapon_dice[1:] else ""
    details = [f"Weapon: {scored}{of}, for {hostile.weapon.damage_on(scored) or 'no'} damage."]
    if attack.defence_die:
        details.append(f"Defence: {attack.defence_die}, which stops {model.STOPS[attack.defence_die] or 'nothing'}.")
    finding = f"{attack.damage or 'No'} damage to {attack.target}."
    return Step("Roll", "yes" if attack.damage else "no", finding, details)


def _explain_wounds(position: Position, attack: Attack, deed: WeaponAction) -> Step:
    before, after = deed.before, deed.after
    if after.out:
        cited = [ONE_AT_A_TIME, OUT_OF_ACTION, _cite_wound_spaces(position.conventions)]
        details = ["Remove its model and initiative card."]
        return Step("Wounds", "yes", f"{attack.target} is out of action.", details, cited)
    filled = after.wounds + after.grievous - before.wounds - before.grievous
    discard = [f"That fills {filled} more of its activation spaces; discard any die there."] if filled else []
    finding = f"{attack.target} now {describe_condition(after)}."
    return Step("Wounds", "plain", finding, discard, [ONE_AT_A_TIME])


# Why a hostile went where it did: whom it passed over, whom it went for, and by what route.


class MoveWords:
    """The steps that explain one run of Moves."""

    def __init__(self, position: Position, hostile: Hostile, movement: Movement) -> None:
        self.position, self.hostile, self.movement, self.plan = position, hostile, movement, movement.plan
        self.allowance = counted(hostile.move * self.plan.moves, "step")

    def explain_hero(self) -> Step:
        """Returns the step on whom it goes for, and whom it passes over."""
        plan, hero = self.plan, self.movement.goes_for
        details = list(self._describe_passed_over())
        one_of_each = {passed.why: passed for passed in plan.passed_over}.values()
        cited = [rule for passed in one_of_each for rule in self._explain_hindrance(passed)[1]]
        if plan.nearest:
            finding = f"It goes for {hero}."
            details.append(self._describe_nearest())
            applies = {BESIDE: plan.closes, JOINS: plan.joins, SETTLES_TIES: len(plan.options) < len(plan.nearest)}
            cited = [NEAREST, *cited, *(rule for rule in applies if applies[rule])]
        elif hero:
            finding = f"It can attack nobody, so it heads for {hero}."
            if others := [name for name in plan.options if name != hero]:
                details.append(f"It could get as near to {either(others, MOST_NAMED)}, by as few steps.")
            cited.append(CLOSES_IN)
        else:
            finding = "It can attack nobody, and has no route to any hero." if details else "No hero is in action."
            cited.append(STAYS)
        attacks = {passed.hero: passed.barred for passed in plan.passed_over if passed.barred}
        details += _describe_barred(attacks, plan.barred)
        cited += _cite_barring_rules(self.position.board, [*attacks.values(), *plan.barred.values()])
        return Step("Hero", "plain" if plan.nearest else "no", finding, details, cited)

    def explain_route(self) -> Step:
        movement, plan = self.movement, self.plan
        route, cited = plan.routes[movement.end], []
        legs = route.list_legs()
        through = f", through {', '.join(legs[0][:-1])}" if len(legs) == 1 and route.steps > 1 else ""
        went = f"From {movement.start} to {movement.end}{through}: {route.steps} of its {self.allowance}."
        details = [f"Move {number}: {', '.join(leg)}." for number, leg in enumerate(legs, 1)] if legs[1:] else []
        if plan.nearest:
            steps = {plan.routes[spaces[0]].steps for spaces in plan.options.values()}
            cited = [DIRECT, STILL_TIED] if len(steps) > 1 else [DIRECT]
        elif movement.goes_for:
            left = self.position.board.distance(movement.end, self.position.heroes[movement.goes_for].at)
            details.append(f"That is {counted(int(left), 'space')} from {movement.goes_for}, and it can end no nearer.")
            cited = [FEWEST_STEPS]
        return Step("Move", "plain", went if legs else f"It stays in {movement.end}.", details, cited)

    def _describe_passed_over(self) -> Iterator[str]:
        """Yields a sentence for each hero, but all who are simply too far, out of sight, or cut off share one."""
        plan = self.plan
        cut_off = [passed.hero for passed in plan.passed_over if passed.why == "no_route"]
        alike = [passed.hero for passed in plan.passed_over if passed.why in ("too_far", "no_sight")]
        for passed in plan.passed_over:
            sharing = cut_off if passed.hero in cut_off else alike
            if passed.hero not in sharing or len(sharing) == 1:
                yield f"{self._describe_distance([passed.hero])}, {self._explain_hindrance(passed)[0]}."
            elif passed.hero in cut_off[:1]:
                yield f"{self._describe_distance(cut_off)}."
            elif passed.hero in alike[:1]:
                away = {hero: "no route" if it == NO_ROUTE else f"{it} away" for hero, it in plan.distances.items()}
                heroes = listed([f"{hero} ({away[hero]})" for hero in alike], MOST_NAMED)
                why = "too far to get beside in" if passed.why == "too_far" else "out of sight of every space within"
                yield f"{heroes} are {why} {self.allowance}."

    def _describe_distance(self, heroes: Sequence[str]) -> str:
        """Returns a clause on the distance of heroes that are equally near."""
        distances, several = list(self.plan.distances.values()), len(heroes) > 1
        distance, names = self.plan.distances[heroes[0]], listed(heroes, MOST_NAMED)
        if distance == NO_ROUTE:
            return f"{names} {'have' if several else 'has'} no route"
        away = f"{counted(int(distance), 'space')} away"
        if several:
            return f"{names} are {'both' if len(heroes) == 2 else 'all'} {away}"
        is_nearest = distance == distances[0] and distances.count(distance) == 1
        return f"{names} is nearest, {away}" if is_nearest else f"{names} is {away}"

    def _explain_hindrance(self, passed: PassedOver) -> tuple[str, list[Rule]]:
        """Returns a clause on why it cannot attack the hero, and the rules that say so."""
        hero, steps = passed.hero, self.allowance
        weapon, room = WEAPONS[self.hostile.weapon.type], _cite_room(self.position.conventions)
        sight = [weapon, GRID_SIGHT] if isinstance(self.position.board, Grid) else [weapon]
        but = "and" if self.plan.distances[hero] == NO_ROUTE else "but"
        fill = "fill" if passed.filled_by[1:] else "fills"
        filled = f"{listed(passed.filled_by, MOST_NAMED)} {fill} {listed(passed.spaces, MOST_NAMED)}"
        free = f"but the way to {either(passed.spaces, MOST_NAMED)}, where it could attack,"
        return {
            "no_route": ("so it cannot get beside that hero", [CUT_OFF]),
            "too_far": (f"too far to get beside in {steps}", [DISTANCE]),
            "no_sight": (f"{but} no space within {steps} sees {hero}", sight),
            "too_close": (f"but within {steps} it sees {hero} only from too close for a ranged weapon", [weapon]),
            "surrounded": (f"but there is no room beside {hero}: {filled}", [room]),
            "no_room": (f"but there is no room to attack from within {steps}: {filled}", [room]),
            "heroes_in_the_way": (f"{free} is barred by a hero, and {steps} will not go round", [NOT_THROUGH_HEROES]),
            "no_room_between_moves": (f"{free} has no room for it to end an earlier Move", [EACH_MOVE_ENDS, room]),
            "halted": (f"{free} first enters a space beside a hero, which ends a Move", [HALTS]),
        }[passed.why]

    def _describe_nearest(self) -> str:
        plan, name, left = self.plan, self.hostile.id, list(self.plan.options)
        start = self._describe_distance(plan.nearest)
        if plan.joins:
            joined = list(dict.fromkeys(other for others in plan.joins.values() for other in others))
            verb, whom = ("are", "one of them") if joined[1:] else ("is", "it")
            must = "stays with" if plan.ends == [self.movement.start] else "must join"
            beside = f"{listed(joined, MOST_NAMED)} {verb} beside {either(left, MOST_NAMED)}"
            return f"{start}; {beside}, so {name} {must} {whom}."
        if len(left) < len(plan.nearest):
            return f"{start}; {name} is small, and can end beside only {either(left, MOST_NAMED)}."
        could = f"{start}, and it can attack {'either' if len(left) == 2 else 'any of them'}" if left[1:] else start
        if not left[1:] and plan.passed_over:
            could += f"{', but' if plan.distances[left[0]] == NO_ROUTE else ', and'} can be attacked"
        return f"{could}; {name} is small, so it must end adjacent." if plan.closes else f"{could}."


# A hostile's whole turn in words: the verdict, and then each decision with the rules that made it.

A_LINE_EACH = 12  # choices; any more share lines
NAMED_IN_BRIEF = 4  # choices; any more are counted


def explain_turn(turn: Turn, asked: bool = False) -> Explanation:
    """Returns the turn in words. If the leader is `asked`, the choices are not listed again as flags."""
    position, hostile = turn.working.before, turn.working.before.hostiles[turn.hostile]
    steps, last = [_explain_action(turn)], None
    for deed in turn.working.deeds:
        if isinstance(deed, Movement):
            words = MoveWords(position, hostile, deed)
            steps += [words.explain_hero(), words.explain_route(), *_explain_choices(turn, deed, asked)]
        else:
            # Straight after Moves, the choice of hero has been listed along with that of the space.
            steps += [] if isinstance(last, Movement) else _explain_choices(turn, deed, asked)
            steps += _explain_attack(position, hostile, deed)
        last = deed
    verdict = f"{turn.hostile} {_describe_outcome(turn)}."
    return Explanation(verdict, _choose_tone(turn), list(_quote_each_rule_once(steps, set())))


def explain_turns(turns: Iterable[Turn]) -> Iterator[Explanation]:
    """Yields each turn in words. A rule is quoted the first time that it decides anything."""
    quoted: set[Rule] = set()
    for told in map(explain_turn, turns):
        yield replace(told, steps=list(_quote_each_rule_once(told.steps, quoted)))


def _explain_heroes(result: HostileTurns, verdict: str = "At the end") -> Explanation:
    first, *others = [f"{name} {describe_condition(it)}." for name, it in result.heroes.items()] or ["None."]
    return Explanation(verdict, "plain", [Step("Heroes", "plain", first, others)])


def _quote_each_rule_once(steps: Iterable[Step], quoted: set[Rule]) -> Iterator[Step]:
    """Yields the steps without the rules in `quoted`, and adds the others to it."""
    for step in steps:
        fresh = [rule for rule in dict.fromkeys(step.rules) if rule not in quoted]
        quoted.update(fresh)
        yield replace(step, rules=fresh)


def _summarise_turn(turn: Turn, asked: bool) -> str:
    """Returns all that the players must do on the board, and any choice that is still the leader's."""
    heroes, deeds = turn.working.after.heroes, turn.working.deeds
    hit = dict.fromkeys(it.target for it in turn.attacks if it.damage and not heroes[it.target].off_board)
    wounds = "".join(f"; {name} {describe_condition(heroes[name].condition)}" for name in hit)
    tied = [] if asked else [deed.choices for deed in deeds if deed.choices[1:] and not deed.chosen]
    line = f"{turn.action}: {_describe_outcome(turn)}{wounds}."
    if tied:
        few = len(tied[0]) <= NAMED_IN_BRIEF
        line += f" Choices: {either(tied[0])}." if few else f" The leader has {len(tied[0])} choices."
    return line


def _choose_tone(turn: Turn) -> Tone:
    return "yes" if turn.damage else "no" if turn.attacks and turn.damage == 0 else "plain"


def _describe_outcome(turn: Turn) -> str:
    """Returns what the hostile did, in words that follow its name."""
    went = f"{'goes to' if turn.route[1:] else 'stays in'} {turn.route[-1]}"
    if not turn.attacks:
        return f"{went} and attacks nobody"
    targets = list(dict.fromkeys(attack.target for attack in turn.attacks))
    went += f" and attacks {listed(targets)}"
    if turn.damage is None:
        runs = [kind for kind, _ in groupby(turn.working.deeds, type)]
        in_one_row = turn.target and not targets[1:] and runs.count(WeaponAction) == 1
        return f"{went}: {_describe_chance_to_wound(turn.chances)}" if in_one_row else went
    out = [name for name in targets if turn.working.after.heroes[name].condition.out]
    felled = f", and {listed(out)} {'are' if out[1:] else 'is'} out of action" if out else ""
    return f"{went}: {turn.damage or 'no'} damage{felled}"


def _explain_action(turn: Turn) -> Step:
    hostile, roll = turn.working.before.hostiles[turn.hostile], turn.behaviour_roll
    parts = [{"move": "Move", "weapon": "weapon action"}[part] for part in hostile.actions[turn.action]]
    finding = f"{turn.action}: {', '.join(parts) or 'it does nothing'}."
    cited = [OWN_ACTIONS] if parts and turn.action not in model.STANDARD_ACTIONS else []
    if roll is None:
        details = [] if turn.working.order.given else ["Every behaviour roll gives that."]
        return Step("Action", "plain", finding, details, cited)
    faces, is_own = hostile.format_faces(turn.action), turn.working.order.rolled_by == hostile.id
    whose = f"The behaviour roll of the group {hostile.group}" if hostile.group else "Its behaviour roll"
    detail = f"{whose} {'is' if is_own else 'was'} {roll}, and {faces} is {turn.action}."
    rolling = [BEHAVIOUR, GROUP_ROLL] if hostile.group else [BEHAVIOUR]
    return Step("Action", "plain", finding, [detail], [*rolling, *cited])


def _explain_choices(turn: Turn, deed: Movement | WeaponAction, asked: bool) -> list[Step]:
    if len(deed.choices) < 2:
        return []
    typed = [_quote_for_a_shell(f"{turn.hostile}={choice}") for choice in deed.choices]
    finding = f"The leader {'had' if deed.chosen or asked else 'has'} {len(typed)} legal choices"
    if asked:
        finding, details = f"{finding}.", []
    elif len(typed) > A_LINE_EACH:
        finding, details = f"{finding}, each to follow --choose:", ["  ".join(typed)]
    else:
        finding, details = f"{finding}:", [f"--choose {choice}" for choice in typed]
    return [Step("Choice", "plain" if deed.chosen or asked else "doubt", finding, details, _cite_choice_rules(deed))]


def _cite_choice_rules(deed: Movement | WeaponAction) -> list[Rule]:
    if isinstance(deed, WeaponAction):
        return [LEADER_PICKS_HERO] if deed.chosen else [LEADER_PICKS_HERO, KEEPS_TO_ITS_HERO]
    heroes = {*deed.plan.options, *(hero for targets in deed.targets.values() for hero in targets)}
    cited = [LEADER_PICKS_HERO] if len(heroes) > 1 else []
    if len(deed.plan.ends) > 1:
        cited.append(LEADER_PICKS_SPACE)
    return cited if deed.chosen else [*cited, BY_DEFAULT]


def _quote_for_a_shell(text: str) -> str:
    """Returns the text in double quotes if need be, as Windows knows them; or single, if a shell would act inside."""
    if re.fullmatch(r"[\w=:,./+-]+", text):
        return text
    return "'" + text.replace("'", "'\\''") + "'" if re.search(r'["$`\\!]', text) else f'"{text}"'


# Distance and sight on a board of spaces, in words.


def explain_measurement(found: SpaceMeasurement) -> Explanation:
    sight = f"{found.from_} {'can' if found.visible else 'cannot'} see {found.to}"
    near = {None: "and has no route there", 0: "in the same space", 1: "which is adjacent"}
    away = near.get(found.distance, f"{found.distance} spaces away")
    steps = [*_explain_off_the_board(found), _explain_distance(found), _explain_sight(found)]
    return Explanation(f"{sight}, {away}.", "yes" if found.visible else "no", list(_quote_each_rule_once(steps, set())))


def _explain_off_the_board(found: SpaceMeasurement) -> list[Step]:
    names = [found.from_ if end == "from" else found.to for end in found.off_table]
    fates = {name: "out of action" if name in found.working.position.heroes else "slain" for name in names}
    told = [f"{name} is {fate}, so this is for where it last stood." for name, fate in fates.items()]
    return [Step("Note", "doubt", told[0], told[1:])] if told else []


def _explain_distance(found: SpaceMeasurement) -> Step:
    working, board = found.working, found.working.position.board
    start, goal = working.ends
    details, cited = [], [DISTANCE, GRID_STEPS] if isinstance(board, Grid) else [DISTANCE]
    if way := working.barred:
        details.append(f"But for {_describe_barriers(way.partitions)}, it would be {counted(way.steps, 'space')}.")
        cited.append(_cite_partition_rule(board))
    if found.distance is None:
        return Step("Distance", "no", f"There is no route from {start} to {goal}.", details, cited)
    through = f", through {', '.join(working.route[1:-1])}" if found.distance > 1 else ""
    return Step("Distance", "plain", f"{counted(found.distance, 'space')}: {start} to {goal}{through}.", details, cited)


def _explain_sight(found: SpaceMeasurement) -> Step:
    board, barriers = found.working.position.board, found.working.barriers
    rule = GRID_SIGHT if isinstance(board, Grid) else NAMED_SIGHT
    if found.visible:
        return Step("Sight", "yes", "Visible.", rules=[rule])
    if not barriers:
        return Step("Sight", "no", f"Hidden: 'sees' has no line between {listed(found.working.ends)}.", rules=[rule])
    cited = [_cite_partition_rule(board) if isinstance(it, Partition) else rule for it in barriers]
    return Step("Sight", "no", f"Hidden by {_describe_barriers(barriers)}.", rules=cited)


# What the heroes did before the hostiles' turn, in words.


def _explain_changes(before: Position, after: Position) -> list[Step]:
    """Returns steps on what moved, swung or was hurt; none if the two are alike."""
    doors, was = after.board.doors, before.models
    hurt = [it for it in after.hostiles.values() if it.hurt != before.hostiles[it.id].hurt]
    swung = [name for name in doors if doors[name] != before.board.doors[name]]
    told = {
        "Moved": [f"{it.id} goes to {it.at}." for it in after.models.values() if it.at != was[it.id].at],
        "Doors": [f"{name} is {'opened' if doors[name].open else 'closed'}." for name in swung],
        "Hurt": [f"{it.id} {describe_health(it)}." for it in hurt],
    }
    cited = {"Hurt": [SLAIN] if any(it.off_board for it in hurt) else []}
    return [Step(title, "plain", its[0], its[1:], cited.get(title, ())) for title, its in told.items() if its]


def describe_health(hostile: Hostile) -> str:
    """Returns the hostile's health, in words that follow its name."""
    return "is slain" if hostile.off_board else f"has {hostile.health - hostile.hurt} of {hostile.health} health left"


def write_question(tie: Tie) -> str:
    (first, heroes), *others = tie.ends.items()
    if not others:
        return f"Whom does {tie.hostile} attack ({describe_options(tie)}; Enter for {heroes[0]})?"
    aim = f", to attack {either(heroes)}" if heroes and _ends_share_targets(tie) else ""
    return f"Where does {tie.hostile} end{aim} ({describe_options(tie)}; Enter for {first})?"


def describe_options(tie: Tie) -> str:
    """Returns every option, however many. Ends say whom they allow it to attack, unless that is the same for all."""
    (_, heroes), *others = tie.ends.items()
    if not others:
        return either(heroes)
    if _ends_share_targets(tie):
        return either(list(tie.ends))
    return ", or ".join(f"{end} to attack {either(its) or 'nobody'}" for end, its in tie.ends.items())


def _ends_share_targets(tie: Tie) -> bool:
    return len(set(map(tuple, tie.ends.values()))) == 1


# The hostiles' turns on the terminal, one after another.

_WIDEST_NAME = 20  # a longer one is not lined up with the others
_MOST_SLAIN = 12  # that are named


class TurnLog:
    """Every turn with its reasons, once all are over. `before` is the file's position, and `start` the turn's."""

    def __init__(self, before: Position, start: Position) -> None:
        self._changes = _explain_changes(before, start)
        self._console = terminal.make_console()

    def watch(self, turn: Turn, is_over: bool) -> None:
        """Is shown each turn as it goes."""

    def close(self, result: HostileTurns, footnotes: Sequence[str], moved_on: bool) -> None:
        """Prints what is left to tell. If the file has `moved_on`, the same command would play another round."""
        self._tell_changes()
        explanations = list(explain_turns(result.turns))
        if len(explanations) > 1 and result.turns[0].damage is not None:
            explanations.append(_explain_heroes(result))
        *earlier, last = explanations or [_explain_heroes(result, _describe_no_turns(result))]
        for told in earlier:
            print_explanation(told)
            terminal.say()
        print_explanation(last, [*_list_remarks(result, moved_on), *footnotes])

    def _tell_changes(self) -> None:
        if self._changes:
            print_explanation(Explanation("Before their turn", "plain", self._changes))
            terminal.say()


class LiveTurnLog(TurnLog):
    """Tells each step as it is reached, so that players who are asked for a die have seen the move and the odds."""

    def __init__(self, before: Position, start: Position) -> None:
        super().__init__(before, start)
        self._quoted: set[Rule] = set()
        self._told = 0  # steps of the turn that is under way
        self._tell_changes()

    def watch(self, turn: Turn, is_over: bool) -> None:
        told = explain_turn(turn, asked=True)
        result = [Step("Result", told.tone, told.verdict)] if is_over else []
        steps = _quote_each_rule_once([*told.steps[self._told :], *result], self._quoted)
        lines = [] if self._told else [Text(terminal.safe(f"The turn of {turn.hostile}"), "bold underline")]
        lines += (line for step in steps for line in format_step(self._console, step))
        if lines:
            self._console.print(Text("\n").join(lines), soft_wrap=True, end="\n\n" if is_over else "\n")
        self._told = 0 if is_over else len(told.steps)

    def close(self, result: HostileTurns, footnotes: Sequence[str], moved_on: bool) -> None:
        print_explanation(_explain_heroes(result), footnotes)


class BriefTurnLog(TurnLog):
    """A line for each hostile. If it is `live`, each is told as soon as its turn is over."""

    def __init__(self, before: Position, start: Position, live: bool) -> None:
        super().__init__(before, start)
        self._live = live
        widths = (cell_len(terminal.safe(it.id)) for it in start.hostiles.values() if not it.off_board)
        self._margin = max((width for width in widths if width <= _WIDEST_NAME), default=0)
        if live:
            self._tell_changes()

    def watch(self, turn: Turn, is_over: bool) -> None:
        if self._live and is_over:
            self._tell_turn(turn)

    def close(self, result: HostileTurns, footnotes: Sequence[str], moved_on: bool) -> None:
        if not self._live:
            self._tell_changes()
            for turn in result.turns:
                self._tell_turn(turn)
        if not result.turns:
            terminal.say(_describe_no_turns(result))
        for line in [*_list_remarks(result, moved_on), *footnotes]:
            terminal.say(line)

    def _tell_changes(self) -> None:
        if self._changes:
            terminal.say(" ".join(line for step in self._changes for line in (step.finding, *step.details)))

    def _tell_turn(self, turn: Turn) -> None:
        name, summary = terminal.safe(turn.hostile), terminal.safe(_summarise_turn(turn, asked=self._live))
        gap = " " * (max(self._margin - cell_len(name), 0) + 2)
        self._console.print(Text.assemble((name, "bold"), gap, (summary, COLOURS[_choose_tone(turn)])), soft_wrap=True)


def _describe_no_turns(result: HostileTurns) -> str:
    slain = f": {listed(result.slain, _MOST_SLAIN)} {'are' if result.slain[1:] else 'is'} slain" if result.slain else ""
    return f"There are no hostiles to take a turn{slain}."


def _list_remarks(result: HostileTurns, moved_on: bool) -> list[str]:
    attacks = [attack for turn in result.turns for attack in turn.attacks]
    if len(attacks) > 1 and attacks[0].damage is None:
        return ["Nothing is rolled, so each attack's odds are for the wounds in the file."]
    if result.seed is None or not (attacks or any(turn.behaviour_roll for turn in result.turns)):
        return []
    tied = [deed for turn in result.turns for deed in turn.working.deeds if deed.choices[1:]]
    if moved_on:
        advice = " To make the leader's choices, try a round without --out first, or use --dice ask."
        return [f"The seed was {result.seed}.{advice if any(not deed.chosen for deed in tied) else ''}"]
    return [f"To roll the same dice again{', or with another choice' if tied else ''}, add --seed {result.seed}"]
