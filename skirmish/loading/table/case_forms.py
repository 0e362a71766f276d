"""The shape of cases and activations, and of the open table's whole file."""

from dataclasses import Field
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from pydantic import create_model

from skirmish.dice import MOST_DICE
from skirmish.document.spelling import as_word
from skirmish.document.tree import Node, Scalar
from skirmish.loading.expectations import Chance
from skirmish.loading.forms import Around, Form, Handler, Info, optional, required
from skirmish.loading.sections import Listed, Named
from skirmish.loading.table import forms
from skirmish.loading.table.forms import CoverWord, SightFromWord, TemplateWord
from skirmish.loading.table.statuses import Status, Statuses
from skirmish.loading.table.values import (
    DiceCount,
    Faces,
    Facing,
    IdOrPoint,
    Length,
    Points,
    Rise,
    Share,
    TwoNumbers,
    Waypoints,
)
from skirmish.loading.values import (
    Boolean,
    Count,
    DoorState,
    Format,
    Id,
    Ids,
    Seed,
    Text,
    Whole,
    list_of,
    one_of,
    whole,
)
from skirmish.table.options import MODIFIERS
from skirmish.table.shots import Outcome, Reason

CloseCalls = Annotated[tuple[str, ...], list_of(one_of("close call", ["arc", "sight", "cover", "range"]))]
Ends = Annotated[tuple[str, ...], list_of(one_of("end of a line", ["from", "to"]))]


class TemplateForm(Form):
    called = "an expected template"
    example = "{kind: blast3, centre: [10, 10]}"

    kind: TemplateWord | None = None
    centre: TwoNumbers | None = None


class RollForm(Form):
    called = "an expected roll"
    example = "{target: guard, hit: true}"

    target: Id | None = None
    cover: CoverWord | None = None
    defence_dice: Faces | None = None
    defence_roll: Whole | None = None
    strike_dice: Faces | None = None
    strike_roll: Whole | None = None
    hit: Boolean | None = None


class AfterForm(Form):
    called = "an expected condition"
    example = "{health: 1, statuses: [stunned]}"

    health: Count | None = None
    statuses: Statuses | None = None


class EndsForm(Form):
    """The keys that the JSON of every ruling has."""

    from_: Id | None = None
    to: IdOrPoint | None = None


class RoutedForm(EndsForm):
    """The keys of `route`'s JSON."""

    length: Length | None = optional("Of the shortest route; null if there is none.")
    moves: Count | None = optional("How many moves the route takes; null if there is none.")
    route: Waypoints | None = optional("Its points in order, each [x, y, feet]; null if there is none.")
    crosses: Named[Length] | None = optional("How far the centre travels through each piece.")


class MeasuredForm(EndsForm):
    """The keys of `measure`'s JSON."""

    distance: Length | None = optional("Edge to edge.")
    in_arc: Boolean | None = None
    visible: Boolean | None = None
    doubtful: Boolean | None = None
    line: Points | None = optional("The two ends of the sight line; null if hidden.")
    woods: Length | None = optional("Inches of woods on that line; null if hidden.")
    blocked_by: Ids | None = optional("Ids that must be among those that hide the target.")
    showing: Share | None = optional("How much of the target shows, from 0 to 1.")
    cover: CoverWord | None = None
    cover_from: Ids | None = optional("The pieces that give the cover.")
    close_calls: CloseCalls | None = None
    off_table: Ends | None = optional("Which of from and to is out of action, or off the board.")
    rise: Rise | None = optional("The target's feet less the attacker's.")
    line_heights: TwoNumbers | None = optional("The heights of the sight line's two ends; null if hidden.")


class ExpectForm(RoutedForm, MeasuredForm):
    """Keys of the JSON of `measure`; of `shot` if the case has an attack; or of `route` if it has a route."""

    called = "an expected ruling"
    example = "{visible: true, cover: none}"
    nullable = frozenset({"line", "line_heights", "woods", "seed", "reason", "template", "length", "moves", "route"})

    attack: Id | None = None
    seed: Seed | None = None
    outcome: Annotated[str, one_of("outcome", get_args(Outcome))] | None = None
    reason: Annotated[str, one_of("reason to refuse", get_args(Reason))] | None = None
    action_spent: Boolean | None = None
    in_range: Boolean | None = None
    template: TemplateForm | None = None
    targets: Ids | None = optional("Those to be struck, in order.")
    chances: Named[Chance] | None = optional("Each target's chance of being hit by one strike, such as 7/12.")
    chances_out: Named[Chance] | None = optional("Each target's chance of being put out by the whole action.")
    chances_if_allowed: Named[Chance] | None = optional("In doubt, the chances that would follow a won roll.")
    rolls: Listed[RollForm] | None = None
    hits: Ids | None = None
    after: Named[AfterForm] | None = optional("Each target's health and statuses.")


class DiceForm(Form):
    dice: Faces | None = optional("The players' own dice in order: any doubt die, then defence before strike.")
    seed: Seed | None = optional("Rolls the same dice every time.")


