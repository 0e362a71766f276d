"""The three questions about moving, in words: can I get there, where is my shot, and who can hit me?"""

from skirmish.views.words.route import explain_route, why_no_way

__all__ = ["explain_route", "why_no_way"]
