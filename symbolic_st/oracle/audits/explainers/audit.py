"""The audit of an explainer: which probes are run, and what is left out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.convert import one_or_many, whole_number
from symbolic_st.indices.index import Index
from symbolic_st.oracle.audits.explainers import faults, generated, own, recipes
from symbolic_st.oracle.audits.explainers.probe import ExplainerProbe, ModelProbe, precision_on
from symbolic_st.oracle.audits.isolation import Worker
from symbolic_st.oracle.audits.probe import Probe, checked_orders, has_too_many_coalitions
from symbolic_st.oracle.audits.runner import definition_of, run_probes
from symbolic_st.oracle.judgement import Audit
from symbolic_st.oracle.options import check_options


def audit_explainer(
    explain: Callable[..., Any],
    index: str | Index,
    *,
    order: int | Iterable[int] | None = None,
    path_dependent: bool = False,
    models: str | tuple[Any, Any] | list[Any] = "regressors",
    libraries: str | Iterable[str] | None = None,
    faults: str | Iterable[str] | None = None,
    max_players: int = 12,
    precision: str = "float64",
    tolerance: float | str | None = None,
    conventions: str | Iterable[str] = (),
    timeout: float = 30,
    isolate: bool | None = None,
) -> Audit:
    """Run an explainer on small fitted tree models that each expose one kind of fault, and shrink what fails.

    `explain(model, x, background, order)` gets a fitted regressor, the row to explain as a 1-d array, and the
    background rows as a 2-d array. It returns anything that `check` reads. With `path_dependent=True` the background
    is None. The orders 1 and 2 are audited unless `order` is given.

    `models="all"` adds classifiers, categories, histogram boosting and pandas input, and "ordinary" runs only those
    additions. Then `explain` must return the values of every class, and x may be a frame of one row. `models` may also
    be a pair `(model, X)`, of a fitted tree model of your own and some of its rows, or a list of any of these.

    `libraries` names some of scikit-learn, xgboost, lightgbm and catboost; by default, those of the first three that
    are installed. XGBoost predicts in float32, so its models are allowed that much rounding. `faults` keeps only the
    probes for the named faults, which docs/explainers.md lists. The other options are those of `audit`.
    """
    options = check_options(index, precision, tolerance, conventions)
    if options.index.players:
        raise InputError(
            f"This {options.index.name} is defined for one fixed set of players, and the models of this audit have "
            "different numbers of features. Use `audit` or `check_model` instead."
        )
    most = whole_number("max_players", max_players, 1, limits.AUDIT_PLAYERS)
    orders = _orders(options.index, order, most)
    if not isinstance(path_dependent, bool):
        raise InputError(f"path_dependent={brief(path_dependent)} must be True or False.")
    selection = selection_of(models, faults)
    worker = Worker(explain, timeout, isolate)
    chosen, left_out = recipes.chosen_libraries(libraries)
    if not selection.sets:
        chosen, left_out = [], ["all models but those given"]
    if order is None and most > 2 and options.index.takes(3):
        left_out.append("orders above 2")
    probes = selection.probes(chosen, orders, most, path_dependent)
    left_out += selection.left_out
    for library in sorted({probe.library for probe in probes}):
        if precision_on(library, options.precision) != options.precision:
            left_out.append(f"digits past float32 on models of {library}, which predict in float32")

    def allowed(probe: Probe) -> bool:
        return probe.order in orders and has_game(probe)

    with closing(worker) as ask:
        return run_probes(ask, probes, options, definition_of(explain), allowed, timeout, left_out)


def _orders(index: Index, order: int | Iterable[int] | None, most: int) -> list[int]:
    if order is None:
        return [1, 2] if index.takes(2) and most > 1 else [1]
    return sorted(set(checked_orders(index, order, most)))


_SETS = {"regressors": ["regressors"], "ordinary": ["ordinary"], "all": ["regressors", "ordinary"]}
FAULTS = {
    "regressors": (*faults.FAULTS, *generated.OF_REGRESSORS, *recipes.OPTIONS),
    "ordinary": ("ordinary", "pandas", *generated.OF_ORDINARY_MODELS, *recipes.OPTIONS),
}
_TASKS = (None, 2, 3)


@dataclass
class Selection:
    """The probes for the stated models and faults. `left_out` grows as they are made."""

    sets: list[str]
    pairs: dict[str, tuple[Any, Any]]
    """The user's models and tables, by their names in a report."""
    faults: set[str]
    asked: set[str]
    """The faults that the user named. A report has to say so if one of them gets no probe."""
    left_out: list[str] = field(default_factory=list)

    def probes(self, libraries: list[str], orders: list[int], most: int, path_dependent: bool) -> list[ExplainerProbe]:
        """Those of each group come together. `most` does not limit a user's model."""
        groups: dict[str, list[ExplainerProbe]] = {}
        too_large = 0
        for plain in [*self._built_in(libraries, most, path_dependent), *self._own(path_dependent)]:
            for probe in map(plain.at_order, orders):
                is_too_wide = probe.n > most and not isinstance(probe, own.OwnProbe)
                if probe.order > probe.n:
                    self.left_out.append(f"order {probe.order} on {probe.group}, which has too few features")
                elif is_too_wide or has_too_many_coalitions(probe.n, probe.order):
                    too_large += 1
                else:
                    groups.setdefault(probe.group, []).append(probe)
        if not groups:
            raise InputError("No probe has these models, libraries, faults, orders and numbers of players.")
        if too_large:
            self.left_out.append(f"{too_large} probes with too many features or coalitions")
        probes = [probe for group in groups.values() for probe in group]
        if unprobed := self.asked - {name for probe in probes for name in probe.fault.rpartition("/")[2].split("+")}:
            self.left_out.append(f"{', '.join(sorted(unprobed))}, for which these models and options have no probe")
        return probes

    def _built_in(self, libraries: list[str], most: int, path_dependent: bool) -> Iterator[ExplainerProbe]:
        wanted = self.faults - ({"at-background", "near-background"} if path_dependent else set())
        if not recipes.is_installed("pandas") and wanted & {"pandas", "pandas-categorical"}:
            self.left_out.append("frames, as pandas is not installed")
            wanted -= {"pandas", "pandas-categorical"}
        for library in libraries:
            probes = list(_on_regressors(library, wanted, most)) if "regressors" in self.sets else []
            probes += _on_ordinary_models(library, wanted) if "ordinary" in self.sets else []
            for probe in probes:
                background = None if path_dependent else probe.background
                yield replace(probe, fault=f"{library}/{probe.fault}", background=background)

    def _own(self, path_dependent: bool) -> Iterator[ExplainerProbe]:
        for name, (model, table) in self.pairs.items():
            probes = [
                replace(probe, fault=f"{name}/{probe.fault}")
                for probe in own.own_probes(name, model, table, path_dependent)
                if probe.fault in self.faults
            ]
            if "missing" in self.faults and not any(probe.missing is not None for probe in probes):
                self.left_out.append(f"missing values on {name}, as no column of its X can hold NaN")
            usable = [probe for probe in probes if has_game(probe)]
            if refused := len(probes) - len(usable):
                self.left_out.append(f"{counted(refused, 'probe')} with values that {name} refuses, such as NaN")
            yield from usable


