"""Results as JSON. Exact numbers are strings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

import sympy

from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import exact_text, printable
from symbolic_st.explain.document import DeltaSum
from symbolic_st.explain.results.reports import condition_sentence
from symbolic_st.explain.rounding import approximation
from symbolic_st.formats.files import JsonObject, stamped
from symbolic_st.formats.loading import as_text, game_document
from symbolic_st.games.coalitions import Player
from symbolic_st.games.compact.base import IndicatorGame
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.theorems.verdict import Check, Comparison, Report, Witness

if TYPE_CHECKING:
    from symbolic_st.explain.tracing import Step, Trace
    from symbolic_st.oracle.judgement import Audit, EstimatorAudit, Judgement
    from symbolic_st.theorems.axiom_table import AxiomTable
    from symbolic_st.theorems.characterisation import Uniqueness


def report_json(report: Report) -> JsonObject:
    names = ("verdict", "summary", "scope", "method", "compared")
    checks = [_check(check) for check in report.checks]
    return stamped("report", {**{name: getattr(report, name) for name in names}, "checks": checks})


def trace_json(trace: Trace, digits: int | None = None) -> JsonObject:
    def node(members: frozenset[Player]) -> list[Player]:
        return [player for player in trace.players if player in members]

    def step(each: Step) -> JsonObject:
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


def _value(value: Value, digits: int | None) -> JsonObject:
    return {"value": exact_text(value)} | ({"decimal": approximation(value, digits)} if digits else {})


def _check(check: Check) -> JsonObject:
    names = ("claim", "index", "verdict", "n", "order", "scope", "method", "compared", "unit", "note", "sides")
    return {
        **{name: getattr(check, name) for name in names},
        "n": "all" if check.for_every_n and not check.witness else check.n,
        "by_construction": check.by_construction,
        "fails_at_empty_set_only": check.fails_at_empty_set_only,
        "condition": None if check.condition is None else printable(condition_sentence(check.condition)),
        "witness": check.witness and _witness(check.witness),
        "comparisons": [_comparison(comparison, check.players) for comparison in check.comparisons],
    }


def _sides(pair: Comparison | Witness) -> JsonObject:
    return {
        "subject": pair.subject,
        "coalition": pair.coalition,
        "left": exact_text(pair.left),
        "right": exact_text(pair.right),
    }


def _comparison(comparison: Comparison, players: Sequence[Player]) -> JsonObject:
    written = [str(DeltaSum(expansion, players)) for expansion in comparison.expansions or ()]
    return {**_sides(comparison), "holds": comparison.holds, "delta_notation": written or None}


def _witness(witness: Witness) -> JsonObject:
    game = game_document(witness.game, as_text) if isinstance(witness.game, DividendGame | IndicatorGame) else None
    point = {exact_text(symbol): exact_text(value) for symbol, value in witness.point.items()}
    return {"description": witness.description, **_sides(witness), "point": point, "game": game}


def axioms_json(table: AxiomTable) -> JsonObject:
    rows: dict[str | None, JsonObject] = {}
    for check in table.checks:
        rows.setdefault(check.index, {})[check.claim] = check.verdict
    checks = [_check(check) for check in table.checks + table.comparisons]
    return stamped("axioms", {"n": table.n, "order": table.order, "table": rows, "checks": checks})


def uniqueness_json(result: Uniqueness) -> JsonObject:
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


def oracle_json(result: Judgement | Audit | EstimatorAudit) -> JsonObject:
    """Every field of the result, under its own name."""
    from symbolic_st.oracle.judgement import EstimatorAudit, Judgement

    def plain(thing: Any) -> Any:
        if is_dataclass(thing):
            return {field.name: plain(getattr(thing, field.name)) for field in fields(thing)}
        if isinstance(thing, tuple):
            return list(map(plain, thing))
        return exact_text(thing) if isinstance(thing, sympy.Expr) else thing

    if isinstance(result, EstimatorAudit):
        return stamped("estimator-audit", plain(result) | {"kept_budget": result.kept_budget})
    return stamped("check" if isinstance(result, Judgement) else "audit", plain(result))
