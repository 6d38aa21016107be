"""Results that are right but for one thing, which alone has to decide the verdict."""

from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.exact.form import Form
from symbolic_st.formats.results import Reported
from symbolic_st.games import from_dividends, from_vector
from symbolic_st.indices import from_function
from symbolic_st.oracle import check
from symbolic_st.oracle.audits.games.probes import GameProbe
from symbolic_st.oracle.audits.isolation import Failure
from symbolic_st.oracle.audits.runner import run_probes
from symbolic_st.oracle.options import check_options

GAME, OTHER = from_vector([1, 3, 6, 12], "binary"), from_vector([2, 3, 9, 16], "binary")
SHAPLEY = Reported([((0,), 4), ((1,), 7)], index="SV")
TINY = Fraction(1, 10**20)


@pytest.mark.parametrize(
    ("change", "problem"),
    [({"n": 3}, "there are 3 players"), ({"players": (1, 2, 3), "entries": [((1,), 4), ((2,), 7)]}, "for the players")],
)
def test_right_values_for_other_players_are_wrong(change, problem):
    assert check(GAME, SHAPLEY).verdict == "exact"
    judgement = check(GAME, replace(SHAPLEY, **change))
    assert (judgement.verdict, judgement.failed) == ("wrong", 0)
    assert problem in judgement.problems[0]


def test_an_empty_result_is_wrong_even_if_every_value_is_zero():
    assert check(from_vector([0] * 4, "binary"), {}, "SV").verdict == "wrong"


def test_the_empty_set_alone_shows_nothing():
    judgement = check(GAME, sst.interactions(GAME, "STII", 2, coalitions=[()]))
    assert (judgement.verdict, judgement.compared) == ("inconclusive", 1)
    assert "The result has no value for a non-empty coalition, so the index could not be compared." in judgement.notes


def test_an_undecided_value_is_not_outweighed_by_exact_ones():
    game = from_dividends({1: "log(a*b)", 2: 5})
    judgement = check(game, {0: "log(a) + log(b)", 1: 5}, "SV")
    assert judgement.verdict == "inconclusive"
    assert check(game, {0: "log(a) + log(b)", 1: 6}, "SV").verdict == "wrong"


def test_a_value_that_is_no_number_is_listed_first():
    assert check(GAME, {0: 1000, 1: float("nan")}, "SV").worst[0].coalition == (2,)


def test_a_missing_zero_does_not_spoil_rounding_elsewhere():
    assert check(from_dividends({1: 1}, 2), {0: 1 + TINY}, "SV").verdict == "rounding"


def test_noise_passes_where_all_values_are_zero_but_not_where_it_drowns_one():
    assert check(from_dividends({(): 1}, 2), {0: TINY, 1: 0}, "SV").verdict == "rounding"
    assert check(from_dividends({(): 1, 1: TINY}, 2), {0: 0, 1: 0}, "SV").verdict == "inconclusive"


def test_the_empty_set_may_follow_another_index_but_only_its_value_there():
    banzhaf = {0: 4, 1: 7}
    assert check(GAME, banzhaf | {(): Fraction(22, 4)}, "BV").verdict == "exact"
    assert check(GAME, banzhaf | {(): 4}, "BV").verdict == "wrong"


def test_a_stated_normalisation_value_is_subtracted_rather_than_the_baseline():
    game = from_vector([1, 3, 6, 12], "binary")
    game.normalization = Form.of(10)
    verdicts = [check(game, {(): empty, 0: 4, 1: 7}, "STII", 1, conventions="normalised").verdict for empty in (-9, 0)]
    assert verdicts == ["exact", "wrong"]


def test_what_the_result_says_of_itself_is_passed_on():
    notes = check(GAME, replace(SHAPLEY, index="BV", order=1, estimated=True), "SV").notes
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
    judgement = check(GAME, result, "STII", **options)
    assert judgement.verdict == "exact"
    assert left_out in judgement.not_compared[0]


def explanation(values, base_values=None, feature_names=None):
    return SimpleNamespace(values=np.array(values), base_values=base_values, feature_names=feature_names)


@pytest.mark.parametrize(("base", "verdict"), [(1, "exact"), (0, "wrong"), (4, "wrong")])
def test_a_base_value_is_the_baseline_whatever_the_index(base, verdict):
    assert check(GAME, explanation([4, 7], base), "BV").verdict == verdict


def test_each_row_and_class_has_its_own_base_value():
    values = [[[0, 4, 0], [0, 7, 0]], [[0, 4, 0], [0, 10, 0]]]
    for bases, verdict in (([[9, 1, 9], [9, 2, 9]], "exact"), ([[1, 9, 1], [2, 9, 2]], "wrong")):
        result = explanation(values, bases)
        assert check([GAME, OTHER], result, "SV", output=1, conventions="class-last").verdict == verdict
    assert check([GAME, OTHER], explanation([[4, 7], [4, 10]], [1, 2]), "SV").verdict == "exact"
    for bases in ([1, 2], [1, 1, 2, 2, 2]):
        with pytest.raises(sst.InputError, match="base_values has the shape"):
            check([GAME, OTHER], explanation(values, bases), "SV", output=1, conventions="class-last")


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
        ([GAME, from_dividends({1: 4}, 3)], [{0: 4, 1: 7}, {0: 4}], {}, "same number of players"),
        ([GAME, OTHER], [{0: 4, 1: 7}], {}, "1 results for 2 games"),
        (GAME, [4, 7, 1, 0], {}, "does not fit"),
        (GAME, SHAPLEY, {"tolerance": 1.5}, "from 0 to 1"),
        (GAME, SHAPLEY, {"tolerance": "a"}, "from 0 to 1"),
    ],
)
def test_what_cannot_be_judged_is_refused(games, result, options, message):
    with pytest.raises(sst.InputError, match=message):
        check(games, result, "SV", **options)


def test_a_tolerance_of_zero_allows_no_rounding():
    assert [check(GAME, {0: 4 + off, 1: 7}, "SV", tolerance=0).verdict for off in (0, TINY)] == ["exact", "wrong"]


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
    assert [check(GAME, result, "STII", 2, output=output).verdict for output in range(3)] == ["wrong", "exact", "wrong"]


def test_a_wrong_base_value_is_reported_for_the_empty_set():
    worst = check(GAME, explanation([4, 7], 3), "SV").worst[0]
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
    assert check(GAME, result, "STII" if isinstance(result, Reported) else "SV", 1, **options).verdict == "wrong"


def test_a_game_with_symbols_gets_no_allowance():
    assert check(from_dividends({1: "a", 2: 1}), {0: "a", 1: 1 + Fraction(1, 10**400)}, "SV").verdict == "wrong"


def test_a_function_need_not_treat_alike_players_alike():
    index, game = from_function(lambda F, S, k: sum(S) * F[F.players]), sst.games.weighted_voting(2, [1, 1])
    assert [check(game, {0: 1, 1: second}, index, 1).verdict for second in (2, 1)] == ["exact", "wrong"]


def test_a_player_named_twice_is_not_read_as_another():
    assert check(GAME, {0: 2, (0, 0): 5, (0, 1): 4}, "STII", 2).verdict == "wrong"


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
