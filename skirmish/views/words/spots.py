"""What `vantage` and `threats` both say: where a spot is, the way there, and how fine the search for it was."""

from collections.abc import Sequence

from skirmish.analysis.stances import CONTACT_SPACING
from skirmish.geometry.routes import Way
from skirmish.table.position import Table
from skirmish.table.things import Model
from skirmish.views.words.directions import climbing, facing_words, place_words
from skirmish.views.words.figures import inches, listed
from skirmish.views.words.rolls import status_name

MOST_NAMED = 12


def barred(names: Sequence[str], reason: str) -> str:
    """A sentence on why these cannot strike."""
    is_, has = ("are", "have") if names[1:] else ("is", "has")
    why = f"{has} no attacks" if reason == "no_attacks" else f"{is_} {status_name(reason)}"
    return f"{listed(names, MOST_NAMED)} {why}."


def in_moves(moves: int) -> str:
    return "one move" if moves == 1 else f"{moves} moves"


def how_it_gets_there(model: Model, there: Model, way: Way, longest: float) -> str:
    """A clause. A route that is over `longest` by less than it is measured to must not read as too far."""
    if way.points[1:]:
        return f"after moving {inches(min(way.length, longest), longest)}{climbing(way)}"
    return "from where it stands" if there.facing == model.facing else "after turning on the spot"


def stance(table: Table, there: Model) -> str:
    return place_words(table, there) + ("" if there.facing is None else f", facing {facing_words(there.facing)}")


def how_fine(table: Table, spacing: float) -> list[str]:
    told = [
        f"Spots come from a search, every {inches(spacing)} in the open and every {inches(CONTACT_SPACING)} in contact "
        "with the target or with cover. A smaller place could be missed."
    ]
    return told + ["A spot that would need the doubt roll does not count."] * bool(table.conventions.tolerance)
