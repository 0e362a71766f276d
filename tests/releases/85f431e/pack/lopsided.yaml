# A table that is not fair: blue sets up behind the farm, and red in open fields with farther to go.
# Try giving red a barn of its own, and moving the strongbox towards the middle.
#
#   skirmish review scenarios/pack/lopsided.yaml --svg review.svg

name: Hollow Farm
board: {width: 36, depth: 36}

zones:
  fields:   {side: red, edge: south, depth: 6}
  farmyard: {side: blue, edge: north, depth: 6}

objectives:
  signpost:  {at: [18, 18]}
  strongbox: {at: [27, 23]}        # nothing makes up for this on red's half

terrain:
  lane:      {kind: open, line: [[0, 18], [36, 18]], width: 3}

  farmhouse: {kind: building, rect: {corner: [3, 25], size: [9, 4]}}
  barn:      {kind: building, rect: {corner: [16, 25], size: [8, 4.5]}}
  yard-wall: {kind: wall, line: [[24, 28], [33, 28], [33, 31]]}
  dovecote:  {kind: building, circle: {at: [14, 22], diameter: 3}}

  # Most of red's half gives cover, but hides nobody.
  hedge:     {kind: hedge, line: [[2, 14], [14, 14]], width: 0.75}
  fence:     {kind: fence, line: [[20, 14], [34, 14], [34, 8]]}
  haystack:  {kind: building, circle: {at: [24, 8], diameter: 3}}
  spinney:   {kind: woods, circle: {at: [7, 9], diameter: 5}}
