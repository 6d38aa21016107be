import json
import re
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.exact.form import LinearForm
from symbolic_st.formats.results import Reported
from symbolic_st.games import from_dividends, from_vector
from symbolic_st.indices import from_function
from symbolic_st.indices.known import KNOWN
from symbolic_st.oracle import assert_matches, check
from symbolic_st.oracle.audits.games.probes import GameProbe
from symbolic_st.oracle.audits.isolation import Failure
from symbolic_st.oracle.audits.runner import run_probes
from symbolic_st.oracle.options import Precision, check_options
from symbolic_st.theorems.axioms.claims import declared_row
from tests.oracle.backends import WRONG
from tests.support import FIXTURES

TABLE = np.random.default_rng(0).normal(size=16) + 3
GAME, OTHER = from_vector(TABLE, "binary"), from_vector(TABLE[::-1] * 2, "binary")


def floats(index="STII", order=2, game=GAME):
    return {tuple(p - 1 for p in key): float(value) for key, value in sst.interactions(game, index, order).items()}


def vector(game=GAME, bias=True):
    values = floats("SV", 1, game)
    return [values[i,] for i in range(4)] + [values[()]] * bias


def matrix(index, game=GAME):
    values = floats(index, 2, game)
    return np.array([[values[tuple(sorted({i, j}))] / (1 + (i != j)) for j in range(4)] for i in range(4)])


def test_the_four_verdicts():
    assert check(GAME, sst.shapley_taylor(GAME, 2)).verdict == "exact"
    assert check(GAME, floats(), "STII", 2).verdict == "rounding"
    assert check(GAME, floats(), "STII", 2, precision="exact").verdict == "wrong"
    assert check(GAME, floats("FSII"), "STII", 2).verdict == "wrong"
    offset = from_dividends({(): 10**15, (1, 2, 3): 1})
    assert check(offset, floats("BV", 1, offset), "SV").verdict == "inconclusive"
    with pytest.raises(AssertionError, match="all zeros would pass"):
        assert_matches(offset, floats("BV", 1, offset), "SV")


def test_the_error_is_exact_and_the_allowance_is_a_sharp_edge():
    game = from_dividends({(1, 2): 8})
    allowance = 128 * Fraction(1, 2**52) * 8 * 2 + Fraction(128, 2**1074)
    limit = 165_140 * Fraction(1, 2**52) * 8 * 2
    tiny = Fraction(1, 10**400)
    for extra, verdict in (
        (0, "rounding"),
        (tiny, "inconclusive"),
        (limit - allowance, "inconclusive"),
        (limit - allowance + tiny, "wrong"),
    ):
        judgement = check(game, {(0,): 4, (1,): 4 - allowance - extra}, "SV")
        worst = judgement.worst[0]
        assert (judgement.verdict, judgement.compared, judgement.failed) == (verdict, 2, verdict != "rounding")
        assert (worst.coalition, worst.exact, worst.error, worst.allowance) == ((2,), 4, allowance + extra, allowance)


def test_the_allowance_follows_the_scale_the_size_and_the_precision():
    assert check(GAME * Fraction(1, 10**30), dict.fromkeys(floats(), 0.0), "STII", 2).verdict == "wrong"
    assert [round(Precision("float64").usual(n, 1) * 2**45) for n in (1, 10, 14, 24, 25)] == [1, 1, 8, 1024, 1]
    assert round(Precision("float32").usual(20, 1) * 2**16) == 1
    rough = {key: value + 1e-7 for key, value in floats().items()}
    assert [check(GAME, rough, "STII", 2, tolerance=t).verdict for t in (1e-7, "1e-9")] == ["rounding", "wrong"]


@pytest.mark.parametrize("index", KNOWN[2:], ids=lambda index: index.name)
def test_the_total_weight_is_that_of_the_written_out_index(index):
    for size in range(4):
        row = declared_row(index, 6, 3, 2**size - 1)
        assert index.total_weight(6, 3, size) == sum(abs(row[coalition]) for coalition in range(64))


def test_the_allowance_does_not_depend_on_how_a_small_game_is_held():
    held = [
        GAME,
        from_dividends(sst.interactions(GAME, "Moebius")),
        (GAME + from_dividends({(): 1e6}, 4)) - from_dividends({(): 1e6}, 4),
    ]
    assert len({check(game, floats(), "STII", 2).worst for game in held}) == 1


