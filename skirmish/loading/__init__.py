"""From a file to a checked scenario, or to every mistake in it. A board of spaces is handed on to `dungeon`."""
