"""Interaction indices. The known ones go by name; these functions make one's own."""

from symbolic_st.indices.custom import from_derivative_weights, from_function, from_moebius_weights
from symbolic_st.indices.index import Index

__all__ = ["Index", "from_derivative_weights", "from_function", "from_moebius_weights"]
