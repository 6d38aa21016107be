"""The axiom table, sweeps and the uniqueness system, as plain text."""

from itertools import groupby

import sympy

from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import printable
from symbolic_st.explain.notation import columns, condition_text, value_text
from symbolic_st.explain.terminal import report_text, witness_text
from symbolic_st.games.roster import set_text
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.verdict import Check, Report

_HEADINGS = {"null-player": "null", "interaction-distribution": "distribution", "shapley-value": "Shapley"}
_MOST_DIFFERENCES = 12


def answer(check: Check) -> str:
    if check.condition is not None and check.condition != sympy.false:
        return f"if {condition_text(check.condition)}"
    return {"proved": "yes", "refuted": "no", "undecided": "?", "not run": "-"}[check.verdict]


def axiom_rows(table: AxiomTable) -> list[list[str]]:
    rows = [(index, list(checks)) for index, checks in groupby(table.checks, lambda check: check.index or "")]
    headings = ["index", *(_HEADINGS.get(check.claim, check.claim) for _, checks in rows[:1] for check in checks)]
    return [headings, *([printable(index), *map(answer, checks)] for index, checks in rows)]


def axioms_text(table: AxiomTable) -> str:
    lines = [f"Axioms for every game with {table.n} players, k={table.order}", *columns(axiom_rows(table)), ""]
    lines += columns([[_title(check), _reason(check)] for check in table.checks if check.verdict != "proved"])
    if table.comparisons:
        lines += ["", *columns([[_title(check), answer(check), _reason(check)] for check in table.comparisons])]
    if relabelled := sorted({check.claim for check in table.checks if check.method == "symmetry"}):
        lines += ["", f"These rely on relabelling the players: {', '.join(relabelled)}."]
    return "\n".join(lines).rstrip()


def _title(check: Check) -> str:
    return printable(f"{check.index}, {check.claim}:")


def _reason(check: Check) -> str:
    return witness_text(check.witness, check.sides) if check.witness else printable(check.note)


def sweep_text(report: Report) -> str:
    """One row for each n and k, then whatever was not proved."""
    rows = [["n", "k", "verdict", "method", "claims proved", "not run", "compared"]]
    for (n, order), checks in groupby(report.checks, lambda check: (check.n, check.order)):
        part = Report(tuple(checks))
        proved, skipped = (sum(check.verdict == word for check in part) for word in ("proved", "not run"))
        verdict = "NOT RUN" if skipped == len(part.checks) else part.verdict.upper()
        method = next((check.method + "*" * (check.method == "symmetry") for check in part if check.method), "")
        rows.append([str(n), str(order or "any"), verdict, method, str(proved), str(skipped), f"{part.compared:,}"])
    lines = columns(rows)
    if any(check.method == "symmetry" for check in report):
        lines.append("* The symmetry method relies on relabelling the players.")
    if failed := tuple(check for check in report if check.verdict in ("refuted", "undecided")):
        lines += ["", report_text(Report(failed), summary=False)]
    reasons = dict.fromkeys((check.claim, check.note) for check in report if check.verdict == "not run")
    lines += columns([["NOT RUN", claim, printable(note)] for claim, note in reasons])
    claims = dict.fromkeys(c.claim + (f" of {c.index}" if c.index else "") for c in report if c.verdict != "not run")
    scope = "the given games" if "this game" in report.scope else "every game of each size"
    return "\n".join([*lines, "", printable(f"{report.verdict.upper()} for {scope}: {', '.join(claims)}")])


def uniqueness_text(result: Uniqueness) -> str:
    lines = [
        f"{result.verdict.upper()}  Shapley-Taylor is the only linear index for n={result.n}, k={result.order} "
        f"with: {', '.join(result.axioms) or 'no axiom'}",
        f"{result.equations:,} equations in {result.unknowns:,} unknowns. "
        + (
            "There is no solution." if result.dimension is None else f"The solutions have dimension {result.dimension}."
        ),
        f"Known indices that solve them: {', '.join(result.known) or 'none'}.",
    ]
    if result.differences:
        lines.append("Another solution is Shapley-Taylor with these values changed:")
        rows = [
            [
                f"    on the unanimity game of {set_text(d.carrier)}",
                f"I({set_text(d.coalition)})",
                _change(d.value, d.shapley_taylor),
            ]
            for d in result.differences[:_MOST_DIFFERENCES]
        ]
        left_out = len(result.differences) - len(rows)
        lines += columns(rows) + [f"    … and {left_out} more"] * (left_out > 0)
    return "\n".join(lines)


def _change(value: Value, before: Value) -> str:
    return f"is {value_text(value)}, not {value_text(before)}"
