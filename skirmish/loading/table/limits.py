"""How much a table may hold. It is counted in the bare tree, so that a refusal is quick."""

from skirmish.document.parser import Mistake
from skirmish.document.tree import Mapping, Node, Sequence, under
from skirmish.loading.values import TOO_MANY

MOST_MODELS = 5_000
MOST_VERTICES = 200_000


def check_limits(root: Node) -> None:
    models = [key for section in under(root, "models") for key, _ in _entries(section)]
    if len(models) > MOST_MODELS:
        message = f"a scenario holds at most {MOST_MODELS:,} models, and this has {len(models):,}"
        raise Mistake(models[MOST_MODELS], TOO_MANY, message, "split it")
    _check_vertices(root, "terrain", "piece")
    _check_vertices(root, "zones", "zone")


def _check_vertices(root: Node, key: str, noun: str) -> None:
    vertices = 0
    for label, piece in (entry for section in under(root, key) for entry in _entries(section)):
        holes = [ring for rings in under(piece, "holes") for ring in _items(rings)]
        vertices += sum(len(_items(ring)) for ring in [*under(piece, "polygon", "line"), *holes])
        if vertices > MOST_VERTICES:
            raise too_many_vertices(label, noun)


def too_many_vertices(label: Node, noun: str) -> Mistake:
    whole = "the terrain has" if noun == "piece" else f"the {noun}s have"
    return Mistake(label, TOO_MANY, f"with this {noun} {whole} over {MOST_VERTICES:,} vertices", "simplify it")


def _entries(node: Node) -> list[tuple[Node, Node]]:
    return [pair for pair in node.entries() if pair[0].text != "note"] if isinstance(node, Mapping) else []


def _items(node: Node) -> list[Node]:
    return node.items if isinstance(node, Sequence) else []
