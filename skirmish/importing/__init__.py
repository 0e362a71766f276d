"""Universal VTT maps as scenarios."""

from skirmish.importing.export import MOST_MAP_BYTES, is_map
from skirmish.importing.maps import ImportedMap, read_map

__all__ = ["MOST_MAP_BYTES", "ImportedMap", "is_map", "read_map"]
