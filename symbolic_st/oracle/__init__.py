"""The regression oracle: judge a backend's output, say what is wrong with it, and find its smallest failing game."""

from importlib import import_module
from typing import TYPE_CHECKING

from symbolic_st.oracle.audits.estimators.audit import audit_estimator
from symbolic_st.oracle.audits.estimators.expectation import expectation
from symbolic_st.oracle.audits.explainers.audit import audit_explainer
from symbolic_st.oracle.audits.games.audit import audit, command, pytest_tests
from symbolic_st.oracle.audits.games.probes import value_function
from symbolic_st.oracle.checking import assert_matches, check
from symbolic_st.oracle.checking_models import check_model
from symbolic_st.oracle.vectors import write_vectors

__all__ = [
    "assert_matches",
    "audit",
    "audit_estimator",
    "audit_explainer",
    "check",
    "check_model",
    "command",
    "expectation",
    "pytest_tests",
    "strategies",
    "value_function",
    "write_vectors",
]


if TYPE_CHECKING:
    from symbolic_st.oracle import strategies
else:

    def __getattr__(name: str) -> object:
        """Hypothesis is slow to import, and most uses of the oracle do without it."""
        if name != "strategies":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")
