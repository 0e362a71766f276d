"""A referee for tabletop skirmish games."""
