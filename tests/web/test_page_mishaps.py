"""Two hundred changes from several browsers at once, through reloads, dropped connections and a killed server.

The test keeps its own account of what each player did, and holds the log and the table to it.
"""

import random
import re
from collections import Counter
from contextlib import closing, suppress

import pytest
import yaml
from playwright.sync_api import Error, expect

from skirmish.loading.read import load_scenario
from tests.support.web import Server

CHANGES = 200
HOMES = {f"m{number}": (4 + 4 * (number % 4), 4 + 4 * (number // 4)) for number in range(8)}
TEXT = "board: {width: 24, depth: 16}\nmodels:\n" + "".join(
    f"  {name}: {{at: [{x}, {y}], side: red}}   # {name}'s remark\n" for name, (x, y) in HOMES.items()
)


def change(player, rng, number):
    """Gives the model, the key and the value, which no other change has."""
    name, kind = rng.choice(list(HOMES)), rng.choice(["Side", "Facing", "y", "profile"])
    if kind == "profile":  # unlike the others, this would show if it were made twice
        player.field("Model or piece").select_option(name)
        player.button(f"Make a profile from {name}").press("Enter")
        return name, kind, None
    player.field("Model or piece").select_option(name)
    value = round(HOMES[name][1] + (number + 1) / 100, 2) if kind == "y" else 1 + number
    player.field(kind).fill(f"{value:g}")
    player.field(kind).press("Enter")
    return name, kind.lower(), value


def lose_the_receipt(route):
    with suppress(Error):
        route.fetch()
    with suppress(Error):
        route.abort()


@pytest.mark.parametrize("browsers", [2, 4])
def test_all_end_with_one_table_that_has_every_change_once(visit, file, browsers):
    file.write_text(TEXT)
    rng, made = random.Random(browsers), {}
    with closing(Server(file)) as server:
        players = [visit.join(server, "desktop") for _ in range(browsers)]
        for player in players:
            player.press("Selected")
        for number in range(CHANGES):
            player, mishap = rng.choice(players), rng.random()
            if number % 70 == 40:
                for each in players:
                    each.settle()  # a link that is lost twice gives up on its change, and says so
                server.close()
                for each in players:
                    expect(each.status).to_have_text("Offline")
                change(player, rng, CHANGES + number)  # which is never made
                server.start(file)
                for each in players:
                    expect(each.status).not_to_have_text("Offline")
            elif mishap < 0.06:
                player.page.reload(), player.ready()
            elif mishap < 0.12:
                player.settle(), player.context.set_offline(True)
                expect(player.status).to_have_text("Offline")
                change(player, rng, CHANGES + number)
                player.context.set_offline(False)
                expect(player.status).not_to_have_text("Offline")
            elif mishap < 0.2:
                player.settle(), player.page.route("**/table/change", lose_the_receipt, times=1)
            made.setdefault(players.index(player) + 1, []).append(change(player, rng, number))
            if 0.12 <= mishap < 0.2:
                player.settle()

        for player in players:
            expect(player.page.locator("body")).to_have_attribute("aria-busy", "false")
        players[0].press("Save")
        log = players[0].download("Menu", "Download the log").decode()
        for player in players:
            expect(player.status).to_have_text("Saved: game.yaml")
            player.press("Text")
            expect(player.field("The scenario's text")).to_have_value(file.read_text())

    logged = [(int(who), what) for who, what in map(_entry, log.splitlines()[:-1])]
    for who, changes in made.items():
        assert [what for each, what in logged if each == who] == changes
    assert len(logged) == CHANGES

    models = load_scenario(file).table.models
    last = {(name, key): value for _, (name, key, value) in logged if key != "profile"}
    for (name, key), value in last.items():
        assert float(models[name].at[1] if key == "y" else getattr(models[name], key)) == pytest.approx(value)
    assert len(yaml.safe_load(file.read_text())["profiles"]) == sum(what[1] == "profile" for _, what in logged)
    assert Counter(re.findall("#.*", file.read_text())) == Counter(re.findall("#.*", TEXT))


def _entry(line):
    if found := re.search(r"Player (\d) set (\w+)'s (\w+) to (\d+)\.$", line):
        return found[1], (found[2], found[3], int(found[4]))
    if found := re.search(r"Player (\d) made a profile from (\w+)\.$", line):
        return found[1], (found[2], "profile", None)
    found = re.search(r"Player (\d) moved (\w+) .*to \(\d+, ([\d.]+)\)", line)
    return found[1], (found[2], "y", float(found[3]))
