"""The ways in which shap is commonly set up. Each gets the right verdict, and a wrong one the right diagnosis."""

import itertools
from fractions import Fraction

import lightgbm
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from shap.utils._legacy import DenseData
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

import symbolic_st as sst
from symbolic_st.errors import InputError
from symbolic_st.games import from_model, from_trees
from symbolic_st.oracle import check, check_model

ROWS = np.random.default_rng(0).integers(0, 8, (101, 3)).astype(float)
TARGET = ROWS[:, 0] * ROWS[:, 1] + ROWS[:, 2] * ROWS[:, 0]
LABELS = (TARGET > 20).astype(int)
X, BACKGROUND = ROWS[:2], ROWS[10:30]


def polynomial(rows):
    rows = np.asarray(rows)
    return rows[:, 0] * rows[:, 1] + rows[:, 2]


def values_of(game, index="SV"):
    values = sst.interactions(game, index, order=1)
    return [values[player] for player in game.players]


def diagnosis(judgement):
    assert judgement.verdict == "wrong"
    (found,) = judgement.diagnoses
    return found.text


@pytest.fixture(scope="module")
def boosted():
    return GradientBoostingClassifier(n_estimators=5, random_state=0).fit(ROWS, LABELS)


def test_a_categorical_split_in_histogram_boosting():
    rows = np.array([[0.0], [1], [2]])
    model = HistGradientBoostingRegressor(categorical_features=[0], max_iter=1, learning_rate=1, min_samples_leaf=1)
    model.fit(np.tile(rows, (20, 1)), [0, 3, 0] * 20)
    assert [values_of(from_trees(model, row)) for row in rows] == [[-1], [2], [-1]]
    got = shap.TreeExplainer(model).shap_values(rows, check_additivity=False)
    judgement = check_model(model, rows, got, "SV")
    assert bool(judgement) == (got.ravel().tolist() == [-1, 2, -1])
    assert not judgement.diagnoses


def test_a_weighted_background():
    summary = DenseData(np.array([[0.0, 0, 0], [1, 2, 1]]), ["0", "1", "2"], None, np.array([3.0, 1]))
    x = np.array([2.0, 3, 5])
    game = from_model(polynomial, x, summary)
    assert values_of(game) == [Fraction(23, 8), Fraction(21, 8), Fraction(19, 4)]
    assert check(game, shap.KernelExplainer(polynomial, summary).shap_values(x), "SV")
    unweighted = shap.KernelExplainer(polynomial, summary.data).shap_values(x)
    assert "weigh the same" in diagnosis(check(game, unweighted, "SV"))


@pytest.mark.parametrize("table", [ROWS, pd.DataFrame(ROWS, columns=list("abc"))], ids=["array", "frame"])
def test_a_summary_by_k_means(table):
    summary = shap.kmeans(table, 3)
    values = shap.KernelExplainer(polynomial, summary).shap_values(table[:2], silent=True)
    assert check_model(polynomial, table[:2], values, "SV", background=summary)
    assert not check_model(polynomial, table[:2], values, "SV", background=summary.data)


def test_the_partition_explainer_gives_owen_values():
    def product(rows):
        return rows[:, :3].prod(axis=1)

    clustering = np.array([[0.0, 1, 1, 2], [2, 3, 1, 2], [4, 5, 2, 4]])
    masker, ones = shap.maskers.Partition(np.zeros((1, 4)), clustering=clustering), np.ones((1, 4))
    owen, result = sst.indices.owen([[0, 1], [2, 3]]), shap.PartitionExplainer(product, masker)(ones)
    assert values_of(from_model(product, ones, masker), owen) == [Fraction(1, 4), Fraction(1, 4), Fraction(1, 2), 0]
    assert check_model(product, ones, result, owen, background=masker)
    assert "Only the sum is right" in diagnosis(check_model(product, ones, result, "SV", background=masker))


@pytest.mark.parametrize("table", [ROWS, pd.DataFrame(ROWS, columns=list("abc"))], ids=["array", "frame"])
@pytest.mark.parametrize("is_trees", [False, True])
def test_more_than_100_background_rows(table, is_trees):
    model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(table, TARGET) if is_trees else polynomial
    explainer = shap.Explainer(model, table)
    result, precision = explainer(table[:2]), "float32" if is_trees else "float64"
    assert check_model(model, table[:2], result, "SV", 1, explainer.masker, precision)
    assert "100 of the 101 background rows" in diagnosis(check_model(model, table[:2], result, "SV", 1, table))


def test_the_logit_link():
    model = LogisticRegression().fit(ROWS, ROWS[::-1, 0] + ROWS[:, 1] > 7)
    kernel = shap.KernelExplainer(model.predict_proba, BACKGROUND, link="logit").shap_values(X, silent=True)
    linear = shap.LinearExplainer(model, BACKGROUND).shap_values(X)

    def judged(values, **options):
        return check_model(model.predict_proba, X, values, "SV", 1, BACKGROUND, **options)

    assert judged(kernel, link="logit").verdict == judged(kernel, link=shap.links.logit).verdict == "rounding"
    assert "the logit of the mean" in diagnosis(judged(kernel))
    assert "the mean of the logit" in diagnosis(judged(linear, link="logit", output=1))


@pytest.mark.parametrize("linearize_link", [False, True])
def test_the_exact_explainer_takes_the_logit_of_the_mean_only_if_told_to(linearize_link):
    model = LogisticRegression().fit(ROWS, ROWS[::-1, 0] + ROWS[:, 1] > 7)
    explainer = shap.ExactExplainer(model.predict_proba, BACKGROUND, shap.links.logit, linearize_link)
    judgement = check_model(model.predict_proba, X, explainer(X), "SV", 1, BACKGROUND, link="logit")
    assert judgement.verdict == ("wrong" if linearize_link else "rounding")


