"""Scenarios from other programs' files."""
