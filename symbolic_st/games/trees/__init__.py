"""Games from tree ensembles. Importing this package needs none of the libraries whose models it reads."""

from symbolic_st.games.trees.building import from_trees

__all__ = ["from_trees"]
