"""The cheapest way for an upright cylinder, round things and over them. It is asked through these names alone."""

from skirmish.geometry.pathfinding.chokepoints import Chokepoint, find_chokepoint
from skirmish.geometry.pathfinding.obstacles import ObstacleCourse, Prisms, Stairs, grow_shapes
from skirmish.geometry.pathfinding.shortest_path import Goal, ShortestPathTree, Starts, Way, find_cheapest_way

__all__ = [
    "Chokepoint",
    "Goal",
    "ObstacleCourse",
    "Prisms",
    "ShortestPathTree",
    "Stairs",
    "Starts",
    "Way",
    "find_cheapest_way",
    "find_chokepoint",
    "grow_shapes",
]
