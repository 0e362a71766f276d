"""The review of a table, for the page."""

from skirmish.analysis.review import Reviewing
from skirmish.scenario import Scenario
from skirmish.views.words.review import explain_review
from skirmish.web.answers import explanation_json
from skirmish.web.board import Json
from skirmish.web.messages import Question
from skirmish.web.moves import legal_table, shading


class IsItFair(Question):
    step: float = 1

    def answer(self, scenario: Scenario) -> Json:
        found = Reviewing(legal_table(scenario), self.step)
        exposed = [shading(spots[found.exposed[side]], found.step) for side, spots in found.spots.items()]
        return explanation_json(explain_review(found)) | {
            "areas": [{"path": path, "share": 0.5, "look": "exposed"} for path in exposed],
            "spots": [],
            "routes": [way.points for ways in found.ways.values() for way in ways.values() if way],
            "lanes": [found.lane_line(side) for side, it in found.review.sides.items() if it.lane],
        }
