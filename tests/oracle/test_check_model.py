"""`check_model` on plain functions: what it covers, what it refuses, and how it shares the work."""

import io
import multiprocessing
import sys
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.errors import InputError
from symbolic_st.oracle import check, check_model
from symbolic_st.oracle.model_games import ModelGames

X = np.arange(1.0, 11.0).reshape(5, 2)
ZEROS = [[0.0, 0.0]]
HALF = X[:, 0] * X[:, 1] / 2
VALUES = np.stack([np.column_stack([HALF, HALF]), X * [1, 0], X * [0, 3]], axis=-1)


def product(rows):
    return rows[:, 0] * rows[:, 1]


def three(rows):
    return np.column_stack([product(rows), rows[:, 0], 3 * rows[:, 1]])


def keyed(vector):
    return {(0,): vector[0], (1,): vector[1]}


def biased(values):
    return np.pad(values.swapaxes(1, 2), [(0, 0), (0, 0), (0, 1)])


SHAPES = {
    "class last": lambda values: values,
    "nested lists": lambda values: values.tolist(),
    "class first": biased,
    "end to end": lambda values: biased(values).reshape(len(values), -1),
    "an array for each class": lambda values: list(np.moveaxis(values, -1, 0)),
    "an explanation": lambda values: SimpleNamespace(values=values, base_values=np.zeros(values.shape[::2])),
    "mappings by class": lambda values: [list(map(keyed, rows)) for rows in np.moveaxis(values, -1, 0)],
    "mappings by row": lambda values: [list(map(keyed, row.T)) for row in values],
}


def judged(result, rows=X, **options):
    return check_model(three, rows, result, "SV", 1, ZEROS, **options)


def damaged():
    values = VALUES.copy()
    values[-1, -1, -1] += 1
    return values


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_one_wrong_cell_in_the_last_row_and_class(shape):
    right, wrong = judged(shape(VALUES)), judged(shape(damaged()))
    assert (right.verdict, right.rows, right.outputs, right.failed_rows) == ("exact", 5, (0, 1, 2), ())
    assert (bool(wrong), wrong.verdict, wrong.failed, wrong.failed_rows) == (False, "wrong", 1, (4,))
    assert "Wrong in 1 of 5 rows: 4." in str(wrong)
    assert "row 4, class 2, SV({1}) = 31, exact 30" in str(wrong)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("part", [np.s_[:4], np.s_[:1], np.s_[:, :, :1], np.s_[:, :, [0, 1, 2, 2]]])
def test_other_rows_or_classes_are_refused(shape, part):
    with pytest.raises(InputError, match="X has 5 rows, and the model has 3 outputs"):
        judged(shape(VALUES[part]))


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "class first"])
def test_a_missing_last_class_is_refused(name):
    with pytest.raises(InputError, match="holds 2 outputs"):
        judged(SHAPES[name](VALUES[..., :2]))


def test_a_missing_last_class_that_leaves_the_shape_of_another_layout():
    """Two classes with a bias have the shape of three classes without one."""
    assert not judged(biased(VALUES[..., :2]))
    with pytest.raises(InputError, match="holds 2 outputs"):
        judged(biased(VALUES[..., :2]), conventions="class-first")


@pytest.mark.parametrize("result", [np.zeros((5, 2)), [keyed([0, 0])] * 5])
def test_one_output_does_not_stand_for_classes_that_are_equal(result):
    with pytest.raises(InputError, match="holds 1 output"):
        check_model(lambda rows: 0 * rows, X, result, "SV", 1, ZEROS)


@pytest.mark.parametrize("result", [VALUES, VALUES[..., 2]])
def test_one_class_is_named_in_the_verdict(result):
    judgement = judged(result, output=2)
    assert judgement
    assert "5 rows, class 2 only" in str(judgement).splitlines()[0]


def test_as_many_lists_as_rows_and_classes():
    by_row, by_class = SHAPES["mappings by row"](VALUES[:3]), SHAPES["mappings by class"](VALUES[:3])
    with pytest.raises(InputError, match="class-list"):
        judged(by_class, X[:3])
    assert judged(by_class, X[:3], conventions="class-list")
    assert judged(by_row, X[:3], conventions="class-last")


def test_it_agrees_with_check():
    games = [sst.games.from_model(product, x, ZEROS) for x in X]
    ours, theirs = check_model(product, X, -VALUES[..., 0], "SV", 1, ZEROS), check(games, -VALUES[..., 0], "SV")
    for name in ("verdict", "compared", "failed", "diagnoses", "not_compared"):
        assert getattr(ours, name) == getattr(theirs, name)
    assert sorted(entry.row for entry in ours.worst) == [0, 1, 2, 3, 4]


def test_a_diagnosis_has_to_hold_in_every_class():
    assert [d.kind for d in judged(-VALUES).diagnoses] == ["sign"]
    assert judged(-damaged()).diagnoses == ()


def test_the_method_is_never_guessed():
    assert "mean of product" in str(check_model(SimpleNamespace(predict=product), X, VALUES[..., 0], "SV", 1, ZEROS))
    with pytest.raises(InputError, match=r"model\.predict or model\.predict_proba"):
        check_model(SimpleNamespace(predict=product, predict_proba=three), X, VALUES, "SV", 1, ZEROS)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": []}, "no rows"),
        ({"X": [*X[:4].tolist(), [1.0]]}, "X, row 4"),
        ({"model": "x * y"}, "must be a fitted model"),
        ({"background": None}, "background="),
        ({"output": 3}, "output=3"),
        ({"executor": 4}, "executor=4"),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises(InputError, match=message):
        check_model(**{"model": three, "X": X, "result": VALUES, "index": "SV", "background": ZEROS} | changes)


def test_games_are_not_kept(monkeypatch):
    alive, counts, build = weakref.WeakSet(), [], ModelGames.game

    def game(*arguments):
        counts.append(len(alive))
        alive.add(built := build(*arguments))
        return built

    monkeypatch.setattr(ModelGames, "game", game)
    assert judged(VALUES)
    assert max(counts) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, multiprocessing.get_context("spawn"))]
)
def test_an_executor_changes_nothing(pool):
    matrices = HALF[:, None, None] * np.array([[0, 1], [1, 0]])
    with pool(1) as executor:
        assert judged(damaged(), executor=executor) == judged(damaged())
        assert check_model(product, X, matrices, "SII", 2, ZEROS, executor=executor).verdict == "exact"


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_in_a_terminal_only(monkeypatch, is_terminal):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("symbolic_st.progress._WINDOW_SECONDS", -1)
    monkeypatch.setattr(sys, "stderr", stream := Stream())
    assert judged(VALUES)
    assert ("judging rows" in stream.getvalue()) == is_terminal
