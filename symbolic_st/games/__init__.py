"""Games, and the ways to make one."""

from symbolic_st.games.compact.airport import airport
from symbolic_st.games.compact.by_counts import glove, symmetric
from symbolic_st.games.compact.dividends import from_dividends
from symbolic_st.games.compact.voting import weighted_voting
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import generic
from symbolic_st.games.models.model_game import from_model
from symbolic_st.games.table import from_function, from_table, from_vector
from symbolic_st.games.trees import from_trees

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
