import json
import sys
from fractions import Fraction

import jsonschema
import numpy as np
import pytest
from hypothesis import given

import symbolic_st as sst
from symbolic_st.indices.known import STII
from symbolic_st.oracle import audit, judgement, strategies
from symbolic_st.oracle.audits.games.audit import probes_for
from symbolic_st.oracle.audits.games.probes import FAULTS
from symbolic_st.oracle.audits.isolation import answer
from symbolic_st.oracle.audits.runner import try_probe
from symbolic_st.oracle.options import check_options
from tests.oracle import backends
from tests.oracle.backends import WRONG, stii

PROBES, _ = probes_for(STII, None, 1, 12)


def verdicts(backend, probes):
    terms = check_options("STII", "float64", None, ())
    return (try_probe(lambda probe: answer(backend, probe), probe, terms).verdict for probe in probes)


def test_a_right_backend_passes():
    result = audit(stii, "STII", weights=True)
    assert (result.verdict, result.findings, bool(result)) == ("rounding", (), True)
    assert {fault for fault, _ in result.outcomes} == set(FAULTS)
    assert [(w.s, w.r, w.exact) for w in result.weights if w.s == 2] == [
        (2, 2, 1),
        (2, 3, Fraction(1, 3)),
        (2, 4, Fraction(1, 6)),
    ]


@pytest.mark.parametrize("name", WRONG)
def test_every_wrong_backend_is_caught_by_a_fixed_probe(name):
    assert "wrong" in verdicts(WRONG[name], [probe for probe in PROBES if probe.fault != "generated"])


@pytest.mark.parametrize("fault", FAULTS)
def test_every_kind_of_probe_catches_something(fault):
    probes = [probe for probe in PROBES if probe.fault == fault]
    assert any("wrong" in verdicts(backend, probes) for backend in WRONG.values())


def test_a_failure_shrinks_to_a_test_that_fails_until_the_backend_is_fixed(monkeypatch):
    result = audit(backends.factor_dropped, "STII", min_players=3, max_players=5)
    (finding,) = result.findings
    assert (result.verdict, finding.n, finding.order) == ("wrong", 3, 2)
    assert finding.case.startswith("the unanimity game")
    assert [(w.s, w.r) for w in result.weights if not w.passes] == [(2, 2), (2, 3), (2, 4)]
    scope = {}
    exec(finding.test, scope)  # noqa: S102
    with pytest.raises(AssertionError, match="WRONG"):
        scope["test_backend"]()
    scope["backend"] = stii
    scope["test_backend"]()


@pytest.mark.slow
def test_a_dense_failure_shrinks_to_one_dividend():
    (finding,) = audit(
        WRONG["wrong at k = n > 6"], "STII", min_players=7, max_players=8, order=[7, 8], isolate=False
    ).findings
    assert (finding.n, finding.order) == (7, 7)
    assert "dividends" not in finding.case and "table" not in finding.case


@pytest.mark.slow
def test_past_33_players():
    def singles(bits):
        """Right, if its masks have enough bits."""
        return lambda f, n, order: f(np.eye(n, dtype=bool) & (np.arange(n) < bits)) - f(np.zeros(n))

    assert audit(singles(64), "Moebius", order=1, max_players=40)
    assert audit(singles(32), "Moebius", order=1, max_players=40).findings[0].n == 33
    assert {probe.n for probe in probes_for(STII, 2, 1, 70)[0]} > {33, 34, 65, 70}
    assert max(probe.n for probe in probes_for(STII, None, 1, 3)[0]) == 3


@pytest.mark.parametrize(
    ("backend", "kind", "detail", "n"),
    [
        (backends.dies, "crash", "status 7", 3),
        (WRONG["divides by n - 1"], "crash", "ZeroDivisionError", 1),
        (lambda *arguments: sys.exit(0), "crash", "SystemExit", 1),
        (lambda *arguments: "values.json", "crash", "not text", 1),
        (backends.hangs, "hang", "no answer within 1 seconds", 2),
    ],
)
@pytest.mark.slow
def test_a_crash_or_a_hang_is_a_finding(backend, kind, detail, n):
    result = audit(backend, "STII", max_players=3, timeout=1 if kind == "hang" else 30)
    (finding,) = result.findings
    assert (result.verdict, finding.kind, finding.n) == ("wrong", kind, n)
    assert detail in str(result)


def test_probes_that_cannot_discriminate_do_not_pass_a_backend():
    result = audit(lambda f, n, k: [0.0] * n, "SV", min_players=2, max_players=3, tolerance=1)
    assert {verdict for _, verdict in result.outcomes} == {"exact", "inconclusive"}
    assert result.verdict == "inconclusive"


def test_passing_only_on_the_smallest_games_is_not_enough():
    zeros_from_three = backends.after(lambda result, n, k: {key: value * (n < 3) for key, value in result.items()})
    assert audit(zeros_from_three, "SV", max_players=4, tolerance=1).verdict == "inconclusive"


@pytest.mark.slow
def test_faults_of_scale_and_of_size_do_not_hide_each_other():
    both = backends.after(
        lambda r, n, k: {key: v * (abs(v) > 1e-20) for key, v in backends.largest_ten(r, n, k).items()}
    )
    assert [(f.fault, f.n) for f in audit(both, "SV").findings] == [("tiny-scale", 1), ("many-players", 11)]


@pytest.mark.slow
def test_a_declared_precision_and_convention_are_heeded():
    assert audit(WRONG["float32"], "STII", max_players=4, precision="float32")
    assert audit(WRONG["normalised"], "STII", max_players=4, conventions="normalised")
    assert (
        "fewer than 2" in audit(WRONG["top order only"], "STII", max_players=4, conventions="top-order").not_compared[1]
    )


