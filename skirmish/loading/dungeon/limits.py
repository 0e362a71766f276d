"""How much a board of spaces may hold."""

MOST_SPACES = 40_000  # on a grid, walls count
MOST_LINKS = 200_000  # under `spaces` and `sees` together
MOST_HEROES = 100
MOST_HOSTILES = 1_000
MOST_PARTS = 20  # Moves and weapon actions in one action
LARGEST_VALUE = 100  # of a Move, damage, the sides that show one result, `space_holds` and `activation_spaces`
