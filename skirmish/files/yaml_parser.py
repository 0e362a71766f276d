"""From a file's text to a tree for each document, or to what is wrong with it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from skirmish.errors import Check, Problem, join_advice
from skirmish.files.io import CODE_PAGES, MOST_BYTES, Source
from skirmish.files.yaml_tree import MappingNode, Node, Pair, Scalar, SequenceNode, Unreadable, is_merge

# One YAML document to a tree, from the parser's events: nothing is constructed, so no tag can run code.

DEEPEST = 32

_HARMLESS_TAGS = {None, "!", *(f"tag:yaml.org,2002:{name}" for name in "str int float bool null map seq merge".split())}  # noqa: SIM905
_SURROGATES = re.compile(r"\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)
_BARE_COLON = re.compile(r"(?<=\w):(?=[,}])")

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(eq=False)
class Mistake(Exception):
    """Something wrong at a node. `spot` is where it is on the table."""

    node: Node
    check: Check
    what: str
    advice: str = ""
    spot: tuple[float, float] | None = None
    or_in_a_file: str = ""  # another remedy, with a key that a flag or a sheet cannot give

    @property
    def message(self) -> str:
        return join_advice(self.what, self.advice)

    def __str__(self) -> str:
        return self.message

    def locate(self, source: Source) -> Problem:
        """Returns it as a problem, with its line and column in this text."""
        node, check = self.node, self.check
        problem = source.problem(node.start, node.end, check.level, check.code, self.what, self.advice)
        return replace(problem, spot=self.spot)


def _parse(text: str, offset: int) -> tuple[Node | None, list[Mistake]]:
    """Returns one document's tree and mistakes, with `offset` added to places. Raises YAMLError, or Mistake."""
    text = _SURROGATES.sub(_join_surrogates, text)
    try:
        return _Builder(text, text, offset).build()
    except yaml.MarkedYAMLError as error:
        if "nesting" in (error.problem or "") and error.problem_mark:  # the C parser looks ahead, and has its own limit
            at = error.problem_mark.index + offset
            raise _make_nesting_mistake(Node(at, at + 1)) from None
        # The C parser cannot read `{facing:}`, but to it `{facing }` is the same empty key.
        if error.problem != "found unexpected ':'" or not _BARE_COLON.search(text):
            raise
        return _Builder(_BARE_COLON.sub(" ", text), text, offset).build()


TOO_DEEP = Check(
    "too-deep",
    "Lists and mappings are nested more than 32 deep.",
    topic="limits",
    example="note: [«[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]→»]",
)


def _make_nesting_mistake(node: Node) -> Mistake:
    return Mistake(node, TOO_DEEP, f"this is nested more than {DEEPEST} deep", "look for brackets left open")


def _join_surrogates(pair: re.Match[str]) -> str:
    """Returns JSON's two escapes for an emoji as YAML's one, padded to the same length by an escaped NUL."""
    high, low = (int(half, 16) & 0x3FF for half in pair.groups())
    return f"\\U{0x10000 + (high << 10) + low:08x}\\0"


MISSING_COLON = Check(
    "missing-colon",
    "A key has a colon and a space after it. Inside `{}` a comma ends a value, so text with a comma in it needs "
    "quotes.",
    topic="text",
    example="models: {spy: {at: [4, 12], facing«→:» east}}",
)
YAML_SYNTAX = Check(
    "yaml-syntax",
    "Any other text that is not YAML, such as a lost comma, or a colon in text that has no quotes.",
    topic="text",
    example='name: «Part 2: the raid→"Part 2: the raid"»',
)
YAML_TAG = Check(
    "yaml-tag",
    "A value starts with `!`. No tag runs code, and only YAML's plain ones, such as `!!str`, are passed over.",
    topic="text",
    example='name: «!urgent→"!urgent"»',
)
UNKNOWN_ALIAS = Check(
    "unknown-alias",
    "`*name` repeats the value that is marked `&name` earlier in the same scenario.",
    topic="text",
    example="board: {width: «→&side »36, depth: *side}",
)
TOO_LARGE = Check(
    "too-large",
    "The file is over 10 MB, or would be with its aliases spelt out.",
    topic="limits",
    example="note:\n"
    "  - &a [a long line of text that is repeated over and over, and over and over, and over and over again]\n"
    "  - &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]\n"
    "  - &c [*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]\n"
    "  - &d [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c]\n"
    "  - [*d«,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d→»]",
)


