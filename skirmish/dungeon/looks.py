"""How each thing on a board of spaces is painted, and what the legend calls it."""

from skirmish.svg.elements import AMBER, BLUE, GREEN, GREY, GROUND, INK, PAPER, PURPLE, RED, YELLOW, Style, Texture

FLOOR = Style(fill=GROUND)
LINES = Style(stroke="#c9c5b8", weight=0.6)
WALL = Style("Wall", "#55565a")
ROOM = Style(fill=GROUND, stroke=GREY)
BEHIND_A_NAME = Style(fill=GROUND)
LINK = Style("Linked", stroke="#8c8c8c", weight=2, sample="line")
SEES = Style("In sight, not adjacent", stroke=PURPLE, weight=1.2, dashes=(1.5, 3), sample="line")
WOULD_SEE = Style("In sight with its doors open", stroke=GREY, weight=1, dashes=(5, 3), sample="line")
THIN_WALL = Style("Thin wall", stroke=INK, weight=4, sample="line")
CLOSED_DOOR = Style("Closed door", "#2b1c0e", Texture("rising", AMBER, 4, 1), stroke=INK)
OPEN_DOOR = Style("Open door", PAPER, stroke=GREY, weight=1.3, dashes=(2.5, 2))

HERO = Style("Hero", BLUE, stroke=INK, sample="disc")
SMALL = Style("Small hostile", AMBER, stroke=INK, sample="square")
LARGE = Style("Large or huge hostile", AMBER, stroke=INK, weight=2.4)
FALLEN = Style("Put out of action", PAPER, stroke=BLUE, weight=1.5, dashes=(2, 2), sample="disc")

START = Style("Where it starts", PAPER, stroke=INK, weight=1.2, dashes=(2, 1.5), sample="square")
HALO = Style(stroke=PAPER, weight=4.5)
ROUTE = Style("Route", stroke=INK, weight=2.2, sample="line")
ARROW = Style(fill=INK, stroke=INK)
PAUSE = Style("End of a Move", PAPER, stroke=INK, weight=1.8, sample="dot")
END = Style("Where it ends", YELLOW, stroke=INK, weight=1.6)
OTHER_END = Style("Other legal end", "#fff6b8", Texture("rising", "#8f7700", 5, 0.8), stroke="#8f7700")
ATTACK = Style("Attack", stroke=RED, weight=2, dashes=(5, 2.5), sample="line")
TARGET = Style("Target", stroke=RED, weight=2.2, sample="sights")
IN_SIGHT = Style("Line of sight", stroke=GREEN, weight=2, dashes=(7, 2.5), sample="line")
HIDDEN = Style("Blocked line", stroke=RED, weight=2, dashes=(2, 3), sample="line")
MEASURED = Style("From and to", YELLOW, stroke=INK, weight=1.6)
MISTAKE = Style("Mistake", stroke=RED, weight=3)

ORDER = (HERO, FALLEN, SMALL, LARGE, START, ROUTE, PAUSE, END, OTHER_END, ATTACK, TARGET, MISTAKE)
