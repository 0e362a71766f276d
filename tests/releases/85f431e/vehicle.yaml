# An armoured car and a van on the airfield. A vehicle has a rectangular `hull` instead of a base:
# range runs from its edge, sight from its centre, and it hides anything that is no larger.
#
#   skirmish shot scenarios/vehicle.yaml armoured-car van --seed 1 --svg van.svg

name: Ambush at the airfield
board: {width: 36, depth: 24}

terrain:
  runway: {kind: open, line: [[0, 12], [36, 12]], width: 6}
  hangar: {kind: building, rect: {at: [18, 20], size: [10, 6]}}
  fuel-tank: {kind: building, circle: {at: [14, 4.5], diameter: 4}}
  wire: {kind: fence, line: [[24, 1], [24, 7], [33, 7]]}

attacks:
  cannon:  {type: ranged, range: 30, strike: 10, damage: 2}
  nose-gun: {type: ranged, range: 18, strike: 8, strikes: 2}
  pistol:  {type: ranged, range: 12, strike: 7}

models:
  # The turret turns all the way round; the van's gun is fixed behind its grille.
  armoured-car: {at: [6, 12], facing: east, hull: [5, 2.5], arc: 360, side: army, defence: 12, health: 5, attacks: [cannon]}
  corporal:     {at: [14, 12], facing: east, side: army, defence: 9, attacks: [pistol]}
  van:          {at: [24, 12], facing: north, hull: [4.5, 2.25], arc: 90, side: thieves, defence: 10, health: 4, attacks: [nose-gun]}
  mastermind:   {at: [27, 12], facing: west, side: thieves, defence: 10, health: 3, attacks: [pistol]}
  # The drone is a small thing on a wide stand, and only its `body` can be seen.
  drone:        {at: [28, 19], base: 40, body: 15, side: thieves, defence: 9}

cases:
  - name: range runs from hull to hull, and a man on foot hides no van
    from: armoured-car
    to: van
    expect: {distance: 14.375, visible: true, showing: 1}

  - name: the van hides the mastermind
    from: corporal
    to: mastermind
    expect: {visible: false, blocked_by: [van]}

  - name: the fixed gun cannot fire to the side
    from: van
    to: armoured-car
    attack: nose-gun
    expect: {visible: true, in_arc: false, outcome: refused, reason: out_of_arc}

  - name: the turret can fire behind it
    from: armoured-car
    to: van
    attack: cannon
    place: {armoured-car: {facing: west}}
    dice: [3, 4]
    expect: {in_arc: true, chances: {van: 7/12}, hits: [van], after: {van: {health: 2}}}