def test_an_order_that_drowns_in_the_allowance_is_named():
    game = from_dividends({(): 10**6, 1: 1000, 2: 2000, (1, 2): 0.25})
    assert "order 2" in check(game, {0: 1000, 1: 2000, (0, 1): 0}, "STII", 2, precision="float32").not_compared[-1]


def test_a_bias_is_the_baseline_whatever_the_index():
    assert check(GAME, np.pad(matrix("k-SII"), (0, 1)), "SII", 2).verdict == "wrong"


def test_chosen_coalitions_are_compared_alone():
    judgement = check(GAME, sst.interactions(GAME, "STII", 2, coalitions=[(1, 2)]))
    assert (judgement.verdict, judgement.compared, "not asked for" in judgement.not_compared[0]) == ("exact", 1, True)


def test_a_compact_game():
    game = sst.games.weighted_voting(30, [5] * 5 + [1] * 35)
    values = floats("STII", 2, game)
    assert check(game, values, "STII", 2).verdict == "rounding"
    assert check(game, values | {(7, 39): values[7, 39] + 1e-11}, "STII", 2).worst[0].coalition == (8, 40)


@pytest.mark.parametrize(
    "result",
    [
        {},
        [],
        np.zeros((1, 0)),
        floats() | {(0, 1): float("nan")},
        floats() | {(): float("inf")},
        floats() | {(0,): None},
        floats() | {(0,): "a"},
        floats() | {(4,): 0.0},
        floats() | {(-1,): 0.0},
        floats() | {(0, 0): floats()[0,]},
        floats() | {(0, 1, 2): 0.0},
        floats() | {(1, 0): 9.0},
        floats() | {(0.5,): 0.0},
        {key: value for key, value in floats().items() if key != (2, 3)},
        {(): floats()[()]},
        sst.shapley_taylor(from_vector(TABLE, "binary", list("abcd")), 2),
    ],
    ids=range(16),
)
def test_what_never_passes(result):
    assert check(GAME, result, "STII", 2, tolerance=1e-3).verdict == "wrong"


def test_a_missing_value_passes_only_if_it_is_zero():
    assert check(from_dividends({1: 1}, 3), {(0,): 1.0}, "STII", 2).verdict == "exact"
    assert check(from_dividends({1: 1, 2: 1e-20}), {(0,): 1.0}, "SV").verdict == "inconclusive"


def test_constants_and_symbols():
    game = from_vector([0, "log(3)", "sqrt(2)", 5], "binary")
    assert check(game, floats("SV", 1, game), "SV").verdict == "rounding"
    assert check(game, floats("SV", 1, game) | {(0,): 2.34}, "SV").verdict == "wrong"
    game = from_vector([0, "a", "b", "1/(a+b)"], "binary")
    assert check(game, sst.interactions(game, "SV")).verdict == "exact"
    assert check(game, sst.interactions(game, "Moebius", 1), "SV").verdict == "wrong"
    assert check(from_vector([0, "log(a*b)"], "binary"), {0: "log(a) + log(b)"}, "SV").verdict == "inconclusive"


def test_the_empty_set_follows_a_known_convention_or_is_wrong():
    for value, compared in ((floats("SII")[()], 11), (TABLE[0], 10), (0.0, 10)):
        judgement = check(GAME, floats("SII") | {(): value}, "SII", 2)
        assert (judgement.verdict, judgement.compared, bool(judgement.not_compared)) == (
            "rounding",
            compared,
            compared < 11,
        )
    assert check(GAME, floats("SII") | {(): 77.0}, "SII", 2).verdict == "wrong"
    assert check(GAME, floats() | {(): 0.0}, "STII", 2).verdict == "wrong"
    for convention in ("normalized", "ignore-empty"):
        assert check(GAME, floats() | {(): 0.0}, "STII", 2, conventions=convention)
    assert not check(GAME, floats() | {(): np.nan}, "STII", 2, conventions="ignore-empty")


