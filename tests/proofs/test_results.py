"""The results, their printed form, the command, and the separation of the checker."""

import ast
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import symbolic_st as sst
from proofs import arguments
from proofs.arguments import RESULTS, beta, closed_forms, counting
from proofs.checker.brute_force import compare_small_cases
from proofs.checker.generic import GenericGame
from proofs.checker.polynomials import a, b, k, n
from proofs.checker.statements import Identity
from proofs.checker.steps import Prose
from proofs.checker.terms import ONE, factorial, number
from proofs.checker.verdicts import Status, check
from proofs.cli import main
from proofs.definitions import INDEX
from proofs.render import latex
from proofs.render.markdown import page
from proofs.render.outline import in_order
from proofs.render.plain import plain
from proofs.render.terminal import report

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def verdicts():
    return dict(zip(RESULTS, check(RESULTS.values()), strict=True))


def test_only_results_without_prose_are_proved(verdicts):
    for title, verdict in verdicts.items():
        has_prose = any(isinstance(earlier.step, Prose) for earlier in in_order([verdict]))
        assert verdict.status is (Status.ARGUED if has_prose else Status.PROVED), title
    assert verdicts["The Beta integral"].status is Status.PROVED
    assert verdicts["Theorem 3, at the top order"].status is Status.ARGUED


def test_the_page_is_current(verdicts):
    current = (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
    assert current == page(verdicts), "run: python -m proofs --markdown > docs/proofs.md"


def test_the_report_spells_out_every_statement(verdicts):
    text = report(verdicts)
    assert "I_S = Σ_(R ⊇ S) (1 / C(r, k)) δ_R F(∅) for 1 ≤ k ≤ n, |S| = k" in text
    assert not set(text) & set("\\{}")


def test_machine_checked_statements_also_hold_by_brute_force(verdicts):
    claims = [v.step.claim for v in in_order(verdicts.values()) if not isinstance(v.step, Prose)]
    assert min(compare_small_cases(claim, limit=3) for claim in claims) >= 6


def test_the_index_argued_about_is_the_one_the_package_computes():
    game = GenericGame(4)
    table = {coalition: 3 ** (position * 7 % 16) for position, coalition in enumerate(game.coalitions)}
    computed = sst.shapley_taylor(sst.games.from_function(table.__getitem__, range(4)), order=2)
    for coalition in ((), (1,), (0, 1), (1, 3)):
        form = INDEX.value(game, 2, frozenset(coalition))
        assert form.compose([(game.value[s], value) for s, value in table.items()]).as_expr() == computed[coalition]


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        (beta.BETA.claim, "∫_0^1 u^a (1 - u)^b du = (a! b!) / ((a + b + 1)!) for 0 ≤ a, 0 ≤ b"),
        (counting.COUNT_OF_ORDERS.claim, "c(n, k, t) = k t! (n - t - 1)! for 1 ≤ k ≤ n, 0 ≤ t ≤ n - k"),
        (
            Identity(beta.BETA.claim.on, number(-1) * number(b - a), number(2) * number(3) * factorial(2 * a)),
            "-(b - a) = 2 · 3 (2 a)! for 0 ≤ a, 0 ≤ b",
        ),
        (Identity(beta.BETA.claim.on.at({a: k}), number(n**2 - 1), ONE), "(n^2 - 1) = 1 for 0 ≤ k, 0 ≤ b"),
    ],
)
def test_a_statement_is_printed_from_its_data(claim, text):
    assert plain(latex.statement(claim)) == text


@pytest.mark.parametrize(("options", "start"), [([], "Beta: proved"), (["--markdown"], "# Proofs")])
def test_the_command_exits_0_on_success(options, start, capsys):
    assert main({"Beta": beta.BETA}, options) == 0
    assert capsys.readouterr().out.startswith(start)


@pytest.mark.parametrize("options", [[], ["--markdown"]])
def test_the_module_exits_1_and_names_a_damaged_step(options, monkeypatch, capsys):
    broken = replace(closed_forms.WEIGHTS_SUM_TO_ONE, partial_sum=ONE)
    monkeypatch.setattr(arguments, "RESULTS", {"Beta": beta.BETA, "Sum": broken})
    monkeypatch.setattr(sys, "argv", ["proofs", *options])
    with pytest.raises(SystemExit) as stopped:
        runpy.run_module("proofs", run_name="__main__")
    output = capsys.readouterr()
    assert (stopped.value.code, output.out) == (1, "")
    assert "Sum: rejected" in output.err
    assert "reason: first term" in output.err


def test_checking_nothing_is_not_success():
    assert main({}, []) == 1


def test_the_trusted_part_imports_only_the_checker():
    modules = set()
    for path in [*(ROOT / "proofs" / "checker").glob("*.py"), ROOT / "proofs" / "definitions.py"]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules |= {node.module} if isinstance(node, ast.ImportFrom) else {alias.name for alias in node.names}
    outside = {module for module in modules if module.split(".")[0] not in sys.stdlib_module_names}
    assert {module for module in outside if not module.startswith("proofs.checker.")} == {"sympy"}
