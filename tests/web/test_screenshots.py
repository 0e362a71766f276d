"""The manual's screenshots show the page as it is. tests/test_docs.py does the same for its other pictures."""

from manual import screenshots
from manual.pages import IMAGES


def test_the_screenshots_are_up_to_date(browser):
    found = {name: fresh.difference(IMAGES / name) for name, fresh in screenshots.take(browser).items()}
    assert not any(found.values()), f"out of date; run `make docs`: {found}"
