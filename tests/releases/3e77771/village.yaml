# Three agents close in on a ruined chapel, through an orchard and across a hedged lane.
# It shows woods, hedges, a hill, and walls with windows and doors.
#
#   skirmish shot scenarios/village.yaml agent sniper
#   skirmish draw scenarios/village.yaml --from sniper -o sniper.svg

name: The chapel at Little Marsh
board: {width: 36, depth: 24}

terrain:
  lane:    {kind: open, line: [[0, 11.5], [36, 11.5]], width: 1.8}
  barrow:  {kind: hill, circle: {at: [8, 20.5], diameter: 5}}
  orchard: {kind: woods, polygon: [[8, 3], [10, 1.5], [12, 3], [12, 9], [10, 10], [8, 9]]}
  yews:    {kind: woods, circle: {at: [33, 21], diameter: 4}}
  hedge:   {kind: hedge, line: [[15, 10], [34, 10]], width: 0.6}
  paddock: {kind: fence, line: [[30, 8], [30, 2], [35, 2]]}
  cottage: {kind: building, rect: {at: [18.5, 3], size: [4, 3], rotation: 10}}
  rubble:  {kind: ruin, polygon: [[26, 19], [28, 18.5], [29, 17], [30.8, 17], [30, 20], [26, 20.8]]}
  chapel:
    kind: wall
    line: [[26, 20], [20, 20], [20, 13], [30, 13], [30, 17]]    # the north-east corner has fallen
    openings:                      # `from` is inches along that line
      west-window:  {kind: window, from: 9, width: 1.5}
      porch:        {kind: door, from: 15, width: 1.5, open: true}
      south-window: {kind: window, from: 17.5, width: 1}
      vestry-door:  {kind: door, from: 20, width: 1.5}

attacks:
  rifle:  {type: ranged, range: 24, strike: 8}
  pistol: {type: ranged, range: 12, strike: 7, strikes: 2}

profiles:
  agent:   {side: agents, defence: 9, health: 2, attacks: [pistol]}
  cultist: {side: cult, defence: 8, attacks: [pistol]}

models:
  agent:   {at: [6, 16.25], facing: east, profile: agent, attacks: [rifle]}
  scout:   {at: [4, 6], facing: east, profile: agent}
  runner:  {at: [22.75, 6], facing: north, profile: agent}
  sniper:  {at: [20.7, 16.25], facing: west, profile: cultist, attacks: [rifle], touching: west-window}
  priest:  {at: [22.75, 18], facing: south, profile: cultist, health: 3}
  poacher: {at: [15, 6], facing: west, profile: cultist}
  lookout: {at: [32, 10.8], facing: south, profile: cultist, touching: hedge}

cases:
  - name: a window lets sight through and gives hard cover
    from: agent
    to: sniper
    attack: rifle
    expect: {visible: true, distance: 13.633, cover: hard, cover_from: [west-window], chances: {sniper: 5/18}}

  - name: four inches of orchard hide the poacher
    from: scout
    to: poacher
    expect: {visible: false, blocked_by: [orchard]}

  - name: from inside the orchard there are only two
    from: scout
    to: poacher
    place: {scout: {at: [9.5, 6]}}
    expect: {visible: true, woods: 2.008, cover: none}

  - name: over the hedge and through the open porch
    from: runner
    to: priest
    expect: {visible: true, showing: 1, woods: 0.6, cover: none}

  - name: a closed door is wall
    from: runner
    to: priest
    place: {runner: {at: [27.75, 6]}, priest: {at: [27.75, 16]}}
    expect: {visible: false, blocked_by: [vestry-door]}

  - name: the hedge covers the lookout who leans on it
    from: runner
    to: lookout
    place: {runner: {at: [32, 4]}}
    expect: {visible: true, cover: soft, cover_from: [hedge]}

  - name: the barrow hides what is beyond it
    from: agent
    to: poacher
    place: {agent: {at: [2, 20.5]}, poacher: {at: [14, 20.5]}}
    expect: {visible: false, blocked_by: [barrow]}

  - name: but not from a model on top
    from: agent
    to: poacher
    place: {agent: {at: [8, 20.5]}, poacher: {at: [14, 20.5]}}
    expect: {visible: true, showing: 1}
