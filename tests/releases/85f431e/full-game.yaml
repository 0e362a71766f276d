# A whole game on a 4' x 4' table, at the start of the second turn: the army storms a mine where the
# syndicate is digging something up. Thirty models, and most kinds of terrain.
#
#   skirmish matrix scenarios/full-game.yaml
#   skirmish draw scenarios/full-game.yaml --from marksman -o marksman.svg
#   skirmish draw scenarios/full-game.yaml --heat --side syndicate -o heat.svg

name: Raid on Blackstone Mine
board: {width: 4 ft, depth: 4 ft}

terrain:
  road:       {kind: open, line: [[24, 0], [24, 48]], width: 4}
  spoil-heap: {kind: hill, circle: {at: [40, 38], diameter: 9}}
  knoll:      {kind: hill, circle: {at: [7, 9], diameter: 8}}
  pinewood:   {kind: woods, polygon: [[2, 20], [6, 18], [12, 20], [12, 26], [7, 28], [2, 26]]}
  birches:    {kind: woods, circle: {at: [41, 21], diameter: 7}}
  hedge:      {kind: hedge, line: [[28, 12], [42, 12]], width: 0.75}
  farmhouse:  {kind: building, rect: {at: [17, 16], size: [6, 4]}}
  pump-house: {kind: building, rect: {at: [31, 23], size: [4, 4], rotation: 20}}
  water-tank: {kind: building, circle: {at: [17, 26], diameter: 3}}
  old-kiln:   {kind: ruin, polygon: [[3, 32], [8, 31], [9, 35], [4, 36]]}
  sandbags:   {kind: barricade, line: [[21, 32], [27, 32]], width: 0.5}
  wire:       {kind: fence, line: [[29, 30], [46, 30]]}
  office:
    kind: wall
    line: [[10, 38], [20, 38], [20, 45], [10, 45], [10, 38]]    # a line that ends where it began is a ring
    openings:
      window:     {kind: window, from: 2, width: 2}
      front-door: {kind: door, from: 6.5, width: 1.5, open: true}
      side-door:  {kind: door, from: 13, width: 1.5}

attacks:
  rifle:       {type: ranged, range: 24, strike: 8}
  long-rifle:  {type: ranged, range: 36, strike: 9}
  machine-gun: {type: ranged, range: 24, strike: 8, strikes: 3}
  smg:         {type: ranged, range: 12, strike: 7, strikes: 2}
  pistol:      {type: ranged, range: 12, strike: 8}
  grenade:     {type: ranged, range: 8, strike: 8, template: blast3}
  mortar:      {type: ranged, range: 30, strike: 8, template: blast5}
  brawl:       {type: melee, strike: 7}
  crush:       {type: melee, strike: 10, damage: 2, status: knocked_down}

profiles:
  soldier: {side: army, facing: north, defence: 9, attacks: [rifle, grenade, brawl]}
  thug:    {side: syndicate, facing: south, defence: 8, attacks: [smg, brawl]}

models:
  major:     {at: [27, 6], profile: soldier, defence: 10, health: 3, attacks: [pistol, brawl]}
  scientist: {at: [29, 4.5], profile: soldier, defence: 8, health: 2, attacks: [pistol]}
  marksman:  {at: [7, 10], profile: soldier, facing: north-east, attacks: [long-rifle]}
  spotter:   {at: [5, 8.5], profile: soldier}
  mortar-team: {at: [38, 4], profile: soldier, base: 40, health: 2, attacks: [mortar]}
  jeep:      {at: [24, 12], side: army, facing: north, hull: [4, 2], arc: 360, defence: 10, health: 3, attacks: [machine-gun]}
  sergeant:  {at: [13, 15], profile: soldier, health: 2}
  able:      {at: [15.5, 13.5], profile: soldier, touching: farmhouse}
  baker:     {at: [18.5, 12], profile: soldier}
  charlie:   {at: [7, 21], profile: soldier}
  dog:       {at: [10, 25], profile: soldier}
  easy:      {at: [30, 11], profile: soldier, touching: hedge}
  fox:       {at: [33, 11], profile: soldier, touching: hedge}
  george:    {at: [36, 11], profile: soldier, touching: hedge}
  how:       {at: [41, 19.5], profile: soldier, statuses: [weakened]}

  baroness:  {at: [15, 43], profile: thug, defence: 10, health: 3, attacks: [pistol]}
  bodyguard: {at: [17.25, 41], profile: thug, base: 32, defence: 9, health: 2}
  clerk:     {at: [13, 38.7], profile: thug, attacks: [rifle], touching: window}
  robot:     {at: [30, 35], profile: thug, base: 50, defence: 11, health: 4, attacks: [crush]}
  lorry:     {at: [24, 42], side: syndicate, facing: south, hull: [6, 2.5], defence: 10, health: 4}
  gunner:    {at: [24, 32.8], profile: thug, attacks: [machine-gun], touching: sandbags}
  loader:    {at: [22, 32.8], profile: thug, touching: sandbags}
  sniper:    {at: [40, 37], profile: thug, attacks: [long-rifle]}
  foreman:   {at: [32, 42], profile: thug, health: 2}
  thug-1:    {at: [6, 33.5], profile: thug}
  thug-2:    {at: [11, 33], profile: thug}
  thug-3:    {at: [17, 30], profile: thug}
  thug-4:    {at: [33, 30.7], profile: thug, touching: wire}
  thug-5:    {at: [37, 30.7], profile: thug, touching: wire, statuses: [stunned]}
  thug-6:    {at: [41, 27], profile: thug}

cases:
  - name: the jeep fires up the road at the gunner behind his sandbags
    from: jeep
    to: gunner
    attack: machine-gun
    expect: {distance: 18.25, cover: hard, cover_from: [sandbags], in_range: true, chances: {gunner: 5/18}}

  - name: the pump house stands between Fox and the robot
    from: fox
    to: robot
    expect: {visible: false, blocked_by: [pump-house]}

  - name: the birches are too deep to see through
    from: how
    to: thug-6
    expect: {visible: false, blocked_by: [birches]}

  - name: the water tank hides a thug who keeps behind it
    from: thug-3
    to: baker
    place: {baker: {at: [17, 21]}}
    expect: {visible: false, blocked_by: [water-tank]}

  - name: a stunned thug cannot fire
    from: thug-5
    to: george
    attack: smg
    expect: {outcome: refused, reason: stunned}

  - name: the gunner's friend has only a short gun
    from: loader
    to: jeep
    attack: smg
    expect: {outcome: out_of_range, action_spent: true}
