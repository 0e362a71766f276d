"""The rules of the open table."""
