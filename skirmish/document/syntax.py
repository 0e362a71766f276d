"""What is wrong with text that is not YAML, in the players' words.

A parser stops where it can no longer make sense of the text, which is often lines after the slip. So the lines
nearby are searched for the usual slips.
"""

import re

import yaml

from skirmish.document.parser import MISSING_COLON, YAML_SYNTAX, Mistake
from skirmish.document.source import Source
from skirmish.document.tree import Node
from skirmish.problems import Check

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


def explain_error(source: Source, error: yaml.MarkedYAMLError) -> Mistake:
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
    slips = (_find_slip(source, offset, stop) for offset in suspects)
    return next(filter(None, slips), None) or _translate_complaint(source, said, opened, stop)


YAML_TAB = Check(
    "yaml-tab",
    "YAML is indented with spaces. Tabs may stand anywhere else, and anywhere in JSON.",
    topic="text",
    wrong="models:\n\tspy: {at: [4, 12]}",
    mend=("\t", "  "),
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
    wrong="models: {spy: {at: [4, 12, facing: east}}",
    mend=("12", "12]"),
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
    if unpaired := _unpaired(value):
        index, what, advice = unpaired
        goes_on = _indent(source.text[end : end + 2000]) > _indent(line) or value.endswith(("[", "{"))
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


def _translate_complaint(source: Source, said: str, opened: int, stop: int) -> Mistake:
    """Returns the mistake as far as the parser's own words tell it."""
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


def _content(source: Source, offset: int) -> tuple[int, int]:
    start, end = source.line_span(offset)
    return min(offset, end - len(source.text[start:end].lstrip())), end
