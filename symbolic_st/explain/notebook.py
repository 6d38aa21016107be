"""Results as small documents, for a notebook to show."""

from collections.abc import Iterator, Sequence

from symbolic_st.calculus.expansion import Expansion
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import scalar
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Document, Inline, Strong, Table, equation, say
from symbolic_st.explain.naming import Naming
from symbolic_st.explain.notation import value_text
from symbolic_st.explain.tables import answer, axiom_rows
from symbolic_st.explain.terminal import Rows, check_cells, witness_text
from symbolic_st.explain.tracing import Trace
from symbolic_st.games.roster import Player, Roster, set_text
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.verdict import Report


def values_page(title: str, players: Sequence[Player], rows: Rows, left_out: int) -> Document:
    naming = _naming(players, list(rows.values()))
    cells: tuple[tuple[Inline, ...], ...] = tuple(
        (set_text(coalition), _value(naming, value)) for coalition, value in rows.items()
    )
    return Document(title, naming.players, (say(title), Table(("Coalition", "Value"), cells, left_out=left_out)))


def report_page(report: Report) -> Document:
    cells = tuple(tuple(check_cells(check)) for check in report.checks)
    blocks: list[Block] = [Table(("Verdict", "Claim", "Scope", "Method", "Detail"), cells)]
    players = max((check.players for check in report.checks), key=len, default=(1,))
    naming, roster = Naming(players, ()), Roster(players)
    for check in report.checks:
        blocks += [say(witness_text(check.witness, check.sides))] if check.witness else []
        rows: list[tuple[Inline, ...]] = []
        for each in check.comparisons[:64]:
            sides = [_expansion(e, roster) for e in each.expansions or ()] or [
                value_text(each.left),
                value_text(each.right),
            ]
            rows.append((each.subject, sides[0], {True: "=", False: "≠", None: "?"}[each.holds], sides[1]))
        if rows:
            header = (check.claim, check.sides[0], "", check.sides[1])
            blocks.append(Table(header, tuple(rows), left_out=len(check.comparisons) - len(rows)))
    uses_formulas = any(each.expansions for check in report.checks for each in check.comparisons)
    return Document("", naming.players, (*blocks, *(_legend(naming) if uses_formulas else ())))


def axioms_page(table: AxiomTable) -> Document:
    header, *rows = map(tuple, axiom_rows(table))
    failures = [c for c in table.checks + table.comparisons if c.verdict != "proved" or c in table.comparisons]
    reasons = tuple(
        (f"{c.index}, {c.claim}", answer(c), witness_text(c.witness, c.sides) if c.witness else c.note)
        for c in failures
    )
    title = say(f"Axioms for every game with {table.n} players, k={table.order}")
    return Document("", (), (title, Table(header, tuple(rows)), Table(("Claim", "Holds", "Why"), reasons)))


def trace_page(trace: Trace) -> Document:
    """One line for each level of the recursion."""
    roster, naming = Roster(trace.players), _naming(trace.players, [trace.value])

    def levels() -> Iterator[m.Formula]:
        steps = [trace.root]
        while steps:
            yield m.add(((s.sign, m.Delta(roster.mask(s.coalition), roster.mask(s.at))) for s in steps), 32)
            steps = [child for step in steps for child in step.children]

    value = _value(naming, trace.value)
    return Document(
        "",
        naming.players,
        (equation(*levels(), *([] if isinstance(value, str | Strong) else [value])), *_legend(naming)),
    )


def _legend(naming: Naming) -> list[Block]:
    return [Table(("In formulas", "Name"), tuple(naming.legend))] if naming.legend else []


def _naming(players: Sequence[Player], values: list[Value]) -> Naming:
    return Naming(players, {s for value in values for s in value.free_symbols if s.name.isascii() and s.name.isalnum()})


def _value(naming: Naming, value: Value) -> Inline:
    """As a formula if its symbols have plain names, and otherwise as text."""
    try:
        return (
            naming.value(value)
            if not any(isinstance(node, m.Symbol) for node, _ in naming.legend)
            else value_text(value)
        )
    except (KeyError, InputError):
        return value_text(value)


def _expansion(expansion: Expansion, roster: Roster) -> Inline:
    return m.add(
        m.times(m.Number(scalar(t.weight)), m.Delta(roster.mask(t.coalition), roster.mask(t.at))) for t in expansion
    )
