"""Exact and symbolic verification of the Shapley-Taylor interaction index and its relatives.

The public API is what `__all__` lists here and in `games`, `indices` and `oracle`. Names are imported when first used:
SymPy takes most of a second and `symbolic-st --help` has no need of it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from symbolic_st.errors import InputError, LimitError

if TYPE_CHECKING:
    from symbolic_st import games, indices, oracle
    from symbolic_st.calculus.derivative import delta
    from symbolic_st.calculus.extension import (
        integral_remainder,
        multilinear_extension,
        permutation_average,
        taylor_expansion,
    )
    from symbolic_st.calculus.lattice import subset_lattice
    from symbolic_st.explain.tracing import trace
    from symbolic_st.explain.worked.examples import example
    from symbolic_st.formats.loading import load, load_values, save
    from symbolic_st.games.coalitions import subsets
    from symbolic_st.indices.interactions import Interactions, interactions, shapley_taylor
    from symbolic_st.progress import time_limit
    from symbolic_st.theorems.axiom_table import axioms
    from symbolic_st.theorems.axioms.characterising import characterise
    from symbolic_st.theorems.characterisation import uniqueness
    from symbolic_st.theorems.conjectures.bounds import bounds
    from symbolic_st.theorems.conjectures.prove import prove
    from symbolic_st.theorems.verdict import Report
    from symbolic_st.theorems.verify import verify
    from symbolic_st.theorems.weights import weights

__all__ = [
    "InputError",
    "Interactions",
    "LimitError",
    "Report",
    "axioms",
    "bounds",
    "characterise",
    "delta",
    "example",
    "games",
    "indices",
    "integral_remainder",
    "interactions",
    "load",
    "load_values",
    "multilinear_extension",
    "oracle",
    "permutation_average",
    "prove",
    "save",
    "shapley_taylor",
    "subset_lattice",
    "subsets",
    "taylor_expansion",
    "time_limit",
    "trace",
    "uniqueness",
    "verify",
    "weights",
]

_HOMES = {
    "calculus.derivative": ("delta",),
    "calculus.extension": ("integral_remainder", "multilinear_extension", "permutation_average", "taylor_expansion"),
    "calculus.lattice": ("subset_lattice",),
    "explain.tracing": ("trace",),
    "explain.worked.examples": ("example",),
    "formats.loading": ("load", "load_values", "save"),
    "games.coalitions": ("subsets",),
    "indices.interactions": ("Interactions", "interactions", "shapley_taylor"),
    "progress": ("time_limit",),
    "theorems.axiom_table": ("axioms",),
    "theorems.axioms.characterising": ("characterise",),
    "theorems.characterisation": ("uniqueness",),
    "theorems.conjectures.bounds": ("bounds",),
    "theorems.conjectures.prove": ("prove",),
    "theorems.verdict": ("Report",),
    "theorems.verify": ("verify",),
    "theorems.weights": ("weights",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = next((module for module, names in _HOMES.items() if name in names), None)
        return getattr(import_module(f"{__name__}.{home}"), name) if home else import_module(f"{__name__}.{name}")

    def __dir__() -> list[str]:
        return __all__
