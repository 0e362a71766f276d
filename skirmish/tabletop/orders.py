"""What a file's `activations` tell the models to do, and where it says so."""

from dataclasses import dataclass

from skirmish.files.io import Where
from skirmish.tabletop.changes import Move
from skirmish.tabletop.model import Spot
from skirmish.tabletop.shot_options import ShotOptions


@dataclass(frozen=True)
class AimAction:
    where: Where


@dataclass(frozen=True)
class MoveAction:
    """Whether it ends somewhere legal depends on the game so far."""

    move: Move
    where: Where


@dataclass(frozen=True)
class RecoverAction:
    status: str
    where: Where


@dataclass(frozen=True)
class AttackAction:
    to: str | Spot
    options: ShotOptions
    dice: tuple[int, ...] | None
    seed: int | None
    card: bool
    where: Where


Action = AimAction | MoveAction | RecoverAction | AttackAction


@dataclass(frozen=True)
class Activation:
    model: str
    actions: tuple[Action, ...]
    where: Where
