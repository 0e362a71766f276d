"""Pictures of the open table."""