def test_probabilities_from_the_tree_explainer_have_only_the_right_sum(boosted):
    result = shap.TreeExplainer(boosted, BACKGROUND, model_output="probability")(X)
    judgement = check_model(boosted.predict_proba, X, result, "SV", 1, BACKGROUND, "float32", output=1)
    assert "Only the sum is right" in diagnosis(judgement)
    judgement = check_model(boosted.predict_proba, X, result, "SV", 1, BACKGROUND, output=1)
    assert "only the sum is right" in diagnosis(judgement)


def test_margins_and_probabilities_are_told_apart(boosted):
    margins = shap.TreeExplainer(boosted, BACKGROUND)(X)
    assert "margin" in diagnosis(check_model(boosted.predict_proba, X, margins, "SV", 1, BACKGROUND, output=1))
    probabilities = shap.KernelExplainer(boosted.predict_proba, BACKGROUND).shap_values(X, silent=True)[..., 1]
    assert "mean of predict_proba" in diagnosis(check_model(boosted, X, probabilities, "SV", 1, BACKGROUND))
    with pytest.raises(InputError, match="predict_proba"):
        check_model(boosted, X, probabilities, "SV", 1, BACKGROUND, link="logit")


def test_the_two_games_of_trees_are_told_apart():
    model = xgboost.XGBRegressor(n_estimators=3, max_depth=3).fit(ROWS, TARGET)
    by_covers = shap.TreeExplainer(model)(X)
    assert "path-dependent" in diagnosis(check_model(model, X, by_covers, "SV", 1, BACKGROUND))
    assert "path-dependent" in diagnosis(check_model(model.predict, X, by_covers, "SV", 1, BACKGROUND))
    model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(ROWS, TARGET)
    against_itself = shap.TreeExplainer(model, ROWS[:5])(ROWS[:5])
    assert "X as the background" in diagnosis(check_model(model, ROWS[:5], against_itself, "SV"))


def test_one_hot_columns_added_up():
    rows = np.array([[*np.eye(3)[level], flag] for level in range(3) for flag in range(2)])
    model = DecisionTreeRegressor(random_state=0).fit(rows, [0, 1, 0, 5, 0, 20])
    background, groups = rows[:4], {"level": [0, 1, 2]}
    game = from_trees(model, rows[5], background, groups=groups)
    assert values_of(game) == values_of(from_model(model.predict, rows[5], background, groups=groups))
    for x, other in itertools.product(rows, rows):
        columns = shap.TreeExplainer(model, other[None]).shap_values(x)
        game = from_trees(model, x, other, groups=groups)
        judgement = check(game, [columns[:3].sum(), columns[3]], "SV", precision="float32")
        if not judgement:
            assert "added up by group" in diagnosis(judgement)
            return
    pytest.fail("No pair of rows tells the two apart.")


@pytest.mark.parametrize("background", [None, BACKGROUND], ids=["path-dependent", "interventional"])
def test_groups_in_trees_are_merged_players(background):
    model = lightgbm.LGBMRegressor(n_estimators=4, min_child_samples=3, verbose=-1).fit(ROWS, TARGET)
    game = from_trees(model, X[0], background, groups={"ends": [0, 2]})
    merged = from_trees(model, X[0], background).merge([0, 2], "ends")
    assert game.players == ("ends", 1)
    assert dict(sst.shapley_taylor(game, order=2)) == dict(sst.shapley_taylor(merged, order=2))
    assert sst.verify(game, order=1, claim="theorem-3", method="counting")


def test_weights_in_trees_are_repeated_rows(boosted):
    game = from_trees(boosted, X[0], BACKGROUND[:3], weights=[0.5, 0, 1.5])
    assert values_of(game) == values_of(from_trees(boosted, X[0], BACKGROUND[[0, 2, 2, 2]]))
    assert values_of(game) != values_of(from_trees(boosted, X[0], BACKGROUND[:3]))
    with pytest.raises(InputError, match="no background"):
        from_trees(boosted, X[0], weights=[1])
    with pytest.raises(InputError, match="3 rows and 2 weights"):
        from_trees(boosted, X[0], BACKGROUND[:3], weights=[1, 2])


def test_a_list_with_an_array_for_each_class():
    model = RandomForestClassifier(3, max_depth=3, random_state=0).fit(ROWS, np.digitize(TARGET, [10, 30]))
    by_class = list(np.moveaxis(shap.TreeExplainer(model).shap_values(ROWS[:3]), -1, 0))
    assert check_model(model, ROWS[:3], by_class, "SV", conventions="class-list")
    with pytest.raises(InputError, match="class-list"):
        check_model(model, ROWS[:3], by_class, "SV")
    assert "class 2, not of class 0" in diagnosis(check_model(model, ROWS[:3], by_class[2], "SV", output=0))


def test_backgrounds_of_shap_that_are_refused():
    with pytest.raises(InputError, match="no dense table"):
        from_model(polynomial, X[0], shap.maskers.Fixed())
    with pytest.raises(InputError, match="weights of its own"):
        from_model(polynomial, X[0], shap.kmeans(ROWS, 2), weights=[1, 1])
    with pytest.raises(InputError, match="groups or reorders"):
        from_model(polynomial, X[0], DenseData(BACKGROUND, ["a", "b"], [np.array([0, 1]), np.array([2])]))
    frame = pd.DataFrame(ROWS, columns=list("abc"))
    for background in (shap.kmeans(frame, 2), shap.maskers.Independent(frame)):
        with pytest.raises(InputError, match="different sequences"):
            from_model(polynomial, frame[list("cba")][:1], background)
