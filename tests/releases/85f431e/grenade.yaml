# A commando lobs a grenade at the guards round a checkpoint, with a hostage among them.
# Every base under the template is struck: friends too, and those that he cannot see.
#
#   skirmish shot scenarios/grenade.yaml commando sergeant --seed 1 --svg blast.svg

name: Grenade at the checkpoint
board: {width: 24, depth: 18}

terrain:
  road:      {kind: open, line: [[0, 9], [24, 9]], width: 5}
  guardroom: {kind: building, rect: {at: [15, 14.5], size: [4, 3]}}
  sandbags:  {kind: barricade, line: [[11, 9.9], [11, 12.5]], width: 0.5}

attacks:
  grenade: {type: ranged, range: 8, strike: 8, template: blast3}
  rifle:   {type: ranged, range: 24, strike: 7}

profiles:
  guard: {side: guards, facing: west, defence: 8, attacks: [rifle]}

models:
  commando: {at: [4, 9], facing: east, side: raiders, defence: 10, health: 3, attacks: [grenade]}
  sergeant: {at: [12, 9], profile: guard, defence: 9, health: 2}
  sentry:   {at: [11.8, 10.6], profile: guard, touching: sandbags}
  hostage:  {at: [12.6, 7.6], side: raiders, defence: 7}
  radioman: {at: [13.6, 9], profile: guard}
  driver:   {at: [14.6, 7.2], profile: guard}
  captain:  {at: [20, 9], profile: guard, defence: 10, health: 3}

cases:
  - name: everyone under the blast is a target, nearest first
    from: commando
    to: sergeant
    attack: grenade
    expect:
      template: {kind: blast3, centre: [12, 9]}
      targets: [sentry, sergeant, hostage, radioman]
      chances: {sentry: 5/18, sergeant: 5/12, hostage: 13/18, radioman: 7/12}

  - name: each has his own rolls, and his own cover
    from: commando
    to: sergeant
    attack: grenade
    dice: [3, 4, 2, 5, 6, 1, 4, 4]       # defence, then strike, for each in turn
    expect: {hits: [sergeant, radioman], after: {sergeant: {health: 1}, radioman: {health: 0}}}

  - name: the radioman can be caught in a blast, but not aimed at
    from: commando
    to: radioman
    attack: grenade
    expect: {outcome: refused, reason: no_sight, blocked_by: [sergeant]}

  - name: a throw at the ground spares the hostage
    from: commando
    to: [11.5, 10]
    attack: grenade
    expect: {outcome: strike, targets: [sentry, sergeant]}

  - name: from too far away it falls short
    from: commando
    to: sergeant
    attack: grenade
    place: {commando: {at: [1, 9]}}
    expect: {in_range: false, action_spent: true, template: {centre: [9.492, 9]}, targets: []}
