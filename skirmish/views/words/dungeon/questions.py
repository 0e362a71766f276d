"""What the leader is asked."""

from skirmish.dungeon.choices import Tie
from skirmish.views.words.figures import either


def question(tie: Tie) -> str:
    (first, heroes), *others = tie.ends.items()
    if not others:
        return f"Whom does {tie.hostile} attack ({options(tie)}; Enter for {heroes[0]})?"
    aim = f", to attack {either(heroes)}" if heroes and _ends_allow_the_same(tie) else ""
    return f"Where does {tie.hostile} end{aim} ({options(tie)}; Enter for {first})?"


def options(tie: Tie) -> str:
    """Every one, however many. Ends say whom they allow it to attack, unless that is the same for all."""
    (_, heroes), *others = tie.ends.items()
    if not others:
        return either(heroes)
    if _ends_allow_the_same(tie):
        return either(list(tie.ends))
    return ", or ".join(f"{end} to attack {either(its) or 'nobody'}" for end, its in tie.ends.items())


def _ends_allow_the_same(tie: Tie) -> bool:
    first, *others = tie.ends.values()
    return all(heroes == first for heroes in others)
