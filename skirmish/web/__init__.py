"""The server, the one table that it holds, and the page in `page/`."""
