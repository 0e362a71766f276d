"""The rules as a ruling quotes them. docs/rules.md has them in full, with the same marks."""

from skirmish.tabletop.model import USUAL_MOVE, Conventions
from skirmish.tabletop.shot import Modifier
from skirmish.text.explanation import Rule, Source
from skirmish.text.figures import counted, degrees, inches, millimetres

USUAL = Conventions()

DISTANCE = Rule("book", "measure between the nearest edges.")
AT_RANGE = Rule("ours", "exactly at the range is in range.")
OUT_OF_RANGE = Rule("book", "a target out of range is missed, and the action is spent.")
REACH_ACROSS = Rule(
    "ours", 'range 0 reaches up to 1" across a barricade, fence, hedge, window or low wall that both of them touch.'
)

ARC = Rule("book", "some part of the target must be in the front 180°.")
ARC_APART = Rule("ours", "arc and sight are judged apart, so the part that shows need not be the part that is in arc.")
NO_FACING = Rule("ours", "a model with no facing has everything in its arc.")

SIGHT = Rule("book", "some part of the target must be visible.")
RIM = Rule("ours", "the rulebook asks for the head or body to show; unless a model has a 'body', all its base counts.")
FROM_THE_EYE = Rule("ours", "a model sees from the centre of its base.")
FROM_THE_BASE = Rule("house", "a model sees from any point of its base.")
FROM_THE_TOP = Rule("ours", "a model sees from the centre of its top.")
FROM_ALL_OVER = Rule("house", "a model sees from any point of itself, from its base to its top.")
LEANS = Rule("ours", "at a window, a door, a low wall or an edge, a model leans, and sees from any point of itself.")
NO_LEANING = Rule("house", "nobody leans out of a window, over a wall or over an edge.")
LYING_DOWN = Rule("ours", "a model that is knocked down, stunned or prone is a third as tall, for sight and cover.")
SMOKE = Rule("ours", "smoke hides a model in it or behind it, except from one that it touches.")
SCREENS = Rule("book", "a model hides only behind one that is at least as large.")
ANY_SCREEN = Rule("ours", "friend or foe, standing or knocked down, makes no difference.")
POINT_SCREENS = Rule("ours", "every model screens a point, unless it stands on it.")
WOODS = Rule("book", '3" or more of woods blocks sight.')
WOODS_ADD_UP = Rule("ours", "separate pieces add up, and overlaps count once.")
HILLS = Rule("ours", "a hill, or any piece that crests, blocks sight unless one of the two has its centre on it.")

HEIGHTS = Rule("ours", 'a model is as wide as its base all the way up, and 1.25" tall unless it has a height.')
SLOPE = Rule("ours", "between levels, measure along the slope, from feet to feet.")
ONE_LEVEL = Rule("ours", 'range 0 reaches only a target on one level, whose feet are less than 1" higher or lower.')
NO_TOP = Rule("book", "on one level, a line is stopped if it passes over the base of the model in the way.")
KERB = Rule("ours", "cover must rise 0.25\" above the target's feet, unless the attacker looks up at them.")
TEMPLATE_LEVELS = Rule(
    "ours", "a blast reaches up and down by its radius; a flame, to the levels between its bearer and its target."
)

COVER = Rule("book", "cover must touch the target and cross the view of it.")

MODEL_COVER = Rule("ours", "a model gives cover only if the file gives it a 'cover' of its own.")
SHARED_COVER = Rule("ours", "a piece gives no cover when the two are in contact and both stand in it.")

DOUBT = Rule("book", "in doubt of arc or sight, a D6 of 4 or more allows it.")
DIE_DECIDES = Rule("ours", "the die decides, whichever way the exact ruling fell.")
LOST_DOUBT = Rule("ours", "a lost roll spends no action, but stands for this target for the rest of the activation.")
CLOSE_CALL = Rule("ours", "no die is rolled for a close call on cover or range.")

