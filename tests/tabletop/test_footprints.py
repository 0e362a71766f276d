"""A footprint's core may have any number of sides, though a file gives only a point or a rectangle."""

import math
from dataclasses import replace

import numpy as np
import pytest

from skirmish.geometry.collision import measure_overlap
from skirmish.geometry.shapes import Disc, Footprint
from skirmish.geometry.visibility import Footprints

ELLIPSE = Footprint((0, 0), core_size=(4, 2), facing=90, sides=128)  # long from south to north
NEARLY = 0.002


def test_a_core_of_many_sides_measures_as_an_ellipse():
    assert ELLIPSE.area == pytest.approx(2 * math.pi, abs=NEARLY)
    assert ELLIPSE.bounds == pytest.approx((-1, -2, 1, 2))
    assert ELLIPSE.rim_distance(math.pi / 4) == pytest.approx(math.sqrt(8 / 5), abs=NEARLY)
    assert measure_overlap(ELLIPSE, replace(ELLIPSE, centre=(1.5, 0))) == pytest.approx(0.5)
    assert measure_overlap(ELLIPSE, Footprint.rectangle((0, 2.75), (2, 2), 0)) == pytest.approx(0.25)


def test_the_kernel_takes_cores_of_every_kind_together():
    each = Footprints.of([ELLIPSE, Disc((0, 0), 1), Footprint.rectangle((0, 0), (4, 2), 90)])
    chord = each.chord(np.full(3, 0.6 - 5j), np.full(3, 1j))
    assert chord.leave - chord.enter == pytest.approx([3.2, 1.6, 4], abs=2 * NEARLY)
    assert each.holds(np.full(3, 0.9 + 1.5j)).tolist() == [False, False, True]
    north_east = np.array([1 + 1j]) / math.sqrt(2)
    along = (each.farthest(north_east) * north_east.conj()).real.ravel()
    assert along == pytest.approx([math.sqrt(5 / 2), 1, 3 / math.sqrt(2)], abs=NEARLY)
    first, last = each.view(np.full(3, -2 + 0j))
    assert last - first == pytest.approx([2 * math.atan(2 / math.sqrt(3)), math.pi / 3, 2 * math.atan(2)], abs=NEARLY)
    assert np.bincount(each.outlines().thing)[[0, 2]].tolist() == [128, 4]
