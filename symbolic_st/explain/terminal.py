"""Results as plain text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import sympy

from symbolic_st.calculus.expansion import Expansion
from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import exact_text, printable
from symbolic_st.explain.notation import (
    approximation,
    columns,
    condition_text,
    delta_text,
    expansion_text,
    signed_sum,
    value_text,
)
from symbolic_st.explain.tracing import Step, Trace
from symbolic_st.games.roster import Player, set_text
from symbolic_st.theorems.verdict import Check, Comparison, Report, Witness

Rows = Mapping[tuple[Player, ...], Value]


def values_text(title: str, rows: Rows, digits: int | None = None) -> str:
    decimals = [approximation(value, digits) for value in rows.values()]
    if any(decimals):
        decimals = [approximation(value, digits or 10) for value in rows.values()]
    table = [["coalition", "decimal" * any(decimals), "exact"]]
    table += [
        [set_text(coalition), decimal or "", printable(exact_text(value))]
        for (coalition, value), decimal in zip(rows.items(), decimals, strict=True)
    ]
    return "\n".join([title, *columns(table)])


def expansions_text(title: str, rows: Mapping[tuple[Player, ...], Expansion], players: Sequence[Player]) -> str:
    table = [[set_text(coalition), expansion_text(expansion, players)] for coalition, expansion in rows.items()]
    return "\n".join([title, *columns([["coalition", "exact"], *table])])


def report_text(report: Report, summary: bool = True) -> str:
    lines = []
    for check, line in zip(report.checks, columns([check_cells(check) for check in report.checks]), strict=True):
        lines.append(line)
        for comparison in check.comparisons:
            lines += _comparison_lines(comparison, check)
        if check.witness:
            lines.append("    " + witness_text(check.witness, check.sides))
        if check.condition is not None:
            when = (
                "for no values" if check.condition == sympy.false else f"exactly if {condition_text(check.condition)}"
            )
            lines.append(f"    Where the weights are defined, it holds {when}.")
    counts = Counter(check.verdict for check in report.checks)
    if summary and len(report.checks) > 1:
        lines += ["", f"{report.verdict.upper()}: " + ", ".join(f"{count} {word}" for word, count in counts.items())]
    return "\n".join(lines)


def witness_text(witness: Witness, sides: tuple[str, str]) -> str:
    point = ", ".join(f"{exact_text(symbol)} = {exact_text(value)}" for symbol, value in witness.point.items())
    return printable(
        f"On {witness.description}, {witness.subject} is {value_text(witness.left)} ({sides[0]}), "
        f"not {value_text(witness.right)} ({sides[1]})." + (f" They differ at {point}." if point else "")
    )


def check_cells(check: Check) -> list[str]:
    claim = printable(check.claim + (f" of {check.index}" if check.index else ""))
    scope = check.scope + (f", k={check.order}" if check.order else "")
    if check.verdict == "not run":
        return ["NOT RUN", claim, scope, "", printable(check.note)]
    detail = f"{check.compared:,} {check.unit} compared" + (f"; {check.note}" if check.note else "")
    return [check.verdict.upper(), claim, scope, check.method or "", printable(detail)]


def _comparison_lines(comparison: Comparison, check: Check) -> list[str]:
    if comparison.expansions:
        left, right = (expansion_text(expansion, check.players) for expansion in comparison.expansions)
    else:
        left, right = value_text(comparison.left), value_text(comparison.right)
    relation = {True: "=", False: "≠", None: "?="}[comparison.holds]
    if len(left) + len(right) < 100:
        return [f"    {comparison.subject}:  {left} {relation} {right}"]
    sides = columns([[check.sides[0], "", left], [check.sides[1], relation, right]])
    return [f"    {comparison.subject}:", *(f"        {line}" for line in sides)]


def trace_text(trace: Trace, digits: int | None = None) -> str:
    """A tree in which each term carries the sign that it has in the total."""

    def lines(step: Step, branch: str, indent: str) -> Iterator[str]:
        name = delta_text(step.coalition, step.at, trace.players)
        sign = "" if step is trace.root else "+ " if step.sign > 0 else "- "
        line = f"{branch}{sign}{name}"
        if step.children:
            place = _edge_text(step, trace.players)
            line += f"    peel {printable(str(step.peeled))} {place}"
        if not step.children or step.value.is_number:
            line += f"    [{name} = {value_text(step.value, digits)}]" * (not _is_own_symbol(step))
        yield line
        for child, (twig, gap) in zip(step.children, [("├── ", "│   "), ("└── ", "    ")], strict=False):
            yield from lines(child, indent + twig, indent + gap)

    summed = signed_sum((leaf.sign < 0, delta_text((), leaf.at, trace.players)) for leaf in trace.leaves)
    total = f"{delta_text(trace.root.coalition, trace.root.at, trace.players)} = {summed}"
    if not all(map(_is_own_symbol, trace.leaves)):
        total += f" = {value_text(trace.value, digits)}"
    return "\n".join([*lines(trace.root, "", ""), "", total])


def _edge_text(step: Step, players: Sequence[Player]) -> str:
    shown = (" → ".join(set_text(p for p in players if p in node) for node in edge) for edge in step.edges[:2])
    return "along " + ", ".join(shown) + (f" and {len(step.edges) - 2} more edges" if len(step.edges) > 2 else "")


def _is_own_symbol(step: Step) -> bool:
    """Whether the value only repeats the step's name, as on the generic game."""
    return bool(step.value.is_Symbol and step.value.name.startswith("F("))