def _choose_reader(choice: Field[Any]) -> Any:
    """Returns the type by which a file's value for this option of a shot is read."""
    if choice.type is bool:
        return Boolean
    return (
        DiceCount if choice.metadata["bounds"] == (0, MOST_DICE) else Annotated[int, whole(*choice.metadata["bounds"])]
    )


if TYPE_CHECKING:
    ShotForm = DiceForm
else:
    _keys = {it.name: (_choose_reader(it) | None, optional(it.metadata["about"])) for it in MODIFIERS}
    ShotForm = create_model("ShotForm", __base__=DiceForm, **_keys)


class CaseForm(ShotForm):
    called = "a case"
    example = "{from: gunman, to: minion, expect: {visible: true}}"
    mistaken: ClassVar = {"attacker": "from", "target": "to", "weapon": "attack", "move": "route", "path": "route"}
    either = ("to", "route")

    name: Text | None = optional("What the case shows.")
    from_: Id = required("The attacker, or the model that moves.")
    to: IdOrPoint | None = optional("A model, a piece of terrain, or [x, y]. Give this or route.")
    route: IdOrPoint | None = optional("Makes the case a route, to this model, piece of terrain or [x, y].")
    attack: Id | None = optional("Makes the case a shot, and not only a measurement.")
    sight_from: SightFromWord | None = optional("Overrides the convention for this case.")
    tolerance: Length | None = optional("Overrides the convention for this case.")
    place: Named[forms.ChangeForm] | None = optional("Keys of models, overridden for this case only.")
    only_placed: Boolean | None = optional("Takes every model off the table but the two and those that place names.")
    doors: Named[DoorState] | None = optional("Doors that are open or closed for this case only.")
    expect: ExpectForm | None = optional("What the ruling should be.")

    @property
    def end_key(self) -> str:
        """The key that names its other end."""
        return "to" if self.route is None else "route"


class MoveForm(Form):
    called = "a move"
    example = "{at: [6, 12], facing: north}"
    mistaken: ClassVar = {"to": "at"}

    at: forms.Position | None = optional("Where it ends.")
    facing: Facing | None = optional("Which way it then faces.")
    touching: Id | None = optional("A piece or a model that it ends in contact with.")
    stands_on: Id | None = optional("A piece that it ends on top of, such as an upper floor.")


class ActionForm(ShotForm):
    called = "an action"
    example = "aim, {move: {at: [6, 12]}}, {recover: stunned} or {attack: pistol, to: minion}"
    mistaken: ClassVar = {"target": "to", "weapon": "attack", "route": "move", "stand": "recover", "standup": "recover"}

    move: MoveForm | None = optional("Moves the model.")
    recover: Status | None = optional("Rids the model of this status. To stand up, it is knocked_down.")
    attack: Id | None = optional("The attack to make.")
    to: IdOrPoint | None = optional("A model, a piece of terrain, or [x, y].")
    card: Boolean | None = optional("A card or a gadget waives the activation's limits.")


def _aim_or_action(node: Node, as_action: Handler, info: Info) -> object:
    return "aim" if isinstance(node, Scalar) and as_word(node.text) == "aim" else as_action(node)


Action = Annotated[
    Literal["aim"] | ActionForm,
    Around(_aim_or_action, lambda action: {"anyOf": [{"const": "aim"}, action]}, ActionForm),
]


class ActivationForm(Form):
    called = "an activation"
    example = "{model: gunman, actions: [aim, {attack: pistol, to: minion}]}"
    mistaken: ClassVar = dict.fromkeys(["move", "recover"], "actions")

    model: Id = required("Who acts.")
    actions: Listed[Action] = required("In order: aim, {move: {at, facing}}, {recover: STATUS} or {attack, to}.")


class TableForm(Form):
    """An open table, measured in inches."""

    called = "a scenario"
    is_section = True
    example = "models: {spy: {at: [4, 12]}}"
    mistaken: ClassVar = {
        "table": "board",
        "title": "name",
        "weapons": "attacks",
        "units": "models",
        "tests": "cases",
        "move": "conventions",
        "deployment": "zones",
        "deploymentzones": "zones",
    }

    format: Format | None = optional("The version of the file format.")
    name: Text | None = optional("The scenario's title.")
    board: forms.BoardForm | None = optional("With no board, the table has no edge.")
    conventions: forms.ConventionsForm | None = optional("How the club plays what the rulebook leaves open.")
    terrain: Named[forms.PieceForm] | None = optional("The pieces of terrain, by id.")
    zones: Named[forms.ZoneForm] | None = optional("Where each side sets up, by id.")
    objectives: Named[forms.ObjectiveForm] | None = optional("The points to be reached, by id.")
    attacks: Named[forms.AttackForm] | None = optional("The attacks that models can have, by id.")
    profiles: Named[forms.ProfileForm] | None = optional("Keys that several models share, by id.")
    models: Named[forms.ModelForm] | None = optional("The models and vehicles, by id.")
    cases: Listed[CaseForm] | None = optional("Rulings for `skirmish check` to make and compare.")
    activations: Listed[ActivationForm] | None = optional("Actions for `skirmish play` to carry out.")
