import gc

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


def pytest_collection_finish():
    """Otherwise the collector goes through every test and library again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
