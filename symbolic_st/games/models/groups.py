"""Columns that come as one player."""

from collections.abc import Iterable, Mapping
from typing import Any

from symbolic_st.errors import InputError, brief
from symbolic_st.games.roster import Player, Roster

Groups = Mapping[Player, Iterable[Any]]


def players_of(columns: list[Player], groups: Groups | None) -> tuple[Roster, list[int]]:
    """The players, in the sequence of their first columns, and the position of each column's player."""
    groups = groups or {}
    if not isinstance(groups, Mapping):
        raise InputError(f"groups={brief(groups)} must map each group's name to its columns.")
    names = Roster(columns)
    group_of: dict[Player, Player] = {}
    for name, members in groups.items():
        held = names.members(names.mask(members))
        if not held or any(column in group_of for column in held):
            raise InputError(f"The group {brief(name)} is empty, or shares a column with another group.")
        group_of |= dict.fromkeys(held, name)
    # The flag keeps a group apart from a column of the same name, so that the roster refuses the pair.
    owners = [(column in group_of, group_of.get(column, column)) for column in columns]
    players = list(dict.fromkeys(owners))
    return Roster([name for _, name in players]), [players.index(owner) for owner in owners]


def groups_of(columns: list[Player], roster: Roster, owners: list[int]) -> Groups | None:
    """The way back from `players_of`, as lists that can be read again. None if each column is its own player."""
    groups: dict[Player, list[Player]] = {}
    for column, owner in zip(columns, owners, strict=True):
        groups.setdefault(roster.labels[owner], []).append(column)
    return {name: held for name, held in groups.items() if held != [name]} or None
