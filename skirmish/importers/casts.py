"""Profiles and attacks from a cast: the cards that 7TV's players keep in their card editor, one YAML document each."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files.diagnostics import Report
from skirmish.files.io import MOST_BYTES, Source
from skirmish.files.schema import Form
from skirmish.files.yaml_edit import Set, format_entry
from skirmish.files.yaml_parser import read_documents, warn_of_encoding
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, SequenceNode, as_id, as_word, build_tree, get_values
from skirmish.loading.schema import AttackForm, ProfileForm
from skirmish.loading.table import LoadedScenario, build_attack
from skirmish.text.figures import counted, listed

_TYPES = {it: it for it in ("fight", "shoot", "presence")} | {"melee": "fight", "range": "shoot", "ranged": "shoot"}
_LONGEST_REACH = 2  # inches; a melee attack with more is likely a misprint
_MOVE = re.compile(r"move\W*?\s*([+-]?\d.*?)\)?", re.IGNORECASE)
_WEAPON_KEYS = ("attack", "name", "type", "range", "strike", "effects")
_CARD_KEYS = ("card", "name", "stats", "health", "weapons", "specialeffects", "starquality", "description", "notes")
_LAYOUT_KEYS = ("version", "id", "theme")
_MOST_NAMED = 30


class Cast:
    """What a cast adds to a scenario, or to none. `remarks` say what is left out, and what the players must add.

    Raises SkirmishError if the file is no cast, or has no models.
    """

    def __init__(self, source: Source, side: str | None, scenario: LoadedScenario | None) -> None:
        if side is not None and not as_id(side):
            raise SkirmishError("the side's name is empty; give one, such as heroes")
        self._side, self._document = side, scenario.document if scenario else 0
        self._known_attacks = dict(scenario.table.attacks) if scenario else {}
        sections = get_values(scenario.root, "profiles") if scenario else []
        written = (entry for it in sections if isinstance(it, MappingNode) for entry in it.entries())
        self._known_profiles = {as_id(name.text): _identify_profile(it) for name, it in written}
        self.attacks: dict[str, dict[str, Any]] = {}
        self.profiles: dict[str, dict[str, Any]] = {}
        self._offered: dict[str, dict[str, Any]] = {}  # attacks, which go in with the first new profile that has them
        self.remarks = [it.message for it in warn_of_encoding(source)]
        self._by_remark: defaultdict[str, list[str]] = defaultdict(list)
        others: defaultdict[str, list[str]] = defaultdict(list)
        cards = _read_cards(source)
        for card in cards:
            name = _get_text(card, "name") or f"the card on line {source.where(card.start).line}"
            if (kind := as_word(_get_text(card, "card"))) in ("model", "vehicle"):
                self._add_card(card, name, is_vehicle=kind == "vehicle")
            else:
                others["gadget" if kind.startswith("gadget") else "other card"].append(name)
        left_out = [f"{counted(len(names), kind)} ({listed(names, _MOST_NAMED)})" for kind, names in others.items()]
        if sum(map(len, others.values())) == len(cards):
            raise SkirmishError(f"{source.name} has no models, only {listed(left_out)}; import a cast that has some")
        self.remarks += [f"Left out, as they are no models: {it}." for it in left_out]
        self.remarks += [f"{remark}: {listed(names, _MOST_NAMED)}." for remark, names in self._by_remark.items()]

    def sum_up(self) -> str:
        return f"{counted(len(self.profiles), 'new profile')} and {counted(len(self.attacks), 'new attack')}"

    def plan_edits(self) -> Iterator[Set]:
        for section, entries in (("attacks", self.attacks), ("profiles", self.profiles)):
            yield from (Set((section, name), keys, self._document) for name, keys in entries.items())

    def write_scenario(self) -> str:
        lines = ["# Add models that use these profiles, as in: models: {spy: {at: [4, 12], profile: its-id}}"]
        for section, entries in (("attacks", self.attacks), ("profiles", self.profiles)):
            lines += ["", f"{section}:", *(f"  {format_entry(*it)}" for it in entries.items())] if entries else []
        return "\n".join([*lines, ""])

    def _add_card(self, card: Node, name: str, is_vehicle: bool) -> None:
        stats, keys = next(iter(get_values(card, "stats")), card), dict[str, Any]()
        specials = [it for key in ("specialeffects", "starquality") for it in _get_items(card, key)]
        note = [_describe_special(it) for it in specials]
        moves = [_MOVE.fullmatch(_name_special(it)) or _MOVE.fullmatch(_describe_special(it)) for it in specials]
        given = {"defence": _get_text(stats, "defence"), "health": _get_text(card, "health")}
        if len(lengths := [it[1] for it in moves if it]) > 1:
            advice = "give its profile the 'move' to use"
            self.remarks.append(f"{name} has {len(lengths)} Moves, {listed(lengths)}; {advice}.")
        elif lengths:
            given["move"] = lengths[0]
        for key, text in given.items():
            if (form := _read_keys(ProfileForm, {key: text})) and form[key] is not None:
                keys[key] = form[key]
            else:
                has = f"'{text}' for its {key}" if text else f"no {key}"
                self.remarks.append(f"{name} has {has}, so its profile has no '{key}'; add one if it needs it.")
                note += [f"{key.title()} {text}"] if text and key != "move" else []
        weapons = [(it, self._add_weapon(it, name)) for it in _get_items(card, "weapons")]
        note += [_describe_keys(it) for it, attack in weapons if attack is None]
        for weapon, attack in weapons:
            if attack and (more := _describe_keys(weapon, but=_WEAPON_KEYS)):
                note.append(f"{attack} has {more}")
                self.remarks.append(f"{name}'s {attack} also has '{more}', which is only in the profile's note.")
        if attacks := list(dict.fromkeys(attack for _, attack in weapons if attack)):
            keys["attacks"] = attacks
        keys |= {"side": self._side} if self._side else {}
        note += [_describe_keys(stats)] if stats is not card else []
        note.append(_describe_keys(card, but=(*_CARD_KEYS, *_LAYOUT_KEYS)))
        keys["note"] = "; ".join(filter(None, [name, *note, _get_text(card, "description"), _get_text(card, "notes")]))
        known = self._known_profiles
        identity = _identify_profile(build_tree(keys))
        id_ = _choose_id(name, known, lambda it: known[it] == identity and self.profiles.get(it, keys) == keys)
        if id_ in known and id_ not in self.profiles:
            self._by_remark["Left as they are in the scenario already"].append(id_)
            return
        self.profiles[id_], known[id_] = keys, identity
        self.attacks |= {attack: self._offered[attack] for attack in attacks if attack in self._offered}
        if not _get_text(card, "name"):
            self.remarks.append(f"There is no name on {name}, so its profile is {id_}.")
        elif id_ != _make_id(name):
            self.remarks.append(f"{name} is {id_}, as another profile is {_make_id(name)}.")
        if is_vehicle:
            self._by_remark["A card gives no size, so give each vehicle a 'hull', such as [4.5, 2.25]"].append(id_)
        elif not weapons:
            self._by_remark["No attacks are on the card of"].append(id_)
        own = {_get_text(it, "attack") for it, _ in weapons}
        if any(_get_text(it, "weapon") not in own for special in specials for it in _get_items(special, "weapon")):
            self._by_remark["A special effect has a weapon, which is only in the note, for"].append(id_)

    def _add_weapon(self, weapon: Node, owner: str) -> str | None:
        """Returns the id of its attack; None if it is left out."""
        name, kind = _get_text(weapon, "attack") or _get_text(weapon, "name"), _get_text(weapon, "type")
        typed = {"type": _TYPES.get(kind.lower()), **{it: _get_text(weapon, it) for it in ("range", "strike")}}
        keys: dict[str, Any] = typed | ({"effects": effects} if (effects := _get_text(weapon, "effects")) else {})
        form, report = _read_keys(AttackForm, keys), Report()
        attack = form and build_attack("", form, report)
        if not (name and typed["range"] and attack) or report.failures:
            fine = {"type": "fight", "strike": 1}
            wrong = (it for it, text in typed.items() if not (text and _read_keys(AttackForm, fine | {it: text})))
            key = next(wrong, "name")
            why = f"its {key} is '{text}'" if (text := _get_text(weapon, key)) else f"it has no {key}"
            why = report.findings[0].what if report.failures else why
            self.remarks.append(f"Left out {owner}'s {name or 'attack'}, as {why}. It is in the profile's note.")
            return None
        if attack.type == "melee" and attack.range > _LONGEST_REACH:
            far = f'{attack.range:g}"'
            self.remarks.append(f"{owner}'s {name} is {kind} with a range of {far}, as on its card; check its 'type'.")
        known = self._known_attacks
        if (id_ := _choose_id(name, known, lambda it: replace(known[it], id="") == attack)) not in known:
            self._offered[id_], known[id_] = keys | {"range": attack.range, "strike": attack.strike}, attack
        return id_


def _identify_profile(profile: Node) -> tuple[str, str]:
    """Returns what tells one card's profile from another's, however the players have mended its numbers since."""
    return _get_text(profile, "note"), _get_text(profile, "side").casefold()


def is_a_cast(data: bytes) -> bool:
    """Returns whether the file has the card editor's key `__card`. With the NULs gone, it shows in UTF-16 too."""
    return bool(re.search(rb"__card[\"']?\s*:", data[:MOST_BYTES].replace(b"\0", b"")))


