"""Results as JSON documents. Exact numbers are strings."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import sympy

from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import exact_text
from symbolic_st.explain.notation import approximation, condition_text, expansion_text
from symbolic_st.explain.tracing import Step, Trace
from symbolic_st.formats.files import stamped
from symbolic_st.formats.native import as_text, game_document
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.compact.indicator import IndicatorGame
from symbolic_st.games.roster import Player
from symbolic_st.oracle.results import Audit, Judgement
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.verdict import Check, Comparison, Report, Witness

Document = dict[str, Any]


def report_document(report: Report) -> Document:
    summary = {"verdict": report.verdict, "scope": report.scope, "method": report.method, "compared": report.compared}
    return stamped("report", {**summary, "checks": [_check(check) for check in report.checks]})


def trace_document(trace: Trace, digits: int | None = None) -> Document:
    def node(members: frozenset[Player]) -> list[Player]:
        return [player for player in trace.players if player in members]

    def step(each: Step) -> Document:
        return {
            "sign": each.sign,
            "coalition": list(each.coalition),
            "at": list(each.at),
            **_value(each.value, digits),
            "peeled": each.peeled,
            "nodes": [node(members) for members in each.nodes],
            "edges": [[node(tail), node(head)] for tail, head in each.edges],
            "children": [step(child) for child in each.children],
        }

    return stamped("trace", {"players": list(trace.players), **_value(trace.value, digits), "root": step(trace.root)})


def _value(value: Value, digits: int | None) -> Document:
    return {"value": exact_text(value)} | ({"decimal": approximation(value, digits)} if digits else {})


def _check(check: Check) -> Document:
    names = ("claim", "index", "verdict", "n", "order", "scope", "method", "compared", "unit", "note", "sides")
    return {
        **{name: getattr(check, name) for name in names},
        "condition": None if check.condition is None else condition_text(check.condition),
        "witness": check.witness and _witness(check.witness),
        "comparisons": [_comparison(comparison, check.players) for comparison in check.comparisons],
    }


def _sides(pair: Comparison | Witness) -> Document:
    return {
        "subject": pair.subject,
        "coalition": pair.coalition,
        "left": exact_text(pair.left),
        "right": exact_text(pair.right),
    }


def _comparison(comparison: Comparison, players: Sequence[Player]) -> Document:
    written = [expansion_text(expansion, players) for expansion in comparison.expansions or ()]
    return {**_sides(comparison), "holds": comparison.holds, "delta_notation": written or None}


def _witness(witness: Witness) -> Document:
    game = game_document(witness.game, as_text) if isinstance(witness.game, DividendGame | IndicatorGame) else None
    point = {exact_text(symbol): exact_text(value) for symbol, value in witness.point.items()}
    return {"description": witness.description, **_sides(witness), "point": point, "game": game}


def axioms_document(table: AxiomTable) -> Document:
    rows: dict[str | None, Document] = {}
    for check in table.checks:
        rows.setdefault(check.index, {})[check.claim] = check.verdict
    checks = [_check(check) for check in table.checks + table.comparisons]
    return stamped("axioms", {"n": table.n, "order": table.order, "table": rows, "checks": checks})


def uniqueness_document(result: Uniqueness) -> Document:
    names = ("verdict", "n", "order", "axioms", "unknowns", "equations", "dimension", "known")
    differences = [
        {
            "coalition": d.coalition,
            "carrier": d.carrier,
            "value": exact_text(d.value),
            "shapley_taylor": exact_text(d.shapley_taylor),
        }
        for d in result.differences
    ]
    return stamped("uniqueness", {**{name: getattr(result, name) for name in names}, "differences": differences})


def oracle_document(result: Judgement | Audit) -> Document:
    """Every field of the result, under its own name."""

    def plain(thing: Any) -> Any:
        if is_dataclass(thing):
            return {field.name: plain(getattr(thing, field.name)) for field in fields(thing)}
        if isinstance(thing, tuple):
            return list(map(plain, thing))
        return exact_text(thing) if isinstance(thing, sympy.Expr) else thing

    return stamped("check" if isinstance(result, Judgement) else "audit", plain(result))
