"""Estimators of the Shapley value: right ones, and ones with a planted fault."""

import math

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


def forgets_the_later_arrivals(value_function, n, order, budget, rng):
    count = max(budget // (n + 1), 1)
    places = rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)
    chains = places[:, None, :] < np.arange(n + 1)[:, None]
    gains = np.diff(value_function(chains.reshape(-1, n)).reshape(count, n + 1))
    gains[:, 5:] = 0
    return np.take_along_axis(gains, places, axis=1).mean(axis=0)


def with_a_fixed_seed(value_function, n, order, budget, rng):
    return by_orders(value_function, n, order, budget, np.random.default_rng(0))


def by_coalitions(value_function, n, order, budget, rng, toss=lambda rng, shape: rng.random(shape) < 0.5):
    """Unbiased, and very skewed: the coalitions with the largest weights are the rarest."""
    count, alone = max(budget // (2 * n), 1), np.eye(n, dtype=bool)
    others = toss(rng, (count, 1, n)).astype(bool) & ~alone
    gains = value_function((others | alone).reshape(-1, n)) - value_function(others.reshape(-1, n))
    weights = np.array([2 ** (n - 1) / (n * math.comb(n - 1, size)) for size in range(n)])
    return (gains.reshape(count, n) * weights[others.sum(axis=2)]).mean(axis=0)


def by_a_lottery(value_function, n, order, budget, rng):
    """Unbiased, and skewed: most orders count for nothing, and a few for much."""
    tickets = max(budget // (n + 1), 1)
    return by_orders(value_function, n, order, budget, rng) * rng.binomial(tickets, 0.1) / (0.1 * tickets)


def fails_now_and_then(value_function, n, order, budget, rng):
    return by_orders(value_function, n, order, budget, rng) * (rng.random() >= 0.02)
