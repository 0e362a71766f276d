"""A file's documents, each as a tree, with whatever is wrong with its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import yaml

from skirmish.document import syntax
from skirmish.document.parser import Mistake, Parsed, parse
from skirmish.document.source import CODE_PAGES, Source
from skirmish.document.tree import Node
from skirmish.problems import Check, Problem

_DIVIDER = re.compile(r"---(?=\s|$)(?<![^\r\n]---)")
_FORBIDDEN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# Read as spaces: other kinds of space, and the breaks that YAML counts as lines and editors do not.
_ODD_SPACE = re.compile("[\x0b\x0c\x1a\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_IDLE_TABS = re.compile(r"(?<![^\r\n])[ \t]+(?=[#\r\n]|$)")
# A version directive, and the fences round a scenario that is copied from a page or a chat.
_WRAPPING = re.compile(r"(?:%YAML (?<![^\r\n]%YAML )|```(?<![^\r\n]```))[^\r\n]*")
_PATCHING_BUDGET = 2_000_000  # characters parsed in trying patches, for each file


@dataclass
class Document:
    """`root` is None if the text could not be read. Where lines were patched, `source` is the patched text."""

    source: Source
    root: Node | None
    problems: list[Problem] = field(default_factory=list)
    patched_lines: set[int] = field(default_factory=set)


def read_documents(source: Source) -> list[Document]:
    """Those that hold anything. They are divided by `---`, and a mistake in one does not stop the next."""
    if mistake := _not_text(source):
        return [Document(source, None, [_problem(source, mistake)])]
    text = _for_the_parser(source.text)
    starts = sorted({0, *(divider.start() for divider in _DIVIDER.finditer(text))})
    reader = _Reader(source)
    documents = (reader.read(text[start:end], start) for start, end in zip(starts, [*starts[1:], None], strict=True))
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


@dataclass
class _Reader:
    source: Source
    budget: int = _PATCHING_BUDGET

    def read(self, text: str, offset: int) -> Document:
        document = Document(self.source, None)
        outcome = _try(text, offset)
        if isinstance(outcome, yaml.MarkedYAMLError):
            document.source = replace(self.source, text=text, first_line=self.source.where(offset).line)
        while isinstance(outcome, yaml.MarkedYAMLError):
            outcome = self.patch(document, outcome)
        document.root = outcome.root
        found = (_problem(document.source, mistake) for mistake in outcome.mistakes)
        document.problems += [problem for problem in found if problem.line not in document.patched_lines]
        return document

    def patch(self, document: Document, error: yaml.MarkedYAMLError) -> Parsed | yaml.MarkedYAMLError:
        """Report the slip whose patch gets the parser past this error, and go on with the patched text."""
        source = document.source
        stopped = source.where(syntax.stops_at(error)).line
        for slip in syntax.likely_slips(source, error):
            if slip.patched is None:
                return Parsed(None, [slip.mistake])
            problem, patched = _problem(source, slip.mistake), replace(source, text=slip.patched)
            if self.budget < 0 or problem.line in document.patched_lines:
                continue
            self.budget -= len(slip.patched)
            outcome = _try(slip.patched, 0)
            if isinstance(outcome, Parsed) or patched.where(syntax.stops_at(outcome)).line > (
                stopped if outcome.problem == error.problem else problem.line
            ):
                document.source = patched
                document.problems.append(problem)
                document.patched_lines.add(problem.line)
                return outcome
        mistake = syntax.as_reported(source, error)
        rest = syntax.without_section(source.text, mistake.node.start) if mistake.check is syntax.INDENTATION else None
        if rest is None or self.budget < 0:
            return Parsed(None, [mistake])
        start, text = rest
        self.budget -= len(text)
        document.patched_lines.add(source.where(start).line)
        document.problems.append(_problem(source, mistake))
        document.source = replace(source, text=text)
        return _try(text, 0)


def _try(text: str, offset: int) -> Parsed | yaml.MarkedYAMLError:
    try:
        return parse(text, offset)
    except Mistake as mistake:
        return Parsed(None, [mistake])
    except yaml.MarkedYAMLError as error:
        return error
