"""Results, games and indices can go to another process and come back."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import symbolic_st as sst
from symbolic_st.games import from_vector, generic

GAME = from_vector([3, 1, 4, "a", 5, 9, 2, 7], "binary", ["x", "y", "z"])
NUMBERS = from_vector([0.0, 1.0, 2.0, 7.0], "binary")


def chaining(s, r):
    return s / r


def banzhaf(n, s):
    return 1 / 2 ** (n - s)


def dividend(game, coalition, order):
    return sst.delta(game, coalition)


INDICES = [
    sst.indices.from_moebius_weights(chaining, baseline=True),
    sst.indices.from_derivative_weights(banzhaf),
    sst.indices.from_function(dividend),
]
RESULTS = {
    "values": lambda: sst.shapley_taylor(GAME, 2),
    "chosen values": lambda: sst.interactions(GAME, "SII", 2, coalitions=[("x", "z")]),
    "one order": lambda: sst.shapley_taylor(GAME, 2, arrival=["z", "x", "y"]),
    "values of a lambda": lambda: sst.interactions(GAME, sst.indices.from_moebius_weights(lambda r: r), 2),
    "generic values": lambda: sst.shapley_taylor(generic(2), 1),
    "report": lambda: sst.verify(generic(2), 2, index="SII", claim="efficiency", show=True),
    "proof": lambda: sst.prove(lambda F: (F[1], F[2]), 2),
    "axioms": lambda: sst.axioms(2, 2, INDICES[2]),
    "uniqueness": lambda: sst.uniqueness(2, 2, without="efficiency"),
    "extension": lambda: sst.multilinear_extension(GAME),
    "expansion": lambda: sst.taylor_expansion(GAME, 2),
    "trace": lambda: sst.trace(GAME, ["x", "y"]),
    "example": lambda: sst.example(NUMBERS, 2),
    "judgement": lambda: sst.oracle.check(NUMBERS, [4, 3], "SV"),
    "audit": lambda: sst.oracle.audit(lambda f, n, k: [0] * n, "SV", max_players=1, isolate=False),
    "sum of compact games": lambda: sst.games.weighted_voting(2, [1, 1, 2]) + 2 * sst.games.airport([1, 2, 3]),
    "model": lambda: sst.games.from_model(lambda rows: rows[:, 0] * rows[:, 1], [1, 2], [[0, 1]]),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_the_same_after_pickling(name):
    result = RESULTS[name]()
    copy = pickle.loads(pickle.dumps(result))
    shown = (lambda example: example.markdown()) if name == "example" else str
    assert type(copy) is type(result) and shown(copy) == shown(result)


def test_a_result_that_is_too_large_to_write_out_stays_lazy():
    result = sst.shapley_taylor(sst.games.symmetric([size**5 for size in range(201)]), 5)
    assert pickle.loads(pickle.dumps(result))[1, 2, 3, 4, 5] == result[1, 2, 3, 4, 5] == 120


def test_a_users_index_works_in_a_pool_of_processes():
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        for index in INDICES:
            assert pool.submit(sst.interactions, GAME, index, 2).result() == sst.interactions(GAME, index, 2)
            options = {"index": index, "claim": ["dummy", "efficiency"]}
            assert str(sst.verify(generic(2), executor=pool, **options)) == str(sst.verify(generic(2), **options))
