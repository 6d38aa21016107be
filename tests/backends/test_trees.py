"""Games from the trees of the real libraries, against the models' own predictions and contributions."""

import re
import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost as xgb
from sklearn import ensemble, linear_model, tree

import symbolic_st as sst
from symbolic_st.errors import InputError
from symbolic_st.games import from_trees
from symbolic_st.models.inputs import read_inputs
from symbolic_st.models.trees import building
from symbolic_st.models.trees.readers import read_model

N = 4
XGB = {"n_estimators": 4, "max_depth": 4, "n_jobs": 1}
LGB = {"n_estimators": 4, "num_leaves": 9, "min_child_samples": 3, "min_data_per_group": 3, "verbose": -1, "n_jobs": 1}
SK = {"max_depth": 4, "random_state": 0}
HIST = {"max_iter": 4, "min_samples_leaf": 3, **SK}
CODED = {"feature_types": ["q", "q", "q", "c"], "enable_categorical": True, "max_cat_to_onehot": 1}


def data(seed, nan=True):
    """Tenths, which float32 rounds; many zeros; and a last column that can serve as categories."""
    random = np.random.default_rng(seed)
    rows = np.column_stack([random.integers(-5, 6, (300, N - 1)) / 10, random.integers(0, 6, 300)])
    y = rows[:, 0] * rows[:, 1] * 9 + (rows[:, 2] == 0) + rows[:, 3] % 2 * (1 + rows[:, 0]) + random.normal(0, 0.1, 300)
    if nan:
        holes = random.random(rows.shape) < 0.1
        rows[holes] = np.nan
        y += holes[:, 1] - holes[:, 3] * 0.7
    return rows, y


def target(y, kind):
    if kind == "two targets":
        return np.column_stack([y, y**2])
    if isinstance(kind, int):
        return np.digitize(y, np.quantile(y, np.arange(1, kind) / kind))
    return np.exp(y) if kind == "positive" else y


def case(model, kind="real", output=None, nan="seen", **fit):
    return model, kind, output, nan, fit


CASES = {
    "tree": case(tree.DecisionTreeRegressor(**SK)),
    "tree, NaN unseen": case(tree.DecisionTreeRegressor(max_leaf_nodes=12, random_state=0), nan="unseen"),
    "tree, classes": case(tree.DecisionTreeClassifier(class_weight="balanced", **SK), 3, 2),
    "extra tree": case(tree.ExtraTreeRegressor(**SK), "two targets", 1),
    "forest": case(ensemble.RandomForestRegressor(3, **SK)),
    "forest, binary": case(ensemble.RandomForestClassifier(3, **SK), 2, 0),
    "extra trees": case(ensemble.ExtraTreesClassifier(3, **SK), 3, 1),
    "boosting": case(ensemble.GradientBoostingRegressor(n_estimators=4, loss="huber", **SK), nan="never"),
    "boosting from 0": case(ensemble.GradientBoostingClassifier(n_estimators=3, init="zero", **SK), 2, nan="never"),
    "boosting, classes": case(ensemble.GradientBoostingClassifier(n_estimators=3, **SK), 3, 1, nan="never"),
    "hist": case(ensemble.HistGradientBoostingRegressor(**HIST)),
    "hist, poisson": case(ensemble.HistGradientBoostingRegressor(loss="poisson", **HIST), "positive", nan="unseen"),
    "hist, binary": case(ensemble.HistGradientBoostingClassifier(**HIST), 2, 1),
    "hist, categories": case(ensemble.HistGradientBoostingClassifier(categorical_features=[3], **HIST), 3, 2),
    "xgb": case(xgb.XGBRegressor(**XGB)),
    "xgb, pruned": case(xgb.XGBRegressor(tree_method="exact", gamma=3, **XGB)),
    "xgb, missing=0": case(xgb.XGBRegressor(missing=0, **XGB), nan="never"),
    "xgb, missing=0.1": case(xgb.XGBRegressor(missing=0.1, **XGB), nan="never"),
    "xgb, binary": case(xgb.XGBClassifier(base_score=0.3, **XGB), 2, nan="unseen"),
    "xgb, classes": case(xgb.XGBClassifier(num_parallel_tree=2, subsample=0.7, **XGB), 3, 1),
    "xgb, gamma": case(xgb.XGBRegressor(objective="reg:gamma", **XGB), "positive"),
    "xgb, dropout": case(xgb.XGBRegressor(rate_drop=0.5, one_drop=True, **XGB)),
    "xgb, categories": case(xgb.XGBRegressor(**CODED, **XGB)),
    "xgb, targets": case(xgb.XGBRegressor(**XGB), "two targets", 1),
    "xgb, vectors": case(xgb.XGBRegressor(multi_strategy="multi_output_tree", **XGB), "two targets", 1),
    "lgb": case(lgb.LGBMRegressor(**LGB)),
    "lgb, NaN unseen": case(lgb.LGBMRegressor(**LGB), nan="unseen"),
    "lgb, zero_as_missing": case(lgb.LGBMRegressor(zero_as_missing=True, **LGB)),
    "lgb, no missing": case(lgb.LGBMRegressor(use_missing=False, **LGB)),
    "lgb, binary": case(lgb.LGBMClassifier(**LGB), 2),
    "lgb, classes": case(lgb.LGBMClassifier(**LGB), 3, 2),
    "lgb, dart": case(lgb.LGBMRegressor(boosting_type="dart", drop_rate=0.5, **LGB)),
    "lgb, categories": case(lgb.LGBMRegressor(**LGB), categorical_feature=[3]),
    "lgb, no split": case(lgb.LGBMRegressor(min_split_gain=1e9, **LGB)),
}


