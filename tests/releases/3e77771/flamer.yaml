# A trooper turns his flamer on the robots in a corridor of the secret base.
# The template starts at his base, narrow, and is widest at its far end.
#
#   skirmish shot scenarios/flamer.yaml trooper robot-2 --seed 1 --svg flamer.svg

name: Flamer in the corridor
board: {width: 20, depth: 14}
# The rulebook lets a template reach through walls. This club does not.
conventions: {walls_stop_templates: true}

terrain:
  north-wall: {kind: wall, line: [[2, 10], [18, 10]]}
  south-wall:
    kind: wall
    line: [[2, 6], [18, 6]]
    openings:
      hatch: {kind: door, from: 12, width: 2, open: true}
  crates: {kind: barricade, rect: {at: [8.5, 9.25], size: [1, 1.25]}}

attacks:
  flamer: {type: ranged, strike: 8, template: flamer, status: on_fire}
  claw:   {type: melee, strike: 8}

profiles:
  robot: {side: robots, base: 32, facing: west, defence: 9, health: 2, attacks: [claw]}

models:
  trooper:    {at: [3, 7.05], facing: east, side: army, defence: 9, health: 2, attacks: [flamer]}
  robot-1:    {at: [7, 7.9], profile: robot}
  robot-2:    {at: [10, 7.05], profile: robot}
  robot-3:    {at: [11.8, 8.2], profile: robot}
  robot-4:    {at: [14, 8], profile: robot}
  technician: {at: [10.5, 5.4], side: robots, defence: 7, touching: south-wall}

cases:
  - name: the flame catches three robots, and the wall shields the technician
    from: trooper
    to: robot-2
    attack: flamer
    expect: {in_range: true, template: {kind: flamer, centre: [10.442, 7.05]}, targets: [robot-1, robot-2, robot-3]}

  - name: a hit wounds a robot and sets it on fire
    from: trooper
    to: robot-2
    attack: flamer
    dice: [6, 1, 2, 5, 4, 4]
    expect: {hits: [robot-2], after: {robot-2: {health: 1, statuses: [on_fire]}}}

  - name: a target beyond the flame is not in range, but those on the way burn
    from: trooper
    to: robot-2
    attack: flamer
    place: {robot-2: {at: [16.5, 7.05]}}
    expect: {outcome: strike, in_range: false, targets: [robot-1, robot-3]}