WHO_MAY_STRIKE = Rule("book", "a model that is knocked down or stunned may not strike.")
LEAVES_THE_TABLE = Rule("play", "a model with 0 Health leaves the table.")
MIXED_ATTACKS = Rule("book", "no melee and ranged attacks in one activation, unless a card or a gadget allows it.")
ONE_RANGED_ACTION = Rule("book", "a model usually spends only one action on ranged attacks.")
NEEDS_TEMPLATE = Rule("book", "only a template may target the ground or terrain.")
NEAREST_POINT = Rule("ours", "to target terrain is to target its nearest point.")
ONE_WALL = Rule("ours", "a wall and its openings are one piece, so neither hides the other as a target.")
FREE_REFUSAL = Rule("ours", "an attack that is refused spends no action.")
FREE_ACTION = Rule("ours", "an action that is refused is not spent.")
SLIDES = Rule("ours", "a move that ends in contact must be given a place near to that contact.")

SHORTEST_ROUTE = Rule("ours", "a move is measured by its centre's cheapest route, round blocking terrain and foes.")
CLIMBS = Rule("ours", "a climb counts in full, up or down.")
WHICH_FLOOR = Rule("ours", "a point with two numbers means the surface nearest in height to the model's feet.")
NO_CLIMB = Rule("ours", "a piece that blocks and has no height cannot be climbed.")
VEHICLE_ROUTE = Rule("ours", 'a vehicle is routed as a round base as wide as its hull, and climbs less than 1".')
PAST_MODELS = Rule("ours", "a model may pass through its own side, and no other; one with no side has no friends.")
LEGAL_END = Rule("ours", "a route must end where the model may stand.")
ENDS_TOUCHING = Rule("ours", "a route to a model or a piece ends where the two touch, and on one level with a model.")
RECOVERING = Rule("ours", "it takes an action to be rid of one status; players who roll for that do so first.")
WHO_MAY_MOVE = Rule("ours", "a model that is knocked down or stunned may not move.")
ONE_STRIKE = Rule("ours", "the odds are of one unaimed strike; actions are not counted.")
FACES_ANY_WAY = Rule("ours", "a model that moves may face any way, and with no moves it keeps its facing.")
ENDS_ON_AN_OBJECTIVE = Rule("ours", "a route to an objective ends with it under the base, and on one level with it.")

REVIEW_SPOTS = Rule(
    "ours", "a spot is where a standard model may stand wholly in its side's zone; the file's models are ignored."
)
EXPOSED = Rule(
    "ours", "a spot is exposed if it is visible from anywhere in another side's zone, at any range and any facing."
)
TO_AN_OBJECTIVE = Rule(
    "ours", "a side's distance is the cheapest route from any of its spots until the objective is under the base."
)
TOO_CLOSE = Rule("ours", "a difference that the spacing of the spots could account for decides nothing.")
NO_ROUTE_MATCHES = Rule("ours", "an objective with no route matches only another such.")

UNDER_TEMPLATE = Rule("book", "every model under the template is struck in turn.")
TEMPLATE_ORDER = Rule("ours", "touching it counts, friend or foe, seen or not; the nearest to the attacker is first.")
BLAST_CENTRED = Rule("ours", "a blast is centred on its target.")
FALLS_SHORT = Rule("book", "beyond range, a blast lands on the line to the target, at the attack's range.")
FLAMER_RANGE = Rule("ours", "a flamer's range is its length; it spares its bearer.")
NO_SHIELD = Rule("ours", "the rulebook says nothing of walls, so they shield nobody from a template.")
WALLS_SHIELD = Rule("house", "solid terrain shields a model from a template.")
FLOORS_SHIELD = Rule("ours", "a floor shields a model on another storey from a template.")

