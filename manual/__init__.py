"""Makes the parts of the manual that come from the product itself. `make docs` runs it; it is not installed."""