def _read_cards(source: Source) -> list[Node]:
    if len(source.text) > MOST_BYTES:
        raise SkirmishError(f"{source.name} is over 10 MB, which is too large for a cast")
    documents = read_documents(source)
    if errors := [it for document in documents for it in document.problems if it.level == "error"]:
        raise ScenarioError(errors)
    cards = [it for document in documents if document.root for it in _list_entries(document.root)]
    if not any(get_values(it, "card") for it in cards):
        why = "nothing in it has the card editor's '__card'"
        raise SkirmishError(f"{source.name} is no cast, as {why}; download the cast again")
    for card in cards:
        for node in (card, *get_values(card, "stats"), *_get_items(card, "weapons")):
            words = [as_word(key.text) for key, _ in node.pairs] if isinstance(node, MappingNode) else []
            if twice := next((it for at, it in enumerate(words) if it in words[:at]), None):
                what = f"{source.name}:{source.where(node.start).line}: this card has '{twice}' twice"
                raise SkirmishError(f"{what}; if it is two cards, put a line '---' between them")
    return cards


def _read_keys(form: type[Form], keys: Mapping[str, object]) -> Any:
    """Returns the form that a file with these keys would give; None if it would have a mistake or a warning."""
    found = form.read(build_tree(dict(keys)), report := Report())
    return None if report.findings else found


