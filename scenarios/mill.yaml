# A club's whole table, with five rulings that its players agreed. Try: skirmish shot scenarios/mill.yaml hawk jones
name: Raid on Miller's Cross
board: {width: 4 ft, depth: 4 ft}
conventions: {tolerance: 0.1}
terrain:
  mill: {kind: building, rect: {corner: [20, 22], size: [8, 6]}, storeys: 2, windows: true, parapet: 0.6, stairs: [27, 26],
         openings: {front-door: {kind: door, at: [24, 22], width: 1.25, open: true}, back-door: {kind: door, at: [26, 28], width: 1.25}}}
  ladder: {kind: ladder, line: [[28.125, 22.3], [28.125, 22.9]]}
  ruin: {kind: ruin, line: [[6, 30], [6, 36], [13, 36]], height: 3, openings: {gap: {kind: window, at: [6, 33], width: 1, sill: 0.75, height: 1}}}
  wood: {kind: woods, polygon: [[34, 30], [41, 29], [44, 34], [40, 39], [34, 37]], height: 4}
  hedge-w: {kind: hedge, line: [[4, 16], [16, 16]], width: 0.6, height: 1}
  hedge-e: {copy: hedge-w, shift: [26, 1]}
  garden-wall: {kind: wall, line: [[19, 18], [29, 18]], width: 0.4, height: 0.75}
  hill: {kind: hill, oval: {at: [40, 8], size: [10, 7]}, height: 1}
  van: {kind: building, rect: {at: [14, 24], size: [4, 1.8], rotation: 30}, height: 1.7}
  barrel-1: {kind: barricade, circle: {at: [31, 23], diameter: 0.6}, height: 0.8}
  barrel-2: {copy: barrel-1, shift: [0.6, 0]}
  barrel-3: {copy: barrel-1, shift: [0.3, 0.52]}
  river: {kind: water, line: [[0, 41], [16, 42], [30, 40], [48, 43]], width: 3}
zones:
  south: {side: heroes, edge: south, depth: 6}
  north: {side: villains, edge: north, depth: 6}
objectives:
  safe: {at: [23, 25], stands_on: mill.storey-2}
  radio: {at: [9, 33]}
  crate: {at: [38, 22]}
attacks:
  pistol: {type: ranged, range: 12, strike: 8}
  smg: {type: ranged, range: 12, strike: 8, strikes: 2}
  rifle: {type: ranged, range: 30, strike: 8}
  sniper-rifle: {type: ranged, range: 36, strike: 10, damage: 2}
  shotgun: {type: ranged, range: 8, strike: 9, status: knocked_down}
  grenade: {type: ranged, range: 8, strike: 8, template: blast3}
  bazooka: {type: ranged, range: 24, strike: 9, template: blast5, damage: 2}
  flamer: {type: ranged, strike: 9, template: flamer, status: on fire}
  brawl: {type: melee, strike: 7}
  karate: {type: melee, strike: 10, status: stunned}
  spear: {type: melee, range: 2, strike: 8}
  bite: {type: melee, strike: 8}
profiles:
  trooper: {side: heroes, defence: 8, attacks: [rifle, brawl], facing: north}
  minion: {side: villains, defence: 7, attacks: [smg, brawl], facing: south}
models:
  steele: {at: [24, 17.3], touching: garden-wall, profile: trooper, defence: 10, health: 3, attacks: [pistol, karate]}
  emma:   {at: [12, 15.2], touching: hedge-w, profile: trooper, defence: 9, health: 2, attacks: [pistol, karate, grenade]}
  sarge:  {at: [21.5, 15], profile: trooper, health: 2, attacks: [smg, brawl, grenade]}
  jones:  {at: [27, 17.3], touching: garden-wall, profile: trooper, statuses: [prone]}
  pike:   {at: [40, 8], profile: trooper}
  torch:  {at: [18, 20], profile: trooper, attacks: [flamer, brawl], facing: NE}
  tube:   {at: [33, 10], profile: trooper, base: 60x35mm, attacks: [bazooka]}
  biker:  {at: [6, 8], profile: trooper, base: 75x42mm, move: 12, health: 2}
  doctor: {at: [22, 22.8], stands_on: mill.storey-2, touching: mill.window-8, profile: minion, defence: 9, health: 3, attacks: [pistol, brawl]}
  hawk:   {at: [25, 22.8], stands_on: mill, touching: mill.parapet, profile: minion, defence: 8, health: 2, attacks: [sniper-rifle]}
  brute:  {at: [24, 18.9], touching: garden-wall, profile: minion, base: 40mm square, defence: 10, health: 3, attacks: [brawl, spear]}
  m1:     {at: [22, 22.8], touching: mill.window-1, profile: minion}
  m2:     {at: [31.3, 24.3], touching: barrel-3, profile: minion}
  m3:     {at: [36, 31], profile: minion}
  m4:     {at: [8, 36.7], touching: ruin, profile: minion, attacks: [shotgun, brawl]}
  hound:  {at: [14, 26], touching: van, profile: minion, base: 50x25mm square, height: 0.7, move: 8, attacks: [bite]}
cases:
  - {name: a punch over the garden wall, from: steele, to: brute, attack: karate, expect: {visible: true, cover: hard, in_range: true}}
  - {name: from the roof to the wall, from: hawk, to: jones, attack: sniper-rifle, expect: {visible: true, cover: hard, in_range: true}}
  - {name: not through the ruin, from: emma, to: m4, place: {emma: {at: [10, 28]}}, expect: {visible: false}}
  - {name: from the hill to the roof, from: pike, to: hawk, attack: rifle, expect: {visible: true, cover: hard, in_range: true}}
  - {name: from a window to the bazooka, from: doctor, to: tube, expect: {visible: true, cover: none}}