def fitted(name, seed=0):
    model, kind, output, nan, fit = CASES[name]
    rows, y = data(seed, nan == "seen")
    return model.fit(rows, target(y, kind), **fit), output, nan != "never"


def is_from(model, library):
    return type(model).__module__.startswith(library)


def margin(model, output=None):
    def predict(rows):
        if is_from(model, "xgboost"):
            result = model.predict(xgb.DMatrix(rows) if isinstance(model, xgb.Booster) else rows, output_margin=True)
        elif is_from(model, "lightgbm"):
            result = model.predict(rows, raw_score=True)
        elif getattr(model, "loss", None) == "poisson":
            result = np.log(model.predict(rows))
        else:
            result = getattr(model, "decision_function", getattr(model, "predict_proba", model.predict))(rows)
        return result if result.ndim == 1 else result[:, output]

    return predict


def hard_rows(model, output, nan, seed, count):
    """Cells on thresholds, a float32 or float64 step away, around zero, missing, and in no known category."""
    random = np.random.default_rng(seed)
    trees = read_model(model, read_inputs(np.zeros(N), None), output).ensemble.trees
    columns = []
    for feature in range(N):
        splits = [split for one in trees for split in one.splits.values() if split.feature == feature]
        on = np.array([split.threshold for split in splits if abs(split.threshold) < 1e30])
        near = [np.nextafter(on.astype(kind), kind(end)) for kind in (np.float32, np.float64) for end in (-9, 9)]
        special = [0, 1e-36, -1e-36, 0.1, *[np.nan] * 2 * nan, *([1, 2, 3, 4, 5, 9, -1, -0.5, 2.5] * (feature == 3))]
        pool = np.concatenate([on, on, *near, special])
        columns.append(np.where(random.random(count) < 0.6, random.choice(pool, count), random.choice(special, count)))
    return np.column_stack(columns)


def table(game):
    return np.array([float(game.at(mask).rational) for mask in range(2**game.n)])


def shapley(game):
    values = sst.interactions(game, "SV")
    return np.array([*(float(values[player,]) for player in game.players), float(game[()])])


