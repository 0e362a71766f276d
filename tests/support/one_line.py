"""The rules of sight for a single line, written plainly and sharing no code with the kernel."""

import math

import shapely

from tests.support.boards import Disc


def inside(shape, start, end):
    """The stretches of the line from start through end, and beyond, that lie in the shape: (from, to) in inches."""
    length = math.dist(start, end)
    ux, uy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    if isinstance(shape, Disc):
        dx, dy = shape.centre[0] - start[0], shape.centre[1] - start[1]
        along, square = dx * ux + dy * uy, shape.radius**2 - (dx * uy - dy * ux) ** 2
        return [(along - math.sqrt(square), along + math.sqrt(square))] if square > 0 else []
    line = shapely.LineString([(start[0] + far * ux, start[1] + far * uy) for far in (-10, length + 10)])
    parts = [part for part in shapely.get_parts(shape.core.intersection(line)) if part.length]
    distances = [[(x - start[0]) * ux + (y - start[1]) * uy for x, y in part.coords] for part in parts]
    return [(min(each), max(each)) for each in distances]


class Line:
    """The line through two points, as a sight line from the attacker to the target model."""

    def __init__(self, table, attacker, target, start, end):
        self.table, self.attacker, self.target, self.ends = table, attacker, target, (start, end)
        leaves, meets = inside(attacker.shape, start, end), inside(target.shape, start, end)
        self.joins = bool(leaves and meets and inside(target.body, start, end)) and sum(leaves[0]) < sum(meets[0])
        if self.joins:
            self.end = meets[0][0]
            self.start = min(leaves[0][1], self.end)
            self.judged = shapely.MultiPoint([self._at(self.start), self._at(self.end)]).convex_hull

    def _at(self, distance):
        (x, y), (far_x, far_y) = self.ends
        share = distance / math.dist(*self.ends)
        return x + share * (far_x - x), y + share * (far_y - y)

    def clearance(self, shape):
        return self.judged.distance(shape.core) - shape.radius

    def stoppers(self):
        for piece in self.table.terrain.values():
            eyes = (shapely.Point(self.attacker.at), shapely.Point(self.target.at))
            stood_on = any(eye.distance(piece.shape.core) <= piece.shape.radius + 1e-9 for eye in eyes)
            if piece.sight == "blocks" or (piece.sight == "crests" and not stood_on):
                yield piece.id, piece.shape
        for other in self.table.models.values():
            large_enough = other.shape.area >= self.target.shape.area - 1e-9
            if large_enough and other.id not in (self.attacker.id, self.target.id):
                yield other.id, other.shape

    def touches(self, within):
        return {name for name, shape in self.stoppers() if self.clearance(shape) <= within}

    def depth_in(self, shapes):
        total, reached = 0.0, self.start
        near = [shape for shape in shapes if self.clearance(shape) <= 0]
        for enter, leave in sorted(stretch for shape in near for stretch in inside(shape, *self.ends)):
            total += max(0.0, min(leave, self.end) - max(enter, reached))
            reached = max(reached, leave)
        return total

    def woods(self):
        return self.depth_in([piece.shape for piece in self.table.terrain.values() if piece.sight == "obscures"])


def point_in(shape, rng, inset=0.0):
    """A random point of a footprint, more often near its edge."""
    angle = rng.uniform(0, math.tau)
    distance = (shape.rim_distance(angle) - 3 * inset) * rng.random() ** 0.2
    return shape.centre[0] + distance * math.cos(angle), shape.centre[1] + distance * math.sin(angle)


def sampled(table, attacker, target, rng, count, inset=0.0):
    for _ in range(count):
        from_base = table.conventions["sight_from"] == "base"
        start = point_in(attacker.shape, rng, inset) if from_base else attacker.at
        line = Line(table, attacker, target, start, point_in(target.body, rng, inset))
        if line.joins:
            yield line


def fan(table, attacker, target, count):
    """Evenly spread lines from the eye across the whole body."""
    (x, y), body = attacker.at, target.body
    heading = math.atan2(body.centre[1] - y, body.centre[0] - x)
    if isinstance(body, Disc):
        last = math.asin(body.radius / math.dist(attacker.at, body.centre))
        first = -last
    else:
        turns = [math.remainder(math.atan2(b - y, a - x) - heading, math.tau) for a, b in body.corners]
        first, last = min(turns), max(turns)
    far = math.dist(attacker.at, body.centre)
    for number in range(count):
        angle = heading + first + (last - first) * (number + 0.5) / count
        yield Line(table, attacker, target, (x, y), (x + far * math.cos(angle), y + far * math.sin(angle)))
