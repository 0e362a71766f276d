"""A file's documents, each as a tree, with whatever is wrong with its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from skirmish.document.parser import Mistake, Parsed, parse
from skirmish.document.source import CODE_PAGES, Source
from skirmish.document.syntax import explain_error
from skirmish.document.tree import Node
from skirmish.problems import Check, Problem

_DIVIDER = re.compile(r"---(?=\s|$)(?<![^\r\n]---)")
_FORBIDDEN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# Read as spaces: other kinds of space, and the breaks that YAML counts as lines and editors do not.
_ODD_SPACE = re.compile("[\x0b\x0c\x1a\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_IDLE_TABS = re.compile(r"(?<![^\r\n])[ \t]+(?=[#\r\n]|$)")
# A version directive, and the fences round a scenario that is copied from a page or a chat.
_WRAPPING = re.compile(r"(?:%YAML (?<![^\r\n]%YAML )|```(?<![^\r\n]```))[^\r\n]*")


@dataclass
class Document:
    """`root` is None if the text could not be parsed."""

    root: Node | None
    problems: list[Problem]


def read_documents(source: Source) -> list[Document]:
    """Those that hold anything. They are divided by `---`, and a mistake in one does not stop the next."""
    if mistake := _not_text(source):
        return [Document(None, [_problem(source, mistake)])]
    text = _for_the_parser(source.text)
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
    wrong="name: André  # saved as Windows-1252",
    mend=("Windows-1252", "UTF-8"),
    saved_as="cp1252",
)


def encoding_warnings(source: Source) -> Iterator[Problem]:
    guess = CODE_PAGES.get(source.encoding)
    if guess and (odd := re.search("[^\0-\x7f]", source.text)) and not _not_text(source):
        message = f"this file is not UTF-8, so it is read as {guess}, which makes this '{odd[0]}'"
        yield _problem(source, Mistake(Node(*odd.span()), ENCODING, message, "save it as UTF-8"))


NOT_TEXT = Check(
    "not-text",
    "The file is a word processor's document, is damaged, or holds a control character.",
    topic="text",
    wrong="{\\rtf1\\ansi name: The raid}",
    mend=("{\\rtf1\\ansi name: The raid}", "name: The raid"),
)


def _not_text(source: Source) -> Mistake | None:
    if source.text.startswith(("{\\rtf", "PK\3\4", "%PDF")):
        return Mistake(Node(0, 1), NOT_TEXT, "this is a word processor's document", "save it as plain text")
    if odd := _FORBIDDEN.search(source.text.removesuffix("\x1a")):
        message = "this character is not text"
        advice = "delete it, or save the file again as plain text in UTF-8"
        return Mistake(Node(*odd.span()), NOT_TEXT, message, advice)
    return None


def _for_the_parser(text: str) -> str:
    """The text with harmless oddities made into spaces, one for one, so that every offset still holds."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    text = _WRAPPING.sub(blank, _ODD_SPACE.sub(" ", text))
    if "\t" not in text:
        return text
    return text.replace("\t", " ") if text.lstrip().startswith("{") else _IDLE_TABS.sub(blank, text)


def _problem(source: Source, mistake: Mistake) -> Problem:
    node, check = mistake.node, mistake.check
    return source.problem(node.start, node.end, check.level, check.code, mistake.what, mistake.advice)


def _read_document(source: Source, text: str, offset: int) -> Document:
    """Returns the document whose text starts at this offset. Text that is not YAML gives one error and no tree."""
    try:
        parsed = parse(text, offset)
    except Mistake as mistake:
        parsed = Parsed(None, [mistake])
    except yaml.MarkedYAMLError as error:
        source = Source(source.name, text, first_line=source.where(offset).line)
        parsed = Parsed(None, [explain_error(source, error)])
    return Document(parsed.root, [_problem(source, mistake) for mistake in parsed.mistakes])