def assert_close(ours, theirs, model):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=4e-6 if is_from(model, "xgboost") else 1e-13)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", CASES)
def test_with_a_background_it_is_the_game_of_the_predictions(name, seed):
    model, output, nan = fitted(name, seed)
    rows = hard_rows(model, output, nan, seed, 24)
    for x in rows[:4]:
        game = from_trees(model, x, rows[4:], output=output)
        assert_close(table(game), table(sst.games.from_model(margin(model, output), x, rows[4:])), model)


@pytest.mark.parametrize("name", [name for name in CASES if name[:3] in ("xgb", "lgb")])
def test_without_one_it_gives_the_library_s_own_contributions(name):
    model, output, nan = fitted(name)
    rows = hard_rows(model, output, nan, 1, 8)
    if is_from(model, "xgboost"):
        own = model.get_booster().predict(xgb.DMatrix(rows, missing=model.missing), pred_contribs=True)
    else:
        own = model.predict(rows, pred_contrib=True)
    own = own.reshape(len(rows), -1, N + 1)
    for x, contributions in zip(rows, own[:, output if own.shape[1] > 1 else 0], strict=True):
        assert_close(shapley(from_trees(model, x, output=output)), contributions, model)


@pytest.mark.parametrize("name", [name for name in CASES if name[:3] not in ("xgb", "lgb")])
def test_without_one_scikit_learn_s_models_end_at_their_prediction(name):
    model, output, nan = fitted(name)
    rows = hard_rows(model, output, nan, 1, 6)
    assert_close([table(from_trees(model, x, output=output))[-1] for x in rows], margin(model, output)(rows), model)


@pytest.mark.parametrize("name", ["tree", "forest", "boosting", "hist"])
def test_scikit_learn_s_covers_are_those_that_shap_uses(name):
    model, _, _ = fitted(name)
    x = np.array([0.123, -0.234, 0.012, 2.7])
    assert_close(shapley(from_trees(model, x))[:N], shap.TreeExplainer(model).shap_values(x[None])[0], model)


def test_pairs_are_twice_xgboost_s_own_interactions():
    model, _, _ = fitted("xgb")
    x = data(3)[0][0]
    own = model.get_booster().predict(xgb.DMatrix(x[None]), pred_interactions=True)[0]
    values, pairs = sst.interactions(from_trees(model, x), "SII", order=2), np.triu_indices(N, 1)
    assert_close([float(values[pair]) / 2 for pair in zip(*pairs, strict=True)], own[pairs], model)


def test_leaves_and_the_learning_rate_enter_unrounded():
    x = np.array([0.1, 0.2, 0.3, 1])
    model, _, _ = fitted("boosting")
    leaves = sum(Fraction(member.predict(x[None])[0]) for member in model.estimators_[:, 0])
    assert from_trees(model, x)[range(N)] == Fraction(model.init_.constant_.item()) + Fraction(0.1) * leaves
    model, _, _ = fitted("extra trees")
    leaves = sum(Fraction(member.predict_proba(x[None])[0, 1]) for member in model.estimators_)
    assert from_trees(model, x, output=1)[range(N)] == leaves / 3


def test_early_stopping_is_followed_as_each_object_follows_it():
    (rows, y), (other, noise) = data(0), data(1)
    stop = [(other, np.where(np.arange(300) % 2, noise, noise[::-1]))]
    wrapper = xgb.XGBRegressor(n_estimators=30, early_stopping_rounds=3).fit(rows, y, eval_set=stop, verbose=False)
    booster = lgb.train(
        {"verbose": -1, "learning_rate": 0.5},
        lgb.Dataset(rows, y),
        valid_sets=[lgb.Dataset(*stop[0])],
        callbacks=[lgb.early_stopping(3, verbose=False)],
        keep_training_booster=True,
    )
    assert wrapper.best_iteration + 1 < wrapper.get_booster().num_boosted_rounds()
    assert booster.best_iteration < booster.current_iteration()
    for model in wrapper, wrapper.get_booster(), booster:
        expected = sst.games.from_model(margin(model), rows[0], rows[1:9])
        assert_close(table(from_trees(model, rows[0], rows[1:9])), table(expected), model)


