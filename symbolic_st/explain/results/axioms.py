"""The axiom table and the uniqueness theorem."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import sympy

from symbolic_st import limits
from symbolic_st.errors import counted
from symbolic_st.exact.convert import Value
from symbolic_st.explain.document import Block, Document, Gap, Indented, Inline, Strong, Table, phrase, say, tell
from symbolic_st.explain.notation import condition_text
from symbolic_st.explain.results.meanings import meanings, meanings_of
from symbolic_st.explain.results.sentences import (
    condition_phrase,
    dividend_tables,
    names_in,
    value_phrase,
    witness_phrase,
)
from symbolic_st.games.coalitions import set_text
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.axioms.characterising import Characterisation
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.coverage import EVERY_GAME, EVERY_N
from symbolic_st.theorems.verdict import Check

_HEADINGS = {"null-player": "null", "interaction-distribution": "distribution", "shapley-value": "Shapley"}
_ANSWERS = {"proved": "yes", "refuted": "no", "undecided": "?", "not run": "-"}
_FOOTNOTES = {
    "yes*": "* by construction: it follows from how the index is declared",
    "no†": "† fails only for the empty coalition, and holds for every other",
}
_OPEN_ANSWERS = {"?": "? undecided: neither proved nor refuted", "-": "- not checked, for the reason given below"}


def axioms_document(table: AxiomTable, for_paper: bool = False) -> Document:
    blocks = tuple(_axiom_blocks(table, for_paper))
    return Document("Axioms", (), blocks, names=names_in(table.checks + table.comparisons))


def _axiom_blocks(table: AxiomTable, for_paper: bool) -> Iterator[Block]:
    games, n = (EVERY_N, table.order) if table.n == "all" else (EVERY_GAME, table.n)
    yield tell(f"Axioms for {games.format(players=counted(n, 'player'))}, k={table.order}")
    checks = table.checks + table.comparisons
    long_conditions = _long_conditions(checks) if for_paper else []

    def answer(check: Check) -> Inline:
        if not _has_condition(check):
            return _answer(check)
        if check.condition in long_conditions:
            return f"if ({long_conditions.index(check.condition) + 1})"
        return phrase("if ", condition_phrase(check.condition))

    claims = dict.fromkeys(check.claim for check in table.checks)
    by_index = groupby(table.checks, lambda check: check.index or "")
    yield Table(
        ("index", *(_HEADINGS.get(claim, claim) for claim in claims)),
        tuple((index, *map(answer, row)) for index, row in by_index),
    )
    answers = {_answer(check) for check in checks}
    footnotes = _FOOTNOTES | _OPEN_ANSWERS if for_paper else _FOOTNOTES
    yield from (tell(footnote) for mark, footnote in footnotes.items() if mark in answers)
    for number, condition in enumerate(long_conditions, 1):
        yield tell(f"({number}) ", condition_phrase(condition))
    if for_paper and any(map(_has_condition, checks)):
        yield say("Where the weights are defined, an entry with a condition holds exactly under that condition.")
    if for_paper:
        yield from meanings(table.checks, _HEADINGS)

    def title(check: Check) -> str:
        return f"{check.index}, {check.claim}" + ("" if for_paper else ":")

    if reasons := tuple((title(check), _reason(check)) for check in table.checks if check.verdict != "proved"):
        yield Gap()
        yield Table(("claim", "why it is not proved"), reasons, reads_as_lines=True)
    if equalities := tuple((title(check), answer(check), _reason(check)) for check in table.comparisons):
        yield Gap()
        if for_paper:
            yield say("Indices are compared on the coalitions that are not empty.")
        yield Table(("claim", "holds", "detail"), equalities, reads_as_lines=True)
    for check in checks if for_paper else ():
        if check.witness:
            yield from dividend_tables(check.witness.games, check.witness.description, f"for {title(check)}")
    if relabelled := sorted({check.claim for check in table.checks if check.method == "symmetry"}):
        yield Gap()
        yield say(f"The proofs of these axioms rely on relabelling the players: {', '.join(relabelled)}.")


def _has_condition(check: Check) -> bool:
    return check.condition is not None and check.condition != sympy.false


def _long_conditions(checks: Iterable[Check]) -> list[Value]:
    conditions = dict.fromkeys(check.condition for check in checks if _has_condition(check))
    return [each for each in conditions if len(condition_text(each)) > limits.Shown.CONDITION_IN_A_CELL]


def _answer(check: Check) -> str:
    if _has_condition(check):
        return "if"
    if check.verdict == "proved" and check.by_construction:
        return "yes*"
    if check.verdict == "refuted" and check.fails_at_empty_set_only:
        return "no†"
    return _ANSWERS[check.verdict]


def _reason(check: Check) -> Inline:
    if check.witness and check.for_every_n:
        return phrase(witness_phrase(check.witness, check), f" {check.note[0].upper()}{check.note[1:]}.")
    return witness_phrase(check.witness, check) if check.witness else phrase(check.note)


def uniqueness_document(result: Uniqueness, for_paper: bool = False) -> Document:
    axioms = ", ".join(result.axioms) or "no axiom"
    claim = f"Shapley-Taylor is the only linear index for n={result.n}, k={result.order} that obeys: {axioms}"
    size = "There is no solution." if result.dimension is None else f"The solutions have dimension {result.dimension}."
    blocks: list[Block] = [
        tell(Strong(result.verdict.upper() + (":" if for_paper else "")), f"  {claim}"),
        say(f"The axioms give {result.equations:,} equations in {result.unknowns:,} unknowns. {size}"),
        say(f"Known indices that obey these axioms: {', '.join(result.known) or 'none'}."),
    ]
    if result.differences:
        rows = tuple(
            (
                phrase(f"on the unanimity game of {set_text(each.carrier)}"),
                phrase(f"I({set_text(each.coalition)})"),
                phrase("is ", value_phrase(each.value), ", not ", value_phrase(each.shapley_taylor)),
            )
            for each in result.differences[: None if for_paper else limits.Shown.DIFFERENCES]
        )
        table = Table(
            ("game", "value", "change"), rows, left_out=len(result.differences) - len(rows), reads_as_lines=True
        )
        blocks += [say("Another solution is Shapley-Taylor with these values changed:"), Indented((table,))]
    return Document("Uniqueness", (), (*blocks, *(meanings_of(result.axioms) if for_paper else ())))


def characterisation_document(found: Characterisation, for_paper: bool = False) -> Document:
    asked = f"Linear indices for n={found.n}, k={found.order} that obey: {', '.join(found.axioms) or 'no axiom'}"
    blocks = [tell(asked), *_solutions(found, for_paper), *(meanings_of(found.axioms) if for_paper else ())]
    return Document("Characterisation", (), tuple(blocks), names=found.axioms)


def _solutions(found: Characterisation, for_paper: bool) -> Iterator[Block]:
    if found.dimension is None:
        yield say("There is none.")
        return
    rows = _by_sizes(found) or [
        (f"I({set_text(coalition)})", f"on the unanimity game of {set_text(carrier)}", value)
        for (coalition, carrier), value in found.values.items()
        if value != 0
    ]
    shown = tuple(
        (phrase(coalition), phrase(carrier), value_phrase(value))
        for coalition, carrier, value in rows[: None if for_paper else limits.Shown.ROWS]
    )
    header = (phrase("S"), phrase("R"), "value")
    yield say(f"The solutions have dimension {found.dimension}." if found.dimension else "There is exactly one.")
    yield say(f"Known indices that obey these axioms: {', '.join(found.known) or 'none'}.")
    yield say(f"Axioms that each follow from the others: {', '.join(found.redundant) or 'none'}.")
    yield tell("On the unanimity game of R, the values I(S) are these, and 0 otherwise:")
    yield Indented((Table(header, shown, left_out=len(rows) - len(shown), reads_as_lines=True),))


def _by_sizes(found: Characterisation) -> list[tuple[str, str, Value]]:
    """One row for each kind of pair S and R, if the solution is symmetric."""
    values: dict[tuple[int, int, int], Value] = {}
    for (coalition, carrier), value in found.values.items():
        if values.setdefault((len(coalition), len(set(coalition) - set(carrier)), len(carrier)), value) != value:
            return []
    return [
        (f"|S| = {size}, " + (f"{outside} of them outside R" if outside else "S ⊆ R"), f"|R| = {carrier}", value)
        for (size, outside, carrier), value in sorted(values.items(), key=lambda item: item[0])
        if value != 0
    ]
