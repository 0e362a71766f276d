"""Small boards of spaces for tests, as the dicts that their files would hold."""

import json

import skirmish


def hero(id, at, defence="d8", **condition):
    return "heroes", id, {"at": at, "defence": defence, **condition}


def hostile(id, at, size="large", move=2, type="melee", dice=("d6",), damage=(1, 2), actions=None, **keys):
    if actions:
        keys["actions"] = {name: parts.split() for name, parts in actions.items()}
    weapon = {"type": type, "dice": dice, "damage": damage}
    return "hostiles", id, {"at": at, "size": size, "move": move, "weapon": weapon, **keys}


def position(board, *models, sees=None, walls=(), doors=None, **conventions):
    """`board` is a grid's rows with spaces between them, or the links of named spaces.

    An entry of `sees` is a space, or a space and then doors. A door is two spaces, and then whether it is open.
    """
    file = {"grid": board.split()} if isinstance(board, str) else {"spaces": board}
    file["sees"] = {space: list(map(sight_line, seen)) for space, seen in (sees or {}).items() if seen}
    file["doors"] = {name: {"between": pair, "open": is_open} for name, (*pair, is_open) in (doors or {}).items()}
    file |= {"walls": walls, "conventions": conventions}
    for section, id, keys in models:
        file.setdefault(section, {})[id] = keys
    return {key: value for key, value in file.items() if value}


def sight_line(entry):
    space, *doors = [entry] if isinstance(entry, str) else entry
    return {"space": space, "through": doors} if doors else space


def loaded(file):
    return skirmish.loads(json.dumps(file))


def dungeon(*board_and_models, **keys):
    return loaded(position(*board_and_models, **keys))
