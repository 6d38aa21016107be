"""Laying a backend's output over its games: which number is meant as the value of which coalition.

That follows from the shape and the stated conventions alone. The values never decide it.
"""

from symbolic_st.errors import InputError
from symbolic_st.formats.results import Reported
from symbolic_st.games.roster import Roster
from symbolic_st.oracle.reading.arrays import read_array
from symbolic_st.oracle.reading.mappings import read_mapping
from symbolic_st.oracle.reading.rows import OutputRow


def read_rows(
    source: Reported, rosters: list[Roster], order: int, conventions: frozenset[str], output: int | None
) -> list[OutputRow]:
    """One row for each game."""
    if source.array is not None:
        return read_array(source, rosters, order, conventions, output)
    if len(rosters) > 1:
        raise InputError(f"There are {len(rosters)} games, so the result must be an array or a list with as many rows.")
    return [read_mapping(source, rosters[0], order, conventions)]
