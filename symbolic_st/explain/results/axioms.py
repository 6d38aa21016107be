"""The axiom table and the uniqueness theorem."""

from collections.abc import Iterator
from itertools import groupby

import sympy

from symbolic_st import limits
from symbolic_st.explain.document import Block, Document, Gap, Indented, Strong, Table, say
from symbolic_st.explain.notation import condition_text, value_text
from symbolic_st.explain.results.reports import witness_text
from symbolic_st.games.roster import set_text
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.axioms.characterising import Characterisation
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.verdict import Check

_HEADINGS = {"null-player": "null", "interaction-distribution": "distribution", "shapley-value": "Shapley"}
_ANSWERS = {"proved": "yes", "refuted": "no", "undecided": "?", "not run": "-"}
_FOOTNOTES = {
    "yes*": "* by construction: the index is declared to be so",
    "no†": "† fails at ∅ alone: it holds for every other coalition",
}


def axioms_document(table: AxiomTable) -> Document:
    return Document("Axioms", (), tuple(_axiom_blocks(table)))


def _axiom_blocks(table: AxiomTable) -> Iterator[Block]:
    players = "any number of" if table.n == "all" else table.n
    yield say(f"Axioms for every game with {players} players, k={table.order}")
    claims = dict.fromkeys(check.claim for check in table.checks)
    by_index = groupby(table.checks, lambda check: check.index or "")
    yield Table(
        ("index", *(_HEADINGS.get(claim, claim) for claim in claims)),
        tuple((index, *map(_answer, checks)) for index, checks in by_index),
    )
    answers = set(map(_answer, table.checks + table.comparisons))
    yield from (say(footnote) for answer, footnote in _FOOTNOTES.items() if answer in answers)
    if reasons := tuple((_title(check), _reason(check)) for check in table.checks if check.verdict != "proved"):
        yield Gap()
        yield Table(("claim", "why it is not proved"), reasons, reads_as_lines=True)
    if equalities := tuple((_title(check), _answer(check), _reason(check)) for check in table.comparisons):
        yield Gap()
        yield Table(("claim", "holds", "detail"), equalities, reads_as_lines=True)
    if relabelled := sorted({check.claim for check in table.checks if check.method == "symmetry"}):
        yield Gap()
        yield say(f"These rely on relabelling the players: {', '.join(relabelled)}.")


def _answer(check: Check) -> str:
    if check.condition is not None and check.condition != sympy.false:
        return f"if {condition_text(check.condition)}"
    if check.verdict == "proved" and check.by_construction:
        return "yes*"
    if check.verdict == "refuted" and check.fails_at_empty_set_only:
        return "no†"
    return _ANSWERS[check.verdict]


def _title(check: Check) -> str:
    return f"{check.index}, {check.claim}:"


def _reason(check: Check) -> str:
    if check.witness and check.for_every_n:
        return f"{witness_text(check.witness, check.sides)} {check.note[0].upper()}{check.note[1:]}."
    return witness_text(check.witness, check.sides) if check.witness else check.note


def uniqueness_document(result: Uniqueness) -> Document:
    axioms = ", ".join(result.axioms) or "no axiom"
    claim = f"Shapley-Taylor is the only linear index for n={result.n}, k={result.order} with: {axioms}"
    size = "There is no solution." if result.dimension is None else f"The solutions have dimension {result.dimension}."
    blocks: list[Block] = [
        say(Strong(result.verdict.upper()), f"  {claim}"),
        say(f"{result.equations:,} equations in {result.unknowns:,} unknowns. {size}"),
        say(f"Known indices that solve them: {', '.join(result.known) or 'none'}."),
    ]
    if result.differences:
        rows = tuple(
            (
                f"on the unanimity game of {set_text(each.carrier)}",
                f"I({set_text(each.coalition)})",
                f"is {value_text(each.value)}, not {value_text(each.shapley_taylor)}",
            )
            for each in result.differences[: limits.Shown.DIFFERENCES]
        )
        table = Table(
            ("game", "value", "change"), rows, left_out=len(result.differences) - len(rows), reads_as_lines=True
        )
        blocks += [say("Another solution is Shapley-Taylor with these values changed:"), Indented((table,))]
    return Document("Uniqueness", (), tuple(blocks))


def characterisation_document(found: Characterisation) -> Document:
    asked = f"Linear indices for n={found.n}, k={found.order} with: {', '.join(found.axioms) or 'no axiom'}"
    if found.dimension is None:
        return Document("Characterisation", (), (say(asked), say("There is none.")))
    rows = _by_sizes(found) or [
        (f"I({set_text(coalition)})", f"on the unanimity game of {set_text(carrier)}", value_text(value))
        for (coalition, carrier), value in found.values.items()
        if value != 0
    ]
    shown = rows[: limits.Shown.ROWS]
    size = f"The solutions have dimension {found.dimension}." if found.dimension else "There is exactly one."
    blocks: list[Block] = [
        say(asked),
        say(size),
        say(f"Known indices that qualify: {', '.join(found.known) or 'none'}."),
        say(f"Redundant, each given the others: {', '.join(found.redundant) or 'none'}."),
        say("These are the values I(S) on the unanimity game of R that are not 0:"),
        Indented((Table(("S", "R", "value"), tuple(shown), left_out=len(rows) - len(shown), reads_as_lines=True),)),
    ]
    return Document("Characterisation", (), tuple(blocks))


def _by_sizes(found: Characterisation) -> list[tuple[str, str, str]]:
    """One row for each kind of pair S and R, if the solution is symmetric."""
    values: dict[tuple[int, int, int], sympy.Expr] = {}
    for (coalition, carrier), value in found.values.items():
        if values.setdefault((len(coalition), len(set(coalition) - set(carrier)), len(carrier)), value) != value:
            return []
    return [
        (f"|S| = {size}, " + (f"{outside} outside R" if outside else "S ⊆ R"), f"|R| = {carrier}", value_text(value))
        for (size, outside, carrier), value in sorted(values.items(), key=lambda item: item[0])
        if value != 0
    ]
