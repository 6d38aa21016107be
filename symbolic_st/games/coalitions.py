"""Coalitions as bit masks, and the labels by which users name their players."""

from __future__ import annotations

import numbers
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence, Sized
from itertools import accumulate, combinations
from math import comb
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import CoalitionError, InputError, brief
from symbolic_st.exact.convert import whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.exact.polynomials import binomials
from symbolic_st.exact.text import printable

SHOWN_MEMBERS = 24  # Of a coalition in a message.


def mask_of(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)


def everyone(n: int) -> int:
    return (1 << n) - 1


def holds(coalition: int, position: int) -> bool:
    return bool(coalition >> position & 1)


def membership(coalitions: Sequence[int], players: Sequence[int]) -> Array:
    """`holds`, with a row for each coalition and a column for each player's position."""
    kind = object if max(players) > 62 else np.int64
    flags: Array = (np.array(coalitions, kind)[:, None] >> np.array(players) & 1).astype(bool)
    return flags


def is_subset(part: int, whole: int) -> bool:
    return part & whole == part


def lowest_position(coalition: int) -> int:
    lowest_bit = coalition & -coalition  # Negation flips every bit above the lowest one that is set.
    return lowest_bit.bit_length() - 1


def positions(coalition: int) -> list[int]:
    result = []
    while coalition:
        position = lowest_position(coalition)
        result.append(position)
        coalition ^= 1 << position
    return result


def without_player(coalition: int, position: int) -> int:
    """The coalition once the player at this position has left the game, and each later player has moved down by one.

    >>> positions(without_player(mask_of([0, 1, 3]), 1))
    [0, 2]
    """
    earlier = coalition & everyone(position)
    later = coalition >> (position + 1)
    return earlier | (later << position)


def submasks(coalition: int) -> Iterator[int]:
    """Every subset, from the empty one up, in binary order."""
    subset = 0
    yield subset
    while subset != coalition:
        subset = (subset - coalition) & coalition  # Adds 1, with the carry passing over the bits of non-members.
        yield subset


def of_size(n: int, size: int) -> Iterator[int]:
    return map(sum, combinations([1 << position for position in range(n)], size))


def up_to(n: int, order: int) -> Iterator[int]:
    """The coalitions of at most `order` players: by size, and in dictionary order within a size."""
    for size in range(order + 1):
        yield from of_size(n, size)


def count_up_to(n: int, order: int) -> int:
    return sum(binomials(n)[: order + 1])


def by_size(coalition: int) -> tuple[int, list[int]]:
    """The sort key that gives the sequence of `up_to`."""
    return coalition.bit_count(), positions(coalition)


def sizes(n: int) -> Array:
    """The size of each of the 2^n coalitions."""
    return np.bitwise_count(np.arange(1 << n, dtype=np.uint32))


def subset_array(coalition: int) -> Array:
    """`subsets` as an array."""
    result = np.zeros(1, dtype=np.int64)
    for position in positions(coalition):
        result = np.concatenate([result, result | (1 << position)])
    return result


