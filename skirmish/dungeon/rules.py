"""The hostiles' rules as a ruling quotes them. docs/hostiles.md has them in full, with the same marks."""

from skirmish.dungeon.model import STANDARD_DICE, Conventions, Die, WeaponType
from skirmish.text.explanation import Rule
from skirmish.text.figures import counted

USUAL = Conventions()

BEHAVIOUR = Rule("book", "a behaviour roll gives the hostile's action.")
GROUP_ROLL = Rule("play", "one D12 serves all the hostiles of a group.")
OWN_ACTIONS = Rule("ours", "each run of Moves and each weapon action is decided afresh.")

NEAREST = Rule("book", "it goes for the nearest hero that it could attack.")
DISTANCE = Rule("book", "distance is by the shortest route.")
NO_ROUTE = Rule("ours", "a hero with no route is farther than any other.")
BESIDE = Rule("book", "a small hostile ends beside the hero if it can.")
JOINS = Rule("book", "a small hostile joins another small one if it can.")
SETTLES_TIES = Rule("ours", "that decides among equally near heroes.")
DIRECT = Rule("book", "it takes the most direct route.")
STILL_TIED = Rule("ours", "steps are compared for each hero separately, so equally near heroes stay tied.")
CLOSES_IN = Rule("book", "if it can attack nobody, it ends as near to a hero as it can.")
FEWEST_STEPS = Rule("ours", "of equally near spaces, it takes the fewest steps.")
STAYS = Rule("ours", "if no hero has a route, it stays.")

NOT_THROUGH_HEROES = Rule("play", "a hostile cannot enter a hero's space.")
EACH_MOVE_ENDS = Rule("ours", "each of several Moves must end where there is room.")
HALTS = Rule("house", "a Move ends on entering a space beside a hero.")
GRID_SIGHT = Rule("ours", "a wall blocks sight even at its corner; models do not.")

GRID_PARTITIONS = Rule("ours", "no step or sight line may touch a thin wall or a closed door, even at its end.")
NAMED_PARTITIONS = Rule("ours", "a thin wall or a closed door stops steps and sight.")
OPENS_NO_DOORS = Rule("ours", "hostiles open no doors.")
GRID_STEPS = Rule("ours", "a square is adjacent to the eight round it, but never across the corner of a wall.")
NAMED_SIGHT = Rule("ours", "a space sees those adjacent to it and those that the board lists; models block nothing.")
SLAIN = Rule("play", "a hostile that is hurt by as much as its health is slain, and leaves the board.")

LEADER_PICKS_HERO = Rule("book", "the leader chooses among heroes that are tied, or that the weapon can attack.")
LEADER_PICKS_SPACE = Rule("ours", "the leader chooses among spaces that are tied.")
BY_DEFAULT = Rule("ours", "unless the leader says otherwise, it takes the first hero and that hero's first space.")
KEEPS_TO_ITS_HERO = Rule("ours", "unless the leader says otherwise, it keeps to its hero, or else takes the nearest.")

BEST_DIE = Rule("play", "of several dice, the best counts.")
DEFENCE = Rule("book", "a defence success stops 1 damage, and a critical 3.")
ONE_AT_A_TIME = Rule("book", "each point makes a plain wound grievous, or else is a new wound.")
OUT_OF_ACTION = Rule("book", "with no space for a new wound, a hero is out of action.")

WEAPONS: dict[WeaponType, Rule] = {
    "melee": Rule("play", "a melee weapon attacks an adjacent hero."),
    "ranged": Rule("play", "a ranged weapon attacks a visible hero that is not adjacent."),
    "dual": Rule("play", "a dual weapon attacks an adjacent or a visible hero."),
}


def room(conventions: Conventions) -> Rule:
    text = f"a space holds {conventions.space_holds}, and a large or huge hostile takes all of it."
    return Rule("play" if conventions.space_holds == USUAL.space_holds else "house", text)


def wound_spaces(conventions: Conventions) -> Rule:
    text = f"a hero has {counted(conventions.activation_spaces, 'activation space')} for wounds."
    return Rule("play" if conventions.activation_spaces == USUAL.activation_spaces else "house", text)


def sides(die: Die) -> Rule:
    fail, success, critical = die.sides
    text = f"the sides of a {die.name} are {fail} fail, {success} success and {critical} critical."
    return Rule("play" if STANDARD_DICE.get(die.name) == die else "house", text)