def test_lightgbm_s_random_forest_is_the_mean_of_its_trees():
    rows, y = data(0)
    model = lgb.LGBMRegressor(boosting_type="rf", subsample=0.6, subsample_freq=1, **LGB).fit(rows, y)
    expected = sst.games.from_model(model.predict, rows[0], rows[1:9])
    assert_close(table(from_trees(model, rows[0], rows[1:9])), table(expected), model)


def frame(levels):
    rows, y = data(0)
    result = pd.DataFrame(rows[:, :3], columns=["a", "b c", "d"])
    result.insert(1, "kind", pd.Categorical.from_codes(np.nan_to_num(rows[:, 3], nan=-1).astype(int), levels))
    return result, y


@pytest.mark.parametrize("levels", [["u", "z", "c", "ab", "k", "b"], [50, 3, 7, 1000, -2, 8]], ids=["text", "numbers"])
@pytest.mark.parametrize(
    "model",
    [
        xgb.XGBRegressor(enable_categorical=True, **XGB),
        lgb.LGBMRegressor(**LGB),
        ensemble.HistGradientBoostingRegressor(**HIST),
    ],
    ids=["xgb", "lgb", "hist"],
)
def test_frames_with_categories_in_another_sequence(model, levels):
    rows, y = frame(levels)
    model.fit(rows, y)
    rows["kind"] = rows["kind"].cat.reorder_categories(levels[::-1])
    if not is_from(model, "xgboost"):
        unseen = levels[0] * 2
        rows["kind"] = rows["kind"].cat.add_categories([unseen])
        rows.loc[[1, 7], "kind"] = unseen
    for row in range(3):
        x, background = rows.iloc[[row]], rows.iloc[5:25]
        game = from_trees(model, x, background)
        assert game.players == ("a", "kind", "b c", "d")
        assert_close(table(game), table(sst.games.from_model(margin(model), x, background)), model)
        assert list(table(from_trees(model, rows.iloc[row], background))) == list(table(game))
        assert_close(table(from_trees(model, x))[-1], margin(model)(x)[0], model)
    with pytest.raises(InputError, match="or their codes"):
        from_trees(model, x, np.zeros((2, N)))


def test_a_chain_more_than_40_deep():
    rows = np.vstack([np.eye(45), np.zeros(45)])
    model = tree.DecisionTreeRegressor(random_state=0).fit(rows, np.append(3.0 ** np.arange(45), 0) / 3.0**20)
    assert model.get_depth() >= 40
    for background in None, rows:
        game = from_trees(model, rows[-1], background)
        assert sum(sst.shapley_taylor(game, order=2).values()) == Fraction(model.predict(rows[-1:])[0])


def corrupt(monkeypatch, change):
    def read(*arguments):
        reading = read_model(*arguments)
        return replace(reading, ensemble=change(reading.ensemble))

    monkeypatch.setattr(building, "read_model", read)


def each_split(change):
    def changed(whole):
        trees = [replace(one, splits={node: change(s) for node, s in one.splits.items()}) for one in whole.trees]
        return replace(whole, trees=trees)

    return changed


