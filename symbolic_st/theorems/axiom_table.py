"""The public path of the type that `axioms` returns."""

from symbolic_st.theorems.axioms.table import AxiomTable

__all__ = ["AxiomTable"]