HITS = Rule("book", "a strike roll that equals or beats the defence roll hits.")
SEVERAL_DICE = Rule("play", "count the highest die, +1 for each other of 4 or more.")
STUNNED_DEFENDER = Rule("play", "a stunned defender rolls no dice.")
SEVERAL_STRIKES = Rule("ours", "strikes stop once their target is out of action.")
DISADVANTAGED = Rule("play", "a model at a disadvantage may buy no extra dice.")
RISKY_SHOT = Rule("ours", "a ranged shot is risky if a target touches another model of the attacker's side.")
EFFECTS = Rule("play", "a hit costs its damage in Health, and gives its status.")
REPEATED_STATUS = Rule("play", "the same status again costs 1 more Health instead.")

_MODIFIERS = {
    "soft_cover": "soft cover is {:+} to defence against a ranged attack.",
    "hard_cover": "hard cover is {:+} to defence against a ranged attack.",
    "melee_cover": "any cover is {:+} to defence against a melee attack.",
    "aim": "aiming is {:+} to strike with a ranged attack.",
    "per_status": "each status is {:+} to the model's rolls.",
}


def modifier(applied: Modifier) -> Rule:
    source = _choose_source(applied.amount, getattr(USUAL, applied.source))
    return Rule(source, _MODIFIERS[applied.source].format(applied.amount))


def own_arc(arc: float) -> Rule:
    return Rule("ours", f"a model may have an arc of its own, here {degrees(arc)}.")


def contact(conventions: Conventions) -> Rule:
    source = _choose_source(conventions.contact, USUAL.contact, "ours")
    return Rule(source, f"things touch when they are at most {millimetres(conventions.contact)} apart.")


def cover_within(conventions: Conventions) -> Rule:
    return Rule("house", f"a target has cover from a piece that is at most {inches(conventions.cover_gap)} away.")


def tolerance(conventions: Conventions) -> Rule:
    return Rule("house", f"the measurements may be out by {inches(conventions.tolerance)}.")


def move(length: float) -> Rule:
    return Rule(_choose_source(length, USUAL_MOVE), f"a move is up to {inches(length)}.")


def rough(conventions: Conventions) -> Rule:
    text = f"each inch that a model's centre goes through rough ground costs {inches(conventions.rough)} of its move."
    return Rule(_choose_source(conventions.rough, USUAL.rough), text)


def ladders(conventions: Conventions) -> Rule:
    if conventions.climb == "ladders":
        return Rule("house", 'a climb of over 1" needs a ladder or stairs, except on a hill.')
    return Rule("ours", 'a piece with a ladder or stairs is climbed only by them, but for a step of up to 1".')


def squeeze(conventions: Conventions) -> Rule:
    source = _choose_source(conventions.squeeze, USUAL.squeeze, "ours")
    return Rule(source, f"a base passes a gap that is up to {millimetres(conventions.squeeze)} narrower than itself.")


def actions(conventions: Conventions) -> Rule:
    text = f"a model has {counted(conventions.actions, 'action')}, or 1 if it is weakened."
    return Rule(_choose_source(conventions.actions, USUAL.actions), text)


def flamer(conventions: Conventions) -> Rule:
    size = conventions.flamer
    text = f"a flamer is {inches(size.length)} long, and {inches(size.end)} across its far end."
    return Rule(_choose_source(size, USUAL.flamer), text)


def fair_exposure(conventions: Conventions, allowed: str) -> Rule:
    source = _choose_source(conventions.fair_exposure, USUAL.fair_exposure, "ours")
    return Rule(source, f"on a fair table, the shares of exposed spots differ by at most {allowed}.")


def fair_distance(conventions: Conventions, allowed: str) -> Rule:
    source = _choose_source(conventions.fair_distance, USUAL.fair_distance, "ours")
    return Rule(source, f"on a fair table, the distances, nearest first, differ one for one by at most {allowed}.")


def _choose_source(value: object, usual: object, source: Source = "play") -> Source:
    return source if value == usual else "house"
