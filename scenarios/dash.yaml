# A dash across a yard, with every move measured. Bases are 1" across, so the figures can be worked by hand.
#
#   skirmish play scenarios/dash.yaml
#   skirmish check scenarios/dash.yaml

name: A dash across the yard
board: {width: 24, depth: 16}

terrain:
  wall:  {kind: wall, rect: {corner: [10, 0], size: [1, 10]}}
  copse: {kind: woods, rect: {corner: [4, 11], size: [2, 4]}}

models:
  runner: {at: [9.5, 7], base: 25.4, side: heroes}
  porter: {at: [2, 13], base: 25.4, side: heroes, move: 4.5, statuses: [knocked_down]}
  guard:  {at: [18, 7], base: 25.4, side: villains}

activations:
  - model: runner
    actions:
      - {move: {at: [11.5, 7]}}       # only 2" away, but the wall is between
      - {move: {at: [9.5, 10]}}
      - {move: {at: [11.5, 7]}}

  - model: porter
    actions:
      - {move: {at: [5, 13]}}         # not while he is down
      - {recover: knocked_down}
      - {move: {at: [5, 13]}}

cases:
  # 3" up, a quarter circle, 1" across, a quarter circle and 3" down. The base may overlap the wall by half a
  # millimetre, which saves 0.06".
  - {name: round the wall, from: runner, route: [11.5, 7], expect: {length: 8.51, moves: 2}}
  # Each inch of woods costs two.
  - {name: into the copse, from: porter, route: [5, 13], expect: {length: 3, cost: 4, moves: 1, crosses: {copse: 1}}}
  # A gap of a millimetre is still contact.
  - {name: up to the guard, from: runner, route: guard, place: {runner: {at: [12, 7]}}, expect: {length: 4.96, moves: 1}}
