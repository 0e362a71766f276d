# A fair table. Half of it is drawn, and the other half is that half turned about the centre.
#
#   skirmish review scenarios/pack/fair.yaml

name: Market Cross
board: {width: 36, depth: 36}

zones:
  south: {side: red, edge: south, depth: 6}
  north: {side: blue, copy: south, mirror: point}

objectives:
  cross: {at: [18, 18]}
  well:  {at: [6, 15]}             # each side has one nearer to it, by the same amount
  cart:  {at: [30, 21]}

terrain:
  inn:      {kind: building, rect: {corner: [3, 7], size: [8, 4]}}
  smithy:   {kind: building, rect: {corner: [15, 8], size: [7, 4]}}
  yard:     {kind: wall, line: [[26, 4], [26, 7], [33, 7]]}
  orchard:  {kind: woods, circle: {at: [28, 13], diameter: 6}}
  stall:    {kind: building, rect: {corner: [10.5, 14], size: [4, 2.5]}}
  barrels:  {kind: barricade, line: [[2, 17], [6, 17]], width: 0.5}

  granary:  {copy: inn, mirror: point}
  bakery:   {copy: smithy, mirror: point}
  pound:    {copy: yard, mirror: point}
  copse:    {copy: orchard, mirror: point}
  booth:    {copy: stall, mirror: point}
  crates:   {copy: barrels, mirror: point}