def test_labels_and_positions():
    by_label = {key: float(value) for key, value in sst.shapley_taylor(GAME, 2).items()}
    assert check(GAME, by_label, "STII", 2)
    assert "by-label" in check(GAME, by_label, "STII", 2, conventions="by-position").problems[0]
    assert check(GAME, by_label, "STII", 2, conventions="by-label")
    shuffled = sst.games.from_function(GAME, [3, 1, 4, 2])
    assert check(shuffled, sst.shapley_taylor(GAME, 2)).verdict == "exact"


BOTH = [GAME, OTHER]
JUNK = [9.0] * 5


@pytest.mark.parametrize(
    ("games", "result", "options"),
    [
        (GAME, vector(bias=False), {}),
        (GAME, np.array([vector()]), {}),
        (BOTH, np.array([vector(), vector(OTHER)]), {}),
        (BOTH, [floats("SV", 1), floats("SV", 1, OTHER)], {}),
        (BOTH, np.array([[JUNK, vector()], [JUNK, vector(OTHER)]]), {"output": 1}),
        (BOTH, np.array([JUNK + vector(), JUNK + vector(OTHER)]), {"output": 1}),
        (GAME, np.array([[JUNK[:4], vector(bias=False)]]).transpose(0, 2, 1), {"output": 1}),
        (GAME, np.array([[vector(), JUNK, JUNK, JUNK]]), {"output": 0, "conventions": "class-first"}),
        (
            BOTH,
            SimpleNamespace(values=[vector(bias=False), vector(OTHER, False)], base_values=[TABLE[0], 2 * TABLE[-1]]),
            {},
        ),
        (GAME, matrix("STII"), {"index": "STII", "order": 2}),
        (BOTH, np.array([matrix("k-SII"), matrix("k-SII", OTHER)]), {"index": "SII", "order": 2}),
        (GAME, np.pad(matrix("k-SII"), (0, 1)) + np.diag([0, 0, 0, 0, TABLE[0]]), {"index": "k-SII", "order": 2}),
        (GAME, 2 * matrix("FSII"), {"index": "FSII", "order": 2, "conventions": ["full-matrix", "top-order"]}),
    ],
)
def test_arrays_as_backends_return_them(games, result, options):
    options = {"index": "SV"} | options
    assert check(games, result, **options).verdict == "rounding"
    assert check([GAME, GAME] if games is BOTH else OTHER, result, **options).verdict == "wrong"