@dataclass
class _Builder:
    text: str
    as_typed: str
    offset: int
    mistakes: list[Mistake] = field(default_factory=list)
    # Each anchor's node, with the size and the depth that it has once its own aliases are spelt out.
    anchors: dict[str, tuple[Node, int, int]] = field(default_factory=dict)
    aliased: int = 0
    deepest: int = 0

    def build(self) -> tuple[Node | None, list[Mistake]]:
        self.next_event: Callable[[], Any] = Loader(self.text).get_event
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return None, []
        root = self.build_node(self.next_event(), 1)
        self.next_event()
        self.next_event()  # complains of anything after the document's end
        return root, self.mistakes

    def build_node(self, event: Any, depth: int) -> Node:
        if type(event) is yaml.AliasEvent:
            return self.build_alias(event, depth)
        if event.anchor is None and event.tag is None:
            return self.build_content(event, depth)
        aliased, deepest, self.deepest = self.aliased, self.deepest, depth - 1
        node = self.build_content(event, depth)
        if event.tag not in _HARMLESS_TAGS:
            node = Unreadable(node.start, node.end)
            message = "a tag such as '!name' means nothing in a scenario"
            self.mistakes.append(Mistake(node, YAML_TAG, message, "delete it, or put the text in quotes"))
        if event.anchor is not None:
            self.anchors[event.anchor] = node, node.end - node.start + self.aliased - aliased, self.deepest - depth + 1
        self.deepest = max(self.deepest, deepest)
        return node

    def build_content(self, event: Any, depth: int) -> Node:
        offset, next_event = self.offset, self.next_event
        start = event.start_mark.index + offset
        if hasattr(event, "value"):
            return Scalar(start, event.end_mark.index + offset, event.value.replace("\0", ""), event.style or "")
        if depth > self.deepest:
            self.record_depth(Node(start, start + 1), depth)
        children: list[Node] = []
        while (kind := type(inner := next_event())) is not yaml.MappingEndEvent and kind is not yaml.SequenceEndEvent:
            if kind is yaml.ScalarEvent and not (inner.style or inner.anchor or inner.tag):  # most of any file
                children.append(Scalar(inner.start_mark.index + offset, inner.end_mark.index + offset, inner.value))
            else:
                children.append(self.build_node(inner, depth + 1))
        # A block's own end mark lies beyond the comments that follow it.
        end = inner.end_mark.index + offset if event.flow_style else children[-1].end
        if kind is yaml.SequenceEndEvent:
            return SequenceNode(start, end, children, bool(event.flow_style))
        return self.fill_mapping(MappingNode(start, end, [], bool(event.flow_style)), children)

    def record_depth(self, node: Node, depth: int) -> None:
        """Records that this depth is reached, and raises Mistake if it is too deep."""
        if depth > DEEPEST:
            raise _make_nesting_mistake(node)
        self.deepest = max(self.deepest, depth)

    def build_alias(self, event: Any, depth: int) -> Node:
        here = Node(event.start_mark.index + self.offset, event.end_mark.index + self.offset)
        if event.anchor not in self.anchors:
            message = f"nothing above is marked '&{event.anchor}'"
            return self.refuse(here, UNKNOWN_ALIAS, message, "mark the value to repeat, or put this text in quotes")
        node, size, height = self.anchors[event.anchor]
        self.record_depth(here, depth + height - 1)
        self.aliased += size
        if len(self.text) + self.aliased > MOST_BYTES:
            raise Mistake(here, TOO_LARGE, "with its aliases spelt out the file is over 10 MB", "repeat less")
        return node.alias_at(here.start, here.end)

    def fill_mapping(self, mapping: MappingNode, children: list[Node]) -> Node:
        pairs = mapping.pairs
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                return self.refuse(key, YAML_SYNTAX, "a key is a word and a colon", "look for a bracket too many")
            if value.start == value.end and mapping.flow and not self.has_colon(key):
                if not _join_decimal(pairs, key):
                    return self.refuse(key, MISSING_COLON, *_advise_on_colon(pairs, key))
            elif key.text == "<<" and is_merge(key):
                sources = value.items if isinstance(value, SequenceNode) else [value]
                for source in sources:
                    if not isinstance(source, MappingNode):
                        return self.refuse(source, YAML_SYNTAX, "'<<' takes keys from a mapping, as in '<<: *name'")
                    mapping.merged += (source,)
                if sources:
                    pairs.append((key, value))
            else:
                pairs.append((key, value))
        return mapping

    def has_colon(self, key: Scalar) -> bool:
        after = key.end - self.offset
        return self.as_typed[after : after + 80].lstrip().startswith(":")

    def refuse(self, node: Node, check: Check, what: str, advice: str = "") -> Unreadable:
        """Returns an unreadable node in this one's place, and records the mistake unless it was unreadable already."""
        if not isinstance(node, Unreadable):
            self.mistakes.append(Mistake(node, check, what, advice))
        return Unreadable(node.start, node.end)


