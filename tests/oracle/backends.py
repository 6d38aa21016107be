"""A right backend in plain floating point, and many ways to get it wrong."""

import math
import os
import time
from itertools import combinations

import numpy as np


def stii(value_function, n, order, *, weight=None, table=lambda values: values, sign=lambda s, w: (-1) ** (s - w)):
    masks = np.arange(2**n)
    values = table(value_function(masks[:, None] >> np.arange(n) & 1 == 1))
    weight = weight or (lambda n, k, t: k / (n * math.comb(n - 1, t)))
    result = {}
    for s in range(order + 1):
        by_size = np.array([weight(n, order, t) if s == order else t == 0 for t in range(n - s + 1)], dtype=float)
        signs = np.array([sign(s, w) for w in range(s + 1)])
        for members in combinations(range(n), s):
            inside = sum(1 << i for i in members)
            result[members] = (
                by_size[np.bitwise_count(masks & ~inside)] * signs[np.bitwise_count(masks & inside)]
            ) @ values
    return result


def with_(**changes):
    return lambda value_function, n, order: stii(value_function, n, order, **changes)


def after(change):
    return lambda value_function, n, order: change(stii(value_function, n, order), n, order)


def mapped(change):
    return after(lambda result, n, order: {key: change(key, value) for key, value in result.items()})


def largest_ten(result, n, order):
    kept = sorted(range(n), key=lambda i: -abs(result[i,]))[:10]
    return {key: value * (len(key) != 1 or key[0] in kept) for key, value in result.items()}


def off_by_a_billionth(n, k, t):
    return k / (n * math.comb(n - 1, t)) + 1e-9 * ((n, k, t) == (5, 2, 2))


WRONG = {
    "one weight off by 1e-9": with_(weight=off_by_a_billionth),
    "factor k dropped": with_(weight=lambda n, k, t: 1 / (n * math.comb(n - 1, t))),
    "Banzhaf weights": with_(weight=lambda n, k, t: 2.0 ** (k - n)),
    "SII weights": with_(weight=lambda n, k, t: 1 / ((n - k + 1) * math.comb(n - k, t))),
    "last member": with_(weight=lambda n, k, t: k / (n * math.comb(n - 1, t + k - 1))),
    "minus on the last term": with_(sign=lambda s, w: -1 if (s, w) == (2, 0) else (-1) ** (s - w)),
    "sign by the present": with_(sign=lambda s, w: (-1) ** w),
    "normalised": with_(table=lambda values: values - values[0]),
    "F(empty) taken as 0": with_(table=lambda values: np.r_[0, values[1:]]),
    "float32": with_(table=lambda values: values.astype(np.float32)),
    "clipped": with_(table=lambda values: values.clip(-1e15, 1e15)),
    "complement": with_(table=lambda values: values[::-1]),
    "integers": with_(table=np.trunc),
    "NaN on a constant game": with_(table=lambda values: values if np.ptp(values) else values * np.nan),
    "tiny values dropped": mapped(lambda key, value: value * (abs(value) > 1e-20)),
    "relatively small values dropped": after(
        lambda r, n, k: {key: v * (abs(v) > 1e-8 * max(map(abs, r.values()))) for key, v in r.items()}
    ),
    "rounded to 9 digits": mapped(lambda key, value: float(f"{value:.8e}")),
    "absolute values": mapped(lambda key, value: abs(value)),
    "pairs halved": mapped(lambda key, value: value / (1 + (len(key) == 2))),
    "negated": mapped(lambda key, value: -value),
    "player 2 leaks": mapped(lambda key, value: value + 1e-6 * (key == (2,))),
    "reversed players": after(lambda r, n, k: {tuple(n - 1 - i for i in key): v for key, v in r.items()}),
    "counts from 1": after(lambda r, n, k: {tuple(i + 1 for i in key): v for key, v in r.items()}),
    "top order only": after(lambda r, n, k: {key: v for key, v in r.items() if len(key) == k}),
    "last player forgotten": after(lambda r, n, k: {key: v for key, v in r.items() if n - 1 not in key or n < 3}),
    "empty": after(lambda r, n, k: {}),
    "None": after(lambda r, n, k: None),
    "keeps ten features": after(largest_ten),
    "wrong at k = n > 6": after(lambda r, n, k: {key: v * (1 + (k == n > 6)) for key, v in r.items()}),
    "wrong at k = 1": after(lambda r, n, k: {key: v * (1 + (k == 1)) for key, v in r.items()}),
    "divides by n - 1": after(lambda r, n, k: {key: v * ((n - 1) / (n - 1)) for key, v in r.items()}),
    "order capped at 3": lambda value_function, n, order: stii(value_function, n, min(order, 3)),
}


def dies(value_function, n, order):
    return os._exit(7) if n > 2 else stii(value_function, n, order)


def hangs(value_function, n, order):
    return time.sleep(600) if n > 1 else stii(value_function, n, order)


def noisy(value_function, n, order):
    print("working")
    return stii(value_function, n, order)


def factor_dropped(value_function, n, order):
    return WRONG["factor k dropped"](value_function, n, order)