FAULTS = {
    "ties": ("xgb", each_split(lambda split: replace(split, tie_left=True))),
    "NaN": ("hist", each_split(lambda split: replace(split, missing_left=not split.missing_left))),
    "zeros": ("lgb, zero_as_missing", each_split(lambda split: replace(split, zero_is_missing=False))),
    "categories": ("lgb, categories", each_split(lambda split: replace(split, categories_left=False))),
    "float32": ("forest", lambda whole: replace(whole, precision=np.float64)),
    "missing=": ("xgb, missing=0", lambda whole: replace(whole, missing=np.nan)),
    "intercept": ("xgb, binary", lambda whole: replace(whole, intercept=whole.intercept + 1e-4)),
    "a lost tree": ("lgb", lambda whole: replace(whole, trees=whole.trees[:-1])),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_corrupted_reading_is_refused(fault, monkeypatch):
    name, change = FAULTS[fault]
    model, output, nan = fitted(name)
    rows = hard_rows(model, output, nan, 0, 40)
    corrupt(monkeypatch, change)
    with pytest.raises(InputError, match="would not be this model's"):
        from_trees(model, rows[0], rows[1:], output=output)
    with pytest.raises(InputError, match=r"would not be this model's|routing cannot be checked"):
        for x in rows:
            from_trees(model, x, output=output)


@pytest.mark.filterwarnings("ignore:.*gblinear")
def test_what_is_not_supported_is_refused_with_its_cause():
    rows, y = data(0, nan=False)
    named = pd.DataFrame(rows, columns=list("abcd"))
    x, linear = rows[0], linear_model.LinearRegression()
    for model, row, output, message in [
        (linear.fit(rows, y), x, None, "LinearRegression.*from_model"),
        (ensemble.RandomForestRegressor(), x, None, "not fitted"),
        (xgb.XGBRegressor(), x, None, "NotFitted"),
        (lgb.LGBMRegressor(), x, None, "NotFitted"),
        (ensemble.GradientBoostingRegressor(n_estimators=2, init=linear).fit(rows, y), x, None, "init="),
        (tree.DecisionTreeClassifier(**SK).fit(rows, target(y, "two targets") > 1), x, 0, "2 targets"),
        (tree.DecisionTreeRegressor(categorical_features=[3], **SK).fit(rows, y), x, None, "categorical_features"),
        (xgb.XGBRegressor(booster="gblinear", n_estimators=2).fit(rows, y), x, None, "gblinear"),
        (lgb.LGBMRegressor(linear_tree=True, **LGB).fit(rows, y), x, None, "linear_tree"),
        (lgb.LGBMRegressor(**LGB).fit(named, y), named.iloc[0, ::-1], None, "Column 0 is 'd'"),
        (lgb.LGBMRegressor(**LGB).fit(*frame(list("abcdef"))), frame(list("abcdef"))[0].iloc[0], None, "one-row"),
        (fitted("lgb")[0], np.array([2**24 + 1, 0, 0, 0]), None, "past 2\\^24"),
        (fitted("lgb")[0], x[:3], None, "3 columns, but the model has 4"),
        (fitted("lgb, classes")[0], x, None, "3 outputs"),
        (fitted("lgb, classes")[0], x, 3, "output=3"),
        (fitted("xgb, binary")[0], x, 0, "that of class 1"),
        (fitted("forest, binary")[0], x, None, "2 outputs"),
        (fitted("forest")[0], np.full(N, np.inf), None, "infinity"),
    ]:
        with pytest.raises(InputError, match=message):
            from_trees(model, row, output=output)


def test_the_manual_s_examples_run(tmp_path):
    page = (Path(__file__).parents[2] / "docs/trees.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert blocks
    (tmp_path / "examples.py").write_text("\n".join(blocks), encoding="utf-8")
    runpy.run_path(str(tmp_path / "examples.py"))


@pytest.mark.parametrize(
    "name", [name for name in CASES if name.startswith(("xgb", "lgb", "hist")) and "categories" not in name]
)
def test_infinities_go_where_the_model_sends_them(name):
    model, output, _ = fitted(name)
    rows = np.random.default_rng(0).choice([np.inf, -np.inf, 1e305, 0.2, np.nan], (9, N))
    for x in rows[:3]:
        expected = sst.games.from_model(margin(model, output), x, rows[3:])
        assert_close(table(from_trees(model, x, rows[3:], output=output)), table(expected), model)
        assert_close(table(from_trees(model, x, output=output))[-1], table(expected)[-1], model)


def squared_error(truth, predicted):
    return predicted - truth, np.ones(len(truth))


def assert_only_output(model, x, accepted):
    whole = list(table(from_trees(model, x)))
    for output in 0, 1:
        if output == accepted:
            assert list(table(from_trees(model, x, output=output))) == whole
        else:
            with pytest.raises(InputError, match=f"output={output}"):
                from_trees(model, x, output=output)


LIGHTGBM_OBJECTIVES = {
    **dict.fromkeys(["binary", "cross_entropy", "xentropy", "cross_entropy_lambda", "xentlambda"], 1),
    **dict.fromkeys(["l2", "l1", "huber", "fair", "quantile", "mape", "poisson", "gamma", "tweedie"], 0),
    **dict.fromkeys(["lambdarank", "rank_xendcg"], 0),
}
XGBOOST_OBJECTIVES = {
    **dict.fromkeys(["binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic"], 1),
    **dict.fromkeys(["reg:squarederror", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror"], 0),
    **dict.fromkeys(["reg:quantileerror", "reg:expectileerror", "reg:gamma", "reg:tweedie", "count:poisson"], 0),
    **dict.fromkeys(["survival:cox", "survival:aft", "rank:ndcg", "rank:map", "rank:pairwise"], 0),
}


@pytest.mark.parametrize(("objective", "accepted"), LIGHTGBM_OBJECTIVES.items())
def test_what_each_of_lightgbm_s_margins_stands_for(objective, accepted):
    rows, y = data(0)
    training = lgb.Dataset(rows, target(y, 2) + (objective == "gamma"), group=[30] * 10)
    assert_only_output(lgb.train({"objective": objective, "verbose": -1}, training, 2), rows[0], accepted)


@pytest.mark.parametrize(("objective", "accepted"), XGBOOST_OBJECTIVES.items())
def test_what_each_of_xgboost_s_margins_stands_for(objective, accepted):
    rows, y = data(0)
    labels = target(y, 2) + objective.startswith(("reg:gamma", "survival"))
    training = xgb.DMatrix(rows, labels, label_lower_bound=labels, label_upper_bound=labels)
    alpha = {"reg:quantileerror": {"quantile_alpha": 0.5}, "reg:expectileerror": {"expectile_alpha": 0.5}}
    model = xgb.train({"objective": objective, "max_depth": 3, **alpha.get(objective, {})}, training, 2)
    assert_only_output(model, rows[0], accepted)


def test_what_the_margins_of_wrappers_and_custom_objectives_stand_for():
    rows, y = data(0)
    for model, accepted in [
        (lgb.LGBMClassifier(objective=squared_error, **LGB), 1),
        (lgb.LGBMClassifier(objective="l2", **LGB), 1),
        (lgb.LGBMRegressor(objective="cross_entropy", **LGB), 1),
        (lgb.LGBMRegressor(objective=squared_error, **LGB), 0),
        (xgb.XGBClassifier(objective=squared_error, **XGB), 1),
        (xgb.XGBClassifier(objective="reg:squarederror", **XGB), 1),
        (xgb.XGBRegressor(objective="reg:logistic", **XGB), 1),
        (xgb.XGBRegressor(objective=squared_error, **XGB), 0),
    ]:
        assert_only_output(model.fit(rows, target(y, 2)), rows[0], accepted)
    assert_only_output(lgb.LGBMClassifier(objective=squared_error, **LGB).fit(rows, y > 1).booster_, rows[0], None)


@pytest.mark.parametrize("name", CASES)
def test_a_model_that_is_read_once_gives_each_row_its_game(name):
    model, output, nan = fitted(name)
    assert building.output_count(model) == np.size(margin(model, slice(None))(np.zeros((1, N))))
    once = building.TreeModel(model, output=output)
    for x in hard_rows(model, output, nan, 2, 4):
        assert list(table(once.game(x))) == list(table(from_trees(model, x, output=output)))
