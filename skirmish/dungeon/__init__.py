"""Part two of the rules: hostiles that run themselves on a board of spaces."""
