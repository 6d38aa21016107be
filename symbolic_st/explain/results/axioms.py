"""The axiom table, the uniqueness theorem, and the indices that obey some axioms."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import sympy

from symbolic_st.calculus.notation import Math, Sentence, index_value, with_math
from symbolic_st.errors import counted
from symbolic_st.exact.convert import Value
from symbolic_st.explain.document import (
    GAP,
    MOST_ROWS,
    Block,
    Document,
    Indented,
    Inline,
    Strong,
    Table,
    say,
    with_decimal,
)
from symbolic_st.explain.results.reports import (
    built_in_claims,
    condition_sentence,
    counterexample,
    dividend_tables,
    meanings,
)
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.axioms.characterising import Characterisation
from symbolic_st.theorems.characterisation import Uniqueness
from symbolic_st.theorems.coverage import EVERY_GAME, EVERY_N
from symbolic_st.theorems.verdict import Check

MOST_DIFFERENCES = 12  # Between two solutions of the axioms, at a prompt.
_CONDITION_IN_A_CELL = 20  # Characters. In a paper, a longer condition stands below the table.
_HEADINGS = {"null-player": "null", "interaction-distribution": "distribution", "shapley-value": "Shapley"}
_ANSWERS = {"proved": "yes", "refuted": "no", "undecided": "?", "not run": "-"}
_FOOTNOTES = {
    "yes*": "* by construction: it follows from how the index is declared",
    "no†": "† fails only for the empty coalition, and holds for every other",
}
_OPEN_ANSWERS = {"?": "? undecided: neither proved nor refuted", "-": "- not checked, for the reason given below"}


def axioms_document(table: AxiomTable, for_paper: bool = False) -> Document:
    return Document("Axioms", (), tuple(_axiom_blocks(table, for_paper)))


def _axiom_blocks(table: AxiomTable, for_paper: bool) -> Iterator[Block]:
    games, n = (EVERY_N, table.order) if table.n == "all" else (EVERY_GAME, table.n)
    yield say(f"Axioms for {games.format(players=counted(n, 'player'))}, ", Math(f"k={table.order}"))
    checks = table.checks + table.comparisons
    long_conditions = _long_conditions(checks) if for_paper else []

    def answer(check: Check) -> Inline:
        if not _has_condition(check):
            return _answer(check)
        if check.condition in long_conditions:
            return f"if ({long_conditions.index(check.condition) + 1})"
        return Sentence("if ", condition_sentence(check.condition))

    claims = dict.fromkeys(check.claim for check in table.checks)
    by_index = groupby(table.checks, lambda check: check.index or "")
    yield Table(
        ("index", *(_HEADINGS.get(claim, claim) for claim in claims)),
        tuple((index, *map(answer, row)) for index, row in by_index),
    )
    answers = {_answer(check) for check in checks}
    footnotes = _FOOTNOTES | _OPEN_ANSWERS if for_paper else _FOOTNOTES
    yield from (say(footnote) for mark, footnote in footnotes.items() if mark in answers)
    for number, condition in enumerate(long_conditions, 1):
        yield say(f"({number}) ", condition_sentence(condition))
    if for_paper and any(map(_has_condition, checks)):
        yield say("Where the weights are defined, an entry with a condition holds exactly under that condition.")
    if for_paper:
        yield from meanings(built_in_claims(table.checks), _HEADINGS)

    def title(check: Check) -> str:
        return f"{check.index}, {check.claim}" + ("" if for_paper else ":")

    if reasons := tuple((title(check), _reason(check)) for check in table.checks if check.verdict != "proved"):
        yield GAP
        yield Table(("claim", "why it is not proved"), reasons, reads_as_lines=True)
    if equalities := tuple((title(check), answer(check), _reason(check)) for check in table.comparisons):
        yield GAP
        if for_paper:
            yield say("Indices are compared on the coalitions that are not empty.")
        yield Table(("claim", "holds", "detail"), equalities, reads_as_lines=True)
    for check in checks if for_paper else ():
        if check.witness:
            yield from dividend_tables(check.witness.description, f"for {title(check)}")
    if relabelled := sorted({check.claim for check in table.checks if check.method == "symmetry"}):
        yield GAP
        yield say(f"The proofs of these axioms rely on relabelling the players: {', '.join(relabelled)}.")


def _has_condition(check: Check) -> bool:
    return check.condition is not None and check.condition != sympy.false


def _long_conditions(checks: Iterable[Check]) -> list[Value]:
    conditions = dict.fromkeys(check.condition for check in checks if _has_condition(check))
    return [each for each in conditions if len(condition_sentence(each)) > _CONDITION_IN_A_CELL]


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
        return counterexample(check.witness, check) + f" {check.note[0].upper()}{check.note[1:]}."
    return counterexample(check.witness, check) if check.witness else check.note


def uniqueness_document(result: Uniqueness, for_paper: bool = False) -> Document:
    claim = Sentence("  Shapley-Taylor is the only linear index for ", _asked(result, "obeys"))
    size = "There is no solution." if result.dimension is None else f"The solutions have dimension {result.dimension}."
    blocks: list[Block] = [
        say(Strong(result.verdict.upper() + (":" if for_paper else "")), claim),
        say(f"The axioms give {result.equations:,} equations in {result.unknowns:,} unknowns. {size}"),
        say(f"Known indices that obey these axioms: {', '.join(result.known) or 'none'}."),
    ]
    if result.differences:
        rows = tuple(
            (
                Sentence("on the unanimity game of ", Math(each.carrier)),
                index_value(each.coalition),
                Sentence("is ", with_decimal(each.value), ", not ", with_decimal(each.shapley_taylor)),
            )
            for each in result.differences[: None if for_paper else MOST_DIFFERENCES]
        )
        left_out = len(result.differences) - len(rows)
        table = Table(("game", "value", "change"), rows, left_out=left_out, reads_as_lines=True)
        blocks += [say("Another solution is Shapley-Taylor with these values changed:"), Indented((table,))]
    return Document("Uniqueness", (), (*blocks, *(meanings(result.axioms) if for_paper else ())))


def characterisation_document(found: Characterisation, for_paper: bool = False) -> Document:
    asked = Sentence("Linear indices for ", _asked(found, "obey"))
    blocks = [say(asked), *_solutions(found, for_paper), *(meanings(found.axioms) if for_paper else ())]
    return Document("Characterisation", (), tuple(blocks))


def _asked(result: Uniqueness | Characterisation, verb: str) -> Sentence:
    return with_math(f"$n={result.n}$, $k={result.order}$") + f" that {verb}: {', '.join(result.axioms) or 'no axiom'}"


def _solutions(found: Characterisation, for_paper: bool) -> Iterator[Block]:
    if found.dimension is None:
        yield say("There is none.")
        return
    rows = _by_sizes(found) or [
        (index_value(coalition), Sentence("on the unanimity game of ", Math(carrier)), value)
        for (coalition, carrier), value in found.values.items()
        if value != 0
    ]
    shown = tuple(
        (coalition, carrier, with_decimal(value))
        for coalition, carrier, value in rows[: None if for_paper else MOST_ROWS]
    )
    header = (Math("S"), Math("R"), "value")
    yield say(f"The solutions have dimension {found.dimension}." if found.dimension else "There is exactly one.")
    yield say(f"Known indices that obey these axioms: {', '.join(found.known) or 'none'}.")
    yield say(f"Axioms that each follow from the others: {', '.join(found.redundant) or 'none'}.")
    yield say(with_math("On the unanimity game of $R$, the values $I(S)$ are these, and 0 otherwise:"))
    yield Indented((Table(header, shown, left_out=len(rows) - len(shown), reads_as_lines=True),))


def _by_sizes(found: Characterisation) -> list[tuple[Sentence, Sentence, Value]]:
    """One row for each kind of pair S and R, if the solution is symmetric."""
    values: dict[tuple[int, int, int], Value] = {}
    for (coalition, carrier), value in found.values.items():
        if values.setdefault((len(coalition), len(set(coalition) - set(carrier)), len(carrier)), value) != value:
            return []
    return [
        (with_math(f"$|S| = {s}$, " + (f"{out} of them outside $R$" if out else "$S ⊆ R$")), Math(f"|R| = {r}"), value)
        for (s, out, r), value in sorted(values.items(), key=lambda item: item[0])
        if value != 0
    ]
