"""The public path of `from_trees`. The code is in `models/trees`."""

from symbolic_st.games.models.trees.building import from_trees

__all__ = ["from_trees"]
