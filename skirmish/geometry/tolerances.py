"""Every tolerance, in inches unless it says otherwise."""

from typing import NamedTuple

MILLIMETRE = 1 / 25.4

# A length this near to a limit counts as equal to it.
LENGTH = 1e-6

# Footprints whose areas differ by less than this fraction are equally large.
AREA = 1e-9

# How far an oval's outline strays from a true ellipse. The rules allow 0.002, and a gap may be between two of them.
OVAL = 0.001

# Blockers and screens are grown by TOUCH, which closes every seam. The rules let a line touch at
# anything from 5e-7 to 5e-5. Edges run on past a corner by at most MITRE times the growth, so nothing
# that is CLEAR of a shape is touched by it.
TOUCH = 4e-6
MITRE = 2.0
CLEAR = 1e-5

# Woods are grown by enough to close a seam that rounding opened, and too little to add to their depth.
WOODS_SEAM = 1e-9

# A line must get this far into a piece to pass through its interior.
INTERIOR = 1e-7

# Lines that stay this near to each other all the way are one line, so a narrower gap is no opening.
HAIR = 1e-8

# A fan of lines that skims a corner or a circle misses it by this, to be surely on one side.
GRAZE = 3e-8

# Lines to a point may stray this far from it, so that they can run along either side of an edge.
POINT = 2e-7

# A template's lines are judged from this far out, so that a touch where they start does not count.
START = 1e-4

# How near the least depth of woods is found along one fan of lines. The rules ask for 0.001.
WOODS_DEPTH = 0.0008

# What the spacing of fans round each base may add to that. With both bases, the rules ask for 0.01.
WOODS_RIM = 0.004


class Leeway(NamedTuple):
    """With heights, a line may be missed if it clears things by less than this, or has less woods to spare."""

    sideways: float
    upwards: float
    woods: float


# From the eye, and from the base. The rules allow 0.001 and 0.01 of clearance, and 0.004 and 0.05 of woods.
LEEWAY = Leeway(0.0004, 0.0005, 0.003), Leeway(0.003, 0.005, 0.04)

# The most of a body's width that may stay unsorted between showing and hidden. The rules allow 0.005.
SHOWING = 0.004

# How nearly the share of a silhouette that shows is found.
SILHOUETTE = 0.02

# Depths of woods that differ by less than this differ only by rounding.
ROUNDING = 1e-9

# Radians of room for rounding, when things are sorted by angle.
ANGLE = 1e-9

# Stands in for zero in a divisor.
NOTHING = 1e-100

# A route may come this much too near to a thing, or stray so far from its floor. The rules allow 0.005 in its length.
STRAY = 3e-4

# Between outlines that must not meet, such as a wall's and the line from which it is climbed.
MARGIN = 1e-5
