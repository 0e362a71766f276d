"""How many random inputs a seeded test tries. `make test` must be quick, and what lands is tried on more."""

import os


def choose_size(quick, full):
    """Returns `full` in continuous integration, and otherwise `quick`."""
    return full if os.environ.get("CI") == "true" else quick
