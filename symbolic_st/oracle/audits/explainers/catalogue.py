"""The probes for explainers of models. Each hunts one way of misreading a model or its input."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import inf, nan
from typing import Any

import numpy as np

from symbolic_st.games.models.inputs import read_inputs
from symbolic_st.games.models.trees.readers import read_model
from symbolic_st.oracle.audits.explainers import recipes
from symbolic_st.oracle.audits.explainers.probe import ModelProbe

CHAIN_DEPTH = 40
FAULTS = (
    *("stump", "and", "unused-feature", "intercept", "ensemble", "deep-chain"),
    *("on-threshold", "beside-threshold", "decimal-midpoint"),
    *("nan-seen", "nan-unseen", "zero-as-missing", "at-background", "near-background"),
)


def model_probes(library: str, max_players: int, path_dependent: bool) -> list[ModelProbe]:
    """All of order 1, and the plainest first. Only the chains adapt to `max_players`."""
    tree = recipes.tree(library)
    probes = [*_shapes(tree), *_ensembles(library), *_thresholds(tree), *_missing(library), *_chains(tree, max_players)]
    if not path_dependent:
        return [*probes, *_backgrounds(tree)]
    return [replace(probe, background=None) for probe in probes]


def _probe(fault: str, recipe: recipes.Recipe, rows: Any, targets: Any, x: Any, background: Any) -> ModelProbe:
    rows, targets, x, background = (np.array(part, dtype=float) for part in (rows, targets, x, background))
    return ModelProbe(fault, recipe, rows, targets, x, background)


def _line(fault: str, recipe: recipes.Recipe, fitted: dict[float, float], x: float, *background: float) -> ModelProbe:
    """A model of one feature. `fitted` maps its values to their targets."""
    return _probe(fault, recipe, [[v] for v in fitted], list(fitted.values()), [x], [[v] for v in background])


def _shapes(tree: recipes.Recipe) -> Iterator[ModelProbe]:
    yield _line("stump", tree, {1: 0, 3: 1}, 4, 1)
    yield _line("stump", tree, {1: 2, 2: 2, 5: -1}, 1, 1, 6, 7)
    for n in (2, 3, 4):
        corners = np.array(list(product([1, 3], repeat=n)))
        targets = (corners == 3).all(axis=1)
        yield _probe("and", tree, corners, targets, [4] * n, corners[:1])
        yield _probe("and", tree, corners, targets, [1] + [4] * (n - 1), corners + (corners == 3))
    for unused in range(3):
        rows = np.insert([[1, 1], [1, 3], [3, 1], [3, 3]], unused, 1, axis=1)
        yield _probe("unused-feature", tree, rows, [0, 1, 2, 7], [4, 4, 4], rows[:1])


def _ensembles(library: str) -> Iterator[ModelProbe]:
    """The rows to be explained lie off every threshold, so that these probes hunt nothing else."""
    yield _line("intercept", recipes.boosted(library), {1: 100, 3: 108}, 4, 1)
    yield _line("intercept", recipes.boosted(library), {1: -3, 2: -3, 5: 1}, 1, 1, 6)
    random = np.random.RandomState(0)
    rows = random.randint(1, 6, (24, 4))
    targets = rows[:, 0] * rows[:, 1] - 3 * (rows[:, 2] > 2) * rows[:, 3]
    for recipe in recipes.ensembles(library):
        for x in rows[:2]:
            yield _probe("ensemble", recipe, rows, targets, x + 0.25, rows[2:7] + 0.25)


def _thresholds(tree: recipes.Recipe) -> Iterator[ModelProbe]:
    for low, high in ((1.0, 3.0), (0.2, 0.4), (-0.7, -0.1)):
        fitted = {low: 0.0, high: 1.0}
        threshold = _threshold(_line("", tree, fitted, low, high))
        single = np.float32(threshold)
        beside = [np.nextafter(threshold, side) for side in (-inf, inf)]
        beside += [np.nextafter(single, np.float32(side)) for side in (-inf, inf)]
        yield _line("on-threshold", tree, fitted, threshold, low - 1, high + 1)
        yield _line("on-threshold", tree, fitted, high + 1, threshold, low - 1)
        yield from (_line("beside-threshold", tree, fitted, float(x), low - 1, high + 1) for x in beside)
    for low, middle, high in ((0.2, 0.3, 0.4), (0.1, 0.2, 0.3), (0.6, 0.7, 0.8), (4.8, 4.9, 5.0), (1.6, 1.65, 1.7)):
        fitted = {low: 0.0, high: 1.0}
        yield _line("decimal-midpoint", tree, fitted, middle, low, high)
        yield _line("decimal-midpoint", tree, fitted, high + 1, middle, low)


def _threshold(stump: ModelProbe) -> float:
    (tree,) = read_model(stump.model(), read_inputs(stump.x, None), None).ensemble.trees
    return float(tree.splits[0].threshold)


def _missing(library: str) -> Iterator[ModelProbe]:
    tree = recipes.tree(library)
    cases: list[tuple[str, recipes.Recipe, dict[float, float], float]] = []
    for side in (0, 1):
        cases.append(("nan-seen", tree, {1: 0, 2: 0, 5: 1, 6: 1, nan: side}, nan))
        for sign in (1, -1):  # A model may send an unseen NaN to a fixed side, to the larger child, or where 0 goes.
            cases.append(("nan-unseen", tree, {sign: 0, 3 * sign: side, 5 * sign: 1}, nan))
            for recipe, gap in product(recipes.zero_as_missing(library), (0, nan)):
                cases.append(
                    ("zero-as-missing", recipe, {sign: 0, 2 * sign: 0, 5 * sign: 1, 6 * sign: 1, 0: side}, gap)
                )
    for fault, recipe, fitted, gap in cases:
        yield _line(fault, recipe, fitted, gap, -9, 9)
        yield _line(fault, recipe, fitted, 9, gap, -9)


def _backgrounds(tree: recipes.Recipe) -> Iterator[ModelProbe]:
    rows, targets = [[1, 1], [1, 3], [3, 1], [3, 3]], [0, 1, 2, 7]
    for background in ([[4, 4]], [[4, 1]], [[4, 4], [1, 1]], [[1, 1], [1, 1], [4, 1]]):
        yield _probe("at-background", tree, rows, targets, [4, 4], background)
    for low, step in ((1, 2**-20), (10**6, 1)):  # float32 holds all of these numbers.
        yield _line("near-background", tree, {low: 0, low + 2 * step: 1}, low + 3 * step, low)


def _chains(tree: recipes.Recipe, max_players: int) -> Iterator[ModelProbe]:
    """Each row stands out in one feature. Along it the targets alternate, so the best split parts off one row."""
    steps = np.arange(CHAIN_DEPTH + 1)  # One to spare, as a learner may part off two rows at once.
    for n in sorted({min(3, max_players), min(CHAIN_DEPTH, max_players)}):
        rows = np.ones((len(steps) + 1, n))
        rows[steps, steps % n] += 2 * (1 + steps // n)
        targets = [*((-1) ** (steps // n) * (1 + steps) ** 2), 0]
        lowest, highest = rows.min(axis=0), rows.max(axis=0) + 0.5
        mixed = np.where(np.arange(n) % 2, lowest, highest)
        for x, background in ((lowest, [highest, mixed]), (highest, [lowest]), (mixed, rows[:4] + 0.5)):
            yield _probe("deep-chain", tree, rows, targets, x, background)
