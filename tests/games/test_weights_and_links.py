"""A model's game with weights on the background, with a link, and with groups of the features of trees."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.errors import InputError, LimitError
from symbolic_st.games import from_model
from symbolic_st.games.coalitions import Roster
from symbolic_st.models.trees.products import Products, grouped
from symbolic_st.models.trees.tree_game import TreeGame

X, ROWS = [2, 3, 5], [[0, 0, 0], [1, 2, 1]]


def polynomial(rows):
    return rows[:, 0] * rows[:, 1] + rows[:, 2]


def first(rows):
    return rows[:, 0]


@pytest.mark.parametrize("model", [polynomial, lambda rows: polynomial(rows) * 1.0, "x0*x1 + x2"])
@pytest.mark.parametrize("weights", [[0.75, 0.25], np.array([3, 1]), ["3/7", "1/7"], [3 * 2**70, 2**70]])
def test_a_weighted_background(model, weights):
    values = sst.interactions(from_model(model, X, ROWS, weights=weights), "SV")
    assert list(values.values())[1:] == [Fraction(23, 8), Fraction(21, 8), Fraction(19, 4)]


def test_a_row_without_weight_is_never_predicted_and_a_sample_keeps_its_weights():
    assert from_model(first, [1], [[np.nan], [4]], weights=[0, 1])[()] == 4
    means = {from_model(first, [1], [[0], [6], [12]], weights=[1, 2, 4], sample=2, seed=s)[()] for s in range(12)}
    assert means == {4, sympy.Rational(48, 5), 10}


def test_an_outlier_with_little_weight_does_not_widen_the_allowance():
    game = from_model(first, [3], [[0], [1e15]], weights=[10**15 - 1, 1])
    assert sst.oracle.check(game, [2], "SV")
    assert sst.oracle.check(game, [2.001], "SV").verdict == "wrong"


def test_the_link_is_applied_to_the_mean():
    game = from_model(first, [0.5], [[0.5], [1]], link="logit")
    assert (game[()], game[0]) == (sympy.log(3), 0)
    assert from_model(first, [0.5], [[0.5], [1]], link="identity")[()] == Fraction(3, 4)


@pytest.mark.parametrize("options", [{"weights": [1, 3]}, {"link": "logit"}])
def test_such_games_can_be_pickled_and_worked_through(options):
    game = from_model(lambda rows: rows[:, 0] * rows[:, 1], [0.5, 0.5], [[0.25, 1], [0.5, 0.25]], **options)
    assert pickle.loads(pickle.dumps(game))[0] == game[0]  # noqa: S301
    assert ("mean prediction" in str(sst.example(game, order=1))) == ("link" not in options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1]}, "2 rows and 1 weight"),
        ({"weights": [1, -1]}, "row 1: -1"),
        ({"weights": [0, 0]}, "above 0"),
        ({"weights": [1, np.nan]}, "not finite"),
        ({"weights": [1, "a"]}, "rational"),
        ({"weights": 3}, "a list"),
        ({"weights": {0: 1, 1: 2}}, "a list"),
        ({"weights": np.ones((2, 2))}, "a list"),
        ({"link": "probit"}, "'logit' or 'identity'"),
        ({"link": np.log}, "'logit' or 'identity'"),
        ({"link": "logit"}, "needs probabilities"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        from_model(polynomial, X, ROWS, **options)


def test_logits_that_do_not_exist_or_take_too_long():
    with pytest.raises(InputError, match="above 0 and below 1"):
        from_model(first, [1], [[0.5]], link="logit")
    with pytest.raises(InputError, match="not a rational number"):
        from_model("p", {"p": "a"}, [[0.5]], link="logit")
    with pytest.raises(LimitError, match="logarithms"), sst.time_limit(1e-9):
        from_model(first, [0.5] * 3, [[0.25] * 3], link="logit")


def test_grouped_products_are_those_of_merged_players():
    leaves = [
        (Fraction(1, 3), ((0, 1, 0), (1, 0, 1), (2, 2, 5))),
        (Fraction(2, 7), ((0, 2, 3), (2, 3, 2), (3, 1, 4))),
        (Fraction(5), ((0, 1, 0), (2, 0, 1))),
        (Fraction(3), ((0, 1, 0), (1, 1, 2), (2, 3, 4))),
    ]
    products = Products.of(leaves)
    game = TreeGame(Roster(3), "trees", grouped(products, [0, 1, 0, 2]), lambda: 1)
    merged = TreeGame(Roster(4), "trees", products, lambda: 1).merge([1, 3])
    for order in (1, 2, 3):
        assert [*sst.shapley_taylor(game, order).values()] == [*sst.shapley_taylor(merged, order).values()]
