"""The three questions about moving, in words: can I get there, where is my shot, and who can hit me?"""

from skirmish.views.words.route import explain_route, why_no_way
from skirmish.views.words.threats import explain_threats
from skirmish.views.words.vantage import explain_vantage

__all__ = ["explain_route", "explain_threats", "explain_vantage", "why_no_way"]
