"""Small games from text. Bases are 1" across, so that every figure can be worked by hand."""

ARMOURY = """\
attacks:
  rifle: {type: ranged, range: 12, strike: 7}
  cosh: {type: melee, strike: 7, damage: 0, status: stunned}
  gas: {type: ranged, range: 8, strike: 8, damage: 0, status: weakened, template: blast3}
profiles:
  trooper: {base: 25.4, defence: 8, health: 2, attacks: [rifle, cosh, gas]}
"""


def skirmish_text(*activations, rest="", **models):
    """The hero faces east from (0, 0), with a guard 6" away and a thug in contact to the north-east."""
    keys = {"hero": "at: [0, 0], facing: 0", "guard": "at: [7, 0]", "thug": "at: [0.6, 0.8]"} | models
    lines = [f"  {name}: {{{own}, profile: trooper}}" for name, own in keys.items()]
    orders = [each if isinstance(each, tuple) else ("hero", each) for each in activations]
    lines += ["activations:", *(f"  - {{model: {who}, actions: [{actions}]}}" for who, actions in orders)]
    return ARMOURY + "\n".join(["models:", *lines, rest])