def test_the_command_line(run, write):
    passed = run("audit", "tests.oracle.backends:noisy", "--index", "stii", "--max-players", 3, "--json")
    assert (passed.exit_code, json.loads(passed.stdout)["verdict"]) == (0, "rounding")
    script = write("def zeros(f, n, k):\n    return [0.0] * n\n", "my_backend.py")
    failed = run("audit", f"{script}:zeros", "--index", "SV", "--max-players", 2)
    assert failed.exit_code == 1 and "from my_backend import zeros as backend" in failed.stdout
    for arguments in (["nowhere:f"], ["math:pi"], ["math"], [], ["--command", "no-such-program"], ["--command", "'"]):
        assert run("audit", *arguments, "--index", "SV").exit_code == 2


@pytest.mark.slow
def test_a_program_is_sent_the_game(write):
    program = write("import json\nt = json.loads(input())['table']\nprint([t[1] - t[0]])", "one.py")
    assert audit(sst.oracle.command([sys.executable, "-S", program], "SV"), "SV", max_players=1).verdict == "exact"
    silent = audit(sst.oracle.command([sys.executable, "-S", "-c", "raise SystemExit(3)"], "SV"), "SV", max_players=1)
    assert "exit status 3" in silent.findings[0].detail


test_the_probes_as_tests = sst.oracle.pytest_tests(stii, "STII", max_players=2, order=2)


def test_the_probes_as_tests_can_fail():
    test = sst.oracle.pytest_tests(WRONG["negated"], "STII", max_players=2)
    with pytest.raises(pytest.fail.Exception, match="from_vector"):
        test(test.pytestmark[0].args[1][0])


@given(strategies.games_and_orders(strategies.games() | strategies.sparse_games(max_players=7)))
def test_no_false_alarm_on_generated_games(case):
    game, order = case
    sst.oracle.assert_matches(game, stii(sst.oracle.value_function(game), game.n, order), "STII", order)


@pytest.mark.slow
def test_vectors_fit_their_schema_and_are_reproducible_and_right(run, tmp_path):
    for folder in ("a", "b"):
        assert run("vectors", "-o", tmp_path / folder, "--index", "STII").exit_code == 0
    text = (tmp_path / "a/STII.json").read_text()
    assert text == (tmp_path / "b/STII.json").read_text()
    document, schema = json.loads(text), json.loads((tmp_path / "a/vectors.schema.json").read_text())
    cases = document["cases"]
    jsonschema.validate(document | {"cases": cases[:20] + cases[-2:]}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"cases": [cases[0] | {"values": [{"coalition": []}]}]}, schema)
    assert len({case["id"] for case in cases}) == len(cases)
    assert {flag for case in cases for flag in case["flags"]} == set(document["flags"])
    for case in (case for case in cases if "table" in case):
        computed = stii(lambda rows, case=case: np.array(case["table"]), case["n"], case["order"])
        for value in case["values"]:
            assert value["double"] == float(Fraction(value["exact"]))
            assert abs(computed[tuple(value["coalition"])] - value["double"]) <= value["allowance"]
    assert run("vectors", "-o", tmp_path / "a/STII.json").exit_code == 2


def test_a_file_is_never_taken_for_another_module_of_its_name(run, write, tmp_path):
    right = write("from tests.oracle.backends import noisy\n", "same_name.py")
    arguments = ("--index", "STII", "--max-players", 1)
    assert run("audit", f"{right}:noisy", *arguments).exit_code == 0
    mistyped = run("audit", f"{tmp_path}/elsewhere/same_name.py:noisy", *arguments)
    assert mistyped.exit_code == 2 and "'same_name' is another module" in mistyped.stderr


def test_an_empty_list_of_orders_is_refused():
    with pytest.raises(sst.InputError, match="holds no order"):
        audit(stii, "STII", order=[])


def test_errors_make_one_finding_for_each_type_whatever_they_say():
    def backend(value_function, n, order):
        error = KeyError(n) if n < 3 else ValueError(n)
        error.add_note(f"with {n} players")
        raise error

    assert [finding.n for finding in audit(backend, "SV", max_players=4, isolate=False).findings] == [1, 3]


def test_the_types_of_the_results_are_at_their_public_path():
    result = audit(WRONG["negated"], "STII", max_players=2, isolate=False)
    judged = sst.oracle.check(sst.games.from_dividends({1: 4, 2: 7}), [-4, -7], "SV")
    for thing in (result, result.findings[0], result.weights[0], judged, judged.worst[0], judged.diagnoses[0]):
        assert type(thing) is getattr(judgement, type(thing).__name__)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("print('loading'); print([1])", "its result cannot be read: line 1, column 1: this is not valid JSON"),
        ("print('loading'); print([1])", r"The program printed 'loading\n[1]\n'"),
        ("pass", "The program printed nothing"),
        ("import os; os.kill(os.getpid(), 15)", "the program was killed by the signal SIGTERM"),
    ],
)
def test_a_program_that_gives_no_result_is_told_why(source, said):
    program = sst.oracle.command([sys.executable, "-S", "-c", source], "SV")
    (finding,) = audit(program, "SV", max_players=1).findings
    assert said in finding.detail and "InputError" not in finding.detail
    assert f"backend = sst.oracle.command({list(program.arguments)!r}, 'SV')" in finding.test


@pytest.mark.parametrize("run_probes", [audit, sst.oracle.pytest_tests])
def test_a_program_is_never_sent_a_table_past_the_limit(run_probes):
    with pytest.raises(sst.LimitError, match="table that a program is sent"):
        run_probes(sst.oracle.command([sys.executable], "SV"), "SV", max_players=40)
