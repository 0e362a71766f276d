"""What heights add to a ruling, in words that a tape can check."""

from skirmish.geometry.tolerances import LENGTH
from skirmish.table.levels import TAPE, Levels, Showing
from skirmish.table.ruling import Ruling
from skirmish.table.things import SKY, STANDARD_HEIGHT, Model, Piece, Thing
from skirmish.views.words import rules
from skirmish.views.words.explanation import Step
from skirmish.views.words.figures import counted, inches, listed, named

MOST_CLEARED = 3


def heights_step(ruling: Ruling) -> list[Step]:
    """Where each of the two stands, if that bears on the ruling."""
    levels, target = ruling.levels, ruling.target
    if levels is None:
        return []
    aim = (
        _standing(levels, target.model) if target.model else f"The aim is at {named(target.name)}, {_up(target.feet)}."
    )
    return [Step("Heights", "plain", f"{_standing(levels, ruling.attacker)} {aim}", rules=[rules.HEIGHTS])]


def _standing(levels: Levels, model: Model) -> str:
    piece = levels.table.under(model)
    tall = "" if model.height == STANDARD_HEIGHT else f", and is {inches(model.height)} tall"
    return f"{model.id} {'stands' if piece else 'is'} {footing(piece, model.feet)}{tall}."


def footing(piece: Piece | None, feet: float) -> str:
    return f"on {piece.id}, {_up(feet)}" if piece else _up(feet)


def marked(thing: Thing, in_full: bool = False) -> str:
    """Its name on a plan, with the height of a model's feet or of a piece's top. An opening has that only `in_full`."""
    if isinstance(thing, Model):
        return f"{thing.id}, {_up(thing.feet)}" if thing.feet else thing.id
    if thing.top >= SKY or (thing.part_of and not in_full):
        return thing.id
    bottom = min(part.bottom for part in thing.parts)
    is_raised = bottom > 0 and thing.kind != "floor"
    return f"{thing.id}, {f'{inches(bottom)[:-1]}–' if is_raised else ''}{inches(thing.top)}"


def storey_name(storey: int) -> str:
    return f"{counted(storey, 'floor')} up" if storey else "The ground, and roofs with no room under them"


def _up(feet: float) -> str:
    return f"{inches(feet)} up" if feet else "on the table"


def up_or_down(rise: float, limit: float = 0.0) -> str:
    return f"{inches(abs(rise), limit)} {'higher' if rise > 0 else 'lower'}"


def slope(ruling: Ruling) -> list[str]:
    if abs(rise := ruling.verdict.rise) <= LENGTH:
        return []
    return [f"That is along the slope: {inches(ruling.distance_from_above)} across, and {up_or_down(rise)}."]


def what_shows(ruling: Ruling) -> list[str]:
    """Of a target that is visible."""
    levels, course = ruling.levels, ruling.course
    if not (levels and course):
        return []
    told = [_part_that_shows(ruling, levels.showing)] if levels.showing else []
    cleared = sorted(levels.cleared(course), key=lambda it: abs(it[1]))[:MOST_CLEARED]
    passes = [f"{_room(abs(room))} {'over' if room > 0 else 'under'} {piece.id}" for piece, room in cleared]
    return told + ([f"The best line passes {listed(passes)}."] if passes else [])


def _room(length: float) -> str:
    return inches(length) if length >= TAPE / 2 else "just"


def _is_woods(thing: Thing | None) -> bool:
    return isinstance(thing, Piece) and thing.sight == "obscures"


def _part_that_shows(ruling: Ruling, showing: Showing) -> str:
    (bottom, top, over, under), height = showing, ruling.target.top - ruling.target.feet

    def past(thing: Thing | None, edge: str) -> str:
        assert thing
        return f"{edge} in {thing.id}" if thing in ruling.table.thing(thing.id).parts[1:] else thing.id

    if over and under:
        if any(map(_is_woods, (over, under))):
            return f"It shows from {inches(bottom)} to {inches(top, bottom)} above its feet."
        gap = f"through an opening in {over.id}" if over.id == under.id else f"over {over.id} and under {under.id}"
        return f"It shows from {inches(bottom)} to {inches(top, bottom)} above its feet, {gap}."
    if over:
        part = f"The top {inches(height - bottom)} of it" if height - bottom >= TAPE / 2 else "Only the very top of it"
        if _is_woods(over):
            return f"{part} shows. Lower lines cross too much woods."
        return f"{part} shows over {past(over, 'a sill')}."
    part = f"The lowest {inches(top)} of it" if top >= TAPE / 2 else "Only the very bottom of it"
    if _is_woods(under):
        return f"{part} shows. Higher lines cross too much woods."
    return f"{part} shows under {past(under, 'a lintel')}."


def hiders(ruling: Ruling) -> list[str]:
    """The names of what hides the target, or of just its edge."""
    edges = ruling.levels.edges(ruling.hidden_by) if ruling.levels else []
    return [f"the edge of {name}" if name in edges else name for name in ruling.hidden_by]


def if_taller(ruling: Ruling) -> list[str]:
    growth = ruling.levels and ruling.levels.growth
    return [f"{inches(growth)} taller, and it would show."] if growth else []
