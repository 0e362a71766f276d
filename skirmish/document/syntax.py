"""What is wrong with text that is not YAML, in the players' words.

A parser stops where it can no longer make sense of the text, which is often lines after the slip. So the lines
nearby are searched for the usual slips, and each comes with a patch that lets the caller try it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from skirmish.document.parser import MISSING_COLON, YAML_SYNTAX, Mistake
from skirmish.document.source import Source
from skirmish.document.tree import Node
from skirmish.problems import Check

_SET_ASIDE = "!unreadable"  # a tag makes the value an Unreadable
_CLOSERS = {"[": "]", "{": "}"}
_SLASHES = re.compile(r"(?<!\S)//")
_TOP_LINE = re.compile(r"(?<![^\r\n])[^\s#-]")
_SECTION_HEAD = re.compile(r"(\w+:) *(?:#[^\r\n]*)?(?=[\r\n])")
_LEAD = re.compile(r"[ \t]*(?:-[ \t]+)*")
_KEY = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s:\[\]{},"'#][^:\[\]{},#]*(?::[^\s:\[\]{},]+)*)[ \t]*:(?:[ \t]+|$)""")
# A quote opens text only at the start of a value; elsewhere it is inches, feet or an apostrophe.
_TOKEN = re.compile(
    r"""(?:^|(?<=[\[{,:]))\s*(?P<quoted>"(?:\\.|[^"\\])*"|'(?:''|[^'])*'|["'])|(?:^|\s)(?P<comment>\#)|[\[\]{}]"""
)


@dataclass(frozen=True)
class Slip:
    """A mistake, and the text with its line patched so that reading can go on; None if there is no patch."""

    mistake: Mistake
    patched: str | None = None


def stops_at(error: yaml.MarkedYAMLError) -> int:
    return error.problem_mark.index if error.problem_mark else 0


def likely_slips(source: Source, error: yaml.MarkedYAMLError) -> Iterator[Slip]:
    stop = stops_at(error)
    here = source.line_span(stop)
    above = source.line_span(max(0, len(source.text[: here[0]].rstrip()) - 1))
    opened = source.line_span(error.context_mark.index) if error.context_mark else here
    yield from _tabs(source, *here)
    if slashes := _SLASHES.search(source.text, 0, here[1]):
        mistake = Mistake(Node(*slashes.span()), YAML_SYNTAX, "a comment starts with '#' here", "use that, or a 'note'")
        yield Slip(mistake, f"{source.text[: slashes.start()]}# {source.text[slashes.end() :]}")
    if "flow" in (error.context or "") and opened != here:
        above = here = opened  # the lines between are inside its brackets, and need not make sense alone
    for start, end in dict.fromkeys([opened, above, here]):
        line = source.text[start:end].rstrip().removesuffix(",")
        for column, mistake, patch in _slips_in(line, source.text[end : end + 2000], stop - start):
            mistake.node = Node(start + column, start + column + 1)
            yield Slip(mistake, source.text[:start] + patch + source.text[start + len(line) :])


YAML_TAB = Check(
    "yaml-tab",
    "YAML is indented with spaces. Tabs may stand anywhere else, and anywhere in JSON.",
    topic="text",
    wrong="models:\n\tspy: {at: [4, 12]}",
    mend=("\t", "  "),
)


def _tabs(source: Source, start: int, end: int) -> Iterator[Slip]:
    if (tab := re.match(r"[ -]*(\t)", source.text[start:end])) is None:
        return
    indents = re.findall(r"(?<![^\r\n])[ \t]+(?=[^\s#])", source.text)
    others = sum("\t" in indent for indent in indents) - 1
    advice = "use spaces" + (f", here and on {others} more" if others > 0 else "")
    mistake = Mistake(Node(start + tab.start(1), start + tab.end(1)), YAML_TAB, "a tab cannot indent a line", advice)
    # Among spaces, nobody can tell how wide a tab was meant to be.
    yield Slip(mistake, None if " " in "".join(indents) else source.text.replace("\t", " "))


UNCLOSED = Check(
    "unclosed",
    "A bracket or a quote has no partner.",
    topic="text",
    wrong="models: {spy: {at: [4, 12, facing: east}}",
    mend=("12", "12]"),
)


