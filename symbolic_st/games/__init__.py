"""Games, and the ways to make one."""

from symbolic_st.games.dividends import from_dividends
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import generic
from symbolic_st.games.table import from_function, from_table, from_vector

__all__ = ["Game", "from_dividends", "from_function", "from_table", "from_vector", "generic"]