def _join_decimal(pairs: list[Pair], key: Scalar) -> bool:
    """Returns whether the key is the rest of the value before it, as in `{range: 12,5}`, and if so joins them."""
    value = pairs[-1][1] if pairs else None
    if not isinstance(value, Scalar) or value.style or value.original or key.start != value.end + 1:
        return False
    if joined := value.text[-1:].isdigit() and key.text[:1].isdigit():
        value.text, value.end = f"{value.text},{key.text}", key.end
    return joined


def _advise_on_colon(pairs: list[Pair], key: Scalar) -> tuple[str, str]:
    word, *rest = re.split(r"[:\s]+", key.text[:60], maxsplit=1)
    if ":" in key.text and rest:
        return _NO_SPACE, f"write '{word}: {rest[0]}'"
    if pairs and isinstance(value := pairs[-1][1], Scalar) and not value.style:
        otherwise = f"if it belongs to '{pairs[-1][0].text[:60]}', put a list in [brackets] and text in quotes"
        return f"'{key.text[:60]}' has no colon", f"write 'key: value', or {otherwise}"
    return f"'{word}' has no colon after it", f"write '{word}: {rest[0] if rest else '...'}'"


# What is wrong with text that is not YAML, in the players' words.
#
# A parser stops where it can no longer make sense of the text, which is often lines after the slip. So the lines
# nearby are searched for the usual slips.

_NO_SPACE = "a colon needs a space after it"
_CLOSERS = {"[": "]", "{": "}"}
_SLASHES = re.compile(r"""(?:^|[\r\n]|[,"\[\]{}] ) *(//)""")
_COMMENTED_WORD = re.compile(r" *[\w-]+ +#")
_LEAD = re.compile(r"[ \t]*(?:-[ \t]+)*")
_KEY = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s:\[\]{},"'#][^:\[\]{},#]*(?::[^\s:\[\]{},]+)*)[ \t]*:(?:[ \t]+|$)""")
# A quote opens text only at the start of a value; elsewhere it is inches, feet or an apostrophe.
_TOKEN = re.compile(
    r"""(?:^|(?<=[\[{,:]))\s*(?P<quoted>"(?:\\.|[^"\\])*"|'(?:''|[^'])*'|["'])|(?:^|\s)(?P<comment>\#)|[\[\]{}]"""
)


def _explain_error(source: Source, error: yaml.MarkedYAMLError) -> Mistake:
    """Returns the likeliest slip behind the parser's complaint."""
    stop = error.problem_mark.index if error.problem_mark else 0
    opened = error.context_mark.index if error.context_mark else stop
    said = f"{error.context} {error.problem}"
    start, end = source.line_span(stop)
    if tab := _find_tab(source, start, end):
        return tab
    if slashes := _SLASHES.search(source.text, 0, end):
        return Mistake(Node(*slashes.span(1)), YAML_SYNTAX, "a comment starts with '#' here", "use that, or a 'note'")
    above, _ = source.line_span(len(source.text[:start].rstrip()))
    suspects = []
    if "block" not in said:
        suspects.append(opened)  # inside brackets or quotes, only the line that opens them need make sense alone
    elif source.text[start:stop].strip():  # a line that is refused from its first letter is only out of line
        suspects.append(stop)
    runs_on = "not allowed" in said and ": " not in source.text[start:stop]
    if runs_on or ("block" in said and _COMMENTED_WORD.match(source.text, above)):
        suspects.insert(0, above)  # a key without its colon is read as text, and trips up the next line
    slip = next(filter(None, (_find_slip(source, offset, stop) for offset in suspects)), None)
    if ("escape" in said or "hex" in said) and (slip is None or slip.check is YAML_SYNTAX):
        return _explain_escape(said, Node(stop, stop + 1))
    return slip or _translate_complaint(source, said, opened, stop)


def _explain_escape(said: str, here: Node) -> Mistake:
    if "Unicode" in said:
        return Mistake(here, YAML_SYNTAX, "this code is no whole character", "delete it, or type the character itself")
    return Mistake(here, YAML_SYNTAX, "a backslash in double quotes starts a code", "use single quotes")


YAML_TAB = Check(
    "yaml-tab",
    "YAML is indented with spaces. Tabs may stand anywhere else, and anywhere in JSON.",
    topic="text",
    example="models:\n«\t→  »spy: {at: [4, 12]}",
)


