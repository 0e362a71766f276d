# A street with heights: a sniper on the hotel, a house of two storeys, a footbridge and a garden wall.
#
#   skirmish shot scenarios/street.yaml sniper runner --svg ruling.svg
#   skirmish draw scenarios/street.yaml --from sniper -o sniper.svg

name: Station Street
board: {width: 30, depth: 20}

terrain:
  street: {kind: open, line: [[0, 9.5], [30, 9.5]], width: 5}
  hotel:  {kind: building, rect: {corner: [2, 13], size: [7, 5]}, height: 3}
  tank:   {kind: building, circle: {at: [3.5, 16.5], diameter: 1.5}, stands_on: hotel, height: 1.5}
  depot:  {kind: building, rect: {corner: [4, 2], size: [5, 4]}, height: 3}
  bridge: {kind: floor, rect: {corner: [4.5, 6], size: [2, 7]}, elevation: 2.9}    # a floor is 0.1" thick
  garden-wall: {kind: wall, line: [[16, 1], [16, 6.5], [26, 6.5]], height: 1}
  apple-tree:  {kind: woods, circle: {at: [25, 3], diameter: 3}, height: 3.5}
  house: {kind: building, rect: {corner: [18, 13], size: [8, 6]}, storeys: 2, windows: true, stairs: [25, 18],
          openings: {front-door: {kind: door, at: [20, 13], width: 1.5, open: true}}}

attacks:
  rifle:  {type: ranged, range: 24, strike: 8}
  pistol: {type: ranged, range: 12, strike: 7}
  punch:  {type: melee, strike: 7}

profiles:
  gang:   {side: gang, defence: 8, attacks: [pistol, punch]}
  police: {side: police, defence: 9, health: 2, attacks: [pistol, punch]}

models:
  sniper:   {at: [8.5, 14], facing: east, profile: gang, attacks: [rifle]}    # on the hotel: there is no room under it
  lookout:  {at: [5.5, 8], stands_on: bridge, facing: east, profile: gang}
  sergeant: {at: [9.6, 14], touching: hotel, facing: west, profile: police}
  constable: {at: [5.5, 11], facing: east, profile: police}                   # under the bridge
  runner:   {at: [16.7, 4], touching: garden-wall, facing: west, profile: police}
  dog:      {at: [19.5, 5.8], touching: garden-wall, height: 0.4, facing: west, side: police, defence: 7}
  marksman: {at: [18.8, 14.5], stands_on: house.storey-2, touching: house.window-15, facing: west, profile: police, attacks: [rifle]}
  landlady: {at: [22, 16.5], side: police, defence: 7}                        # downstairs

# The figures are worked from the heights above. The sniper's eye is 4.25" up.
cases:
  - name: the runner shows over the garden wall, which covers him
    from: sniper
    to: runner
    attack: rifle
    expect: {visible: true, rise: -3, cover: hard, cover_from: [garden-wall]}

  - name: the dog is too short to show
    from: sniper
    to: dog
    expect: {visible: false, blocked_by: [garden-wall]}

  - name: nobody punches a roof from the street
    from: sergeant
    to: sniper
    attack: punch
    expect: {outcome: out_of_range, rise: 3}

  - name: the marksman is seen through the upstairs window
    from: sniper
    to: marksman
    expect: {visible: true, rise: -0.5, cover: hard}

  - name: the floor hides the landlady from the marksman above her
    from: marksman
    to: landlady
    expect: {visible: false, blocked_by: [house.storey-2]}

  - name: the bridge hides whoever is under it from whoever is on it
    from: lookout
    to: constable
    expect: {visible: false, blocked_by: [bridge]}
