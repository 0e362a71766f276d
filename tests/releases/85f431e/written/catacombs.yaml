# A dungeon on a grid, with doors and behaviour tables. Try:
#   skirmish hostiles scenarios/catacombs.yaml --close cell --brief --svg turn.svg --out next.yaml
name: The catacombs

# A full stop is floor and # is wall. Squares are named as in a spreadsheet, with a1 at the top left.
grid: |
  ....#.......
  ....#..##...
  .......##...
  ....#.......
  ##.#####.###
  ......#.....
  ............
  ......#.....

# Each thin wall and each door lies between two squares that share a side. These fence off the bottom right corner.
walls: [[k6, k7], [l6, l7], [j8, k8]]
doors:
  vault: {between: [j7, k7], open: false}
  cell: {between: [d3, e3], open: true}
  stairs: {between: [c5, c6], open: false}

profiles:
  skeleton:
    group: skeletons     # one behaviour roll serves them all
    size: small
    move: 2
    health: 2
    weapon: {type: melee, dice: [d6], damage: 1/2}   # 1 on a success, and 2 on a critical
    actions: {hold: []}
    behaviour: {1-2: hold, 3-9: advance, 10-12: charge}

heroes:
  hunter: {at: c3, defence: d8}
  scholar: {at: b7, defence: d6, wounds: 0, grievous: 4}   # two more points and she is out
  knight: {at: i6, defence: d12, grievous: 1}

hostiles:
  skeleton-1: {at: f2, profile: skeleton}
  skeleton-2: {at: g4, profile: skeleton}
  archer:
    at: j2
    size: small
    move: 3
    weapon: {type: ranged, dice: [d8], damage: 1/2}
    actions: {skirmish: [weapon, move, weapon]}   # besides advance and charge
    behaviour: {1-9: advance, 10-12: skirmish}
  ogre:
    at: c6
    size: large
    move: 2
    health: 5
    weapon: {type: melee, dice: [d8, d8], damage: 2/4}   # the better die counts
    actions: {frenzy: [move, weapon, weapon]}
    behaviour: {1-6: advance, 7-10: charge, 11-12: frenzy}
  ghoul: {at: l8, profile: skeleton, group: ghouls, health: 3}

cases:
  - name: no cutting the corner of a doorway
    note: From f2 the way is f3, e3, d3, so an Advance ends in the doorway, a step short.
    hostile: skeleton-1
    action: advance
    expect: {route: [f2, f3, e3], targets: []}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: a Charge gets beside the hunter, by the fewest steps
    hostile: skeleton-1
    dice: [11, success, fail]
    expect: {action: charge, ends: [d3], damage: 1, heroes: {hunter: {wounds: 1}}}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: the second skeleton goes a step further to join the first
    hostile: skeleton-2
    action: charge
    place: {skeleton-1: {at: d2}, archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
    expect: {route: [g4, f3, e3, d3, d2], targets: [hunter]}
  - name: the archer finds the one square that sees through the gap
    note: j1, j2 and j3 are all 2 steps away. From j1 the line to i6 touches a corner of i3, and from j3 one of j5.
    hostile: archer
    action: advance
    expect: {ends: [j2], targets: [knight]}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: the ogre goes for the scholar, 3 away, and not the knight, 4 away
    hostile: ogre
    action: advance
    expect: {ends: [c6, c7, c8], targets: [scholar]}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: the chance that she falls
    note: >
      The better of two d8 is a critical 7/16 of the time and a success 5/16. She is out on 2 damage: after a critical
      unless she rolls one too (7/16 x 5/6), and after a success if she fails (5/16 x 4/6).
    hostile: ogre
    action: advance
    expect: {chance_out: 55/96}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: with her out of action, the second blow of a frenzy has no target
    hostile: ogre
    choose: c7
    dice: [12, fail, success, fail]
    expect: {action: frenzy, route: [e7, d7, c7], damage: 2, heroes: {scholar: {grievous: 4, out: true}}}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: the ghoul is shut in, and no hostile opens a door
    hostile: ghoul
    action: charge
    expect: {route: [l8], targets: []}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: let out, it takes the door squarely
    note: The step from k8 to j7 would touch the end of a thin wall, so the only way is by k7.
    hostile: ghoul
    action: advance
    doors: {vault: open}
    expect: {route: [l8, k7, j7], targets: [knight]}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
  - name: with the cell closed, the skeleton turns to the knight
    note: The hunter has no route. Only i5 is beside the knight on this side, and that is 5 steps, by g3, g4, h4, i4.
    hostile: skeleton-1
    action: charge
    doors: {cell: closed}
    expect: {ends: [i4], targets: []}
    place: {archer: {at: l1}, ogre: {at: e7}, scholar: {wounds: 1, grievous: 3}, knight: {grievous: 0}}