@pytest.mark.parametrize("cell", [(0, 0), (1, 2), (2, 1), (4, 0), (0, 4), (4, 4)])
def test_every_cell_of_a_matrix_is_compared(cell):
    result = np.pad(matrix("k-SII"), (0, 1)) + np.diag([0, 0, 0, 0, TABLE[0]])
    result[cell] += 1e-9
    assert check(GAME, result, "SII", 2).failed == 1


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((GAME, np.zeros((1, 4, 5)), "SV"), {"output": 0}, "can be read in two ways"),
        ((GAME, np.zeros((1, 4, 4)), "SV"), {}, "has an axis of classes"),
        ((GAME, np.zeros((1, 4, 2)), "SV"), {"output": 2}, "has an axis of classes"),
        ((GAME, np.zeros((7, 4)), "SV"), {}, "one game for each"),
        ((GAME, np.zeros((4, 4)), "SII"), {}, "needs an order"),
        ((GAME, np.zeros((4, 4, 4)), "SII", 3), {}, "give a mapping"),
        ((GAME, floats()), {}, "which index"),
        ((GAME, None, "SV"), {}, "is not read"),
        ((BOTH, floats(), "SV"), {}, "2 games"),
        ((floats(), GAME, "SV"), {}, "is not a game"),
        ((GAME, FIXTURES / "shapiq_game_nan.json"), {}, "holds a game"),
        ((GAME, floats(), "SV"), {"conventions": "lenient"}, "is not one of"),
        ((GAME, floats(), "SV"), {"precision": "float16"}, "precision="),
        ((GAME, floats(), "SV"), {"tolerance": -1}, "tolerance="),
    ],
)
def test_it_asks_rather_than_guesses(arguments, options, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        check(*arguments, **options)


def wrong(name):
    return WRONG[name](sst.oracle.value_function(GAME), 4, 2)


@pytest.mark.parametrize(
    ("result", "kind", "text"),
    [
        (floats("k-SII"), "index", "These are the k-SII values of this game."),
        (floats("STII", 1), "order", "STII values of this game at order 1"),
        (wrong("negated"), "sign", "-1 times"),
        ({key: 7 * value for key, value in floats().items()}, "factor", "Every value is 7 times"),
        (wrong("pairs halved"), "factor", "order 2 are 1/2 times"),
        (wrong("reversed players"), "permutation", "reversed"),
        (
            {tuple(sorted((i + 1) % 4 for i in key)): v for key, v in floats().items()},
            "permutation",
            "{2} has the values of {1}",
        ),
        (wrong("normalised"), "baseline", "normalised"),
        (wrong("F(empty) taken as 0"), "baseline", "replaced by 0"),
        (wrong("Banzhaf weights"), "one-order", "order 2"),
        (wrong("top order only"), "one-order", "top-order"),
        (wrong("float32"), "precision", "float32"),
        (wrong("rounded to 9 digits"), "precision", "tolerance=1e-9"),
        (dict.fromkeys(floats(), 0.0), "zeros", "zero"),
    ],
)
def test_diagnoses(result, kind, text):
    judgement = check(GAME, result, "STII", 2)
    assert judgement.verdict == "wrong"
    assert text in {diagnosis.kind: diagnosis.text for diagnosis in judgement.diagnoses}[kind]


def test_noise_gets_no_diagnosis():
    noise = np.random.default_rng(1).normal(size=11)
    assert check(GAME, dict(zip(floats(), noise, strict=True)), "STII", 2).diagnoses == ()


@pytest.mark.parametrize(
    ("name", "flags", "status"),
    [
        ("shapiq_iv_STII_2.json", [], 0),
        ("shapiq_iv_SII_2.json", [], 0),
        ("shapiq_iv_FSII_top_order_only.json", [], 0),
        ("nshap_shapley_taylor_2.json", [], 0),
        ("shapiq_iv_FSII_2.json", [], 3),
        ("shapiq_iv_FSII_2.json", ["--tolerance", "1e-9"], 0),
        ("shapiq_iv_STII_2.json", ["--index", "SII"], 1),
        ("shapiq_iv_STII_2.json", ["--convention", "normalised"], 1),
        ("shapiq_iv_STII_2.json", ["--tolerance", "1"], 3),
        ("shapiq_iv_sparse.json", [], 1),
    ],
)
def test_backends_files(run, name, flags, status):
    assert run("check", FIXTURES / "shapiq_game_normalized.npz", FIXTURES / name, *flags).exit_code == status


def test_a_sparse_file_a_csv_and_our_own_json(run, write):
    assert check(from_dividends({0: 1}, range(3)), FIXTURES / "shapiq_iv_sparse.json").verdict == "rounding"
    game = write("coalition,value\nAnn,1\nBob,1e6000\nAnn+Bob,1/3\n")
    ours = write(run("values", game, "-k", 1, "--json").stdout, "ours.json")
    assert json.loads(run("check", game, ours, "--json").stdout)["verdict"] == "exact"
    assert (
        "version 1 of the format, not 2"
        in run("check", game, write(ours.read_text().replace('"version": 1', '"version": 2'), "new.json")).stderr
    )
    table = write("Coalition;Value\n(0,);1\n(1,);1e6000\n(0, 1);0,5\n", "theirs.csv")
    report = json.loads(run("check", game, table, "--index", "STII", "-k", 2, "--json").stdout)
    assert (report["verdict"], report["worst"][0]["coalition"], report["worst"][0]["got"]) == (
        "wrong",
        ["Ann", "Bob"],
        "1/2",
    )


# Results that are right but for one thing, which alone has to decide the verdict.

PAIR, OTHER_PAIR = from_vector([1, 3, 6, 12], "binary"), from_vector([2, 3, 9, 16], "binary")
SHAPLEY = Reported([((0,), 4), ((1,), 7)], index="SV")
TINY = Fraction(1, 10**20)


@pytest.mark.parametrize(
    ("change", "problem"),
    [({"n": 3}, "there are 3 players"), ({"players": (1, 2, 3), "entries": [((1,), 4), ((2,), 7)]}, "for the players")],
)
def test_right_values_for_other_players_are_wrong(change, problem):
    assert check(PAIR, SHAPLEY).verdict == "exact"
    judgement = check(PAIR, replace(SHAPLEY, **change))
    assert (judgement.verdict, judgement.failed) == ("wrong", 0)
    assert problem in judgement.problems[0]


def test_an_empty_result_is_wrong_even_if_every_value_is_zero():
    assert check(from_vector([0] * 4, "binary"), {}, "SV").verdict == "wrong"


def test_the_empty_set_alone_shows_nothing():
    judgement = check(PAIR, sst.interactions(PAIR, "STII", 2, coalitions=[()]))
    assert (judgement.verdict, judgement.compared) == ("inconclusive", 1)
    assert "The result has no value for a non-empty coalition, so the index could not be compared." in judgement.notes


def test_an_undecided_value_is_not_outweighed_by_exact_ones():
    game = from_dividends({1: "log(a*b)", 2: 5})
    judgement = check(game, {0: "log(a) + log(b)", 1: 5}, "SV")
    assert judgement.verdict == "inconclusive"
    assert check(game, {0: "log(a) + log(b)", 1: 6}, "SV").verdict == "wrong"


def test_a_value_that_is_no_number_is_listed_first():
    assert check(PAIR, {0: 1000, 1: float("nan")}, "SV").worst[0].coalition == (2,)


def test_a_missing_zero_does_not_spoil_rounding_elsewhere():
    assert check(from_dividends({1: 1}, 2), {0: 1 + TINY}, "SV").verdict == "rounding"


def test_noise_passes_where_all_values_are_zero_but_not_where_it_drowns_one():
    assert check(from_dividends({(): 1}, 2), {0: TINY, 1: 0}, "SV").verdict == "rounding"
    assert check(from_dividends({(): 1, 1: TINY}, 2), {0: 0, 1: 0}, "SV").verdict == "inconclusive"


def test_the_empty_set_may_follow_another_index_but_only_its_value_there():
    banzhaf = {0: 4, 1: 7}
    assert check(PAIR, banzhaf | {(): Fraction(22, 4)}, "BV").verdict == "exact"
    assert check(PAIR, banzhaf | {(): 4}, "BV").verdict == "wrong"


def test_a_stated_normalisation_value_is_subtracted_rather_than_the_baseline():
    game = from_vector([1, 3, 6, 12], "binary")
    game.normalization = LinearForm.of(10)
    verdicts = [check(game, {(): empty, 0: 4, 1: 7}, "STII", 1, conventions="normalised").verdict for empty in (-9, 0)]
    assert verdicts == ["exact", "wrong"]


def test_what_the_result_says_of_itself_is_passed_on():
    notes = check(PAIR, replace(SHAPLEY, index="BV", order=1, estimated=True), "SV").notes
    assert notes[-2:] == (
        "The result's own metadata says that it is 'BV' of order 1.",
        "The result's own metadata says that it is an estimate.",
    )


@pytest.mark.parametrize(
    ("result", "options", "left_out"),
    [
        (replace(SHAPLEY, entries=[*SHAPLEY.entries, ((0, 1), 99)], order=2), {"order": 1}, "more than 1 players"),
        ({(0, 1): 4}, {"order": 2, "conventions": "top-order"}, "fewer than 2 players"),
        ([[99, 2], [2, 99]], {"order": 2, "conventions": "top-order"}, "the diagonal"),
    ],
)
def test_a_pass_names_what_was_not_compared(result, options, left_out):
    judgement = check(PAIR, result, "STII", **options)
    assert judgement.verdict == "exact"
    assert left_out in judgement.not_compared[0]


def explanation(values, base_values=None, feature_names=None):
    return SimpleNamespace(values=np.array(values), base_values=base_values, feature_names=feature_names)


@pytest.mark.parametrize(("base", "verdict"), [(1, "exact"), (0, "wrong"), (4, "wrong")])
def test_a_base_value_is_the_baseline_whatever_the_index(base, verdict):
    assert check(PAIR, explanation([4, 7], base), "BV").verdict == verdict


def test_each_row_and_class_has_its_own_base_value():
    values = [[[0, 4, 0], [0, 7, 0]], [[0, 4, 0], [0, 10, 0]]]
    for bases, verdict in (([[9, 1, 9], [9, 2, 9]], "exact"), ([[1, 9, 1], [2, 9, 2]], "wrong")):
        result = explanation(values, bases)
        assert check([PAIR, OTHER_PAIR], result, "SV", output=1, conventions="class-last").verdict == verdict
    assert check([PAIR, OTHER_PAIR], explanation([[4, 7], [4, 10]], [1, 2]), "SV").verdict == "exact"
    for bases in ([1, 2], [1, 1, 2, 2, 2]):
        with pytest.raises(sst.InputError, match="base_values has the shape"):
            check([PAIR, OTHER_PAIR], explanation(values, bases), "SV", output=1, conventions="class-last")


@pytest.mark.parametrize("names", [["a", "b"], ["0", "1"]])
def test_named_columns_are_matched_in_any_sequence(names):
    game = from_vector([1, 3, 6, 12], "binary", ["a", "b"])
    assert check(game, explanation([4, 7], feature_names=names), "SV").verdict == "exact"
    assert check(game, explanation([4, 7], feature_names=names[::-1]), "SV").verdict == "wrong"
    assert check(game, explanation([7, 4], feature_names=names[::-1]), "SV").verdict == "exact"


def test_labels_that_look_like_positions_are_taken_as_labels():
    game = from_vector([1, 3, 6, 12], "binary", [1, 0])
    assert check(game, explanation([4, 7], feature_names=["1", "0"]), "SV").verdict == "exact"


def test_a_label_may_be_a_long_or_a_negative_number():
    game = from_vector([1, 3, 6, 12], "binary", [10**17, -5])
    assert check(game, {10**17: 4, -5: 7}, "SV", conventions="by-label").verdict == "exact"


@pytest.mark.parametrize(
    ("games", "result", "options", "message"),
    [
        ([PAIR, from_dividends({1: 4}, 3)], [{0: 4, 1: 7}, {0: 4}], {}, "same number of players"),
        ([PAIR, OTHER_PAIR], [{0: 4, 1: 7}], {}, "1 results for 2 games"),
        (PAIR, [4, 7, 1, 0], {}, "does not fit"),
        (PAIR, SHAPLEY, {"tolerance": 1.5}, "from 0 to 1"),
        (PAIR, SHAPLEY, {"tolerance": "a"}, "from 0 to 1"),
    ],
)
def test_what_cannot_be_judged_is_refused(games, result, options, message):
    with pytest.raises(sst.InputError, match=message):
        check(games, result, "SV", **options)


def test_a_tolerance_of_zero_allows_no_rounding():
    assert [check(PAIR, {0: 4 + off, 1: 7}, "SV", tolerance=0).verdict for off in (0, TINY)] == ["exact", "wrong"]


def test_a_function_gets_the_allowance_of_a_derivative():
    index = from_function(lambda F, S, k: sst.delta(F, S))
    assert [index.total_weight(5, 3, size) for size in range(4)] == [1, 2, 4, 8]


PLAIN, ALL_ZERO, DROWNED = {1: 1}, {0: 1}, {0: 2**50, 1: 1}
CRASH = Failure("crash", "ValueError")


@pytest.mark.parametrize(
    ("cases", "verdict"),
    [
        ([(1, PLAIN, 1)], "exact"),
        ([(1, ALL_ZERO, 0)], "inconclusive"),
        ([(1, DROWNED, 0)], "inconclusive"),
        ([(1, PLAIN, 1), (2, ALL_ZERO, 0)], "exact"),
        ([(1, PLAIN, 1), (1, ALL_ZERO, 1)], "wrong"),
        ([(1, PLAIN, 1), (1, ALL_ZERO, CRASH)], "wrong"),
        ([(1, PLAIN, 1), (1, DROWNED, 0)], "rounding"),
        ([(1, PLAIN, 1), (2, DROWNED, 0)], "inconclusive"),
        ([(1, PLAIN, 1), (2, DROWNED, 0), (2, ALL_ZERO, 0)], "inconclusive"),
    ],
)
def test_which_probes_decide_an_audit(cases, verdict):
    """Each case is a number of players, dividends by mask, and the backend's answer for the first player."""
    answers = {
        GameProbe("fault", n, 1, dividends): answer if answer is CRASH else Reported([((0,), answer)])
        for n, dividends, answer in cases
    }
    terms = check_options("SV", "float64", None, ())
    assert run_probes(answers.get, list(answers), terms, [], lambda probe: False, 1).verdict == verdict


def test_a_hang_ends_the_audit_and_the_rest_is_counted_as_not_run():
    probes = [GameProbe("fault", 1, 1, PLAIN)] * 3
    terms = check_options("SV", "float64", None, ())
    audit = run_probes(lambda probe: Failure("hang", "no answer"), probes, terms, [], lambda probe: True, 1)
    assert (audit.verdict, audit.not_run) == ("wrong", 2)


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        (("float64", None, ()), ""),
        (("float32", 1e-3, "normalised"), ", precision='float32', tolerance=0.001, conventions=['normalised']"),
    ],
)
def test_the_test_of_a_finding_judges_on_the_terms_of_the_audit(terms, options):
    probes, wrong = [GameProbe("fault", 2, 1, {1: 4, 2: 7})], Reported([((0,), -4), ((1,), -7)])
    (finding,) = run_probes(
        lambda probe: wrong, probes, check_options("SV", *terms), [], lambda probe: False, 1
    ).findings
    assert finding.test.endswith(f"assert_matches(game, result, index='SV', order=1{options})\n")
    assert "sign" in {diagnosis.kind for diagnosis in finding.judgement.diagnoses}


