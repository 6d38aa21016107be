"""The audit of an explainer: which probes are run, and what is left out."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many, whole_number
from symbolic_st.indices.index import Index
from symbolic_st.oracle.audits.explainers import recipes
from symbolic_st.oracle.audits.explainers.catalogue import FAULTS, model_probes
from symbolic_st.oracle.audits.explainers.probe import ModelProbe
from symbolic_st.oracle.audits.isolation import Worker
from symbolic_st.oracle.audits.probe import Probe, checked_orders, has_too_many_coalitions
from symbolic_st.oracle.audits.reproducers import import_lines
from symbolic_st.oracle.audits.runner import run_probes
from symbolic_st.oracle.judging.terms import terms_of
from symbolic_st.oracle.results import Audit


def audit_explainer(
    explain: Callable[..., Any],
    index: str | Index,
    *,
    order: int | Iterable[int] | None = None,
    path_dependent: bool = False,
    libraries: str | Iterable[str] | None = None,
    faults: str | Iterable[str] | None = None,
    max_players: int = 12,
    precision: str = "float64",
    tolerance: float | str | None = None,
    conventions: str | Iterable[str] = (),
    timeout: float = 30,
    isolate: bool | None = None,
) -> Audit:
    """Run an explainer on small fitted models that each hunt a kind of fault, and shrink what fails.

    `explain(model, x, background, order)` gets a regressor, a 1-d array and a 2-d array, and returns anything that
    `check` reads. With `path_dependent=True` the background is None. `order` is 1 and 2 unless it is given.
    `libraries` names some of scikit-learn, xgboost and lightgbm; by default, those that are installed. XGBoost
    predicts in float32, so its models are allowed that much rounding. `faults` keeps only the probes that hunt those
    faults: see docs/explainers.md. The other options are those of `audit`.
    """
    terms = terms_of(index, precision, tolerance, conventions)
    if terms.index.players:
        raise InputError(f"This {terms.index.name} names its players, and the probes' models differ. Use `audit`.")
    most = whole_number("max_players", max_players, 1, limits.AUDIT_PLAYERS)
    orders = _orders(terms.index, order, most)
    if not isinstance(path_dependent, bool):
        raise InputError(f"path_dependent={brief(path_dependent)} must be True or False.")
    hunted = _faults(faults)
    worker = Worker(explain, timeout, isolate)
    chosen, left_out = recipes.chosen_libraries(libraries)
    if order is None and most > 2 and terms.index.takes(3):
        left_out.append("orders above 2")
    if skipped := [fault for fault in FAULTS if fault not in hunted]:
        left_out.append(f"the probes for {', '.join(skipped)}")
    probes, too_large = _probes(chosen, hunted, orders, most, path_dependent)
    if too_large:
        left_out.append(f"{too_large} probes with too many features or coalitions")
    for library in chosen:
        if recipes.tree(library).precision(terms.precision) != terms.precision:
            left_out.append(f"digits past float32 on models of {library}, which predict in float32")

    def allowed(probe: Probe) -> bool:
        return probe.order in orders and _has_game(probe)

    with closing(worker) as ask:
        return run_probes(ask, probes, terms, import_lines(explain), allowed, timeout, left_out)


def _orders(index: Index, order: int | Iterable[int] | None, most: int) -> list[int]:
    if order is None:
        return [1, 2] if index.takes(2) and most > 1 else [1]
    return sorted(set(checked_orders(index, order, most)))


def _faults(faults: str | Iterable[str] | None) -> set[str]:
    if faults is None:
        return set(FAULTS)
    names = set(map(str, one_or_many(faults)))
    if not names or names - set(FAULTS):
        raise InputError(f"faults={brief(faults)} must name some of {', '.join(FAULTS)}.")
    return names


def _probes(
    libraries: list[str], faults: set[str], orders: list[int], most: int, path_dependent: bool
) -> tuple[list[ModelProbe], int]:
    """The probes, with those of each library and fault together; and the number that were too large."""
    groups: dict[str, list[ModelProbe]] = {}
    too_large = 0
    for library in libraries:
        for plain in (probe for probe in model_probes(library, most, path_dependent) if probe.fault in faults):
            named = replace(plain, fault=f"{library}/{plain.fault}")
            for probe in map(named.at_order, orders):
                if probe.n > most or has_too_many_coalitions(probe.n, probe.order):
                    too_large += 1
                else:
                    groups.setdefault(probe.group, []).append(probe)
    if not groups:
        raise InputError("No probe has these libraries, faults, orders and numbers of players.")
    return [probe for group in groups.values() for probe in group], too_large


def _has_game(probe: Probe) -> bool:
    """Shrinking can leave rows that a library refuses to fit, with an error of its own."""
    try:
        return probe.game.n > 0
    except Exception:
        return False
