"""Writing a file whole or not at all."""

import os
import signal
import stat
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from skirmish.problems import SkirmishError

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
    """Text is written as UTF-8, with its line ends as they are. A link is followed, and permissions are kept."""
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
        _replace(Path(os.path.realpath(path)), content, mode)


def _replace(path: Path, content: bytes, mode: int | None) -> None:
    with _draft_beside(path) as draft:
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
def _draft_beside(path: Path) -> Iterator[Path]:
    """A name for a file that is gone afterwards, even if a signal ends the program meanwhile."""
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
