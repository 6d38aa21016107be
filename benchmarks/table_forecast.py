"""The forecast for tables, against the time that they take. The constants in games/table_costs.py are fitted to it."""

import random
import time
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy

import symbolic_st as sst
from symbolic_st.exact.form import Form

CHANCE = random.Random(0)


def table(values: object) -> sst.games.Game:
    return sst.games.from_vector(values, "binary")


def fractions(n: int, bits: int) -> sst.games.Game:
    return table([Fraction(CHANCE.getrandbits(bits), CHANCE.getrandbits(bits) + 1) for _ in range(2**n)])


def symbolic(n: int, symbols: int, in_a_value: int, denominator: int = 1) -> sst.games.Game:
    names = sympy.symbols(f"a:{symbols}")
    numbers = [Fraction(i, denominator) if denominator > 1 else i for i in range(1, 1000)]
    return table([Form({a: CHANCE.choice(numbers) for a in CHANCE.sample(names, in_a_value)}) for _ in range(2**n)])


def cases() -> Iterator[tuple[str, sst.games.Game, int]]:
    normal = np.random.default_rng(0).normal
    for n, order in (22, 1), (22, 3), (20, 6), (15, 15):
        yield "floats", table(normal(size=2**n)), order
    yield "floats of all sizes", table(normal(size=2**16) * np.logspace(-300, 300, 2**16)), 3
    for n, bits, order in (17, 6, 2), (14, 6, 7), (11, 30, 2), (8, 300, 3), (5, 10_000, 1):
        yield f"fractions of {bits} bits", fractions(n, bits), order
    for n, *sizes, order in (14, 8, 3, 1, 2), (10, 30, 5, 1, 4), (11, 100, 2, 1, 2), (9, 50, 40, 7, 2):
        yield f"{sizes[1]} of {sizes[0]} symbols", symbolic(n, *sizes), order
    yield "quotients", table([f"{c}/(a+b) + {c**3 % 17}*c/(a+1)" for c in range(2**6)]), 2
    for n, order in (7, 7), (9, 2), (11, 1):
        yield "generic", sst.games.generic(n), order


if __name__ == "__main__":
    for name, game, order in cases():
        for index in "STII", "SII":
            result = sst.interactions(game, index, order)
            forecast = game.seconds(order, len(result))
            start = time.process_time()
            dict(result)
            taken = time.process_time() - start
            job = f"{index} of {name}, n = {game.n}, k = {order}"
            print(f"{job}: {taken:.2f} s; the forecast is {forecast / taken:.2f} times that")
