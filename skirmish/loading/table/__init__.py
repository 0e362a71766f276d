"""Reading the file of an open table."""
