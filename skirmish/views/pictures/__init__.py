"""Pictures, as SVG that stands alone. `table/` draws the open table; the modules beside it serve any board."""

from skirmish.views.pictures.table.heights import heights_picture
from skirmish.views.pictures.table.mistakes import mistakes_picture
from skirmish.views.pictures.table.overlay import ruling_overlay
from skirmish.views.pictures.table.review import review_picture
from skirmish.views.pictures.table.route import route_picture
from skirmish.views.pictures.table.ruling import ruling_picture
from skirmish.views.pictures.table.threats import threats_picture
from skirmish.views.pictures.table.vantage import vantage_picture
from skirmish.views.pictures.table.whole import table_picture

__all__ = [
    "heights_picture",
    "mistakes_picture",
    "review_picture",
    "route_picture",
    "ruling_overlay",
    "ruling_picture",
    "table_picture",
    "threats_picture",
    "vantage_picture",
]
