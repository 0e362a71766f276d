// The shapes that the server sends, and that the page's modules share. Lengths are inches, with y up.

type Point = [number, number];
type Bounds = [west: number, south: number, east: number, north: number];
type Coat = Record<string, string>;
type Path = (string | number)[];
type Values = [Path, unknown][];
type Change = { do: string } & Record<string, unknown>;
type Section = "things" | "attacks" | "profiles" | "zones";
type Renaming = [section: Section, old: string, id: string];
type Link = "live" | "offline" | "shut out" | "full";
type Ghost = { path: string; shift?: Point };
type Attributes = Record<string, string | number | boolean | null | undefined | Handler>;
// biome-ignore lint/suspicious/noExplicitAny: each handler knows its own event
type Handler = (event: any) => unknown;
type Tag = { name: string; attributes: Attributes; children: Child[]; isSvg: boolean };
type Child = Tag | string | false | null | undefined;

interface Model {
  id: string;
  at: Point;
  is_vehicle: boolean;
  /** The footprint is its core, grown by its radius. The core, outline and handles are at the origin, facing east. */
  core: Point[];
  radius: number;
  outline: string;
  handles: { turn: Point; size: Point };
  length: number;
  width: number;
  reach: number;
  /** As the file gives it. A gesture sets no length below `least`, and rounds to so many `places`. */
  size: { key: string; form?: string; lengths: number[]; labels: string[]; least: number; places: number };
  body: number | null;
  facing: number | null;
  faces: string | null;
  profile: string | null;
  /** The keys for which it has a value of its own, in the place of its profile's. */
  overrides: string[];
  illegal: boolean;
  arc: number;
  side: string | null;
  defence: number | null;
  health: number;
  statuses: string[];
  attacks: string[];
  touching: string | null;
  height: number;
  move: number | null;
  elevation: number | null;
  stands_on: string | null;
  feet: number;
  is_lying: boolean;
  is_under_a_floor: boolean;
  floors: { feet: number; piece: string | null }[];
}

interface Opening {
  kind: string;
  from?: number;
  at?: Point;
  width: number;
  storey?: number;
  sill?: number;
  height?: number;
  open?: boolean;
}

interface Written {
  at?: number[];
  side?: string;
  edge?: string;
  depth?: number;
  kind?: string;
  sight?: string;
  cover?: string;
  height?: number;
  elevation?: number;
  stands_on?: string;
  hollow?: boolean;
  rect?: { at?: Point; corner?: Point; size: Point; rotation?: number };
  oval?: { at: Point; size: Point; rotation?: number };
  storeys?: number;
  roof?: boolean;
  parapet?: number;
  windows?: boolean;
  stairs?: Point;
  circle?: { at: Point; diameter: number };
  polygon?: Point[];
  holes?: Point[][];
  line?: Point[];
  width?: number;
  openings?: Record<string, Opening>;
  copy?: string;
  shift?: Point;
  rotation?: number;
}

/** An opening's `owner` is its wall, and `written` is the owner's entry. */
interface Piece {
  id: string;
  owner: string;
  kind: string;
  sight: string;
  meaning: string;
  name: string;
  has_top: boolean;
  /** The ids of the surfaces that it offers, and how far up its walls each floor inside it is. */
  tops: string[];
  levels: number[];
  /** A building with storeys has these. */
  floor: { path: string; coats: Coat[] } | null;
  stairs: Point | null;
  coats: Coat[];
  path: string;
  bounds: Bounds;
  inside: Point;
  middle: Point;
  is_open: boolean;
  written: Written;
}

interface Attack {
  id: string;
  type: string;
  strike: number;
  range: number;
  strikes: number;
  damage: number;
  status: string[];
  /** Its keys as the file has them, without what its effects add. */
  written: { strikes?: number; damage?: number | string; status?: string | string[]; effects?: string };
  for_players: string[];
  template: string | null;
}

/** As it is written. Lengths are inches, but a base is as a file gives it. */
interface Profile {
  base?: number | string;
  hull?: Point;
  side?: string;
  arc?: number;
  defence?: number;
  health?: number;
  attacks?: string[];
  move?: number;
}

interface Table {
  name: string | null;
  board: { width: number; depth: number; background: string | null } | null;
  extent: Bounds;
  conventions: {
    sight_from: string;
    tolerance: number;
    contact: number;
    fair_exposure: number;
    fair_distance: number;
    move: number | null;
    cover_within: number | null;
    rough: number;
    climb: "anywhere" | "ladders";
    lean: boolean;
    walls_stop_templates: boolean;
    flamer: Record<"length" | "tip" | "end", number>;
  } & Record<"soft_cover" | "hard_cover" | "melee_cover" | "aim" | "per_status" | "actions", number>;
  attacks: Attack[];
  profiles: Record<string, Profile>;
  kinds: string[];
  /** The statuses that a model ends by standing up. */
  postures: string[];
  statuses: string[];
  floor_thickness: number;
  usual_move: number;
  fields: Record<"model" | "piece", Field[]>;
  sides: { name: string | null; coats: Coat[] }[];
  patterns: string;
  plans: Piece[];
  models: Model[];
}

/** An `attack` of null only measures, and true leaves the choice to the server. */
interface Dispute {
  attacker?: string | null;
  target?: string | Point | null;
  attack?: string | true | null;
  dice?: number[] | null;
  seed?: number | null;
  [modifier: string]: unknown;
}

