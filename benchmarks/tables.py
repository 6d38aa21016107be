"""Tables, against shapiq, nshap and a float Moebius transform. Needs the extra `backends`."""

import tracemalloc
from fractions import Fraction
from functools import partial

import nshap
import numpy as np
import shapiq
from timing import best_of, report

import symbolic_st as sst

CHANCE = np.random.default_rng(0)


def ours(values: object, index: str = "STII") -> object:
    return dict(sst.interactions(sst.games.from_vector(values, "binary"), index, 2))


def peak_megabytes(work: partial[object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def float_moebius(values: np.ndarray) -> None:
    result = values.copy()
    for player in range(len(values).bit_length() - 1):
        halves = result.reshape(-1, 2, 1 << player)
        halves[:, 1] -= halves[:, 0]


def floats_against_shapiq() -> None:
    values = CHANCE.normal(size=2**16)
    lookup = lambda rows: values[np.atleast_2d(rows) @ 2 ** np.arange(16)]  # noqa: E731
    peer = best_of(1, lambda: shapiq.ExactComputer(n_players=16, game=lookup)("STII", 2))
    report("STII, floats, n = 16", best_of(20, partial(ours, values)), "shapiq", peer)


def fractions_against_nshap() -> None:
    values = [Fraction(int(p), int(q)) for p, q in CHANCE.integers(1, 100, size=(2**12, 2))]
    peer = best_of(1, lambda: nshap.shapley_taylor(np.zeros(12), lambda x, c: values[sum(1 << i for i in c)], n=2))
    report("STII, Fractions, n = 12", best_of(20, partial(ours, values)), "nshap", peer)


def large_table() -> None:
    values = CHANCE.normal(size=2**24)
    peer = best_of(3, partial(float_moebius, values))
    for index in ("STII", "FSII"):
        report(f"{index}, floats, n = 24", best_of(3, partial(ours, values, index)), "float Moebius transform", peer)
    for n in (21, 24):
        work = partial(ours, values[: 2**n])
        print(f"n = {n}: {best_of(2, work):.3g} s, {peak_megabytes(work):.0f} MB beside the caller's array")


def background() -> None:
    for rows in (100, 1000):
        x, *others = CHANCE.normal(size=(rows + 1, 12))
        work = partial(sst.games.from_model, lambda batch: batch[:, 0] * batch.sum(axis=1), x, np.array(others))
        print(f"from_model, n = 12, {rows} rows: {best_of(2, work):.3g} s, {peak_megabytes(work):.0f} MB")


if __name__ == "__main__":
    for benchmark in (large_table, background, fractions_against_nshap, floats_against_shapiq):
        benchmark()