def test_matrices_with_the_class_last():
    result = np.stack([np.full((2, 2), 9), [[2, 2], [2, 5]], np.full((2, 2), 9)], axis=-1)
    assert [check(PAIR, result, "STII", 2, output=output).verdict for output in range(3)] == ["wrong", "exact", "wrong"]


def test_a_wrong_base_value_is_reported_for_the_empty_set():
    worst = check(PAIR, explanation([4, 7], 3), "SV").worst[0]
    assert (worst.coalition, worst.got, worst.exact) == ((), 3, 1)


@pytest.mark.parametrize(("name", "eps", "smallest"), [("float32", 23, 149), ("float64", 52, 1074)])
def test_the_allowance_is_128_roundings_and_as_many_underflows(name, eps, smallest):
    worst = check(from_dividends({1: 1}), {0: 1}, "SV", precision=name).worst[0]
    assert worst.allowance == 128 * (Fraction(2, 2**eps) + Fraction(1, 2**smallest))


@pytest.mark.parametrize(
    ("result", "options"),
    [
        ({0: 4, 1: 1}, {}),
        ({0: 4, 1: 99}, {"conventions": "ignore-empty"}),
        ({0: 4, 1: 7, (0, 0): 4}, {}),
        ({0: 4, 1: 7, (0, 1): 0}, {}),
        ({0: 4, (True,): 7}, {}),
        ({0: 4, (1.5,): 7}, {}),
        (Reported([((0,), 4)], lowest=1), {}),
        (replace(SHAPLEY, lowest=0), {}),
        (replace(SHAPLEY, entries=[*SHAPLEY.entries, ((0, 9), 0)], order=2), {}),
    ],
)
def test_leniency_stops_at_the_coalitions_that_it_is_for(result, options):
    assert check(PAIR, result, "STII" if isinstance(result, Reported) else "SV", 1, **options).verdict == "wrong"


