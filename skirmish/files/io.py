"""Reading a file's text and finding places in it, and writing a file whole or not at all."""

import os
import re
import signal
import stat
import threading
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from skirmish.errors import Level, Problem, SkirmishError, find_nearest, join_advice

MOST_BYTES = 10 * 2**20
CODE_PAGES = {"cp1252": "Windows-1252", "cp1251": "Windows-1251"}  # nothing in a file says which it is in
LINE_END = re.compile(r"\r\n?|\n")

_WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_HIGH = rb"[\xc0-\xff\xa8\xb8\xaa\xba\xaf\xbf\xb2\xb3]"  # Windows-1251's letters
_WORD = re.compile(rb"[A-Za-z]?%b+[A-Za-z]?" % _HIGH)
_EXCERPT = 60  # characters shown on each side of a mistake in a long line


class NeedsUtf8(SkirmishError):
    """The new text cannot be saved in the file's encoding."""


class Where(NamedTuple):
    file: str
    line: int
    column: int


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text, and how it was saved. `text` has no byte-order mark, and keeps its own line ends."""

    name: str
    text: str
    encoding: str = "utf_8"
    bom: bool = False
    first_line: int = 1
    folder: Path | None = None  # where the file is, if it is one

    @cached_property
    def newline(self) -> str:
        found = LINE_END.search(self.text)
        return found.group() if found else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_END.finditer(self.text)), len(self.text) + 1]

    def line_span(self, offset: int) -> tuple[int, int]:
        """Returns where the line that holds this offset starts, and where the next one does."""
        index = bisect_right(self._line_starts, min(offset, len(self.text)))
        return self._line_starts[index - 1], min(self._line_starts[index], len(self.text))

    def where(self, offset: int) -> Where:
        index = bisect_right(self._line_starts, min(offset, len(self.text))) - 1
        return Where(self.name, self.first_line + index, offset - self._line_starts[index] + 1)

    def problem(self, start: int, end: int, level: Level, code: str, what: str, advice: str = "") -> Problem:
        """Returns a problem between these offsets, with an excerpt of its line."""
        first, last = self.line_span(start)
        left, right = (first, last) if last - first < 3 * _EXCERPT else (max(first, start - _EXCERPT), start + _EXCERPT)
        lead = "..." if left > first else ""
        line = lead + self.text[left : min(right, last)].rstrip()
        caret = (start - left + len(lead), min(end - left + len(lead), len(line)))
        line += "..." if right < last else ""
        return Problem(*self.where(start), level, code, join_advice(what, advice), line, caret, None, what, advice)

    @property
    def data(self) -> bytes:
        """Its text in its own encoding; or in UTF-8, if a program has given it letters that the other lacks."""
        try:
            return self.encode(self.text)
        except NeedsUtf8:
            return self.text.encode(errors="replace")

    def encode(self, text: str) -> bytes:
        """Returns new text as this file was saved. Raises NeedsUtf8 if it would not then read as the same text."""
        data = (("\ufeff" if self.bom else "") + text).encode(self.encoding, "replace")
        if self.encoding in CODE_PAGES and decode(self.name, data).text != text:
            why = f"{self.name} is read as {CODE_PAGES[self.encoding]}, which cannot keep the new text's letters"
            raise NeedsUtf8(f"{why}; save it as UTF-8 in a text editor, and try again")
        return data


def read_bytes(path: str | os.PathLike[str], limit: int = MOST_BYTES, kind: str = "scenario") -> bytes:
    """Returns the file's bytes, but no more of them than show that it is over the limit."""
    if not os.fspath(path):
        raise SkirmishError(f"the file's name is empty; name a {kind} file")
    try:
        with Path(path).open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise SkirmishError(f"there is no file {path}{_suggest_file(Path(path))}") from None
    except IsADirectoryError:
        raise SkirmishError(f"{path} is a folder; name a {kind} file in it") from None
    except (OSError, ValueError) as error:
        raise SkirmishError(f"cannot read {path}: {str(getattr(error, 'strerror', error)).lower()}") from None


def find_file_within(folder: Path, name: str) -> Path | None:
    """Returns the file of this name, if it is in the folder or below it once every link is followed."""
    with suppress(OSError, ValueError, RuntimeError):
        if (path := (folder / name).resolve()).is_relative_to(folder.resolve()) and path.is_file():
            return path
    return None


def _suggest_file(path: Path) -> str:
    try:
        near = find_nearest(path.name, (other.name for other in path.parent.iterdir()), cutoff=0.7)
    except OSError:
        return ""
    return f"; did you mean {path.with_name(near)}?" if near and near != path.name else ""


