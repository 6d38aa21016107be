"""Backends that take a game."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import nshap
import numpy as np
import shap
import shapiq

from audits.subject import Reading, Subject
from symbolic_st.indices import Index, owen
from symbolic_st.oracle import audit

ValueFunction = Callable[[Any], Any]


def exact_computer(index: str, value_function: ValueFunction, n: int, order: int) -> Any:
    return shapiq.ExactComputer(n_players=n, game=value_function)(index, order)


def exact_k_sii(value_function: ValueFunction, n: int, order: int) -> Any:
    return exact_computer("k-SII", value_function, n, order)


def exact_fsii(value_function: ValueFunction, n: int, order: int) -> Any:
    return exact_computer("FSII", value_function, n, order)


def exact_fbii(value_function: ValueFunction, n: int, order: int) -> Any:
    return exact_computer("FBII", value_function, n, order)


def exact_k_additive(value_function: ValueFunction, n: int, order: int) -> Any:
    return exact_computer("kADD-SHAP", value_function, n, order)


def shapiq_chii(value_function: ValueFunction, n: int, order: int) -> Any:
    return shapiq.SHAPIQ(n=n, max_order=order, index="CHII", random_state=0).approximate(2**n, value_function)


def regression_fsii(value_function: ValueFunction, n: int, order: int) -> Any:
    return shapiq.RegressionFSII(n=n, max_order=order, random_state=0).approximate(2**n, value_function)


def kernel_explainer(value_function: ValueFunction, n: int, order: int, **options: Any) -> Any:
    return shap.KernelExplainer(value_function, np.zeros((1, n))).shap_values(np.ones(n), silent=True, **options)


def kernel_explainer_in_full(value_function: ValueFunction, n: int, order: int) -> Any:
    return kernel_explainer(value_function, n, order, l1_reg=False, nsamples=2**n)


_PAIRS = [[0, 1], [2, 3]]
_NESTED = [[[0, 3], 5], [[1, [2, 6]], 4]]
_CHAIN = reduce(lambda union, player: [union, player], range(2, 10), list[Any]([0, 1]))


def _partition(unions: list[Any], value_function: ValueFunction, n: int, **options: Any) -> Any:
    """Each union has two parts, and becomes a row of a linkage matrix as SciPy writes them."""
    linkage: list[list[float]] = []

    def cluster(union: Any) -> tuple[int, int]:
        if isinstance(union, int):
            return union, 1
        (left, on_the_left), (right, on_the_right) = map(cluster, union)
        size = on_the_left + on_the_right
        linkage.append([left, right, size, size])
        return n + len(linkage) - 1, size

    cluster(unions)
    masker = shap.maskers.Partition(np.zeros((1, n)), clustering=np.array(linkage, dtype=float))
    return shap.explainers.Partition(value_function, masker)(np.ones((1, n)), silent=True, **options)


def partition_of_pairs(value_function: ValueFunction, n: int, order: int) -> Any:
    return _partition(_PAIRS, value_function, n)


def partition_nested(value_function: ValueFunction, n: int, order: int) -> Any:
    return _partition(_NESTED, value_function, n)


def partition_chain(value_function: ValueFunction, n: int, order: int) -> Any:
    return _partition(_CHAIN, value_function, n)


def partition_chain_in_full(value_function: ValueFunction, n: int, order: int) -> Any:
    return _partition(_CHAIN, value_function, n, max_evals=2 ** (n + 1))


def _nshap(function: Callable[..., Any], value_function: ValueFunction, n: int, order: int) -> Any:
    return function(np.zeros(n), lambda x, members: value_function(np.isin(np.arange(n), members))[0], n=order)


def nshap_shapley_taylor(value_function: ValueFunction, n: int, order: int) -> Any:
    return _nshap(nshap.shapley_taylor, value_function, n, order)


def nshap_sii(value_function: ValueFunction, n: int, order: int) -> Any:
    return _nshap(nshap.shapley_interaction_index, value_function, n, order)


def _subject(
    library: str,
    title: str,
    backend: Any,
    index: str | Index,
    reading: Reading = "right",
    **options: Any,
) -> Subject:
    return Subject(library, title, audit, backend, {"index": index, "timeout": 120, **options}, reading)


def _exact(index: str, backend: Any = None, reading: Reading = "right", **options: Any) -> Subject:
    stated = f", tolerance {options['tolerance']}" if "tolerance" in options else ""
    backend = backend or partial(exact_computer, index)
    return _subject("shapiq", f"ExactComputer, {index}{stated}", backend, index, reading, max_players=8, **options)


SUBJECTS = [
    *map(_exact, ("SV", "BV", "SII", "BII", "CHII", "STII", "Moebius", "Co-Moebius", "Fourier")),
    _exact("k-SII", exact_k_sii, "limited precision"),
    _exact("k-SII", tolerance=1e-10),
    _exact("FSII", exact_fsii, "limited precision"),
    _exact("FSII", tolerance=1e-6),
    _exact("FBII", exact_fbii, "limited precision"),
    _exact("FBII", tolerance=1e-10),
    *map(_exact, ("SGV", "BGV", "CHGV", "IGV", "EGV", "JointSV")),
    _exact("kADD-SHAP", exact_k_additive, "limited precision"),
    _exact("kADD-SHAP", tolerance=1e-6),
    _subject(
        "shapiq",
        "SHAPIQ, CHII, full budget",
        shapiq_chii,
        "CHII",
        "bug",
        min_players=2,
        max_players=6,
        tolerance=1e-6,
    ),
    _subject(
        "shapiq",
        "RegressionFSII, full budget",
        regression_fsii,
        "FSII",
        "bug",
        min_players=2,
        max_players=8,
        tolerance=1e-4,
    ),
    _subject(
        "shap",
        "KernelExplainer, defaults",
        kernel_explainer,
        "SV",
        "documented approximation",
        tolerance=1e-9,
    ),
    _subject(
        "shap",
        "KernelExplainer, `l1_reg=False`, all samples",
        kernel_explainer_in_full,
        "SV",
        "limited precision",
        tolerance=1e-9,
    ),
    _subject("shap", "Partition explainer, Owen value of two pairs", partition_of_pairs, owen(_PAIRS)),
    _subject("shap", "Partition explainer, nested unions of 7 features", partition_nested, owen(_NESTED)),
    _subject(
        "shap",
        "Partition explainer, a chain of 10 features, defaults",
        partition_chain,
        owen(_CHAIN),
        "documented approximation",
    ),
    _subject("shap", "Partition explainer, a chain of 10 features, in full", partition_chain_in_full, owen(_CHAIN)),
    _subject("nshap", "shapley_taylor", nshap_shapley_taylor, "STII", max_players=8),
    _subject(
        "nshap",
        "shapley_interaction_index",
        nshap_sii,
        "SII",
        "bug",
        max_players=4,
    ),
]
