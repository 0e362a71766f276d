# Imported from a Universal VTT map. Lengths are inches, from the bottom left corner.
# Made 3 walls and 1 closed door.
# No joint needed closing.
format: 1
name: crypt
board: {width: 10, depth: 8}

# To add models, take the # off the next three lines, and say where each one stands.
# models:
#   hero: {at: [2.5, 4], facing: east}
#   guard: {at: [7.5, 4], facing: hero}

terrain:
  # Doors, from the top of the map down. To open or close one, make its 'open' true or false.
  doorway-1:
    kind: wall
    width: 0.02
    line: [[5, 4], [5, 5]]
    openings: {door-1: {kind: door, open: false, from: 0, width: 1}}
  # Walls.
  wall-1: {kind: wall, width: 0.02, line: [[1, 7], [1, 1], [9, 1], [9, 7], [1, 7]]}
  wall-2: {kind: wall, width: 0.02, line: [[5, 5], [5, 7]]}
  wall-3: {kind: wall, width: 0.02, line: [[5, 1], [5, 4]]}
