"""The shortest way for an upright cylinder, round things and over them. It is asked through these names alone."""

from skirmish.geometry.routes.course import ObstacleCourse, grown
from skirmish.geometry.routes.finding import Goal, Starts, lengths_to, shortest
from skirmish.geometry.routes.pinches import Pinch, pinch
from skirmish.geometry.routes.ways import Way

__all__ = ["Goal", "ObstacleCourse", "Pinch", "Starts", "Way", "grown", "lengths_to", "pinch", "shortest"]
