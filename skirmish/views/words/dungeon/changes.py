"""What the heroes did before the hostiles' turn, in words."""

from skirmish.dungeon.position import Position
from skirmish.dungeon.things import Hostile
from skirmish.views.words.dungeon import rules
from skirmish.views.words.explanation import Step


def change_steps(before: Position, after: Position) -> list[Step]:
    """Nothing, if the two are alike."""
    doors, was = after.board.doors, before.models
    hurt = [it for it in after.hostiles.values() if it.hurt != before.hostiles[it.id].hurt]
    swung = [name for name in doors if doors[name] != before.board.doors[name]]
    told = {
        "Moved": [f"{it.id} goes to {it.at}." for it in after.models.values() if it.at != was[it.id].at],
        "Doors": [f"{name} is {'opened' if doors[name].open else 'closed'}." for name in swung],
        "Hurt": [f"{it.id} {health_text(it)}." for it in hurt],
    }
    cited = {"Hurt": [rules.SLAIN] * any(it.off_board for it in hurt)}
    return [Step(title, "plain", its[0], its[1:], cited.get(title, ())) for title, its in told.items() if its]


def health_text(hostile: Hostile) -> str:
    """It follows a hostile's name."""
    return "is slain" if hostile.off_board else f"has {hostile.health - hostile.hurt} of {hostile.health} health left"