def _find_tab(source: Source, start: int, end: int) -> Mistake | None:
    if (tab := re.match(r"[ -]*(\t)", source.text[start:end])) is None:
        return None
    indents = re.findall(r"(?<![^\r\n])[ \t]+(?=[^\s#])", source.text)
    others = sum("\t" in indent for indent in indents) - 1
    advice = "use spaces" + (f", here and on {others} more" if others > 0 else "")
    return Mistake(Node(start + tab.start(1), start + tab.end(1)), YAML_TAB, "a tab cannot indent a line", advice)


UNCLOSED = Check(
    "unclosed",
    "A bracket or a quote has no partner.",
    topic="text",
    example="models: {spy: {at: [4, 12«→]», facing: east}}",
)


def _find_slip(source: Source, offset: int, stop: int) -> Mistake | None:
    """Returns the usual slip that the line at this offset has, if any. The parser gave up at `stop`."""
    start, end = source.line_span(offset)
    line = source.text[start:end].rstrip().removesuffix(",")
    lead = _LEAD.match(line).end()  # type: ignore[union-attr]
    key = _KEY.match(line, lead)
    column = key.end() if key else lead
    value, stop = line[column:], stop - start - column

    def mistake_at(index: int, check: Check, what: str, advice: str) -> Mistake:
        return Mistake(Node(start + column + index, start + column + index + 1), check, what, advice)

    if not key and (word := re.match(r"""([^\s:;=\[\]{},"'#]+)([\s:;=]*)""", value)):
        name, rest = word[1][:60], value[word.end() :].partition("#")[0]
        what = _NO_SPACE if ":" in word[2] else f"'{name}' has no colon after it"
        return mistake_at(word.end(1), MISSING_COLON, what, f"write '{name}:{(' ...' if rest else '')}'")
    if unpaired := _find_unpaired(value):
        index, what, advice = unpaired
        goes_on = _measure_indent(source.text[end : end + 2000]) > _measure_indent(line) or value.endswith(("[", "{"))
        return None if value[index] in _CLOSERS and goes_on else mistake_at(index, UNCLOSED, what, advice)
    if value[:1] in _CLOSERS and 0 < stop <= len(value):
        if colon := re.search(r"(\w+):(?=[\[{])", value):
            return mistake_at(colon.end(1), MISSING_COLON, _NO_SPACE, f"write '{colon[1][:60]}: ...'")
        message = "a comma or a colon is missing or out of place near here"
        return mistake_at(stop, YAML_SYNTAX, message, "write {key: value, key: [a, b]}")
    if key and value and 0 <= stop <= len(value):
        message = "this text has a sign in it that YAML reads, such as ': '"
        return mistake_at(stop, YAML_SYNTAX, message, "put it in quotes, or one key on each line")
    return None


def _measure_indent(text: str) -> int:
    """Returns the indentation of the first line that is not blank or a comment, or -1 if there is none."""
    found = re.search(r"(?<![^\r\n])( *)[^\s#]", text)
    return len(found[1]) if found else -1


def _find_unpaired(value: str) -> tuple[int, str, str] | None:
    """Returns the index of a bracket or a quote that has no partner, with the message and the advice."""
    if value[:1] not in ("[", "{", '"', "'", "&") and not value.endswith(("]", "}")):
        return None
    open_at: list[int] = []
    for token in _TOKEN.finditer(value):
        if token["comment"]:
            break
        if token["quoted"] in ('"', "'"):
            return token.start("quoted"), "this quote is never closed", f"end the text with {token['quoted']}"
        if token[0] in _CLOSERS:
            open_at.append(token.start())
        elif not token["quoted"]:
            if not any(_CLOSERS[value[index]] == token[0] for index in open_at[-2:]):
                return token.start(), f"this '{token[0]}' closes nothing", "add the bracket that opens it, or delete it"
            if _CLOSERS[value[open_at[-1]]] != token[0]:
                break
            open_at.pop()
    if not open_at:
        return None
    return open_at[-1], f"this '{value[open_at[-1]]}' is never closed", f"add its '{_CLOSERS[value[open_at[-1]]]}'"


INDENTATION = Check(
    "indentation",
    "Keys that belong together start in the same column, further in than the key that they belong to.",
    topic="text",
    example="models:\n«→  »spy: {at: [4, 12]}",
)


