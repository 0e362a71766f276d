"""Hostiles on a board of spaces: the rules, the files, the words and the pictures."""
