"""Odds, rolls and effects in words, with their arithmetic."""

from collections.abc import Iterator, Sequence

from skirmish.table.odds import score
from skirmish.table.shots import Contest, Exchange, Modifier, Pool, Shot
from skirmish.table.things import Attack
from skirmish.views.words import rules
from skirmish.views.words.explanation import Rule, Step
from skirmish.views.words.figures import listed, odds


def status_name(status: str) -> str:
    return status.replace("_", " ")


def odds_step(shot: Shot, attack: Attack) -> Step:
    contests, options = shot.working.contests, shot.working.options
    first = contests[shot.targets[0]]
    each = f", with each of {attack.strikes} strikes" if attack.strikes > 1 else ""
    if shot.template:
        finding = f"Strike {_planned(first.strike, first)}{each}, against:"
        details = [_chance_against(shot, name, contest) for name, contest in contests.items()]
    else:
        finding = f"{odds(shot.chances[shot.targets[0]])} to hit{each}."
        details = [f"Strike {_planned(first.strike, first)} against defence {_planned(first.defence, first)}."]
    if not shot.rolls:
        likely = [
            f"{name} {odds(chance)}" for name, chance in shot.chances_out.items() if 0 < chance != shot.chances[name]
        ]
        details += [f"Out of action when it is over: {listed(likely)}."] if likely else []
    if options.aim and attack.type == "melee":
        details.append("Aiming does not help a melee attack.")
    cited = [rule for contest in contests.values() for rule in _contest_rules(shot, contest)]
    return Step("Odds", "plain", finding, details, list(dict.fromkeys([rules.HITS, *cited])))


def roll_steps(shot: Shot, attack: Attack) -> Iterator[Step]:
    """A step for each strike. Each quotes only the rules that the odds and the earlier strikes have not."""
    exchanges = shot.working.exchanges
    quoted = {rule for contest in shot.working.contests.values() for rule in _contest_rules(shot, contest)}
    for number, exchange in enumerate(exchanges, 1):
        roll, contest = exchange.roll, exchange.contest
        cited = [rule for rule in _contest_rules(shot, contest) if rule not in quoted]
        quoted.update(cited)
        yield Step(
            f"Roll {number}" if len(exchanges) > 1 else "Roll",
            "yes" if roll.hit else "no",
            f"Hits {roll.target}{_effect(exchange)}." if roll.hit else f"Misses {roll.target}.",
            [
                f"Defence {roll.defence_roll} = {_rolled(contest.defence, contest, roll.defence_dice)}",
                f"Strike {roll.strike_roll} = {_rolled(contest.strike, contest, roll.strike_dice)}",
            ],
            cited,
        )


def tense(pending: bool) -> tuple[str, str]:
    return ("will be", "will have") if pending else ("is", "has")


def effects_step(shot: Shot, attack: Attack, pending: bool = False) -> Step:
    cited = [rules.EFFECTS]
    if any(each.roll.hit and attack.status in each.before.statuses for each in shot.working.exchanges):
        cited.append(rules.REPEATED_STATUS)
    if any(now.health == 0 for now in shot.after.values()):
        cited.append(rules.LEAVES_THE_TABLE)
    if len(shot.rolls) < attack.strikes * len(shot.targets):
        cited.append(rules.SEVERAL_STRIKES)
    first, *others = (_condition(shot, name, *tense(pending)) for name in shot.hits)
    return Step("Effects", "plain", first, others, cited)


def _condition(shot: Shot, name: str, is_: str, has: str) -> str:
    now = shot.after[name]
    if now.health == 0:
        return f"{name} {is_} out of action."
    statuses = f", and {is_} {listed([status_name(status) for status in now.statuses])}" if now.statuses else ""
    return f"{name} {has} {now.health} Health left{statuses}."


def _effect(exchange: Exchange) -> str:
    before, after = exchange.before, exchange.after
    changes = [status_name(status) for status in after.statuses if status not in before.statuses]
    if after.health != before.health:
        changes.insert(0, f"Health {before.health} to {after.health}")
    return f": {', '.join(changes) or 'no effect'}"


def _chance_against(shot: Shot, name: str, contest: Contest) -> str:
    pieces = shot.working.cover_from[name]
    cover = f"; cover from {listed(pieces)}" if pieces and name != shot.to else ""
    return f"{name}, defence {_planned(contest.defence, contest)}: {odds(shot.chances[name])}{cover}."


def _contest_rules(shot: Shot, contest: Contest) -> list[Rule]:
    modifiers = (*contest.defence.modifiers, *contest.strike.modifiers)
    cited = [rules.modifier(modifier) for modifier in modifiers if modifier.source != "given"]
    if contest.defence.dice < shot.working.options.defence_dice:
        cited.append(rules.STUNNED_DEFENDER)
    if max(contest.defence.dice, contest.strike.dice) > 1:
        cited.append(rules.SEVERAL_DICE)
    return list(dict.fromkeys(cited))


def _planned(pool: Pool, contest: Contest) -> str:
    return _sum(pool, contest, "D6" if pool.dice == 1 else f"{pool.dice} dice")


def _rolled(pool: Pool, contest: Contest, faces: Sequence[int]) -> str:
    source = "the die" if len(faces) == 1 else f"the dice ({', '.join(map(str, faces))})"
    return _sum(pool, contest, f"{score(faces)} on {source}")


def _sum(pool: Pool, contest: Contest, dice: str) -> str:
    terms = [f"{'-' if each.amount < 0 else '+'} {abs(each.amount)} {_label(each, contest)}" for each in pool.modifiers]
    return " ".join([str(pool.value), *terms]) + (f" + {dice}" if pool.dice else " with no dice")


def _label(modifier: Modifier, contest: Contest) -> str:
    if modifier.status is not None:
        return status_name(modifier.status)
    return {"aim": "aiming", "given": "modifier"}.get(modifier.source, f"{contest.cover} cover")