def test_a_game_with_symbols_gets_no_allowance():
    assert check(from_dividends({1: "a", 2: 1}), {0: "a", 1: 1 + Fraction(1, 10**400)}, "SV").verdict == "wrong"


def test_a_function_need_not_treat_alike_players_alike():
    index, game = from_function(lambda F, S, k: sum(S) * F[F.players]), sst.games.weighted_voting(2, [1, 1])
    assert [check(game, {0: 1, 1: second}, index, 1).verdict for second in (2, 1)] == ["exact", "wrong"]


def test_a_player_named_twice_is_not_read_as_another():
    assert check(PAIR, {0: 2, (0, 0): 5, (0, 1): 4}, "STII", 2).verdict == "wrong"


def test_a_symbolic_value_may_be_written_in_another_way():
    assert check(from_dividends({1: "a"}), {0: "a^2/(a+b) + a*b/(a+b)"}, "SV").verdict == "exact"


@pytest.mark.parametrize(("dividends", "all_zero"), [({(): 5}, True), ({1: 5}, False), ({1: 5, 2: 1}, False)])
def test_a_probe_says_nothing_only_if_every_exact_value_is_zero(dividends, all_zero):
    game = sst.games.from_dividends(dividends, 2)
    assert sst.oracle.check(game, sst.interactions(game, "SV")).all_zero == all_zero


