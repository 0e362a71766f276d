"""Cases kept in a spreadsheet."""

from skirmish.cases.sheets.rows import cases_on
from skirmish.cases.sheets.sheet import read_sheet
from skirmish.cases.sheets.updating import update_sheet

__all__ = ["cases_on", "read_sheet", "update_sheet"]
