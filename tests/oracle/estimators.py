"""Estimators of the Shapley value: right ones, and ones with a planted fault."""

import numpy as np


def by_orders(value_function, n, order, budget, rng, fixed=0.0):
    """With the chance `fixed`, the players come in their own order."""
    count = max(budget // (n + 1), 1)
    places = rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)
    if fixed:
        places[rng.random(count) < fixed] = np.arange(n)
    chains = places[:, None, :] < np.arange(n + 1)[:, None]
    gains = np.diff(value_function(chains.reshape(-1, n)).reshape(count, n + 1))
    return np.take_along_axis(gains, places, axis=1).mean(axis=0)


def sometimes_in_order(*arguments):
    return by_orders(*arguments, fixed=0.03)


def too_large(*arguments):
    return 1.03 * by_orders(*arguments)


def interactions_too_large(value_function, n, *others):
    alone = value_function(np.eye(n)) - value_function(np.zeros(n))
    return alone + 1.03 * (by_orders(value_function, n, *others) - alone)


def ignores_the_budget(value_function, n, order, budget, rng):
    return by_orders(value_function, n, order, 16, rng)


def shrunk_at_first(value_function, n, order, budget, rng):
    """Biased at every budget, and yet it converges."""
    return by_orders(value_function, n, order, budget, rng) * budget / (budget + 60)
