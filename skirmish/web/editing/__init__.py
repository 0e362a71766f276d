"""Making the page's changes in the scenario's text, so that its comments and layout stay."""

from skirmish.web.editing.changes import changed
from skirmish.web.editing.edited import Edited

__all__ = ["Edited", "changed"]
