"""Files as text: read into a tree that knows its lines, edited in place, and saved whole."""
