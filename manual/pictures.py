"""Remakes the pictures in docs/images that are out of date: `python -m manual.pictures`.

A picture's recipe is the `console` example that draws a file of its name. The diagram and the screenshots, which no
command draws, have modules of their own.
"""

from collections.abc import Iterable

from manual import cells, screenshots
from manual.likeness import difference
from manual.pages import IMAGES, PAGES, Followed, follow, pictures_shown


def shown() -> set[str]:
    return {name for page in PAGES for name in pictures_shown(page)}


def drawings(pages: Iterable[Followed]) -> dict[str, str]:
    """Every SVG picture that the manual shows and has a recipe for, freshly drawn."""
    drawn, wanted = {"cells.svg": cells.diagram()}, shown()
    for page in pages:
        for name in page.pictures.keys() & wanted:
            if drawn.setdefault(name, page.pictures[name]) != page.pictures[name]:
                raise ValueError(f"two pages draw different pictures as {name}; give one another name")
    return drawn


def main() -> None:
    """A picture that is still true is left alone, so that another machine's fonts and rounding change no file."""
    for name, svg in drawings(map(follow, PAGES)).items():
        if not (path := IMAGES / name).exists() or difference(path.read_text(encoding="utf-8"), svg):
            path.write_text(svg, encoding="utf-8", newline="\n")
            print(f"Remade {name}")
    with screenshots.chromium() as browser:
        for name, screenshot in screenshots.take(browser).items():
            if not (path := IMAGES / name).exists() or screenshot.difference(path):
                screenshot.save(path)
                print(f"Remade {name}")


if __name__ == "__main__":
    main()
