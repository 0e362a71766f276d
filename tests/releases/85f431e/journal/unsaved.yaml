# The rulebook's example of sight. A gunman faces several minions. Minion A stands behind the bases
# of the front ones and cannot be targeted. Minion B is round a corner but partly visible, and can.
#
#   skirmish shot scenarios/rulebook.yaml gunman minion-b --seed 1 --svg ruling.svg

name: The rulebook's example
board: {width: 24, depth: 18, background: background-a3d30ab7a2.png}      # inches, from the bottom left corner

terrain:
  warehouse: {kind: building, rect: {at: [9.5, 13.5], size: [5, 5]}}

attacks:
  pistol: {type: ranged, range: 12, strike: 8}
  punch:  {type: melee, strike: 7}

profiles:
  minion: {side: villains, defence: 8, attacks: [punch]}

models:
  gunman:      {at: [4, 8], facing: east, side: heroes, defence: 10, health: 3, attacks: [pistol]}
  # A tape cannot show that two things touch, so `touching` says it.
  front-left:  {at: [2, 2], facing: west, profile: minion}
  corporal: {at: [9, 8.484251969], facing: west, profile: minion}
  minion-a:    {at: [11.5, 8], facing: west, profile: minion}
  minion-b:    {at: [12.5, 11.3], facing: gunman, profile: minion, touching: warehouse}

cases:
  - name: minion A is hidden behind the front minions
    from: gunman
    to: minion-a
    expect: {visible: false, blocked_by: [front-left, corporal]}

  - name: minion B shows round the corner, which gives him cover
    from: gunman
    to: minion-b
    expect: {visible: true, showing: 0.39, distance: 8.126, cover: hard, cover_from: [warehouse]}

  - name: a shot at minion A is refused, and costs nothing
    from: gunman
    to: minion-a
    attack: pistol
    expect: {outcome: refused, reason: no_sight, action_spent: false}

  - name: a strike roll that equals the defence roll hits
    from: gunman
    to: minion-b
    attack: pistol
    dice: [3, 5]                   # defence 8 + 2 for cover + 3, against strike 8 + 5
    expect: {chances: {minion-b: 5/18}, hits: [minion-b], after: {minion-b: {health: 0}}}

  - name: one step behind the warehouse, minion B is safe
    from: gunman
    to: minion-b
    place: {minion-b: {at: [13, 12.5]}}
    expect: {visible: false, blocked_by: [warehouse]}
  - {name: gunman to minion-b, from: gunman, to: minion-b, attack: pistol, dice: [6, 1], only_placed: true, place: {gunman: {at: [4, 8], facing: 0, health: 3, statuses: []}, minion-b: {at: [12.492125984, 11.3], touching: warehouse, facing: 201.235891003, health: 1, statuses: []}}, expect: {in_arc: true, visible: true, cover: hard, distance: 8.127, outcome: strike, chances: {minion-b: 5/18}, hits: []}}
