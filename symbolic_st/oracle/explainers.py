"""Auditing an explainer of models: `explain(model, x, background, order)`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many, whole_number
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.games.roster import Roster
from symbolic_st.indices.index import Index
from symbolic_st.oracle.allowance import Precision
from symbolic_st.oracle.auditing import import_lines, run_probes, start_worker
from symbolic_st.oracle.explainer_models import chosen_libraries
from symbolic_st.oracle.explainer_probe import ModelProbe
from symbolic_st.oracle.judgement import Audit, worst_of
from symbolic_st.oracle.judging import Terms, terms_of
from symbolic_st.oracle.model_probes import FAULTS, model_probes
from symbolic_st.oracle.probe import Probe

_SINGLE = Precision("float32")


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
    most = whole_number("max_players", max_players, 1, limits.AUDIT_PLAYERS)
    orders = _orders(terms.index, order, most)
    if not isinstance(path_dependent, bool):
        raise InputError(f"path_dependent={brief(path_dependent)} must be True or False.")
    hunted = _faults(faults)
    worker = start_worker(explain, timeout, isolate)
    chosen, left_out = chosen_libraries(libraries)
    left_out += ["orders above 2"] * (order is None and most > 2 and terms.index.takes(3))
    if skipped := [fault for fault in FAULTS if fault not in hunted]:
        left_out.append(f"the probes for {', '.join(skipped)}")
    groups, too_large = _groups(chosen, hunted, orders, most, path_dependent)
    left_out += [f"{too_large} probes with too many features or coalitions"] * bool(too_large)
    widened = [library for library in chosen if _terms_for(library, terms) != terms]
    left_out += [f"digits past float32 on models of {library}, which predict in float32" for library in widened]

    def allowed(probe: Probe) -> bool:
        return probe.order in orders and _has_game(probe)

    parts: list[Audit] = []
    with worker as ask:
        for library, probes in progress.track(groups, len(groups), "faults"):
            parts.append(run_probes(ask, probes, _terms_for(library, terms), import_lines(explain), allowed, timeout))
            if any(finding.kind == "hang" for finding in parts[-1].findings):
                break
    outcomes = tuple(outcome for part in parts for outcome in part.outcomes)
    return Audit(
        worst_of(part.verdict for part in parts if part.verdict != "inconclusive"),
        terms.index.name,
        str(terms.precision),
        outcomes,
        tuple(finding for part in parts for finding in part.findings),
        sum(len(probes) for _, probes in groups) - len(outcomes),
        tuple(dict.fromkeys([*left_out, *(text for part in parts for text in part.not_compared)])),
    )


def _orders(index: Index, order: int | Iterable[int] | None, most: int) -> list[int]:
    if order is None:
        return [1, 2] if index.takes(2) and most > 1 else [1]
    wanted = one_or_many(order)
    if not (orders := sorted({index.order_for(Roster(range(most)), k) for k in wanted})):
        raise InputError(f"order={brief(order)} holds no order.")
    return orders


def _faults(faults: str | Iterable[str] | None) -> set[str]:
    if faults is None:
        return set(FAULTS)
    names = set(map(str, one_or_many(faults)))
    if not names or names - set(FAULTS):
        raise InputError(f"faults={brief(faults)} must name some of {', '.join(FAULTS)}.")
    return names


def _groups(
    libraries: list[str], faults: set[str], orders: list[int], most: int, path_dependent: bool
) -> tuple[list[tuple[str, list[ModelProbe]]], int]:
    """The probes of each library and fault, which make findings of their own; and the number that were too large."""
    groups: dict[tuple[str, str], list[ModelProbe]] = {}
    too_large = 0
    for library in libraries:
        for plain in (probe for probe in model_probes(library, most, path_dependent) if probe.fault in faults):
            for probe in map(replace(plain, fault=f"{library}/{plain.fault}").at_order, orders):
                if probe.n <= most and count_up_to(probe.n, probe.order) <= limits.PROBE_COALITIONS:
                    groups.setdefault((library, probe.fault), []).append(probe)
                else:
                    too_large += 1
    if not groups:
        raise InputError("No probe has these libraries, faults, orders and numbers of players.")
    return [(library, probes) for (library, _), probes in groups.items()], too_large


def _terms_for(library: str, terms: Terms) -> Terms:
    """An explainer that only calls `predict` cannot be more precise than the model."""
    stated = terms.precision
    is_exact = stated == Precision("exact")
    if library == "xgboost" and not is_exact and stated.relative(1) < _SINGLE.relative(1):
        return replace(terms, precision=_SINGLE)
    return terms


def _has_game(probe: Probe) -> bool:
    """Shrinking can leave rows that a library refuses to fit, with an error of its own."""
    try:
        return probe.game.n > 0
    except Exception:
        return False
