"""The index of a pandas Series that is given as a vector. It may say which coalition each value belongs to."""

import numbers
import re
from itertools import pairwise
from typing import Any

from symbolic_st.errors import InputError, brief
from symbolic_st.games.roster import Roster, labels_in

_BY_POSITION = "To read the values in the sequence in which they stand, give values.to_numpy()."


def named_coalitions(values: Any, roster: Roster) -> list[int] | None:
    """The coalition of each value; or None if there is no index, or one that only counts the rows."""
    if not hasattr(values, "iloc"):
        return None
    labels = list(values.index)
    if all(isinstance(label, numbers.Integral) for label in labels):
        if any(first > second for first, second in pairwise(labels)):
            raise InputError(
                f"The vector's index {brief(labels)} is out of sequence. To follow it, give values.sort_index(). "
                f"{_BY_POSITION}"
            )
        return None
    players = {str(player): player for player in roster.labels}
    coalitions = []
    for label in labels:
        try:
            coalitions.append(roster.mask(players.get(name, name) for name in _names(label, set(players))))
        except InputError:
            raise InputError(
                f"The vector's index has {brief(label)}, which is no coalition of {roster.text(roster.everyone)}. "
                f"Name the players with players=, or use from_table. {_BY_POSITION}"
            ) from None
    if sorted(coalitions) != list(range(2**roster.n - len(labels), 2**roster.n)):
        raise InputError(f"The vector's index {brief(labels)} does not name each coalition once. {_BY_POSITION}")
    return coalitions


def _names(label: Any, players: set[str]) -> list[str]:
    """The members in a label such as ("a", "b"), "{a, b}", "a+b" or "ab"."""
    if not isinstance(label, str):
        return [str(member) for member in labels_in(label)]
    if label in players:
        return [label]
    names = [name.strip() for name in re.split(r"[,+]", label.strip("{}()∅")) if name.strip()]
    is_run_together = len(names) == 1 and all(len(player) == 1 for player in players)
    return list(names[0].replace(" ", "")) if is_run_together else names