def _list_entries(node: Node) -> list[Node]:
    return [it for it in (node.items if isinstance(node, SequenceNode) else [node]) if not it.empty]


def _get_items(node: Node, key: str) -> list[Node]:
    return [it for value in get_values(node, key) for it in _list_entries(value)]


def _get_text(node: Node, key: str) -> str:
    return " ".join(map(_describe_keys, _get_items(node, key)))


def _describe_keys(node: Node, but: Collection[str] = ()) -> str:
    """Returns all of its words, each value after its key, `but` for those keys."""
    if isinstance(node, MappingNode):
        entries = ((key.text, _describe_keys(it)) for key, it in node.entries() if as_word(key.text) not in but)
        return ", ".join(f"{key} {words}" for key, words in entries if words)
    if isinstance(node, Scalar):
        return "" if node.empty else " ".join(node.text.split())
    return ", ".join(map(_describe_keys, node.items if isinstance(node, SequenceNode) else ()))


def _name_special(special: Node) -> str:
    return _get_text(special, "name") if isinstance(special, MappingNode) else _describe_keys(special)


def _describe_special(special: Node) -> str:
    more = ", ".join(filter(None, (_get_text(special, it) for it in ("description", "weapon"))))
    if isinstance(special, MappingNode):
        more = ", ".join(filter(None, [more, _describe_keys(special, but=("name", "description", "weapon"))]))
    return _name_special(special) + (f" ({more})" if more else "")


def _make_id(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", as_id(name).lower()))) or "card"


def _choose_id(name: str, taken: Mapping[str, object], is_same: Callable[[str], bool]) -> str:
    """Returns the first of `pistol`, `pistol-2` and so on that is free, or that is this already."""
    ids = (_make_id(name) + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(it for it in ids if it not in taken or is_same(it))
