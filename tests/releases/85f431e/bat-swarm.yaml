# The rulebook's example of hostiles moving. Try:
#   skirmish hostiles scenarios/bat-swarm.yaml zombie bats --action advance --no-roll --svg bats.svg
name: The zombie and the bat swarm

# Each space, with those that are adjacent to it. A link goes both ways, so it is given once.
spaces:
  crypt: [door, aisle]
  door: [cell]
  aisle: [left, right]
  left: [chapel, porch]
  right: [vault]
  porch: [graveyard]

heroes:
  hunter: {at: cell, defence: d8}
  scholar: {at: chapel, defence: d6, wounds: 1}
  knight: {at: vault, defence: d12}

# They act in this order.
hostiles:
  brute:                 # large, so it fills the only space beside the hunter
    at: door
    size: large
    move: 1
    weapon: {type: melee, dice: [d8], damage: [2, 3]}   # 2 on a success, 3 on a critical
    behaviour: {1-12: advance}
  zombie:
    at: graveyard
    size: small
    move: 2
    weapon: {type: melee, dice: [d6], damage: [1, 1]}
    behaviour: {1-10: advance, 11-12: charge}
  bats:
    at: crypt
    size: small
    move: 3
    weapon: {type: melee, dice: [d6], damage: [1, 2]}
    behaviour: {1-8: advance, 9-12: charge}

cases:
  - name: the zombie walks straight to the scholar
    hostile: zombie
    action: advance
    expect: {route: [graveyard, porch, left], targets: [scholar]}
  - name: had the bats gone first, the leader would choose
    note: The hunter is 2 away with no room beside him. The scholar and the knight are both 3 away.
    hostile: bats
    action: advance
    expect: {ends: [left, right], targets: [scholar, knight]}
  - name: after the zombie, the bats must join it
    hostile: bats
    action: advance
    place: {zombie: {at: left}}
    expect: {ends: [left], targets: [scholar]}
  - name: their odds against the scholar
    note: >
      Each d6 has 4 fails, a success and a critical. 2 damage takes a critical and a failed defence: 1/6 x 4/6.
      1 damage takes a success and a fail, or a critical and a success: 4/36 + 1/36.
    hostile: bats
    action: advance
    expect: {target: scholar, chances: {0: 3/4, 1: 5/36, 2: 1/9}, chance_out: 0}
  - name: two points make her wound grievous and give her another
    hostile: bats
    action: advance
    dice: [critical, fail]
    expect: {damage: 2, heroes: {scholar: {wounds: 1, grievous: 1}}}
