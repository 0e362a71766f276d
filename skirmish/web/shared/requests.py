"""What a player may do to the shared table."""

from typing import Annotated, Literal

from pydantic import Field

from skirmish.web.editing import AnyChange
from skirmish.web.messages import Message, Modifiers, Spot

Token = Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]


class Pick(Message):
    """`either` takes whichever part is free, the attacker's first."""

    do: Literal["attacker", "target", "either"]
    id: str | Spot


class Choose(Modifiers):
    """Only what is given changes. An `attack` of None only measures."""

    do: Literal["choose"]
    attack: str | None = None


class Throw(Message):
    do: Literal["roll", "enter_dice", "die", "back_a_die", "clear_dice"]
    face: Annotated[int, Field(ge=1, le=6)] = 1


class Settle(Message):
    """Apply the shot's result, or keep its ruling as a case."""

    do: Literal["apply", "keep_case"]


class Retype(Message):
    """`text` was made from `base`, and whatever has changed on the table since then stays."""

    do: Literal["retype"]
    text: str
    base: str


class Begin(Message):
    """Another table in the place of this: the file called `name`, or with no `text`, an empty one."""

    do: Literal["begin"]
    text: str | None = None
    name: Annotated[str, Field(max_length=255)] = ""


class Filing(Message):
    """`over` is the stamp of a file that the player has agreed to overwrite. `resume` accepts work that was kept."""

    do: Literal["save", "revert", "keep_both", "resume"]
    over: str | None = None
    as_utf8: bool = False


class Travel(Message):
    do: Literal["undo", "redo"]


class CallMe(Message):
    do: Literal["call_me"]
    name: Annotated[str, Field(max_length=200)]


AnyRequest = AnyChange | Settle | Pick | Choose | Throw | Retype | Begin | Filing | Travel | CallMe


class Submission(Message):
    """One with the `id` of an earlier one is not made twice. Those of one `run` are undone together.

    `table`, `seen` and `shot` are the key, the revision and the shot's number that the page showed.
    """

    table: str
    player: Token
    id: Token
    seen: int
    shot: int | None = None
    run: Annotated[str, Field(max_length=400)] | None = None
    change: Annotated[AnyRequest, Field(discriminator="do")]