def representatives(classes: Sequence[Hashable], order: int) -> Iterator[tuple[int, int]]:
    """One coalition for each way to take at most `order` players by class, and how many coalitions it stands for."""
    groups: dict[Hashable, list[int]] = {}
    for player, key in enumerate(classes):
        groups.setdefault(key, []).append(player)
    members = list(groups.values())
    # Each entry: a coalition, its count, the last class that it drew from, and how many players it took from that.
    level = [(0, 1, 0, 0)]
    yield 0, 1
    for _ in range(order):
        larger = []
        for coalition, count, last, taken_from_last in level:
            for group in range(last, len(members)):
                taken = taken_from_last if group == last else 0
                if left := len(members[group]) - taken:
                    newcomer = 1 << members[group][taken]
                    larger.append((coalition | newcomer, count * left // (taken + 1), group, taken + 1))
        level = larger
        yield from ((coalition, count) for coalition, count, _, _ in level)


def class_count(classes: Sequence[Hashable], order: int) -> int:
    """How many `representatives` there are."""
    ways = [1] + [0] * order
    for size in Counter(classes).values():
        running = list(accumulate(ways, initial=0))
        ways = [running[total + 1] - running[max(total - size, 0)] for total in range(order + 1)]
    return sum(ways)


Player = int | str
Coalition = Iterable[Player] | Player
Players = Iterable[Player] | int


def as_label(thing: object) -> Player:
    if type(thing) is int and abs(thing) < 10**18:  # The usual case, without the slow test for any whole number.
        return thing
    if isinstance(thing, str):
        return str(thing)
    if isinstance(thing, numbers.Integral) and not isinstance(thing, bool) and abs(int(thing)) < 10**18:
        return int(thing)
    raise CoalitionError(f"{brief(thing)} cannot name a player: use a text or a whole number of up to 18 digits.")


def labels_in(coalition: Any) -> list[Player]:
    """The members of a coalition as a user gave it. A lone label is the coalition of that player."""
    if isinstance(coalition, np.ndarray):
        coalition = coalition.tolist()
    is_many = type(coalition) is tuple or (isinstance(coalition, Iterable) and not isinstance(coalition, str | bytes))
    return [as_label(member) for member in (coalition if is_many else [coalition])]


def sorted_labels(labels: Iterable[Player]) -> list[Player]:
    """Numbers by value, then texts, in which runs of digits also go by value: x2 comes before x10."""

    def key(label: Player) -> tuple[bool, Any]:
        if isinstance(label, int):
            return False, label
        return True, (re.sub(r"[0-9]+", lambda digits: digits.group().zfill(20), label), label)

    return sorted(set(labels), key=key)


def set_text(members: Iterable[Player]) -> str:
    """A coalition for people to read: {1, 2}, or ∅."""
    names = [printable(str(member)) for member in members]
    if len(names) > SHOWN_MEMBERS:
        names = [*names[:3], f"… {len(names) - 4} more …", names[-1]]
    return "{" + ", ".join(names) + "}" if names else "∅"


class Roster:
    """Labels in a fixed sequence. A number n stands for the players 1..n."""

    def __init__(self, players: Players) -> None:
        if isinstance(players, str | bytes):
            raise InputError(f"players={brief(players)} must be a list of labels, or the number of players.")
        if not isinstance(players, Iterable):
            limits.require(whole_number("n", players, 1), limits.PLAYERS, "players")
            players = range(1, players + 1)
        labels = labels_in(players)
        self.labels = tuple(sorted_labels(labels) if isinstance(players, set | frozenset) else labels)
        self.n = len(self.labels)
        if not self.n:
            raise InputError("A game needs at least one player.")
        limits.require(self.n, limits.PLAYERS, "players")
        if repeated := [name for name, count in Counter(map(str, self.labels)).items() if count > 1]:
            raise InputError(f"Two players have the name {brief(repeated[0])}.")
        self.everyone = everyone(self.n)
        self._bits = {label: 1 << position for position, label in enumerate(self.labels)}

    def mask(self, coalition: Coalition) -> int:
        result = 0
        for label in labels_in(coalition):
            if label not in self._bits:
                raise CoalitionError(f"{brief(label)} is not a player. The players are {self.text(self.everyone)}.")
            if result & self._bits[label]:
                raise CoalitionError(f"Player {brief(label)} appears twice in one coalition.")
            result |= self._bits[label]
        return result

    def members(self, coalition: int) -> tuple[Player, ...]:
        return tuple(self.labels[position] for position in positions(coalition))

    def text(self, coalition: int) -> str:
        return set_text(self.members(coalition))

    def order(self, order: object) -> int:
        return whole_number("order", order, 1, self.n, "the number of players")


def subsets(players: Players, size: int | None = None) -> list[tuple[Player, ...]]:
    """All coalitions of these players, the smaller ones first; or only those of one size.

    >>> subsets([1, 2]), subsets(3, size=2)
    ([(), (1,), (2,), (1, 2)], [(1, 2), (1, 3), (2, 3)])
    """
    given = list(players) if isinstance(players, Iterator) else players
    labels = () if isinstance(given, Sized) and not len(given) else Roster(given).labels
    sizes = range(len(labels) + 1) if size is None else [whole_number("size", size, 0)]
    count = sum(comb(len(labels), each) for each in sizes[: limits.TABLE_PLAYERS + 2])
    limits.require(count, 1 << limits.TABLE_PLAYERS, "coalitions to list", "Give a size.")
    return [members for each in sizes for members in combinations(labels, each)]