def decode(name: str, content: str | bytes) -> Source:
    """Returns the text, and how it was saved. What cannot be read becomes NUL, which no scenario may hold."""
    if isinstance(content, bytes) and b"\0" not in content:  # UTF-16 is full of NULs, and may yet be valid UTF-8
        with suppress(UnicodeDecodeError):
            content = content.decode()
    if isinstance(content, str):
        return Source(name, content.lstrip("\ufeff"), bom=content.startswith("\ufeff"))
    from charset_normalizer import from_bytes  # late, as it is slow to import and few files need it

    # Left to rank them all, the library takes "André" for Cyrillic, and some UTF-8 for Windows-1252.
    code_page = _guess_code_page(content)
    possible = ["utf_8", code_page, *(_WIDE if b"\0" in content else ())]
    matches = from_bytes(content, cp_isolation=possible, threshold=1, preemptive_behaviour=False)
    match = min(matches, key=lambda it: it.encoding == code_page, default=None)
    if match is None:
        return Source(name, content.decode(errors="replace").replace("\ufffd", "\0"))
    text = str(match)
    return Source(name, text.lstrip("\ufeff"), match.encoding, match.bom or text.startswith("\ufeff"))


def _guess_code_page(data: bytes) -> str:
    """Returns Windows-1251 if more high bytes make whole words, as Cyrillic does, than stand among Latin letters."""
    words = [it for it in _WORD.findall(data) if len(set(it)) > 1]
    return "cp1251" if sum(len(it) if min(it) > 127 else -1 for it in words) > 0 else "cp1252"


_ENDINGS = [signal.Signals[name] for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

SCENARIO_SUFFIXES = (".yaml", ".yml", ".json")
_PICTURES = ".svg .png .pdf .jpg .jpeg .gif .webp .bmp .tif .tiff .heic .heif .avif .eps .ps .svgz .ico .psd"
_OTHER_FILES = ".xml .csv .tsv .xlsx .xls .ods .doc .docx .odt .rtf .html .htm .zip .dd2vtt .uvtt .df2vtt"
_TELLING = {*SCENARIO_SUFFIXES, *f"{_PICTURES} {_OTHER_FILES}".split()}


def check_name(
    name: str | os.PathLike[str], what: str = "a scenario", suffixes: Sequence[str] = SCENARIO_SUFFIXES
) -> None:
    """Refuses a name that says that the file is something else. One that says nothing, such as /dev/stdout, will do."""
    if not os.fspath(name):
        raise SkirmishError(f"cannot write {what}: the file's name is empty")
    if (suffix := Path(name).suffix.lower()) in _TELLING and suffix not in suffixes:
        advice = f"give a name that ends in {' or '.join(suffixes)}"
        if ".svg" in suffixes and suffix == ".pdf":
            advice += ", and for a PDF, open that in a browser and print it"
        raise SkirmishError(f"cannot write {name}: {what} is not saved as {suffix}; {advice}")


def write_whole(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Writes all or nothing. Text is UTF-8, with its line ends as they are. Links are followed, permissions kept."""
    content = data.encode("utf-8", "replace") if isinstance(data, str) else data
    try:
        _write(Path(path), content)
    except FileNotFoundError:
        raise SkirmishError(f"cannot write {path}: there is no folder {Path(path).parent}") from None
    except IsADirectoryError:
        raise SkirmishError(f"cannot write {path}: it is a folder; give a file's name") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SkirmishError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None


def _write(path: Path, content: bytes) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        path.write_bytes(content)  # a pipe or a device, such as /dev/stdout, must not be replaced
    elif mode is not None and not os.access(path, os.W_OK):
        raise PermissionError("it is read-only")
    else:
        _replace_atomically(Path(os.path.realpath(path)), content, mode)


def _replace_atomically(path: Path, content: bytes, mode: int | None) -> None:
    with _reserve_temporary_name(path) as draft:
        with draft.open("xb") as file:
            if mode is not None:
                draft.chmod(stat.S_IMODE(mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        try:
            draft.replace(path)
        except PermissionError:  # Windows replaces no file that is open, and scanners open every new one
            advice = "if a virus scanner, a backup or another program has it open, try again in a moment"
            raise PermissionError(f"it could not be replaced, and is as it was; {advice}") from None


@contextmanager
def _reserve_temporary_name(path: Path) -> Iterator[Path]:
    """Yields a name for a file that is gone afterwards, even if a signal ends the program meanwhile."""
    draft = path.with_name(f".skirmish-{os.urandom(6).hex()}.tmp")

    def end(number: int, frame: object) -> None:
        try:
            draft.unlink(missing_ok=True)
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    may_listen = threading.current_thread() is threading.main_thread()
    fatal = [number for number in _ENDINGS if may_listen and signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, end)
    try:
        yield draft
    finally:
        with suppress(OSError):  # a draft that is held open must not hide why the save failed
            draft.unlink()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
