"""Values that are right for a neighbouring game stay wrong, and the diagnosis names that game."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.games import from_model, from_table
from symbolic_st.oracle import check, check_model
from symbolic_st.oracle.comparison import size_if_not_zero

X = np.array([[0.9, 0.8, 0.7], [0.6, 0.95, 0.3]])
ROWS = np.array([[0.1, 0.5, 0.2], [0.4, 0.3, 0.9], [0.7, 0.2, 0.6]])


def classes(rows):
    return np.column_stack([rows.prod(axis=1), rows[:, 0] * rows[:, 1], rows[:, 2] ** 2])


def product(rows):
    return rows.prod(axis=1)


def logits(rows):
    return np.log(product(rows) / (1 - product(rows)))


def floats(model=product, background=ROWS, **options):
    games = [from_model(model, x, background, **options) for x in X]
    return np.array([[float(sst.interactions(game, "SV")[player]) for player in game.players] for game in games])


def diagnoses(judgement):
    assert judgement.verdict == "wrong"
    return " ".join(diagnosis.text for diagnosis in judgement.diagnoses)


@pytest.mark.parametrize(
    ("stated", "explained", "text"),
    [
        ({"weights": [1, 2, 3]}, {}, "weigh the same"),
        ({}, {"link": "logit"}, "the logit of the mean"),
        ({"link": "logit"}, {}, "without the link"),
        ({"link": "logit"}, {"model": logits}, "the mean of the logit"),
    ],
)
def test_a_near_game_is_named_only_if_every_row_bears_it_out(stated, explained, text):
    values = floats(**explained)
    assert check_model(product, X, floats(**stated), "SV", 1, ROWS, **stated).verdict == "rounding"
    assert text in diagnoses(check_model(product, X, values, "SV", 1, ROWS, **stated))
    assert text in diagnoses(check(from_model(product, X[0], ROWS, **stated), values[0], "SV"))
    values[1, 0] += 0.01
    assert not diagnoses(check_model(product, X, values, "SV", 1, ROWS, **stated))


def test_a_near_game_in_float32():
    values = floats().astype(np.float32)
    assert "At float32" in diagnoses(check_model(product, X, values, "SV", 1, ROWS, weights=[1, 2, 3]))


def test_other_classes():
    values = np.stack([floats(classes, output=output) for output in (2, 1, 0)], axis=-1)
    assert "class 2, not of class 0" in diagnoses(check_model(classes, X, values, "SV", 1, ROWS))


def test_a_sample_in_place_of_the_whole_background_and_the_reverse():
    rows = np.random.default_rng(0).random((101, 3))
    kept = np.delete(rows, 44, axis=0)
    assert "100 of the 101" in diagnoses(check_model(product, X, floats(background=kept), "SV", 1, rows))
    assert not diagnoses(check_model(product, X, floats(background=rows[:100]), "SV", 1, rows))
    assert "whole background" in diagnoses(check(from_model(product, X[0], ROWS, sample=2), floats()[0], "SV"))


def test_columns_added_up_by_group():
    groups, columns = {"pair": [0, 1]}, floats()
    added = np.column_stack([columns[:, :2].sum(axis=1), columns[:, 2]])
    assert check_model(product, X, floats(groups=groups), "SV", 1, ROWS, groups=groups)
    assert "added up by group" in diagnoses(check_model(product, X, added, "SV", 1, ROWS, groups=groups))


def test_a_model_that_fails_later_only_loses_its_diagnosis():
    calls = iter([True])
    game = from_model(lambda rows: next(calls) and product(rows), X[0], ROWS, weights=[1, 2, 3])
    assert not diagnoses(check(game, floats()[0], "SV"))


def test_only_the_sum():
    game = from_table({(): 1, 1: 2, 2: 4, (1, 2): 11})
    assert diagnoses(check(game, [1, 9], "SV")).startswith("Only the sum is right")
    assert "sum" not in diagnoses(check(game, [1, 9.5], "SV"))
    assert "sum" not in diagnoses(check(game, [1, 9, 5], "SV"))  # The bias is wrong too.
    assert "sum" not in diagnoses(check([game, game], [[1, 9], [1, 8]], "SV"))
    assert "sum" not in diagnoses(check(game, {(0,): 1, (1,): 2, (0, 1): 7}, "SII", 2))  # These need not add up.


@pytest.mark.parametrize(("error", "verdict"), [(0, "rounding"), (1e-6, "inconclusive"), (0.01, "wrong")])
def test_rounding_that_a_link_may_have_magnified_neither_passes_nor_is_wrong(error, verdict):
    p = 1 - 2**-30
    game = from_model(lambda rows: rows[:, 0], [p], [[0.5]], link="logit")
    assert check(game, [math.log(2**30 - 1) + error], "SV").verdict == verdict
    assert check(game, [math.log(2**30 - 1) + 0.01], "SV", tolerance=1e-6).verdict == "wrong"


def test_logarithms_at_exact_precision():
    game = from_model(lambda rows: rows[:, 0], [1 - 2**-30], [[0.5]], link="logit")
    assert check(game, [math.log(2**30 - 1)], "SV", precision="exact").verdict == "wrong"
    assert check(game, [sympy.log(2**30 - 1)], "SV", precision="exact").verdict == "inconclusive"


@pytest.mark.parametrize("sign", [1, -1])
def test_the_size_of_a_sum_of_constants_is_a_close_upper_bound(sign):
    size = size_if_not_zero(to_form("log(3)/7 - 5*log(2)/3") * sign)
    excess = (sympy.Rational(size) - 5 * sympy.log(2) / 3 + sympy.log(3) / 7).evalf(20, maxn=400)
    assert 0 < excess < Fraction(1, 10**60)
    assert size_if_not_zero(to_form("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)")) is None


def test_a_matrix_with_the_bias_in_its_last_row_and_column():
    game = from_table({(): 1, 1: 2, 2: 4, (1, 2): 11})
    matrix = np.array([[1, 3, 7], [3, 3, 7], [7, 7, 0]])
    assert "bias-border" in diagnoses(check(game, matrix, "SII", 2))
    assert check(game, matrix, "SII", 2, conventions="bias-border").verdict == "exact"
    for cell in [(0, 2), (2, 1), (2, 2)]:
        damaged = matrix.copy()
        damaged[cell] += 1
        assert check(game, damaged, "SII", 2, conventions="bias-border").verdict == "wrong"


def test_a_near_game_that_needs_far_more_predictions_is_not_made():
    asked = []

    def counting(rows):
        asked.append(len(rows))
        return rows[:, 0] * rows[:, 1]

    wide, background = np.ones(19), np.zeros((20, 19))
    game = from_model(counting, wide, background, groups={"rest": range(1, 19)})
    assert check(game, [3, 4], "SV").verdict == "wrong"
    assert 0 < sum(asked) < 1000  # The game of the 19 single columns would take ten million.