def test_the_report_says_how_a_matrix_was_read_and_ranks_errors_by_their_allowance():
    game = sst.games.from_dividends({(): 1, 1: 2, (1, 2): 4})
    judgement = sst.oracle.check(game, [[5, 4, 1], [2, 0, 0], [0, 0, 3]], "STII", 2)
    assert "read as the bias" in str(judgement) and "read as half of a pair's value" in str(judgement)
    failing = [entry for entry in judgement.worst if not entry.passes]
    assert {entry.remark for entry in failing} == {"", "half of the pair", "a cell beside the bias"}
    ratios = [entry.error / entry.allowance for entry in failing if entry.allowance]
    assert ratios == sorted(ratios, reverse=True)


@pytest.mark.parametrize(("empty", "why"), [({}, "the result leaves out"), ({(): 0}, "follows another convention")])
def test_the_report_says_why_the_empty_set_was_not_compared(empty, why):
    judgement = sst.oracle.check(sst.games.from_dividends({(): 1, 1: 2}), {(0,): 2} | empty, "BV")
    assert judgement.not_compared == (f"∅, which {why}",)


def test_a_float_is_shown_as_a_decimal_beside_a_decimal():
    game = from_vector([0, 0.1], "binary")
    assert "= 0.125, exact ≈ 0.10000000000000001" in str(check(game, [0.125], "SV"))
    assert "= 1/8, exact 1/4" in str(check(from_vector([0, 0.25], "binary"), [0.125], "SV"))


