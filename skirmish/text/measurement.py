"""Distance, arc, sight, cover, doubt and heights in words."""

from skirmish.geometry.tolerances import LENGTH, MILLIMETRE
from skirmish.tabletop.between import Between
from skirmish.tabletop.illustration import TAPE, Levels, Showing
from skirmish.tabletop.line_of_sight import WOODS_LIMIT
from skirmish.tabletop.model import SKY, STANDARD_HEIGHT, Model, Piece, Thing, is_foe
from skirmish.tabletop.position import KERB, get_whole_id
from skirmish.tabletop.ruling import FIGURE, Ruling
from skirmish.text import rules
from skirmish.text.explanation import Explanation, Rule, Step, Tone
from skirmish.text.figures import counted, degrees, inches, listed, millimetres, named, percent, point

# What heights add to a ruling, in words that a tape can check.

MOST_CLEARED = 3
NARROWLY = 0.5  # a line that passes a piece by more than this starts no argument


def explain_heights(ruling: Ruling) -> list[Step]:
    """Returns a step on where each of the two stands, if that bears on the ruling."""
    models = [it for it in (ruling.attacker, ruling.target.model) if it]
    unusual = [it for it in models if it.feet or it.is_lying or it.height != STANDARD_HEIGHT]
    if ruling.levels is None or not (unusual or ruling.target.feet):
        return []
    told = [_describe_posture(ruling.levels, model) for model in unusual]
    if ruling.target.model is None:
        told.append(f"The aim is at {named(ruling.target.name)}, {_describe_height(ruling.target.feet)}.")
    cited = [rules.LYING_DOWN] if any(it.is_lying for it in models) else [rules.HEIGHTS]
    return [Step("Heights", "plain", " ".join(told), rules=cited)]


def _describe_posture(levels: Levels, model: Model) -> str:
    piece, height = levels.table.find_piece_under(model), model.as_seen.height
    verb = "is lying down" if model.is_lying else "stands" if piece else "is"
    tall = "" if height == STANDARD_HEIGHT else f", and is {inches(height)} tall"
    return f"{model.id} {verb} {describe_footing(piece, model.feet)}{tall}."


def describe_footing(piece: Piece | None, feet: float) -> str:
    """Returns what a model stands on and how high, as in `on roof, 3" up`."""
    return f"on {piece.id}, {_describe_height(feet)}" if piece else _describe_height(feet)


def label_with_height(thing: Thing, in_full: bool = False) -> str:
    """Returns its name on a plan, with the height of a model's feet or a piece's top; an opening's only `in_full`."""
    if isinstance(thing, Model):
        return f"{thing.id}, {_describe_height(thing.feet)}" if thing.feet else thing.id
    if thing.top >= SKY or (thing.part_of and not in_full):
        return thing.id
    bottom = min(part.bottom for part in thing.parts)
    is_raised = bottom > 0 and thing.kind != "floor"
    return f"{thing.id}, {f'{inches(bottom)[:-1]}–' if is_raised else ''}{inches(thing.top)}"


def storey_heading(storey: int) -> str:
    return f"{counted(storey, 'floor')} up" if storey else "The ground, and roofs with no room under them"


def _describe_height(feet: float) -> str:
    return f"{inches(feet)} up" if feet else "on the table"


def describe_rise(rise: float, limit: float = 0.0) -> str:
    return f"{inches(abs(rise), limit)} {'higher' if rise > 0 else 'lower'}"


def describe_slope(ruling: Ruling) -> list[str]:
    if abs(rise := ruling.verdict.rise) <= LENGTH:
        return []
    return [f"That is along the slope: {inches(ruling.distance_from_above)} across, and {describe_rise(rise)}."]


def describe_what_shows(ruling: Ruling) -> list[str]:
    """Returns sentences on which part of a visible target shows, and what the best line passes over or under."""
    levels, course = ruling.levels, ruling.course
    if not (levels and course):
        return []
    told = [_describe_part_that_shows(ruling, levels.showing)] if levels.showing else []
    narrow = max(NARROWLY, 2 * ruling.table.conventions.tolerance)
    close = (it for it in levels.find_clearances(course) if abs(it[1]) <= narrow)
    cleared = sorted(close, key=lambda it: abs(it[1]))[:MOST_CLEARED]
    passes = [f"{_describe_clearance(room)} {piece.id}" for piece, room in cleared]
    return told + ([f"The best line passes {listed(passes)}."] if passes else [])


