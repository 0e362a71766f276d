"""The small changes of text that add, replace or remove one entry of a mapping or a list."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from skirmish.document.notation import entry, inline, section_lines
from skirmish.document.source import Source
from skirmish.document.tree import Mapping, Node, Pair, Scalar, Sequence

Container = Mapping | Sequence

_FILLER = r"(?:\s|#[^\r\n]*+)*+"
_COMMA = re.compile(_FILLER + ",")
_DASH = re.compile(rf"(?:{_FILLER}[&!]\S*+)*{_FILLER}-")
_REST_OF_LINE = re.compile(r"[^\S\r\n]*(,?)[^\S\r\n]*(?:#[^\r\n]*)?(?=[\r\n]|\Z)")


class Replacement(NamedTuple):
    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class Patcher:
    source: Source
    root: Node

    @property
    def as_json(self) -> bool:
        root = self.root
        return isinstance(root, Mapping) and root.flow and all(key.style == '"' for key, _ in root.pairs[:1])

    def replace(self, container: Container, index: int, value: object) -> list[Replacement]:
        node = children(container)[index]
        start, end = node.start, self._span(container, index)[1]
        text = inline(value, self.as_json)
        if isinstance(container, Sequence):
            return [Replacement(start, end, text if node.start < node.end else f" {text}")]
        is_block = isinstance(node, Container) and not node.flow and node.original is None
        section = self._section(container, value)
        if section or is_block or node.start == node.end:
            return [Replacement(self._colon(container.pairs[index][0]), end, section or f" {text}")]
        return [Replacement(start, end, text)]

    def add(self, container: Container, key: str | None, value: object) -> list[Replacement]:
        text = inline(value, self.as_json) if key is None else entry(key, value, self.as_json)
        if key is not None and (section := self._section(container, value)):
            text = f"{inline(key)}:{section}"
        if not (count := len(children(container))):
            return [Replacement(container.end - 1, container.end - 1, text)]
        start, end = self._span(container, count - 1)
        rest = _REST_OF_LINE.match(self.source.text, end)
        if not container.flow:
            at = rest.end() if rest else end
            return [Replacement(at, at, self._new_line(start) + ("- " if key is None else "") + text)]
        if not self._starts_line(start):
            return [Replacement(end, end, f", {text}")]
        if rest is None:
            return [Replacement(end, end, f",{self._new_line(start)}{text}")]
        new_line = self._new_line(start) + text + rest[1]
        return [Replacement(end, end, "" if rest[1] else ","), Replacement(rest.end(), rest.end(), new_line)]

    def remove(self, container: Container, index: int) -> list[Replacement]:
        text, count = self.source.text, len(children(container))
        start, end = self._span(container, index)
        if container.flow:
            return self._remove_with_comma(container, index)
        if count == 1:
            nothing = "{}" if isinstance(container, Mapping) else "[]"
            before = text[: self.source.line_span(start)[0]].rstrip()
            if container is self.root or not self._starts_line(start):
                return [Replacement(start, end, nothing)]
            if before.endswith(":") and "#" not in before[self.source.line_span(len(before) - 1)[0] :]:
                return [Replacement(len(before), end, f" {nothing}")]
            return [Replacement(start, end, f"  {nothing}")]
        if self._starts_line(start):
            return [Replacement(self.source.line_span(start)[0], self.source.line_span(end)[1])]
        following = self._span(container, index + 1)[0]  # it is the first, after a dash
        return [Replacement(start, end if "#" in text[end:following] else following)]

    def spell_out(self, mapping: Mapping, index: int, pairs: list[Pair]) -> list[Replacement]:
        """These pairs in the place of one."""
        start, end = self._span(mapping, index)
        between = ", " if mapping.flow else self._new_line(start)
        return [Replacement(start, end, between.join(f"{inline(key)}: {inline(value)}" for key, value in pairs))]

    def _remove_with_comma(self, container: Container, index: int) -> list[Replacement]:
        text = self.source.text
        start, end = self._span(container, index)
        after = _COMMA.match(text, end)
        comma = after or (_COMMA.match(text, self._span(container, index - 1)[1]) if index else None)
        patches = [Replacement(comma.end() - 1, comma.end())] if comma else []
        if self._starts_line(start) and (rest := _REST_OF_LINE.match(text, end)):
            lines = Replacement(self.source.line_span(start)[0], self.source.line_span(end)[1])
            return [lines] if rest[1] else [lines, *patches]
        if comma and "#" not in text[min(comma.end(), end) : max(comma.end(), start)]:
            space = text[comma.end() : comma.end() + 2].removesuffix("#") != " " and text.startswith(" ", comma.end())
            return [Replacement(start, comma.end() + space) if after else Replacement(comma.end() - 1, end)]
        return [Replacement(start, end), *patches]

    def _section(self, container: Container, value: object) -> str | None:
        """What follows the colon, if the value is a whole section of a file in block style."""
        lines = section_lines(value) if container is self.root and not container.flow else None
        indent = self._new_line(self._span(container, 0)[0]) + "  " if lines else ""
        return "".join(indent + line for line in lines) if lines else None

    def _span(self, container: Container, index: int) -> tuple[int, int]:
        """From an entry's key or dash to the end of its value."""
        node = children(container)[index]
        if isinstance(container, Mapping):
            key = container.pairs[index][0]
            return key.start, self._end(node) if node.start < node.end else self._colon(key)
        if container.flow:
            return node.start, node.end
        dash = _DASH.match(self.source.text, container.items[index - 1].end if index else container.start)
        return dash.end() - 1 if dash else container.start - 1, self._end(node)

    def _end(self, node: Node) -> int:
        """Text in a block ends after its blank lines, which are not wanted."""
        end = node.end
        while end > node.start and self.source.text[end - 1].isspace():
            end -= 1
        return end

    def _colon(self, key: Scalar) -> int:
        return self.source.text.index(":", key.end) + 1

    def _starts_line(self, offset: int) -> bool:
        return self.source.where(offset).column < 200 and not self._before(offset).strip()

    def _before(self, offset: int) -> str:
        return self.source.text[self.source.line_span(offset)[0] : offset]

    def _new_line(self, under: int) -> str:
        return self.source.newline + re.sub(r"\S", " ", self._before(under))


def children(container: Container) -> list[Node]:
    return container.items if isinstance(container, Sequence) else [value for _, value in container.pairs]
