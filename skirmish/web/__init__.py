"""The table in a browser. The scenario's text is the one document: the page sends it, and holds no rules."""