def _on_regressors(library: str, wanted: set[str], most: int) -> Iterator[ModelProbe]:
    yield from (probe for probe in faults.model_probes(library, most) if probe.fault in wanted)
    traits = [trait for trait in (*generated.OF_REGRESSORS, *recipes.OPTIONS) if trait in wanted]
    for learner in recipes.learners(library, are_ordinary=False):
        yield from generated.generated_probes(learner, [None], traits, min(generated.FEATURES, most))


def _on_ordinary_models(library: str, wanted: set[str]) -> Iterator[ModelProbe]:
    traits = [trait for trait in (*generated.OF_ORDINARY_MODELS, *recipes.OPTIONS) if trait in wanted]
    for learner in recipes.learners(library, are_ordinary=True):
        probes = [
            probe
            for classes, in_a_frame in product(_TASKS, (False, True))
            for probe in generated.plain_probes(learner, classes, in_a_frame)
            if probe.fault in wanted
        ]
        probes += generated.generated_probes(learner, _TASKS, traits, generated.FEATURES)
        yield from (replace(probe, is_ordinary=True) for probe in probes)


def selection_of(models: Any, faults: str | Iterable[str] | None) -> Selection:
    sets: list[str] = []
    pairs = {}
    for position, item in enumerate(models if isinstance(models, list) and models else [models]):
        if isinstance(item, str) and item in _SETS:
            sets += _SETS[item]
        elif isinstance(item, tuple) and len(item) == 2 and not isinstance(item[0], str | tuple):
            pairs[f"models[{position}]"] = item[0], item[1]
        else:
            raise InputError(
                f"models={brief(models)} must be one of {', '.join(map(repr, _SETS))}, a pair (model, X), "
                "or a list of these."
            )
    known = [fault for name in sets for fault in FAULTS[name]]
    known = list(dict.fromkeys([*known, *own.FAULTS] if pairs else known))
    hunted = set(known if faults is None else map(str, one_or_many(faults)))
    if not hunted or hunted - set(known):
        raise InputError(
            f"faults={brief(faults)} must name some of {', '.join(known)}. Any other fault needs other models=, such "
            "as 'all'."
        )
    skipped = [fault for fault in known if fault not in hunted]
    left_out = [f"the probes for {', '.join(skipped)}"] if skipped else []
    return Selection(sets, pairs, hunted, set() if faults is None else hunted, left_out)


def has_game(probe: Probe) -> bool:
    """A library can refuse to fit some rows, or to predict them, with an error of its own."""
    try:
        return probe.game.n > 0
    except Exception:
        return False