def _translate_complaint(source: Source, said: str, opened: int, stop: int) -> Mistake:
    """Returns the mistake as far as the parser's own words tell it."""
    here, there = Node(stop, stop + 1), Node(opened, opened + 1)
    if "quoted scalar" in said:
        return Mistake(there, UNCLOSED, "this quote is never closed", "end the text with another")
    if "flow" in said and not source.text[stop:].strip():
        last = len(source.text.rstrip())
        place = there if opened < last else Node(last - 1, last)
        return Mistake(place, UNCLOSED, "the file ends before the brackets are closed", "is it cut short?")
    if "flow" in said:
        line = source.where(opened).line
        return Mistake(here, YAML_SYNTAX, f"a comma, a colon or a bracket is missing between line {line} and here")
    if "simple key" in said:
        return Mistake(there, MISSING_COLON, "this line has no colon", "write 'key: value'")
    if "block" in said or "not allowed" in said or "document start" in said:
        message = "this line does not line up with those above it"
        start, end = source.line_span(stop)
        indented = min(stop, end - len(source.text[start:end].lstrip()))
        return Mistake(Node(indented, end), INDENTATION, message, "indent it as far as the others at its level")
    return Mistake(here, YAML_SYNTAX, "this sign cannot stand here", "delete it, or put the text in quotes")


_DIVIDER = re.compile(r"---(?=\s|$)(?<![^\r\n]---)")
_FORBIDDEN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# Read as spaces: other kinds of space, and the breaks that YAML counts as lines and editors do not.
_ODD_SPACE = re.compile("[\x0b\x0c\x1a\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_IDLE_TABS = re.compile(r"(?<![^\r\n])[ \t]+(?=[#\r\n]|$)")
# A version directive, and the fences round a scenario that is copied from a page or a chat.
_WRAPPING = re.compile(r"(?:%YAML (?<![^\r\n]%YAML )|```(?<![^\r\n]```))[^\r\n]*")


@dataclass
class Document:
    """One document of a file. `root` is None if the text could not be parsed."""

    root: Node | None
    problems: list[Problem]


def read_documents(source: Source) -> list[Document]:
    """Returns the documents that hold anything. They are divided by `---`, and a mistake in one stops no other."""
    if mistake := _find_non_text(source):
        return [Document(None, [mistake.locate(source)])]
    text = _prepare_for_the_parser(source.text)
    starts = sorted({0, *(divider.start() for divider in _DIVIDER.finditer(text))})
    ends = [*starts[1:], len(text)]
    documents = (_read_document(source, text[start:end], start) for start, end in zip(starts, ends, strict=True))
    return [document for document in documents if document.problems or (document.root and not document.root.empty)]


ENCODING = Check(
    "encoding",
    "The file is not UTF-8 or UTF-16, so its letters are a guess: Windows-1251 if its words look Cyrillic, and "
    "otherwise Windows-1252. Any other code page gives wrong letters.",
    topic="text",
    level="warning",
    example="name: André  # saved as «Windows-1252→UTF-8»",
    saved_as="cp1252",
)


def warn_of_encoding(source: Source) -> Iterator[Problem]:
    guess = CODE_PAGES.get(source.encoding)
    if guess and (odd := re.search("[^\0-\x7f]", source.text)) and not _find_non_text(source):
        message = f"this file is not UTF-8, so it is read as {guess}, which makes this '{odd[0]}'"
        yield Mistake(Node(*odd.span()), ENCODING, message, "save it as UTF-8").locate(source)


NOT_TEXT = Check(
    "not-text",
    "The file is a word processor's document, is damaged, or holds a control character.",
    topic="text",
    example="«{\\rtf1\\ansi name: The raid}→name: The raid»",
)


def _find_non_text(source: Source) -> Mistake | None:
    if source.text.startswith(("{\\rtf", "PK\3\4", "%PDF")):
        return Mistake(Node(0, 1), NOT_TEXT, "this is a word processor's document", "save it as plain text")
    if odd := _FORBIDDEN.search(source.text.removesuffix("\x1a")):
        advice = "delete it, or save the file again as plain text in UTF-8"
        return Mistake(Node(*odd.span()), NOT_TEXT, "this character is not text", advice)
    return None


def _prepare_for_the_parser(text: str) -> str:
    """Returns the text with harmless oddities made into spaces, one for one, so that every offset still holds."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    text = _WRAPPING.sub(blank, _ODD_SPACE.sub(" ", text))
    if "\t" not in text:
        return text
    return text.replace("\t", " ") if text.lstrip().startswith("{") else _IDLE_TABS.sub(blank, text)


def _read_document(source: Source, text: str, offset: int) -> Document:
    """Returns the document whose text starts at this offset. Text that is not YAML gives one error and no tree."""
    try:
        root, mistakes = _parse(text, offset)
    except Mistake as mistake:
        root, mistakes = None, [mistake]
    except yaml.MarkedYAMLError as error:
        source = Source(source.name, text, first_line=source.where(offset).line)
        root, mistakes = None, [_explain_error(source, error)]
    return Document(root, [mistake.locate(source) for mistake in mistakes])
