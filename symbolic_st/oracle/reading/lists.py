"""A list of whole results, one for each game."""

from typing import Any

from symbolic_st.errors import InputError
from symbolic_st.formats.results import Reported, reported
from symbolic_st.games.roster import Roster


def split_by_game(result: Any, rosters: list[Roster]) -> list[tuple[Reported, list[Roster]]]:
    """Each whole result, with the games that it is for. Anything but a list of results is one result for all games."""
    if not (isinstance(result, list | tuple) and result and all(map(_is_whole_result, result))):
        return [(reported(result), rosters)]
    sources = [reported(item) for item in result]
    if len(sources) != len(rosters):
        raise InputError(f"There are {len(sources)} results for {len(rosters)} games. Give one game for each.")
    return [(source, [roster]) for source, roster in zip(sources, rosters, strict=True)]


def _is_whole_result(item: object) -> bool:
    """A mapping, or an object of shapiq or shap. A pandas Series has `items` too, but is one row of an array."""
    return any(hasattr(item, name) for name in ("items", "dict_values", "base_values")) and not hasattr(item, "iloc")
