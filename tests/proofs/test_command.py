"""`python -m proofs` without Coq. tests/kernel has the tests that need it."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from proofs import bridge, kernel, small_cases
from proofs.catalogue import THEOREMS
from proofs.cli import main
from proofs.page import page
from symbolic_st.calculus import derivative, extension
from symbolic_st.indices.known import K_SII


@pytest.fixture(autouse=True)
def _no_coq(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.mark.slow
def test_the_page_is_printed_after_the_small_cases_and_is_the_one_in_the_manual(capsys):
    assert main(["--markdown"]) == 0
    printed = capsys.readouterr()
    assert printed.out == page() == (Path(__file__).parents[2] / "docs/proofs.md").read_text(encoding="utf-8")
    assert printed.err.count("holds for n ≤ 4") == len(THEOREMS) and "PROVED" not in printed.err
    assert "kernel was not run" in printed.err and kernel.INSTALL in printed.err


def test_the_kernel_fails_if_coq_is_missing(capsys):
    assert main(["--kernel"]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and "coqc was not found" in printed.err and kernel.INSTALL in printed.err


def test_a_wrong_weight_fails_the_small_cases(monkeypatch, capsys):
    monkeypatch.setattr("proofs.cli.THEOREMS", THEOREMS[-1:])
    monkeypatch.setattr(small_cases, "_is_verified", small_cases._is_verified.__wrapped__)
    monkeypatch.setitem(vars(K_SII), "weight", lambda n, k, s, r: Fraction(1, r))
    assert main([]) == 1 and "efficiency_of_k_SII does not hold" in capsys.readouterr().err


def test_the_small_cases_of_their_own_can_fail(monkeypatch):
    right = extension._diagonal
    monkeypatch.setattr(extension, "_diagonal", lambda game, coalition: right(game, coalition)[::-1])
    monkeypatch.setattr(derivative, "signed_corners", lambda coalition, sign: [(1, coalition)])
    assert not small_cases.taylor_by_coalition(2) and not small_cases.moebius_inversion(2)


def test_each_statement_is_listed_and_said_in_ordinary_notation():
    said = kernel.statements()
    assert sorted(said) == sorted(theorem.name for theorem in THEOREMS) and all(said.values())


def test_every_file_is_built_and_the_reviewed_one_holds_no_proof():
    assert sorted(path.stem for path in kernel.SOURCES.iterdir()) == sorted(kernel.MODULES)
    assert not re.search(r"\b(Proof|Qed)\b", (kernel.SOURCES / "Statements.v").read_text(encoding="utf-8"))


def test_the_bridge_takes_every_order_of_up_to_six_players():
    sizes = {(case.n, case.order): len(case.values) for case in bridge.cases() if case.index == "STII"}
    assert sorted(sizes) == [(n, k) for n in range(1, 7) for k in range(1, n + 1)]
    assert (sizes[6, 2], sizes[6, 6]) == (22, 64)
