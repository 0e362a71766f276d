"""What a file's `activations` tell the models to do, and where it says so."""

from typing import NamedTuple

from skirmish.files.io import Where
from skirmish.tabletop.changes import Move
from skirmish.tabletop.model import Spot
from skirmish.tabletop.shot_options import ShotOptions


class AimAction(NamedTuple):
    where: Where


class MoveAction(NamedTuple):
    """Whether it ends somewhere legal depends on the game so far."""

    move: Move
    where: Where


class RecoverAction(NamedTuple):
    status: str
    where: Where


class AttackAction(NamedTuple):
    to: str | Spot
    options: ShotOptions
    dice: tuple[int, ...] | None
    seed: int | None
    card: bool
    where: Where


Action = AimAction | MoveAction | RecoverAction | AttackAction


class Activation(NamedTuple):
    model: str
    actions: tuple[Action, ...]
    where: Where
