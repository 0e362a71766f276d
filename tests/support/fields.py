"""Small tables to review, worked by hand.

On the 8" by 12" field each zone is 2" deep, so it has two rows of 8 spots, at x = 0.5 to 7.5. A standard base has a
radius of 12.5 mm.
"""

import math

RADIUS = 12.5 / 25.4
CORNER_TO_CORNER = math.hypot(7, 11) - 2 * RADIUS

FIELD = """\
board: {width: 8, depth: 12}
zones:
  south: {side: red, edge: south, depth: 2}
  north: {side: blue, edge: north, depth: 2}
"""
# 4" from red's spot at (3.5, 1.5), and 5" from blue's at (3.5, 10.5).
WELL = "objectives:\n  well: {at: [3.5, 5.5]}\n"
# 2" from red's, and 7" from blue's.
NEAR_WELL = "objectives:\n  well: {at: [3.5, 3.5]}\n"
# It shuts in the 4 spots west of x = 2 of a red zone that is made of two, and leaves the 10 east of x = 3 in the open.
PENNED = """\
board: {width: 8, depth: 12}
zones:
  pen: {side: red, rect: {corner: [0, 0], size: [2, 2]}}
  south: {side: red, rect: {corner: [3, 0], size: [5, 2]}}
  north: {side: blue, edge: north, depth: 2}
terrain:
  fold: {kind: wall, line: [[0, 2.5], [2.5, 2.5], [2.5, 0]]}
"""
# A wall taller than a model hides the ground, but not red's 4 spots on the hut's roof.
ROOFED = f"""{FIELD}\
terrain:
  wall: {{kind: wall, line: [[0, 6], [8, 6]], height: 1.5}}
  hut: {{kind: building, rect: {{corner: [0, 0], size: [2, 2]}}, height: 4}}
"""
