"""Interaction indices. The known ones go by name; these functions make the others, and one's own."""

from symbolic_st.indices.custom import (
    from_derivative_weights,
    from_function,
    from_index,
    from_moebius_weights,
    from_regression,
)
from symbolic_st.indices.index import Index
from symbolic_st.indices.of_players import owen, weighted_shapley

__all__ = [
    "Index",
    "from_derivative_weights",
    "from_function",
    "from_index",
    "from_moebius_weights",
    "from_regression",
    "owen",
    "weighted_shapley",
]
