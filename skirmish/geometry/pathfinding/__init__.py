"""The shortest way for an upright cylinder, round things and over them. It is asked through these names alone."""

from skirmish.geometry.pathfinding.astar import Way
from skirmish.geometry.pathfinding.chokepoints import Chokepoint, find_chokepoint
from skirmish.geometry.pathfinding.obstacles import ObstacleCourse, grow_shapes
from skirmish.geometry.pathfinding.shortest_path import Goal, Starts, find_shortest_way, measure_ways_to

__all__ = [
    "Chokepoint",
    "Goal",
    "ObstacleCourse",
    "Starts",
    "Way",
    "find_chokepoint",
    "find_shortest_way",
    "grow_shapes",
    "measure_ways_to",
]
