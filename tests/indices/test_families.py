"""The indices that are not a weight on sizes, and the weights of those that are."""

import dataclasses
import pickle
from fractions import Fraction
from itertools import permutations, product
from math import comb

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.games import from_dividends, from_vector, generic
from symbolic_st.indices import from_regression, owen, weighted_shapley
from symbolic_st.indices.known import KNOWN, NAMED, find
from symbolic_st.indices.shared import Division


def rising(t):
    return t + 1


RARER = NAMED[len(KNOWN) :]
OF_PLAYERS = [
    owen([[1, 3], [2, 4]]),
    owen([[[4, 1], 2], 3]),
    weighted_shapley({4: 2, 2: "1/3", 3: 1, 1: 5}),
    weighted_shapley({1: 2, 2: "w", 3: 1, 4: 1}),
]
SYMMETRIC = [*RARER, from_regression(rising), from_regression(rising, exact_ends=True)]
TABLE = from_vector([(7 * i * i + 3) % 11 for i in range(16)], "binary")


def each(indices):
    return pytest.mark.parametrize("index", indices, ids=lambda index: index.name)


@pytest.mark.slow
@each(SYMMETRIC + OF_PLAYERS)
def test_the_two_routes_agree_and_the_index_pickles(index):
    games = [generic(4), TABLE, from_dividends({(): 2, (1, 3): "a", (2, 3, 4): 5})]
    if index is OF_PLAYERS[-1]:  # Symbols are slow.
        index, games = weighted_shapley({1: 2, 2: "w", 3: "v"}), [generic(3), TABLE.restrict([1, 2, 3])]
    else:
        games += [generic([3, 1, 4, 2])] if index.players else [generic(1), generic(2)]
    report = sst.verify(games, index=pickle.loads(pickle.dumps(index)))  # noqa: S301
    assert {check.verdict for check in report} == {"proved"}


@dataclasses.dataclass
class Damaged:
    """Player 1 gets too much of the dividend of {1, 2, 3}."""

    sharing: object

    def __getattr__(self, name):
        return getattr(self.sharing, name)

    def split(self, roster, order):
        right = self.sharing.split(roster, order)
        return Division(
            lambda *pair: (right.profile(*pair), pair == (1, 7)),
            lambda key: right.share(key[0]) + Fraction(key[1], 10**9),
        )


@each(SYMMETRIC + OF_PLAYERS)
def test_the_definition_refutes_one_wrong_share(index):
    if index.has_weights:
        wrong = dataclasses.replace(index, weight=lambda *at: index.weight(*at) + Fraction(at[2:] == (1, 3), 10**9))
    else:
        wrong = dataclasses.replace(index, sharing=Damaged(index.sharing))
    report = sst.verify(generic(4), 2 if index.takes(2) else 1, index=wrong)
    assert (report.verdict, report.witness.description) == ("refuted", "the unanimity game of {1, 2, 3}")
    assert sst.verify(from_dividends({(1, 2, 3): 1}, 4), 1, index=wrong).verdict == "refuted"


def test_winters_value_is_the_mean_over_the_orders_that_keep_unions_together():
    def is_together(order, union):
        places = [order.index(player) for player in union]
        return max(places) - min(places) < len(union)

    orders = [o for o in permutations(range(1, 5)) if is_together(o, (1, 4)) and is_together(o, (1, 2, 4))]
    values = sst.interactions(TABLE, OF_PLAYERS[1])
    for i in range(1, 5):
        assert values[i] == sum(TABLE[o[: o.index(i) + 1]] - TABLE[o[: o.index(i)]] for o in orders) / len(orders)


def test_names_and_defaults():
    assert all(find(name) is index for index in NAMED for name in (index.name, *index.spelt_out))
    assert {check.index for check in sst.axioms(2, 1).checks} == {index.name for index in KNOWN}


@pytest.mark.parametrize(
    ("index", "order", "proved"),
    [
        ("SGV", 2, "linearity symmetry shapley-value"),
        ("JointSV", 2, "linearity symmetry efficiency shapley-value"),
        (owen([[1, 2], [3]]), 1, "linearity null-player dummy efficiency interaction-distribution"),
        (weighted_shapley({1: 2, 2: "w", 3: 1}), 1, "linearity null-player dummy efficiency interaction-distribution"),
    ],
)
def test_axioms(index, order, proved):
    table = sst.axioms(3, order, index)
    assert [check.claim for check in table.checks if check.verdict == "proved"] == proved.split()
    assert table[index, "recursion"].verdict == ("refuted" if order == 2 else "not run")
    assert table.is_decided


def test_an_axiom_about_other_players_is_not_run():
    def stays(index, game):
        return index(game)[1], index(game.restrict([1, 2]))[1]

    report = sst.verify(generic(3), index=owen([[1, 2], [3]]), claim=["dummy", stays])
    assert (report.verdict, {check.claim: check.verdict for check in report}["stays"]) == ("undecided", "not run")


def test_prove():
    assert sst.prove(lambda F: (sst.interactions(F, "SGV", 2)[1, 2], sst.interactions(F.merge([1, 2]), "SV")[1]), n=4)
    union = owen([[1, 2], [3]])
    assert sst.prove(lambda F: (sst.interactions(F, union)[3], sst.interactions(F.merge([1, 2]), "SV")[3]), n=3)
    assert sst.prove(lambda F: (sst.interactions(F, union)[3], sst.interactions(F, "SV")[3]), n=3).verdict == "refuted"


