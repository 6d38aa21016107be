"""Backends that take a game: what is right raises no alarm, and what is wrong is found by the general probes."""

from pathlib import Path

import numpy as np
import pytest

import symbolic_st as sst
from audits import games
from audits.faults import FAULTS
from audits.page import page
from tests.test_docs import blocks

ROOT = Path(__file__).parents[2]
FINDINGS = (ROOT / "docs/findings.md").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("subject", games.SUBJECTS, ids=lambda subject: subject.title)
def test_the_audit_gives_what_the_page_says(subject):
    audit = subject.run()
    expected = {"right": ("exact", "rounding"), "limited precision": ("inconclusive", "wrong")}
    assert audit.verdict in expected.get(subject.reading, ("wrong",))
    assert f"| {subject.title} | {len(audit.outcomes)} |" in page([(subject, audit)])
    assert any(f"| {subject.title} |" in row and f"| {subject.reading} |" in row for row in FINDINGS.splitlines())
    for finding in audit.findings:
        scope = {}
        exec(finding.test, scope)  # noqa: S102
        with pytest.raises(AssertionError if finding.judgement else Exception):
            scope["test_backend"]()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.title)
def test_each_fault_is_on_the_page_and_each_bug_is_confirmed_without_us(fault):
    assert fault.title in FINDINGS and fault.text in FINDINGS and fault.case in FINDINGS
    if fault.reading == "bug":
        got, expected = fault.confirmed()
        assert got != expected and "symbolic_st" not in fault.case


@pytest.mark.filterwarnings("ignore")
def test_no_false_alarm_on_a_thousand_games():
    chance = np.random.default_rng(0)
    indices = {"SII": None, "BII": None, "CHII": None, "STII": None, "Fourier": None, "Moebius": None}
    indices |= {"Co-Moebius": None, "k-SII": 1e-10, "FBII": 1e-10, "FSII": 1e-6}
    for case in range(1000):
        n, (index, tolerance) = int(chance.integers(1, 7)), list(indices.items())[case % len(indices)]
        table = (chance.normal(size=2**n) + chance.choice([0, 10])) * 10.0 ** chance.integers(-12, 12)
        game, order = sst.games.from_vector(table, "binary"), int(chance.integers(1, n + 1))
        result = games.exact_computer(index, sst.oracle.value_function(game), n, order)
        sst.oracle.assert_matches(game, result, index, order, tolerance=tolerance)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("index", ["SGV", "BGV", "CHGV", "IGV", "EGV", "JointSV", "kADD-SHAP"])
def test_the_rarer_indices_are_those_of_shapiq_on_the_empty_set_too(index):
    game = sst.games.from_vector([5 + i * i % 7 for i in range(32)], "binary", range(5))
    theirs = games.exact_computer(index, sst.oracle.value_function(game), 5, 3)
    for coalition, value in sst.interactions(game, index, 3).items():
        assert theirs[coalition] == pytest.approx(float(value), abs=1e-6)


def test_the_program_in_javascript():
    backend = sst.oracle.command(["node", ROOT / "examples/shapley_taylor.js"], "STII")
    assert sst.oracle.audit(backend, "STII", max_players=4, order=2)


@pytest.mark.filterwarnings("ignore")
def test_the_examples_for_maintainers():
    examples = blocks(ROOT / "docs/maintainers.md", "python")
    assert examples
    exec("\n".join(examples), {})  # noqa: S102