def _slips_in(line: str, below: str, stop: int) -> Iterator[tuple[int, Mistake, str]]:
    """Each with its column and the line as patched."""
    here = Node(0, 0)
    lead = _LEAD.match(line).end()  # type: ignore[union-attr]
    key = _KEY.match(line, lead)
    at = key.end() if key else lead
    value, without_value = line[at:], f"{line[:at]}{_SET_ASIDE}"
    if not key and (word := re.match(r"""([^\s:;=\[\]{},"'#]+)([\s:;=]*)""", value)):
        name, rest = word[1][:60], value[word.end() :].partition("#")[0]
        what = "a colon needs a space after it" if ":" in word[2] else f"'{name}' has no colon after it"
        mistake = Mistake(here, MISSING_COLON, what, f"write '{name}:{(' ...' if rest else '')}'")
        heads_block = not rest and _indent(below) >= lead
        yield at + word.end(1), mistake, f"{line[:at]}{name}:" + ("" if heads_block else f" {_SET_ASIDE}")
    if unpaired := _unpaired(value):
        if value[unpaired[0]] in _CLOSERS and (_indent(below) > _indent(line) or value.endswith(("[", "{"))):
            return  # the brackets go on over more lines
        yield at + unpaired[0], Mistake(here, UNCLOSED, *unpaired[1:]), without_value
    elif value[:1] in ("[", "{") and at < stop <= len(line):
        if colon := re.search(r"(\w+):(?=[\[{])", value):
            message = "a colon needs a space after it"
            yield (
                at + colon.end(1),
                Mistake(here, MISSING_COLON, message, f"write '{colon[1][:60]}: ...'"),
                without_value,
            )
        else:
            message = "a comma or a colon is missing or out of place near here"
            yield stop, Mistake(here, YAML_SYNTAX, message, "write {key: value, key: [a, b]}"), without_value
    elif key and value and at <= stop <= len(line):
        message = "this text has a sign in it that YAML reads, such as ': '"
        yield stop, Mistake(here, YAML_SYNTAX, message, "put it in quotes, or one key on each line"), without_value


def _indent(text: str) -> int:
    """Of the first line that is not blank or a comment."""
    found = re.search(r"(?<![^\r\n])( *)[^\s#]", text)
    return len(found[1]) if found else -1


def _unpaired(value: str) -> tuple[int, str, str] | None:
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
    wrong="models:\nspy: {at: [4, 12]}",
    mend=("spy", "  spy"),
)


def as_reported(source: Source, error: yaml.MarkedYAMLError) -> Mistake:
    """What can be said from the parser's complaint alone."""
    stop, said = stops_at(error), f"{error.context} {error.problem}"
    opened = error.context_mark.index if error.context_mark else stop
    here, there = Node(stop, stop + 1), Node(opened, opened + 1)
    if "escape" in said or "hex" in said:
        return Mistake(here, YAML_SYNTAX, "a backslash in double quotes starts a code", "use single quotes")
    if "quoted scalar" in said:
        return Mistake(there, UNCLOSED, "this quote is never closed", "end the text with another")
    if "flow" in said and not source.text[stop:].strip():
        last = len(source.text.rstrip())
        return Mistake(
            there if opened < last else Node(last - 1, last),
            UNCLOSED,
            "the file ends before the brackets are closed",
            "is it cut short?",
        )
    if "flow" in said:
        line = source.where(opened).line
        return Mistake(here, YAML_SYNTAX, f"a comma, a colon or a bracket is missing between line {line} and here")
    if "simple key" in said:
        return Mistake(there, MISSING_COLON, "this line has no colon", "write 'key: value'")
    if "block" in said or "not allowed" in said or "document start" in said:
        message = "this line does not line up with those above it"
        advice = "indent it as far as the others at its level"
        return Mistake(Node(*_content(source, stop)), INDENTATION, message, advice)
    return Mistake(here, YAML_SYNTAX, "this sign cannot stand here", "delete it, or put the text in quotes")


def without_section(text: str, offset: int) -> tuple[int, str] | None:
    """Where the section round this offset starts, and the text with it set aside; None if others might need it."""
    tops = [line.start() for line in _TOP_LINE.finditer(text)]
    start = max((top for top in tops if top <= offset), default=0)
    end = min((top for top in tops if top > offset), default=len(text))
    head = _SECTION_HEAD.match(text, start)
    if head is None or offset < head.end() or "&" in text[start:end]:
        return None
    body = text[head.end() : end]
    indents = [len(spaces) for spaces in re.findall(r"(?<![^\r\n])( *)[^\s#]", body)]
    if not indents or min(indents) < indents[0]:  # such a line may be a section of its own
        return None
    return start, f"{text[:start]}{head[1]} {_SET_ASIDE}" + re.sub(r"[^\r\n]", "", body) + text[end:]


def _content(source: Source, offset: int) -> tuple[int, int]:
    start, end = source.line_span(offset)
    return min(offset, end - len(source.text[start:end].lstrip())), end
