# A table for skirmish to rule on. Change it to match yours, and try:
#
#   skirmish shot FILE spy guard --attack pistol --svg ruling.svg
#   skirmish shot FILE spy guard --attack grenade --dice ask
#   skirmish measure FILE spy sentry
#   skirmish measure FILE sniper spy --svg ruling.svg
#   skirmish validate FILE          (finds mistakes, and says how to mend them)
#
# Everything after a # is a comment. Indent with spaces, never with tabs.
# Lengths are inches unless they have a unit, such as 32mm or 2.5cm.
# A position is [x, y]: x from the table's left edge, y from its near edge.
# Describe only what matters to the shot.

name: The depot gate

board: {width: 24, depth: 18}     # leave this out for a table with no edge

conventions:
  # How far out your tape measure may be. If moving a model this far would
  # change arc or sight, the shot is in doubt and a die decides.
  tolerance: 0.1
  sight_from: eye                 # the base's centre; or base, for any part of it

# Kinds: building, wall   block sight, and give hard cover
#        woods, hedge     3" of them blocks sight; soft cover
#        barricade, ruin  hard cover
#        fence            soft cover
#        hill             blocks sight, unless one of the two stands on it
#        smoke            blocks sight, but models walk through it
#        rough, water     slow going, as woods and ruins are too
#        floor            a roof or a bridge to stand on; give its elevation
# A piece with a height can be seen over, and stood on. Models are 1.25" tall.
terrain:
  # A whole house, with its floor, its roof and its windows. at is its centre.
  depot: {kind: building, rect: {at: [11, 13], size: [5, 4]}, storeys: 2, windows: true, stairs: [12, 14]}
  copse:
    kind: woods
    circle: {at: [10, 3.5], diameter: 5}
  sandbags:
    kind: barricade
    line: [[13, 6.5], [13, 9.5]]              # or polygon: and a list of corners
    width: 0.5

attacks:
  pistol: {type: ranged, range: 12, strike: 8}
  grenade: {type: ranged, range: 8, strike: 8, template: blast3}   # blast5, flamer
  punch: {type: melee, strike: 7, damage: 0, status: stunned}

# What several models have in common. A base is its diameter in millimetres,
# or as in 60x35mm for an oval, or 25mm square.
profiles:
  minion: {base: 25, defence: 8, health: 1, attacks: [pistol, punch]}

models:
  spy:
    at: [5, 8]                    # the centre of the base
    facing: east                  # or degrees, or a model to face
    side: heroes
    base: 25
    defence: 10
    health: 3
    attacks: [pistol, grenade, punch]
  guard:
    at: [13.8, 8]
    touching: sandbags            # a tape cannot show contact, so say it
    facing: spy
    side: villains
    profile: minion
  sentry:
    at: [14.5, 15.5]
    facing: south
    side: villains
    profile: minion
  sniper:
    at: [9, 11.5]
    stands_on: depot              # its roof; upstairs is depot.storey-2
    facing: spy
    side: villains
    profile: minion

# Rulings that you have agreed. To see that they still hold: skirmish check FILE
cases:
  - name: the guard is behind the sandbags
    from: spy
    to: guard
    expect: {visible: true, cover: hard}
  - name: the depot hides the sentry
    from: spy
    to: sentry
    expect: {visible: false, blocked_by: [depot]}
