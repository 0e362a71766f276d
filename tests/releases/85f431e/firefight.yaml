# One turn of a raid on a pumping station, just as it was played, with the dice that were rolled.
# It shows aiming, moves, a card, and effects that carry over from one activation to the next.
#
#   skirmish play scenarios/firefight.yaml
#   skirmish play scenarios/firefight.yaml --out turn-2.yaml --svg turn-2.svg

name: Firefight at the pumping station
board: {width: 30, depth: 20}

terrain:
  pump-house: {kind: building, rect: {at: [22, 16], size: [6, 4]}}
  tank:       {kind: building, circle: {at: [13, 15.5], diameter: 3}}
  sandbags:   {kind: barricade, line: [[20, 3], [20, 7]], width: 0.5}
  crates:     {kind: barricade, rect: {at: [9, 5], size: [1, 3]}}
  scrub:      {kind: woods, circle: {at: [4, 17], diameter: 4}}

attacks:
  rifle:   {type: ranged, range: 24, strike: 8}
  pistol:  {type: ranged, range: 12, strike: 7, strikes: 2}
  gas:     {type: ranged, range: 8, strike: 8, damage: 0, status: weakened, template: blast3}
  punch:   {type: melee, strike: 8, damage: 0, status: stunned}

profiles:
  raider: {side: raiders, defence: 9, health: 2, attacks: [pistol, punch]}
  guard:  {side: guards, defence: 8, attacks: [rifle]}

models:
  marksman:  {at: [3, 10], facing: east, profile: raider, attacks: [rifle]}
  spy:       {at: [15, 12.5], facing: east, profile: raider, health: 3}
  sapper:    {at: [6, 4], facing: east, profile: raider, attacks: [gas, pistol], move: 9}
  bodyguard: {at: [19, 10], facing: west, profile: guard, base: 32}
  professor: {at: [23, 10], facing: west, profile: guard, health: 3, attacks: [pistol]}
  sergeant:  {at: [15.6, 13.3], facing: spy, profile: guard, health: 2, touching: spy}
  sentry:    {at: [20.8, 5], facing: west, profile: guard, touching: sandbags}

activations:
  # The dice are in the order that they are rolled: for each strike, the defender's and then the attacker's.
  - model: marksman
    actions:
      - aim
      - {attack: rifle, to: professor}                    # the bodyguard is in the way
      - {attack: rifle, to: bodyguard, dice: [4, 3]}      # only the aim makes this a hit

  - model: spy
    actions:
      - {attack: punch, to: sergeant, dice: [2, 5]}
      - {attack: pistol, to: professor}                   # not after a punch...
      - {attack: pistol, to: professor, card: true, dice: [1, 4, 6, 2]}    # ...unless she plays a card

  - model: sapper
    actions:
      - {move: {at: [14, 5], facing: sentry}}
      - {attack: gas, to: sentry, dice: [1, 6]}

  - model: sergeant
    actions:
      - {attack: rifle, to: spy}

  - model: sentry                                         # gassed, so he has only one action
    actions:
      - {attack: rifle, to: sapper, dice: [3, 5]}
      - {move: {at: [25, 5]}}

  - model: professor
    actions:
      - {attack: pistol, to: spy, dice: [5, 2, 1, 4]}
      - {move: {at: [26.5, 14.8], facing: south}}         # round the corner of the pump house

cases:
  - name: the bodyguard's 32 mm base hides the professor
    from: marksman
    to: professor
    expect: {visible: false, blocked_by: [bodyguard]}

  - name: an aimed shot hits unless its die is 2 or more under the bodyguard's
    from: marksman
    to: bodyguard
    attack: rifle
    aim: true
    # 16" between centres, less half of 25 mm and half of 32 mm. Of 36 rolls, 10 fall short by 2 or more.
    expect: {distance: 14.878, cover: none, chances: {bodyguard: 13/18}}

  - name: with the bodyguard gone, the professor is in plain view
    from: marksman
    to: professor
    place: {bodyguard: {health: 0}}
    expect: {visible: true, showing: 1}

  - name: the sandbags are hard cover against the gas
    from: sapper
    to: sentry
    attack: gas
    place: {sapper: {at: [14, 5]}}
    # 8 against 8 + 2, so the sapper's die must be 2 higher: 10 rolls of 36.
    expect: {cover: hard, targets: [sentry], chances: {sentry: 5/18}}