interface Step {
  title: string;
  tone: string;
  finding: string;
  details: string[];
  rules: { source: string; text: string }[];
}

interface Ruling {
  verdict: string;
  tone: string;
  steps: Step[];
  overlay: string | null;
  named?: string[];
  attack?: string | null;
  is_a_friend?: boolean;
  needs_a_move?: boolean;
  is_rolled?: boolean;
  has_heights?: boolean;
  heights?: string | null;
  next_die?: string | null;
  needs_dice?: boolean;
  has_effect?: boolean;
}

interface Problem {
  line: number;
  spot: Point | null;
  message: string;
  kind: "misplaced" | "broken" | "stale" | "warning";
}

/** What the page draws: the table as the server has it, or as a drag would leave it. */
interface Shown {
  topic?: number;
  table: Table;
  terrain: Piece[];
  problems: Problem[];
  dispute: Dispute;
  ruling: Ruling | null;
}

interface Live extends Omit<Shown, "ruling"> {
  revision: number;
  topic: number;
  shot: number;
  text: string;
  text_revision: number;
  modifiers: string[];
  file: TableFile;
  log: LogEntry[];
  last_move: Tape | null;
  you: { number: number; name: string; has_forgotten: boolean; undo: string | null; redo: string | null };
  here: string[];
}

/** `restored` is when the unsaved work was done that the server began with. */
interface TableFile {
  name: string;
  key: string;
  can_save: boolean;
  has_work: boolean;
  state: "new" | "same" | "changed" | "deleted" | "another";
  stamp: string;
  restored: number | null;
  is_kept: boolean;
  warnings: string[];
  notes: string[];
}

/** `over` are the players whose changes it came after. */
interface LogEntry {
  revision: number;
  time: number;
  player: number | null;
  name: string;
  words: string;
  details: string[];
  renaming: Renaming | null;
  over: number[];
  tells_of_a_hit: boolean;
  /** If so, the first of its details says so. */
  cleared_dice: boolean;
}

/** With neither, it says only that the server is still there. Terrain that has not changed is left out. */
interface Broadcast {
  table?: Omit<Live, "terrain"> & { terrain: Piece[] | null };
  ruled?: { ruling: Ruling | null };
}

interface Unsent {
  id: string;
  seen: number;
  shot?: number;
  run?: string;
  ghost?: Ghost | null;
  change: Change | undefined;
}

/** What stops a save until the player agrees: the stamp of a file that has changed, or its encoding. */
interface Obstacle {
  stamp?: string;
  encoding?: true;
}

interface Outcome {
  made?: string | null;
  notice?: string | null;
  refusal?: string | null;
  obstacle?: Obstacle | undefined;
  shots?: [before: number, after: number];
}

interface Banner {
  words: string;
  choices: Record<string, () => unknown>;
}

type Waypoint = [x: number, y: number, feet: number];
type Way = { points: Waypoint[]; rough: Point[][] };

interface Tape {
  model: string;
  at: Waypoint;
  route: Way | null;
  words: string;
  tone: string;
}

/** `change` puts the asker's own model there. */
interface AdviceSpot {
  name: string;
  model: string;
  at: Point;
  radius: number;
  aim: Point;
  route: Way;
  change?: Change;
}

/** An area's `share` is its chance, as a part of the best. */
interface Advice {
  verdict: string;
  tone: string;
  steps: Step[];
  areas: { path: string; share: number; look?: string }[];
  routes?: Way[];
  lanes?: [Point, Point][];
  spots: AdviceSpot[];
}

interface Storey {
  name: string;
  areas: Record<string, string>;
  spots: Record<string, Point[]>;
}

interface SightMap extends Storey {
  upstairs: Storey[];
}

interface SentPicture {
  name: string;
  data: string;
}

interface Opened {
  is_a_cast?: boolean;
  text: string;
  picture: SentPicture | null;
  notes: string[];
}

/** The point in the middle of the screen, and pixels to the unit. */
interface View {
  x: number;
  y: number;
  scale: number;
}

interface PhotoWork {
  taps: Point[];
  zooms?: number[];
  what: string;
  size: [string, string];
  swapped: boolean;
  open: boolean;
}

/** `base` is the text that it was typed over. */
interface Typed {
  text: string;
  base: string;
}

/** All of a tab's own that outlives a reload. */
interface Work {
  selected: string | null;
  outbox: Unsent[];
  sizes: Record<string, { base?: unknown; hull?: Point; facing?: number | null }>;
  tab: string;
  view: View | null;
  showSight: boolean;
  storey: number;
  trace: Point[];
  tool: "select" | "model" | "terrain" | "spot";
  side: string;
  adding: string | null;
  kind: string;
  shape: string;
  height: string;
  storeys: number;
  typed: Typed | null;
  photo: PhotoWork | null;
}

/** What a press does. With no `drag`, dragging pans. */
interface Gesture {
  start?: () => unknown;
  tap?: (at: Point) => void;
  drag?: (at: Point) => void;
  drop?: (at: Point) => void;
  cancel?: () => void;
  eager?: boolean;
}

/** A point on the selected thing, and the change that comes of putting it somewhere else. */
interface Handle {
  key: string;
  label: string;
  look: "turn" | "size" | "add" | "slide";
  at: Point;
  from?: Point;
  to: (at: Point, snap?: number) => Change;
  remove?: Change;
}

type Field = { key: string; about: string; choices: string[] | null };
