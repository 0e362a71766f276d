"""Shapes and exact sight. Nothing here knows about dice or files."""
