"""The table in a browser. The scenario's text is the one document: the server holds it, and the page holds no rules."""
