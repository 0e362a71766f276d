"""The one table that every page shows. The server holds it, changes it in order, and keeps it."""

from skirmish.web.shared.table import SharedTable

__all__ = ["SharedTable"]
