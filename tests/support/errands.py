"""Small tables for the questions about moves: a scout with a 1" base, on a board 20" square, with no `contact`."""

CORNER = "shed: {kind: building, rect: {corner: [5, 0], size: [10, 5]}}"
ROOF = "shed: {kind: building, rect: {corner: [5, 0], size: [10, 5]}, height: 3}"
# Right across the board, but for 0.8".
PEN = (
    "shed: {kind: building, rect: {corner: [0, 5], size: [8, 2]}}",
    "wall: {kind: wall, rect: {corner: [8.8, 5], size: [11.2, 2]}}",
)
THUG = "thug: {at: [4.5, 17], base: 25.4, side: them, defence: 8, attacks: [rifle]}"


def text_with(*terrain, at=(4.5, 1), keys="", models=()):
    scout = f"scout: {{at: {list(at)}, base: 25.4, side: us, defence: 8, attacks: [rifle], {keys}}}"
    lines = [
        "board: {width: 20, depth: 20}",
        "conventions: {contact: 0}",
        "attacks:",
        "  rifle: {type: ranged, range: 12, strike: 8}",
        "  knife: {type: melee, strike: 9}",
        *(["terrain:"] if terrain else []),
        *(f"  {piece}" for piece in terrain),
        "models:",
        *(f"  {model}" for model in (scout, *models)),
    ]
    return "\n".join(lines) + "\n"
