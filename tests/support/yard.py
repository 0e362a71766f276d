"""A small table whose rulings can be worked by hand, as every base has a radius of half an inch.

hero to guard: 6" apart, in the open. hero to Zoë: 9" apart, behind the shed. A rifle at guard hits on 5/12.
"""

YARD = """\
terrain:
  shed: {kind: building, rect: {at: [0, 5], size: [4, 2]}}
  copse: {kind: woods, rect: {at: [5, -6], size: [1.25, 4]}}
attacks:
  rifle: {type: ranged, range: 12, strike: 7}
  grenade: {type: ranged, range: 8, strike: 7, template: blast3}
models:
  hero: {at: [0, 0], base: 25.4, facing: 45, defence: 10, attacks: [rifle, grenade]}
  guard: {at: [7, 0], base: 25.4, defence: 8, health: 2}
  Zoë: {at: [0, 10], base: 25.4, defence: 8}
"""
FIRST_CASE = 12  # its line


def with_cases(*cases):
    return YARD + "cases:\n" + "".join(f"  - {case}\n" for case in cases)
