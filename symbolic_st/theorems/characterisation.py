"""The public path of the type that `uniqueness` returns."""

from symbolic_st.theorems.axioms.uniqueness import Difference, Uniqueness

__all__ = ["Difference", "Uniqueness"]