def _describe_clearance(room: float) -> str:
    return f"{inches(abs(room)) if abs(room) >= TAPE / 2 else 'just'} {'over' if room > 0 else 'under'}"


def _is_woods(thing: Thing) -> bool:
    return isinstance(thing, Piece) and thing.sight == "obscures"


def _describe_part_that_shows(ruling: Ruling, showing: Showing) -> str:
    (bottom, top, over, under), height = showing, ruling.target.top - ruling.target.feet

    if over and under:
        shows = f"It shows from {inches(bottom)} to {inches(top, bottom)} above its feet"
        gap = f"through an opening in {over.id}" if over.id == under.id else f"over {over.id} and under {under.id}"
        return f"{shows}." if _is_woods(over) or _is_woods(under) else f"{shows}, {gap}."
    if over:
        part = f"The top {inches(height - bottom)} of it" if height - bottom >= TAPE / 2 else "Only the very top of it"
    else:
        part = f"The lowest {inches(top)} of it" if top >= TAPE / 2 else "Only the very bottom of it"
    edge = over or under
    assert edge
    if _is_woods(edge):
        return f"{part} shows. {'Lower' if over else 'Higher'} lines cross too much woods."
    side, opening = ("over", "a sill in ") if over else ("under", "a lintel in ")
    return f"{part} shows {side} {opening if edge in ruling.table.thing(edge.id).parts[1:] else ''}{edge.id}."


def list_hiders(ruling: Ruling) -> list[str]:
    """Returns the names of what hides the target, or of just its edge."""
    edges = ruling.levels.list_edges_underfoot(ruling.hidden_by) if ruling.levels else []
    return [f"the edge of {name}" if name in edges else name for name in ruling.hidden_by]


# The steps of a measurement.

NAMES_IN_A_VERDICT = 3
MOST_BETWEEN = 5
USUAL_ARC = 180
NO_DOUBT = "It would still not be both in arc and visible, so there is no doubt roll."


def explain_measurement(ruling: Ruling) -> Explanation:
    words = MeasurementWords(ruling)
    note = "is out of action; this is measured at the place where it stood."
    steps = [Step("Note", "doubt", f"{name} {note}", rules=[rules.LEAVES_THE_TABLE]) for name in words.out_of_action]
    steps += [*words.explain_off_the_board(), *explain_heights(ruling)]
    steps += [words.explain_distance(), words.explain_arc(), words.explain_sight()]
    if ruling.verdict.doubtful:
        steps.append(Step("Doubt", "doubt", words.why_in_doubt(), rules=words.cite_doubt()))
    if ruling.target.model:
        steps.append(words.explain_cover())
    return Explanation(*words.give_verdict(), [*steps, *words.explain_between(), *words.explain_close_calls()])


