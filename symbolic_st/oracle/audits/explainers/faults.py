"""The probes for explainers whose models are built by hand, as their fault lies in the shape of the trees."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from symbolic_st.oracle.audits.explainers import recipes
from symbolic_st.oracle.audits.explainers.probe import ModelProbe

CHAIN_DEPTH = 40
FAULTS = ("stump", "and", "intercept", "ensemble", "deep-chain")


def model_probes(library: str, max_players: int) -> list[ModelProbe]:
    """All of order 1, and the plainest first. Only the chains adapt to `max_players`."""
    tree = recipes.tree(library)
    return [*_shapes(tree), *_ensembles(library), *_chains(tree, max_players)]


def _probe(fault: str, recipe: recipes.Recipe, rows: Any, targets: Any, x: Any, background: Any) -> ModelProbe:
    rows, targets, x, background = (np.array(part, dtype=float) for part in (rows, targets, x, background))
    return ModelProbe(fault, recipe, rows, targets, x, background, traits=frozenset([fault]))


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
