"""The strike action in words, with its arithmetic."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.attack import DOUBT_NEEDS, REACH_ACROSS, count_damage, list_repeated_statuses, score_dice
from skirmish.tabletop.model import Attack, is_foe
from skirmish.tabletop.position import ONE_LEVEL
from skirmish.tabletop.ruling import Ruling
from skirmish.tabletop.shot import Contest, Exchange, Modifier, Pool, Shot
from skirmish.tabletop.templates import Template
from skirmish.text import measurement, rules
from skirmish.text.explanation import Explanation, Rule, Step, Tone
from skirmish.text.figures import counted, format_against, inches, listed, odds, point
from skirmish.text.measurement import NAMES_IN_A_VERDICT, MeasurementWords


def status_name(status: str) -> str:
    return status.replace("_", " ")


def name_statuses(statuses: Iterable[str]) -> str:
    return listed([status_name(status) for status in statuses])


def explain_odds(shot: Shot, attack: Attack) -> Step:
    contests, options = shot.working.contests, shot.working.options
    first = contests[shot.targets[0]]
    each = f", with each of {attack.strikes} strikes" if attack.strikes > 1 else ""
    if shot.template:
        finding = f"Strike {_format_pool(first.strike, first)}{each}, against:"
        details = [_describe_chance_against(shot, name, contest) for name, contest in contests.items()]
    else:
        finding = f"{odds(shot.chances[shot.targets[0]])} to hit{each}."
        details = [f"Strike {_format_pool(first.strike, first)} against defence {_format_pool(first.defence, first)}."]
    chances_out = {} if shot.rolls else shot.chances_out
    if likely := [f"{name} {odds(chance)}" for name, chance in chances_out.items() if 0 < chance != shot.chances[name]]:
        details.append(f"Out of action when it is over: {listed(likely)}.")
    if options.aim and not attack.is_helped_by_aiming:
        details.append(f"Aiming does not help {f'a {attack.type} attack' if attack.can_aim else attack.id}.")
    if attack.type == "presence" and any(it.cover != "none" for it in contests.values()):
        details.append("A presence attack meets cover as a melee attack does.")
    cited = [rule for contest in contests.values() for rule in _cite_contest_rules(shot, contest)]
    return Step("Odds", "plain", finding, details, list(dict.fromkeys([rules.HITS, *cited])))


def explain_rolls(shot: Shot, attack: Attack) -> Iterator[Step]:
    """Yields a step for each strike. Each quotes only the rules that the odds and the earlier strikes have not."""
    exchanges = shot.working.exchanges
    quoted = {rule for contest in shot.working.contests.values() for rule in _cite_contest_rules(shot, contest)}
    for number, exchange in enumerate(exchanges, 1):
        roll, contest = exchange.roll, exchange.contest
        cited = [rule for rule in _cite_contest_rules(shot, contest) if rule not in quoted]
        quoted.update(cited)
        details = [
            f"Defence {roll.defence_roll} = {_format_pool(contest.defence, contest, roll.defence_dice)}",
            f"Strike {roll.strike_roll} = {_format_pool(contest.strike, contest, roll.strike_dice)}",
        ]
        if die := roll.damage_die:
            halved = ", halved and rounded up" if attack.damage == "D3" else ""
            details.append(f"Damage {count_damage(attack, die)} = {die} on the die{halved}")
        title = f"Roll {number}" if len(exchanges) > 1 else "Roll"
        finding = f"Hits {roll.target}{_describe_effect(exchange)}." if roll.hit else f"Misses {roll.target}."
        yield Step(title, "yes" if roll.hit else "no", finding, details, cited)


def _conjugate_is_and_has(pending: bool) -> tuple[str, str]:
    return ("will be", "will have") if pending else ("is", "has")


def explain_effects(shot: Shot, attack: Attack, pending: bool = False) -> Step:
    cited = [rules.EFFECTS]
    if any(each.roll.hit and list_repeated_statuses(each.before.statuses, attack) for each in shot.working.exchanges):
        cited.append(rules.REPEATED_STATUS)
    if any(now.health == 0 for now in shot.after.values()):
        cited.append(rules.LEAVES_THE_TABLE)
    if len(shot.rolls) < attack.strikes * len(shot.targets):
        cited.append(rules.SEVERAL_STRIKES)
    first, *others = (_describe_condition(shot, name, *_conjugate_is_and_has(pending)) for name in shot.hits)
    return Step("Effects", "plain", first, others, cited)


def _describe_condition(shot: Shot, name: str, is_: str, has: str) -> str:
    now = shot.after[name]
    if now.health == 0:
        return f"{name} {is_} out of action."
    statuses = f", and {is_} {name_statuses(now.statuses)}" if now.statuses else ""
    return f"{name} {has} {now.health} Health left{statuses}."


def _describe_effect(exchange: Exchange) -> str:
    before, after = exchange.before, exchange.after
    changes = [status_name(status) for status in after.statuses if status not in before.statuses]
    if after.health != before.health:
        changes.insert(0, f"Health {before.health} to {after.health}")
    return f": {', '.join(changes) or 'no Health lost'}"


def _describe_chance_against(shot: Shot, name: str, contest: Contest) -> str:
    pieces = shot.working.cover_from[name]
    cover = f"; cover from {listed(pieces)}" if pieces and name != shot.to else ""
    return f"{name}, defence {_format_pool(contest.defence, contest)}: {odds(shot.chances[name])}{cover}."


def _cite_contest_rules(shot: Shot, contest: Contest) -> list[Rule]:
    modifiers = (*contest.defence.modifiers, *contest.strike.modifiers)
    cited = [rules.modifier(modifier) for modifier in modifiers if modifier.source != "given"]
    if contest.defence.dice < shot.working.options.defence_dice:
        cited.append(rules.STUNNED_DEFENDER)
    if max(contest.defence.dice, contest.strike.dice) > 1:
        cited.append(rules.SEVERAL_DICE)
    return list(dict.fromkeys(cited))


def _format_pool(pool: Pool, contest: Contest, faces: Sequence[int] = ()) -> str:
    """Returns its value, modifiers and dice as a sum, with the score of any `faces` that were rolled."""
    dice = "D6" if pool.dice == 1 else f"{pool.dice} dice"
    if faces:
        source = "the die" if len(faces) == 1 else f"the dice ({', '.join(map(str, faces))})"
        dice = f"{score_dice(faces)} on {source}"
    terms = [f"{'-' if it.amount < 0 else '+'} {abs(it.amount)} {_name_modifier(it, contest)}" for it in pool.modifiers]
    return " ".join([str(pool.value), *terms]) + (f" + {dice}" if pool.dice else " with no dice")


def _name_modifier(modifier: Modifier, contest: Contest) -> str:
    if modifier.name is not None:
        return status_name(modifier.name)
    return {"aim": "aiming", "given": "modifier"}.get(modifier.source, f"{contest.cover} cover")


# The strike action in words, as far as the step that ended it.

TEMPLATES = {"blast3": '3" blast', "blast5": '5" blast', "flamer": "flamer"}
_DISADVANTAGES = {"rear": "attacked from the rear", "cover": "in cover", "risky_shot": "taking a risky shot"}
_MOST_ROLL_LINES = 3
NEAR_MISS = 0.25  # inches; a model this near to a template is one that somebody will ask about


def explain(ruling: Ruling, *, pending: bool = False) -> Explanation:
    """Returns a shot or a measurement in the players' words. Ids are as in the file, so what shows it must escape it.

    `pending` tells a shot's effects as what will be so, for players who have yet to apply them.
    """
    if not ruling.shot:
        return measurement.explain_measurement(ruling)
    words = ShotWords(ruling, pending)
    steps = list(words.explain_steps())
    if words.shot.outcome == "refused":
        steps.append(Step("Action", "plain", "Not spent.", rules=[rules.FREE_REFUSAL]))
    return Explanation(*words.give_verdict(), steps)


def tell_briefly(ruling: Ruling, footnotes: Sequence[str] = ()) -> list[str]:
    """Returns the verdict and the rolls in at most five lines, to be read out."""
    words = ShotWords(ruling)
    shot, lines = words.shot, []
    for exchange in shot.working.exchanges:
        roll = exchange.roll
        fate = f"hits {roll.target}{_describe_effect(exchange)}" if roll.hit else f"misses {roll.target}"
        lines.append(f"Strike {roll.strike_roll} against defence {roll.defence_roll} {fate}.")
    if not shot.rolls and (chances := (shot.template and shot.chances) or shot.chances_if_allowed):
        lines.append(f"{listed([f'{odds(it)} to hit {name}' for name, it in chances.items()])}.")
    if shot.working.doubt_die:
        lines.insert(0, f"The doubt roll is {shot.working.doubt_die}.")
    lines[_MOST_ROLL_LINES - 1 :] = [" ".join(lines[_MOST_ROLL_LINES - 1 :])]
    applies = shot.for_players and shot.outcome != "refused" and (shot.hits or not shot.rolls)
    last = [f"{name} has {dice} dice, but may buy none." for name, dice in words.count_dice_given_anyway().items()]
    last += [words.describe_the_players_part()] if applies else []
    return [*filter(None, [words.give_verdict()[0], *lines, " ".join([*last, "; ".join(footnotes)]).strip()])]


class ShotWords(MeasurementWords):
    def __init__(self, ruling: Ruling, pending: bool = False) -> None:
        assert ruling.shot and ruling.attack
        super().__init__(ruling)
        self.shot, self.attack, self.pending = ruling.shot, ruling.attack, pending

    def give_verdict(self) -> tuple[str, Tone]:
        shot, allowed = self.shot, f"{self.name_the_attacker()} can attack {self.whom}"
        if shot.outcome == "refused":
            return f"{self.who} cannot attack {self.whom}: {self._why_refused()}.", "no"
        if shot.outcome == "in_doubt":
            return f"In doubt: {allowed} on a D6 roll of {DOUBT_NEEDS} or more.", "doubt"
        if shot.outcome == "out_of_range":
            return f"{self.who} misses {self.whom}: {self.how_far_out()}.", "no"
        if shot.template:
            return self._give_template_verdict()
        if shot.working.doubt_die:
            allowed = f"{self.who} wins the doubt roll against {self.whom}"
        if not shot.rolls:
            return (
                f"{allowed}: {measurement.describe_cover(shot.cover)}, {odds(shot.chances[self.whom])} to hit.",
                "yes",
            )
        if not shot.hits:
            return f"{allowed}, but misses.", "yes"
        when = "once applied, " if self.pending else ""
        return f"{allowed}, and hits: {when}{self.whom} {self._describe_fate(self.whom)}.", "yes"

    def _give_template_verdict(self) -> tuple[str, Tone]:
        shot, weapon = self.shot, f"{self.who}'s {self.attack.id}"
        if not shot.in_range:
            weapon += " falls short and"
        if not shot.targets:
            return f"{weapon} catches nobody.", "no"
        if not shot.rolls:
            return f"{weapon} catches {listed(shot.targets, NAMES_IN_A_VERDICT)}.", "yes"
        if len(shot.targets) == 1:
            return f"{weapon} catches {shot.targets[0]}{', and hits' if shot.hits else ', but misses'}.", "yes"
        hit = listed(shot.hits, NAMES_IN_A_VERDICT) or "none"
        return f"{weapon} catches {len(shot.targets)} models, and hits {hit}.", "yes"

    def _describe_fate(self, name: str) -> str:
        now, (is_, has) = self.shot.after[name], _conjugate_is_and_has(self.pending)
        if now.health == 0:
            return f"{is_} out of action"
        gained = name_statuses(it for it in now.statuses if it not in self.table.models[name].statuses)
        left = f"{has} {now.health} Health left"
        if gained and now.health != self.table.models[name].health:
            return f"{left}, and {is_} {gained}"
        return f"{is_} {gained}" if gained else left

    def _why_refused(self) -> str:
        if barred := self._find_why_barred():
            return barred[0]
        if self.shot.reason in ("out_of_arc", "no_sight"):
            return self.how_far_outside() if self.shot.reason == "out_of_arc" else self.why_hidden()
        whys = {"out_of_action": f"{self.whom} is out of action", "needs_template": f"{self.attack.id} has no template"}
        return whys.get(self.shot.reason or "", "the doubt roll was lost")

    def _find_why_barred(self) -> tuple[str, Rule] | None:
        """Returns why the attacker may not strike at all, and the rule that says so; None if it may."""
        match self.shot.reason:
            case "out_of_action" if self.attacker.out_of_action:
                return f"{self.who} is out of action", rules.LEAVES_THE_TABLE
            case "knocked_down" | "stunned" as status:
                return f"{self.who} is {status_name(status)}", rules.WHO_MAY_STRIKE
            case "no_actions_left":
                return f"{self.who} has no actions left", rules.actions(self.table.conventions)
            case "mixed_attacks":
                other = "melee" if self.attack.counts_as == "ranged" else "ranged"
                return f"{self.who} has already made a {other} attack", rules.MIXED_ATTACKS
            case "second_ranged_action":
                return f"{self.who} has already made a ranged attack", rules.ONE_RANGED_ACTION
        return None

    def explain_steps(self) -> Iterator[Step]:
        shot = self.shot
        if barred := self._find_why_barred():
            yield Step("Attacker", "no", f"{barred[0]}.", rules=[barred[1]])
            return
        yield self._explain_declaration()
        yield from self.explain_off_the_board()
        if shot.reason in ("out_of_action", "needs_template"):
            return
        yield from measurement.explain_heights(self.ruling)
        yield self.explain_arc()
        if shot.reason != "out_of_arc":
            yield self.explain_sight()
        yield from self._explain_doubt()
        if shot.outcome == "refused":
            return
        yield self._explain_range()
        if self.target.model and (shot.outcome == "in_doubt" or self.whom in shot.targets):
            cover = self.explain_cover()
            whose = f"{self.whom}: {cover.finding[0].lower()}{cover.finding[1:]}"
            yield replace(cover, finding=whose) if shot.template else cover
        yield from self.explain_close_calls()
        if shot.template:
            yield self._explain_template(shot.template)
        if shot.targets or shot.outcome == "in_doubt":
            yield from self._explain_extra_dice()
        if shot.targets:
            yield explain_odds(shot, self.attack)
        if allowed := [f"{odds(chance)} to hit {name}" for name, chance in shot.chances_if_allowed.items()]:
            yield Step("Odds", "plain", f"If the roll is won: {listed(allowed)}.")
        yield from explain_rolls(shot, self.attack)
        if shot.hits:
            yield explain_effects(shot, self.attack, self.pending)
        if shot.for_players:
            yield Step("Card", "plain", self.describe_the_players_part())

    def describe_the_players_part(self) -> str:
        return f"For the players to apply: {'; '.join(self.shot.for_players)}."

    def count_dice_given_anyway(self) -> dict[str, int]:
        """Returns how many dice are rolled for each model that may buy none, where that is more than one."""
        options, disadvantaged = self.shot.working.options, self.shot.disadvantaged
        rolling = [name for name, reasons in disadvantaged.items() if name == self.who or "stunned" not in reasons]
        given = {name: options.strike_dice if name == self.who else options.defence_dice for name in rolling}
        return {name: dice for name, dice in given.items() if dice > 1}

    def _explain_extra_dice(self) -> Iterator[Step]:
        shot, lines = self.shot, []
        for name, friends in shot.working.risks.items():
            how = "is fighting" if is_foe(self.attacker, self.table.models[name]) else "is touching"
            lines.append(f"{name} {how} {listed(friends)}: a risky shot.")
        for name, reasons in shot.disadvantaged.items():
            why = listed([_DISADVANTAGES.get(it) or status_name(it) for it in reasons])
            dice = self.count_dice_given_anyway().get(name)
            anyway = f" The {dice} that the players give are rolled, as a card may allow them." if dice else ""
            lines.append(f"{why[0].upper()}{why[1:]}, so {name} may buy no extra dice.{anyway}")
        if lines:
            rule = rules.RISKY_SHOT if shot.working.risks else rules.DISADVANTAGED
            yield Step("Extra dice", "plain", lines[0], lines[1:], [rule])

    def _explain_declaration(self) -> Step:
        attack = self.attack
        profile = [attack.type, f"strike {attack.strike}"]
        if attack.template:
            profile.append(TEMPLATES[attack.template])
        if attack.strikes > 1:
            profile.append(counted(attack.strikes, "strike"))
        profile.append(f"damage {attack.damage}")
        if attack.status:
            profile.append(f"status {name_statuses(attack.status)}")
        step = Step("Attack", "plain", f"{attack.id}: {', '.join(profile)}.")
        if self.shot.reason == "out_of_action":
            return replace(step, tone="no", details=[f"{self._why_refused()}."], rules=[rules.LEAVES_THE_TABLE])
        if self.shot.reason == "needs_template":
            return replace(step, tone="no", details=["It has no template."], rules=[rules.NEEDS_TEMPLATE])
        if self.target.piece:
            aimed = f"It is aimed at {self.whom}, at {point(self.target.footprint.centre)}."
            return replace(step, details=[aimed], rules=[rules.NEAREST_POINT])
        return step

    def _explain_doubt(self) -> Iterator[Step]:
        shot, die = self.shot, self.shot.working.doubt_die
        if shot.working.limits.lost_doubt_roll:
            yield Step("Doubt", "no", "The roll for this target is already lost.", rules=[rules.LOST_DOUBT])
            return
        cited = self.cite_doubt()
        why = [self.why_in_doubt() if shot.doubtful else "The players declared doubt."]
        if shot.outcome == "in_doubt":
            yield Step("Doubt", "doubt", "Not rolled. What follows holds if the roll is won.", why, cited)
        elif shot.reason == "lost_doubt_roll":
            yield Step("Doubt", "no", f"Rolled {die}: lost.", why, [*cited, rules.DIE_DECIDES, rules.LOST_DOUBT])
        elif die is not None:
            yield Step("Doubt", "yes", f"Rolled {die}: won.", why, [*cited, rules.DIE_DECIDES])

    def how_far_out(self) -> str:
        distance = self.shot.distance
        if self.attack.range:
            return f"{format_against(distance, self.attack.range)[2]} out of range"
        if not self.ruling.is_on_one_level:
            return f"{measurement.describe_rise(self.shot.rise, ONE_LEVEL)}, out of reach"
        distance = self.ruling.distance_from_above
        nearer_limit = min(self.table.conventions.contact, REACH_ACROSS, key=lambda limit: abs(limit - distance))
        return f"{inches(distance, nearer_limit)} away, out of reach"

    def _explain_range(self) -> Step:
        shot = self.shot
        if self.attack.template == "flamer":
            return self._explain_flamer_range()
        finding, cited = self._describe_range_zero() if self.attack.range == 0 else self._describe_range()
        if not shot.in_range:
            cited.append(rules.FALLS_SHORT if self.attack.template else rules.OUT_OF_RANGE)
        slope = measurement.describe_slope(self.ruling) if self.attack.range else []
        cited += [rules.SLOPE] if slope else []
        return Step("Range", "yes" if shot.in_range else "no", finding, slope, cited)

    def _describe_range(self) -> tuple[str, list[Rule]]:
        distance, limit, difference = format_against(self.shot.distance, self.attack.range)
        if not self.shot.in_range:
            return f"{difference} out of range: {distance} away, and the range is {limit}.", [rules.DISTANCE]
        exactly = abs(self.shot.distance - self.attack.range) <= LENGTH
        cited = [rules.DISTANCE, rules.AT_RANGE] if exactly else [rules.DISTANCE]
        return f"In range: {distance} away, and the range is {limit}.", cited

    def _describe_range_zero(self) -> tuple[str, list[Rule]]:
        shot, contact = self.shot, rules.contact(self.table.conventions)
        wide = [contact] if contact.source == "house" else []
        if across := shot.working.reach.across:
            away = inches(self.ruling.distance_from_above, REACH_ACROSS)
            return f"In reach: {away} away, across {across}.", [rules.REACH_ACROSS, *wide]
        if shot.in_range:
            return "In reach: they touch.", [contact, rules.ONE_LEVEL] if shot.rise else [contact]
        if not self.ruling.is_on_one_level:
            return f"{self.how_far_out()}: range 0 needs them on one level.", [rules.ONE_LEVEL]
        return f"{self.how_far_out()}: range 0 needs them to touch.", [contact, rules.REACH_ACROSS]

    def _explain_flamer_range(self) -> Step:
        reach = self.shot.working.reach
        away = f"{inches(self.shot.distance, self.table.conventions.flamer.length)} away"
        cited = [rules.flamer(self.table.conventions), rules.FLAMER_RANGE]
        if reach.in_range:
            return Step("Range", "yes", f"In range: {away}, and under the flame.", rules=cited)
        return Step("Range", "no", f"{inches(reach.short_by)} beyond the flame: {away}.", rules=cited)

    def _explain_template(self, template: Template) -> Step:
        shot, cited = self.shot, [rules.UNDER_TEMPLATE, rules.TEMPLATE_ORDER]
        if template.kind == "flamer":
            finding = f"The flame runs from {point(template.origin)} towards {self.whom}."
        elif shot.in_range:
            finding = f"The {TEMPLATES[template.kind]} lands on {self.whom}."
            cited.insert(0, rules.BLAST_CENTRED)
        else:
            finding = f"The {TEMPLATES[template.kind]} falls short, at {point(template.centre)}"
            finding += f", {inches(template.feet)} up." if template.feet else "."
        under = [f"{name} (the attacker)" if name == self.who else name for name in shot.targets]
        details = [f"It catches {listed(under) or 'nobody'}."]
        for name, shields in shot.working.shielded.items():
            details.append(f"{name} is under it, but shielded by {listed(shields, NAMES_IN_A_VERDICT)}.")
        if shot.working.shielded:
            cited.append(rules.WALLS_SHIELD if self.table.conventions.walls_stop_templates else rules.FLOORS_SHIELD)
        if through := self.ruling.caught_through:
            details += [f"{name} is caught through {listed(it, NAMES_IN_A_VERDICT)}." for name, it in through.items()]
            details.append("If walls shield at your table, set 'walls_stop_templates: true' under 'conventions'.")
            cited.append(rules.NO_SHIELD)
        under_it = {*shot.targets, *shot.working.shielded, *self.ruling.off_the_templates_levels}
        near = ((apart, name) for apart, name in self.ruling.list_near_the_template(NEAR_MISS) if name not in under_it)
        details += [f"It misses {name} by {inches(apart)}." for apart, name in near]
        for name, rise in self.ruling.off_the_templates_levels.items():
            details.append(
                f"It passes {'under' if rise > 0 else 'over'} {name}, whose feet are {measurement.describe_rise(rise)}."
            )
        if self.ruling.off_the_templates_levels:
            cited.append(rules.TEMPLATE_LEVELS)
        return Step("Template", "plain", finding, details, cited)
