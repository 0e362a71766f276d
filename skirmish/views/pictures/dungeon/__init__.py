"""Pictures of a board of spaces."""

from skirmish.views.pictures.dungeon.pages import board_picture, measurement_picture, turns_picture

__all__ = ["board_picture", "measurement_picture", "turns_picture"]