def test_an_inconclusive_audit_says_what_stood_in_the_way():
    found = sst.oracle.audit(lambda value_function, n, order: np.zeros(n), "SV", max_players=2, tolerance=1)
    assert found.verdict == "inconclusive" and "all zeros would pass" in str(found)


def test_the_value_function_does_not_take_sets_of_players_for_booleans():
    value_function = sst.oracle.value_function(from_vector([0, 1, 2, 4], "binary", range(2)))
    assert value_function([[0, 2], [True, False]]).tolist() == [2, 1]
    with pytest.raises(ValueError, match="not sets of players"):
        value_function([{0}, {1}])


def test_values_of_single_players_at_order_2_are_named_as_such():
    with pytest.raises(sst.InputError, match="It fits order 1"):
        check(from_vector([0, 1, 2, 4], "binary"), [1.5, 2.5], "STII", order=2)


def test_exact_precision_allows_no_error():
    game = from_vector([0, 1], "binary")
    assert check(game, [1 + Fraction(1, 10**400)], "SV", precision="exact").verdict == "wrong"


def test_players_who_are_alike_in_the_game_may_differ_in_the_index():
    game, index = from_dividends({(0, 1): 3}), sst.indices.weighted_shapley({0: 1, 1: 2})
    assert [check(game, values, index).verdict for values in ([1, 2], [1, 1])] == ["exact", "wrong"]


def test_the_diagonal_of_a_matrix_is_reduced_for_sii_alone():
    game = from_dividends({(0, 1, 2): 3})
    assert check(game, {(0,): 1, (1,): 1, (2,): 1, (0, 1): 1.5, (0, 2): 1.5, (1, 2): 1.5}, "SII", 2).verdict == "exact"
    assert check(game, (1 - np.eye(3)) / 2, "STII", 2).verdict == "exact"


def test_a_result_is_all_zero_only_if_every_row_is():
    games = [from_vector([0, 0], "binary"), from_vector([0, 1], "binary")]
    assert not check(games, [[0], [1]], "SV").all_zero


def test_an_audit_names_what_its_probes_did_not_compare():
    def without_the_empty_set(value_function, n, order):
        return value_function([[True]]) - value_function([[False]])

    found = sst.oracle.audit(without_the_empty_set, "SV", max_players=1, isolate=False)
    assert found and found.not_compared == ("∅, which the result leaves out",)
