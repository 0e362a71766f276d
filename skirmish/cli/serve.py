"""`skirmish serve`."""

import gc
import io
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skirmish.errors import SkirmishError
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.web.scenario_file import ScenarioFile
    from skirmish.web.security import AccessPolicy

_NEEDS = ("starlette", "uvicorn", "websockets", "segno", "ifaddr", "platformdirs")


@click.command("serve")
@click.argument("file", required=False)
@click.option("--port", metavar="N", type=click.IntRange(0, 65535), help="By default 8737, or the next that is free.")
@click.option("--no-browser", is_flag=True, help="Print the link, and open no browser.")
@click.option("--lan", is_flag=True, help="Let phones on this network in, by a link with a token and its QR code.")
@click.option("--new-link", is_flag=True, help="With --lan, shut out everybody who has this table's last link.")
def command(file: str | None, port: int | None, no_browser: bool, lan: bool, new_link: bool) -> None:
    """Open FILE, or an empty board, as one table for every browser that joins.

    FILE is a scenario, which the first save makes if it is not there, or a Universal VTT map.

    \b
    Examples:
      skirmish serve
      skirmish serve game.yaml --lan
    """
    if not all(map(find_spec, _NEEDS)):
        raise SkirmishError(
            'the web table needs the extra [web]; in a copy of the repository, run: pip install ".[web]" '
            "(the package called skirmish on PyPI is somebody else's)"
        )
    from skirmish.web.app import build_app
    from skirmish.web.scenario_file import ScenarioFile
    from skirmish.web.security import LOOPBACK, AccessPolicy, find_lan_addresses, keep_token, listen, make_server
    from skirmish.web.session import SharedTable

    if new_link and not lan:
        raise SkirmishError("only --lan gives a link with a token; add --lan, or leave out --new-link")
    if file == "":
        raise SkirmishError("the file's name is empty; name a scenario file, or leave it out for an empty board")
    with closing(SharedTable(ScenarioFile(Path(file) if file else None))) as table:
        remarks = [_describe_file(table.file), *table.warnings]
        if table.file_sync.restored:
            when = f"{datetime.fromtimestamp(table.file_sync.restored):%d %B at %H:%M}".lstrip("0")
            remarks.append(f"The table has its unsaved work from {when}. The page asks whether to go on with it.")
        addresses = find_lan_addresses() if lan else []
        sockets = listen([LOOPBACK, *addresses], port)
        token = keep_token(table.journal.path, afresh=new_link) if lan else None
        policy = AccessPolicy(sockets[0].getsockname()[1], addresses, token)
        server = make_server(build_app(table, policy))
        _announce_links(policy, filter(None, remarks))
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[policy.link()], daemon=True).start()
        gc.freeze()  # or each collection would go through the libraries, and a drag would stutter
        gc.set_threshold(20_000)  # an answer makes about that many objects, and few cycles
        sys.setswitchinterval(0.0005)  # a quick answer waits this long for a slow one, at each call of numpy
        with suppress(KeyboardInterrupt):
            server.run(sockets)


def _describe_file(file: "ScenarioFile") -> str | None:
    from skirmish.web.records import ABSENT

    disk = file.read()
    if not file.can_save:
        return "There is no scenario file to save to, so the page downloads one. To save in place, name a .yaml file."
    if disk.stamp == ABSENT:
        return f"{file.name} is not there yet; the first save makes it."
    if errors := disk.scenario.file.errors:
        return f"{file.name} has mistakes, which the page shows. The first is on line {errors[0].line}."
    return None


def _announce_links(policy: "AccessPolicy", remarks: Iterable[str]) -> None:
    terminal.say(f"The table is at {policy.link()}")
    for index, address in enumerate(policy.addresses):
        where = "Or, on another of its networks," if index else "On a phone on this network, open"
        terminal.say(f"{where} {policy.link(address)}")
        if index == 0:
            _print_qr_code(policy.link(address))
    if policy.addresses:
        advice = "use a network that you trust"
        terminal.say(f"Anyone with that link can change the file, and it is not encrypted: {advice}.")
        terminal.say("If a phone cannot open it, let Python through this machine's firewall on private networks.")
    for remark in remarks:
        terminal.say(remark)
    terminal.say("Press Ctrl+C to stop.")
    sys.stdout.flush()


def _print_qr_code(link: str) -> None:
    """Prints it white on black whatever the terminal's colours, in plain spaces if it has no block characters."""
    import segno

    code, blocks = segno.make(link, micro=False), io.StringIO()
    code.terminal(blocks, compact=True, border=2)
    try:
        blocks.getvalue().encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        code.terminal(sys.stdout, border=2)
        return
    for line in blocks.getvalue().splitlines():
        click.echo(click.style(line, fg="bright_white", bg="black"))
