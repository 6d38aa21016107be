"""Games, and the ways to make one."""

from importlib import import_module
from typing import TYPE_CHECKING

from symbolic_st.games.compact.airport import airport
from symbolic_st.games.compact.by_counts import glove, symmetric
from symbolic_st.games.compact.dividends import from_dividends
from symbolic_st.games.compact.voting import weighted_voting
from symbolic_st.games.game import Game
from symbolic_st.games.table import from_function, from_table, from_vector, generic

if TYPE_CHECKING:
    from symbolic_st.models.model_game import from_model
    from symbolic_st.models.trees.building import from_trees
else:

    def __getattr__(name: str) -> object:
        """The games of machine learning are loaded when they are first used."""
        homes = {"from_model": "model_game", "from_trees": "trees.building"}
        if name not in homes:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"symbolic_st.models.{homes[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Game",
    "airport",
    "from_dividends",
    "from_function",
    "from_model",
    "from_table",
    "from_trees",
    "from_vector",
    "generic",
    "glove",
    "symmetric",
    "weighted_voting",
]