def test_large_games_go_by_their_dividends_or_are_refused():
    assert sst.interactions(2 * from_dividends({(1, 2, 3): 1}, 200), "SGV", 2)[1, 200] == sympy.Rational(2, 3)
    with pytest.raises(sst.LimitError, match="by its dividends"):
        sst.interactions(sst.games.airport(range(1, 31)), "SGV", 2)


def test_the_sum_of_many_large_dividends_does_not_overflow():
    game = from_vector(np.array([(-1) ** i.bit_count() * (2**62 - 1) for i in range(256)]), "binary")
    assert sst.interactions(game, "EGV", 1)[1] == 2 * (2**62 - 1)


def test_the_regressions_of_fsii_and_fbii():
    shapley = from_regression(lambda n, s: 1 / (comb(n, s) * s * (n - s)), exact_ends=True)
    for index, name in ((shapley, "FSII"), (from_regression(lambda: 1), "FBII")):
        ours, known = sst.weights(index, 6, 3), sst.weights(name, 6, 3)
        assert (ours.moebius, ours.derivative) == (known.moebius, known.derivative)


def test_a_kernel_is_refused_exactly_if_the_fit_is_not_unique():
    for order, kernel in product((1, 2, 3), product((0, 1), repeat=5)):
        terms = [s for s in range(16) if s.bit_count() <= order]
        design = [[int(s & t == s and kernel[t.bit_count()]) for s in terms] for t in range(16)]
        index = from_regression(lambda t, kernel=kernel: kernel[t])
        if np.linalg.matrix_rank(design) == len(terms):
            assert sst.verify(TABLE, order, index=index)
        else:
            with pytest.raises(sst.InputError, match="the best fit is not unique"):
                sst.interactions(TABLE, index, order)


def test_weights():
    assert sst.weights("SV", 3).derivative[1, 1] == sst.weights("SGV", 3, 1).derivative[1, 1] == sympy.Rational(1, 6)
    assert sst.weights(owen([[1], [2], [3]]), 3).moebius == sst.weights("SV", 3).moebius
    function = sst.indices.from_function(lambda F, S, k: sst.delta(F, S))
    assert sst.weights(function, 3, 2).moebius == sst.weights("Moebius", 3, 2).moebius


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sst.weights(owen([[1, 2], [3]]), 3), r"no weights that depend on sizes alone: I\(\{3\}\) = 1/2"),
        (lambda: sst.weights(from_regression(rising), 3, 1), "no weights that depend on sizes alone"),
        (lambda: sst.weights(sst.indices.from_function(lambda F, S, k: F[S] ** 2), 2, 1), "not linear"),
        (lambda: owen([[1, 2], [2]]), "Two players have the name"),
        (lambda: owen([[1], []]), "at least one player"),
        (lambda: owen("12"), "list of unions"),
        (lambda: owen([[1.5]]), "cannot name a player"),
        (lambda: weighted_shapley([1, 2]), "must map each player"),
        (lambda: weighted_shapley({1: 1, 2: 0}), "player 2: 0 is not positive"),
        (lambda: weighted_shapley({1: 1 / 3}), "has been rounded"),
        (lambda: sst.interactions(TABLE, owen([[1, 2], [3]])), r"players \{1, 2, 3\}, and the game has"),
        (lambda: sst.verify([generic(3), TABLE], index=OF_PLAYERS[0], claim="linearity"), "is for the players"),
        (lambda: sst.interactions(TABLE, from_regression(lambda t: 1 / t), 1), "exact_ends=True"),
        (lambda: sst.interactions(TABLE, from_regression(lambda t: 2 - t), 1), "size 3 is -1"),
        (lambda: from_regression(lambda x: 1), "kernel has an argument 'x'"),
        (lambda: sst.oracle.audit(print, OF_PLAYERS[0]), "0 to 3"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(sst.InputError, match=message):
        call()


@each(SYMMETRIC + OF_PLAYERS[:3])
def test_the_allowance_rests_on_the_total_weight(index):
    order = 2 if index.takes(2) else 1
    values = sst.interactions(generic(4), index, order)
    for size in range(order + 1):
        weights = values.at(2**size - 1).coefficients.values()
        assert index.total_weight(4, order, size) == sum(map(abs, weights))


def test_the_oracle_names_a_rarer_index():
    result = {tuple(i - 1 for i in key): float(value) for key, value in sst.interactions(TABLE, "BGV", 2).items()}
    assert sst.oracle.check(TABLE, result, "BGV", 2)
    assert sst.oracle.check(TABLE, result, "SGV", 2).diagnoses[0].text == "These are the BGV values of this game."


def test_the_audit_of_a_value_that_names_its_players():
    def backend(value_function, n, order):
        table = value_function([[mask >> i & 1 for i in range(n)] for mask in range(2**n)])
        return dict(sst.interactions(from_vector(table, "binary", range(n)), owen([[0, 1], [2]])))

    assert sst.oracle.audit(backend, owen([[2], [1, 0]]), isolate=False)
    (finding,) = sst.oracle.audit(backend, owen([[0], [1, 2]]), isolate=False).findings
    assert "index=sst.indices.owen(((0,), (1, 2)))" in finding.test