class MeasurementWords:
    """The steps that a measurement and a shot share."""

    def __init__(self, ruling: Ruling) -> None:
        self.ruling, self.measured = ruling, ruling.verdict
        self.table, self.attacker, self.target = ruling.table, ruling.attacker, ruling.target
        self.who, self.whom = ruling.attacker.id, named(ruling.verdict.to)
        self.out_of_action = [it.id for it in (self.attacker, self.target.model) if it and it.out_of_action]

    def give_verdict(self) -> tuple[str, Tone]:
        measured = self.measured
        if not measured.visible:
            verdict = f"{self.who} cannot see {self.whom}: {self.why_hidden()}."
        elif not measured.in_arc:
            verdict = f"{self.who} is not facing {self.whom}: visible, but {self.how_far_outside()}."
        else:
            seen = f"a sliver of {self.whom}" if self.ruling.sliver else self.whom
            cover = f", {describe_cover(measured.cover)}" if self.target.model else ""
            verdict = f"{self.name_the_attacker()} can see {seen}: in arc, {self.how_far()} away{cover}."
        if measured.off_table:
            why = "That point is off the board"
            if gone := self.out_of_action:
                why = f"{listed(gone)} {'are' if len(gone) > 1 else 'is'} out of action, and off the table"
            return f"{why}. Measured all the same, {verdict}", "doubt"
        if measured.doubtful:
            return f"In doubt, so roll for it. As measured, {verdict}", "doubt"
        return verdict, "yes" if measured.visible and measured.in_arc else "no"

    def name_the_attacker(self) -> str:
        """Returns the start of a verdict, which tells of any leaning, as in `spy leans out of the window, and`."""
        return f"{self.who} {self._describe_leaning()}, and" if self.measured.leans else self.who

    def _describe_leaning(self) -> str:
        piece = self.ruling.firing_position and self.ruling.firing_position.piece
        if not piece:
            return "leans over the edge" if self.attacker.elevation is None else "leans out"
        opening = {"window": "window", "door": "doorway"}.get(piece.kind)
        return f"leans out of the {opening}" if opening else f"leans over {piece.id}"

    def explain_off_the_board(self) -> list[Step]:
        board = self.table.board
        if board is None or self.target.model or "to" not in self.measured.off_table:
            return []
        size = f"{inches(board.width)} by {inches(board.depth)}"
        return [Step("Note", "doubt", f"That point is off the board, which is {size}.")]

    def how_far(self) -> str:
        """Returns the distance, rounded so as not to mislead about the nearest range that the attacker has."""
        distance = self.measured.distance
        ranges = [self.table.attacks[name].range for name in self.attacker.attacks]
        return inches(distance, min([self.table.conventions.contact, *ranges], key=lambda limit: abs(limit - distance)))

    def explain_distance(self) -> Step:
        finding, slope = f"{self.how_far()}.", describe_slope(self.ruling)
        cited = [rules.DISTANCE, rules.SLOPE] if slope else [rules.DISTANCE]
        if self.target.piece:
            finding = f"{self.how_far()} to the nearest point of {self.whom}, {point(self.target.footprint.centre)}."
            cited.append(rules.NEAREST_POINT)
        return Step("Distance", "plain", finding, slope, cited)

    def how_far_outside(self) -> str:
        return f"{degrees(self.ruling.outside_arc)} outside the arc"

    def explain_arc(self) -> Step:
        is_behind = self.measured.from_rear and not self.ruling.shot
        rear = [f"{self.who} is to the rear of {self.whom}."] if is_behind else []
        if self.attacker.facing is None:
            return Step("Arc", "yes", f"In arc: {self.who} has no facing.", rear, [rules.NO_FACING])
        rule = rules.ARC if self.attacker.arc == USUAL_ARC else rules.own_arc(self.attacker.arc)
        if self.measured.in_arc:
            return Step("Arc", "yes", "In arc.", rear, [rule])
        return Step("Arc", "no", f"The nearest part of {self.whom} is {self.how_far_outside()}.", rear, [rule])

    def why_hidden(self) -> str:
        if (woods := self.ruling.least_woods) is not None:
            return f"{inches(woods, WOODS_LIMIT)} of woods in the way"
        lying = "lying down, and " if self.whom in self.ruling.hidden_by_lying else ""
        return f"{lying}hidden by {listed(list_hiders(self.ruling), NAMES_IN_A_VERDICT)}"

    def explain_sight(self) -> Step:
        finding, details, cited = self._describe_visible() if self.measured.visible else self._describe_hidden()
        if one_way := self.ruling.one_way:
            can = "cannot" if self.measured.visible else "can"
            details.append(f"Sight is one-way: {self.whom} {can} see {self.who}.")
        if self.ruling.could_see_by_leaning:
            details.append(f"{self.who} could see it by leaning.")
            cited.append(rules.NO_LEANING)
        elif self.ruling.seen_only_from_the_base:
            part = f"another part of {self.who}" if self.ruling.levels else f"the edge of {self.who}'s base"
            details.append(f"It can be seen from {part}, which 'sight_from: base' would allow.")
        if self.ruling.is_leaning:
            cited.append(rules.LEANS)
            if self.ruling.leans_by_wide_contact:
                cited.append(rules.contact(self.table.conventions))
        elif self.ruling.from_base:
            cited.append(rules.FROM_ALL_OVER if self.ruling.levels else rules.FROM_THE_BASE)
        elif one_way or not self.measured.visible:
            cited.append(rules.FROM_THE_TOP if self.ruling.levels else rules.FROM_THE_EYE)
        return Step("Sight", "yes" if self.measured.visible else "no", finding, details, cited)

    def _describe_visible(self) -> tuple[str, list[str], list[Rule]]:
        details, cited = describe_what_shows(self.ruling), [rules.SIGHT]
        if self.ruling.only_the_rim_shows:
            rim = "what is above the rim" if self.ruling.levels else "the rim"
            body = f"'body: {round(2 * FIGURE * self.target.footprint.inradius / MILLIMETRE, 1):g}mm'"
            advice = f"If the figure is narrower than its base, give it a 'body', such as {body}."
            details.append(f"Only {rim} of its base shows. {advice}")
            cited = [rules.RIM]
        if self.ruling.line_is_outside_arc:
            which = "Every line that passes" if self.ruling.seen_only_outside_arc else "The best line"
            details.append(f"{which} ends outside {self.who}'s front arc, though another part of {self.whom} is in it.")
            cited.append(rules.ARC_APART)
        woods = self.measured.woods or 0.0
        in_woods = woods > LENGTH and bool(self.ruling.through)
        if self.measured.line and (in_woods or not self._all_shows()):
            start, end = map(point, self.measured.line)
            if self.ruling.levels and (up := self.measured.line_heights):
                start, end = f"{start}, {inches(up[0])} up,", f"{end}, {inches(up[1])} up"
            details.append(f"The best line runs from about {start} to {end}.")
        if in_woods:
            details.append(f"It crosses {self._describe_woods(woods)}; no line has less.")
            cited += self._cite_woods_rules()
        pieces = [it for it in self.ruling.passed_over if isinstance(it, Piece)]
        if hills := [it.id for it in pieces if it.sight == "crests"]:
            details.append(f"The line passes over {listed(hills)}, which one of them is on.")
            cited.append(rules.HILLS)
        if self.target.model and (smaller := [it.id for it in self.ruling.passed_over if isinstance(it, Model)]):
            details.append(f"The line passes over {listed(smaller)}, too small to hide {self.whom}.")
            cited.append(rules.SCREENS)
        if self.target.model and (smoke := [it.id for it in pieces if it.is_smoke]):
            details.append(f"They touch, so {listed(smoke)} does not hide it.")
            cited.append(rules.SMOKE)
        if self.target.piece and get_whole_id(self.target.piece) in map(get_whole_id, self.ruling.passed_over):
            cited.append(rules.ONE_WALL)
        return self._describe_share_seen(), details, cited

    def _all_shows(self) -> bool:
        return round(self.measured.showing, 3) == 1

    def _describe_share_seen(self) -> str:
        showing, silhouette = self.measured.showing, self.measured.silhouette
        if self.measured.leans:
            return f"Visible when {self.who} {self._describe_leaning()}."
        if self.ruling.from_base and not self.ruling.openings:
            return f"Visible from part of {self.who}'s base, though not from its centre."
        if self.target.model is None:
            return "Visible."
        if percent(silhouette) != percent(showing):
            width = "its whole width" if self._all_shows() else f"{percent(showing)} of its width"
            shows = f"{percent(silhouette)} of {self.whom} shows, across {width}"
        elif self._all_shows():
            shows = "its whole width shows"
        else:
            shows = f"{percent(showing) if showing else 'under 1%'} of its width shows"
        return f"Visible{', but only a sliver' if self.ruling.sliver else ''}: {shows}."

    def _describe_hidden(self) -> tuple[str, list[str], list[Rule]]:
        hidden_by = self.ruling.hidden_by
        details, cited = [], [rules.SIGHT]
        if lying := self.ruling.hidden_by_lying:
            details.append(f"It would show if {listed(lying)} stood up.")
        elif growth := self.ruling.levels and self.ruling.levels.growth:
            details.append(f"{inches(growth)} taller, and it would show.")
        if (woods := self.ruling.least_woods) is not None:
            details.append(f"Even the best line crosses {self._describe_woods(woods)}.")
            cited += self._cite_woods_rules()
        if screens := [self.table.models[name] for name in hidden_by if name in self.table.models]:
            cited.append(rules.SCREENS if self.target.model else rules.POINT_SCREENS)
            if any(model.is_lying or not is_foe(self.attacker, model) for model in screens):
                cited.append(rules.ANY_SCREEN)
            if self.ruling.has_heights and any(map(self.ruling.has_no_top, screens)):
                cited.append(rules.NO_TOP)
        pieces = [self.table.terrain[name] for name in hidden_by if name in self.table.terrain]
        if any(piece.is_smoke for piece in pieces):
            cited.append(rules.SMOKE)
        if woods is None and any(map(_is_woods, pieces)):
            cited.append(rules.WOODS)
        if any(piece.sight == "crests" for piece in pieces):
            cited.append(rules.HILLS)
        if joined := self.ruling.meeting_the_target:
            advice = "To aim at another part of it, give a point as the target."
            details.append(f"The nearest point of {self.whom} is where it meets {listed(joined)}. {advice}")
            cited.append(rules.NEAREST_POINT)
        together = " together" if len(hidden_by) > 1 else ""
        even = f", even when {self.who} {self._describe_leaning()}" if self.ruling.is_leaning else ""
        return f"Hidden by {listed(list_hiders(self.ruling))}{together}{even}.", details, cited

    def _describe_woods(self, depth: float) -> str:
        return f"{inches(depth, WOODS_LIMIT)} of woods ({listed(self.ruling.through)})"

    def _cite_woods_rules(self) -> list[Rule]:
        return [rules.WOODS, rules.WOODS_ADD_UP] if len(self.ruling.through) > 1 else [rules.WOODS]

    def explain_cover(self) -> Step:
        measured, conventions = self.measured, self.table.conventions
        finding = f"{measured.cover.title()}, from {listed(measured.cover_from)}."
        limit, short = conventions.cover_gap, "short of touching" if conventions.cover_within is None else "from"
        details = [
            f"{self.whom} is {inches(gap, limit)} ({millimetres(gap, limit)}) {short} {thing.id}, "
            f"which would give {thing.cover} cover."
            for thing, gap in self.ruling.nearly_cover
        ]
        cited = [rules.COVER]
        if details or self.ruling.gap_to_cover > rules.USUAL.widest_contact:
            cited.append((rules.contact if conventions.cover_within is None else rules.cover_within)(conventions))
        if could := self.ruling.could_give_cover:
            details.append(f"{listed(could)} would give cover, if the file gave it a key such as 'cover: hard'.")
        if could or any(name in self.table.models for name in measured.cover_from):
            cited.append(rules.MODEL_COVER)
        if measured.cover == "none" and (kerbs := self.ruling.kerbs):
            details += [f"{it.id} rises only {inches(it.top - self.target.feet, KERB)} above its feet." for it in kerbs]
            cited.append(rules.KERB)
        elif self.ruling.is_covered_from_below:
            cited.append(rules.KERB)
        if shared := self.ruling.shared_cover:
            details.append(f"They are in contact, and both stand in {listed(shared)}.")
            cited.append(rules.SHARED_COVER)
        return Step("Cover", "plain", "None." if measured.cover == "none" else finding, details, cited)

    def explain_between(self) -> list[Step]:
        """Returns a step with the gaps from the two to each piece between them, if there are any."""
        nearest: dict[str, Between] = {}  # a house is told once, by the first of its parts
        for each in self.measured.between:
            nearest.setdefault(self.table.terrain[each.id].entry, each)
        told = [
            f"{it.id}: {inches(it.from_attacker)} from {self.who}, and {inches(it.from_target)} from {self.whom}."
            for it in nearest.values()
        ]
        if rest := told[MOST_BETWEEN:]:
            told[MOST_BETWEEN:] = [f"And {len(rest)} more, which --json lists."]
        return [Step("Between", "plain", told[0], told[1:])] if told else []

    def cite_doubt(self) -> list[Rule]:
        return [rules.DOUBT, rules.tolerance(self.table.conventions)] if self.measured.doubtful else [rules.DOUBT]

    def why_in_doubt(self) -> str:
        tolerance = inches(self.table.conventions.tolerance)
        if self.ruling.woods_in_doubt and self.measured.in_arc:
            return f"The woods are within the tolerance, {tolerance}, of the {inches(WOODS_LIMIT)} that blocks sight."
        calls = [call for call in self.measured.close_calls if call in ("arc", "sight")] or ["ruling"]
        return f"A measurement that is out by {tolerance} could change the {listed(calls)}."

    def explain_close_calls(self) -> list[Step]:
        """Returns a step on the close calls that the doubt step has not already told of, if there are any."""
        told = ("arc", "sight") if self.measured.doubtful else ()
        calls = [call for call in self.measured.close_calls if call not in told]
        if not calls:
            return []
        changes = listed(["whether it is in range" if call == "range" else f"the {call}" for call in calls])
        finding = f"A measurement that is out by {inches(self.table.conventions.tolerance)} could change {changes}."
        cited = [rules.CLOSE_CALL] if {"cover", "range"} & set(calls) else []
        details = [NO_DOUBT] if {"arc", "sight"} & set(calls) else []
        return [Step("Close call", "doubt", finding, details, cited)]


def describe_cover(cover: str) -> str:
    return "no cover" if cover == "none" else f"in {cover} cover"
