"""What HTML, Markdown and LaTeX do alike before they write a document: values and derivatives become formulas.

What is left is a flat run of headings, paragraphs, equations, tables, figures and code.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import sympy

from symbolic_st import limits
from symbolic_st.calculus.derivative import Expansion
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import (
    Block,
    Calculation,
    DeltaSum,
    Document,
    ExactValue,
    Gap,
    Indented,
    Inline,
    NextLine,
    Paragraph,
    Phrase,
    Rounded,
    SideBySide,
    Strong,
    Table,
    Unfolding,
    equation,
    say,
)
from symbolic_st.explain.exact_formulas import decimal_formula, value_formula, whole_sum
from symbolic_st.explain.naming import Naming
from symbolic_st.explain.notation import DEFAULT_DIGITS, approximation, value_text
from symbolic_st.explain.render.mathematics import is_rounded
from symbolic_st.explain.render.phrases import NotationFinder
from symbolic_st.games.coalitions import mask_of

_RELATIONS = (" = ", " ≠ ", " ≤ ", " ≥ ", " < ", " > ", " ≈ ", "≈ ")


def typeset(document: Document) -> Document:
    setting = _PaperSetting(document) if document.for_paper else _Setting(document)
    blocks = [*setting.blocks(document.blocks), *setting.explanations()]
    if setting.names_players and setting.naming.legend:
        blocks.append(Table(document.words.headings("legend.headings"), tuple(setting.naming.legend)))
    return replace(document, players=setting.naming.players, blocks=tuple(blocks))


class _Setting:
    most_comparisons: int | None = limits.Shown.COMPARISONS

    def __init__(self, document: Document) -> None:
        self.naming = Naming(document.players, ())
        self.names_players = False
        """Whether a formula that was made here speaks of the players, so that their short names need a legend."""
        self._positions = {player: position for position, player in enumerate(document.players)}

    def blocks(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            match block:
                case Gap():
                    pass
                case Indented(inner):
                    yield from self.blocks(inner)
                case Paragraph(parts):
                    yield say(*map(self._inline, parts))
                case Table():
                    header, *cells = (tuple(map(self._inline, row)) for row in (block.header, *block.rows))
                    yield replace(block, header=header, rows=tuple(cells), details=())
                    for detail in block.details:
                        yield from self.blocks([say(Strong(detail.title)), *detail.blocks])
                case SideBySide((left, right), rows):
                    header, shown = ("", Phrase((left,)), "", Phrase((right,))), rows[: self.most_comparisons]
                    yield from self.blocks([Table(header, shown, left_out=len(rows) - len(shown))])
                case Unfolding():
                    yield from self._unfolding(block)
                case _:
                    yield block

    def explanations(self) -> Iterator[Block]:
        """Of the notation in the blocks so far."""
        return iter(())

    def _inline(self, part: Inline) -> Inline:
        if isinstance(part, DeltaSum):
            return m.add(m.times(m.Number(weight), delta) for weight, delta in self._terms(part.terms))
        if isinstance(part, Phrase):
            return str(part)
        if isinstance(part, ExactValue):
            formula = _formula(part.value, part.in_decimals)
            return str(part) if formula is None or is_rounded(formula) else formula
        return part

    def _terms(self, expansion: Expansion) -> Iterator[tuple[Scalar, m.Formula]]:
        self.names_players = True
        for term in expansion:
            coalition = mask_of(self._positions[player] for player in term.coalition)
            at = mask_of(self._positions[player] for player in term.at)
            yield scalar(term.weight), m.Delta(coalition, at)

    def _unfolding(self, block: Unfolding) -> Iterator[Block]:
        """One side for each level of the tree."""
        sides = [
            m.add((m.times(m.Number(sign), delta) for sign, delta in self._terms(level)), limits.Shown.TRACE_TERMS)
            for level in block.levels()
        ]
        if block.value is None:
            yield equation(*sides)
        elif (formula := _formula(block.value, block.in_decimals)) is not None:
            yield equation(*sides, formula)
        else:
            yield equation(*sides)
            yield say(f"Its value is {value_text(block.value, block.digits, block.in_decimals)}.")


class _PaperSetting(_Setting):
    """Nothing is cut or rounded, and so a document that is too long is refused."""

    most_comparisons = None

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._notation = NotationFinder(document.names)
        self._term_count = 0
        self._game_with_derivatives: str | None = None

    def blocks(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in super().blocks(blocks):
            if isinstance(block, Calculation):
                self._take_note((block.start, *(next_line.formula for next_line in block.next_lines)))
            yield block

    def explanations(self) -> Iterator[Block]:
        if game := self._game_with_derivatives:
            coalition, at = m.Lettered(1, "S"), m.Lettered(2, "T")
            definition = m.Written((m.Delta(coalition, at, game), "=", m.AlternatingSum(coalition, at, game)))
            yield say("Here ", definition, " is the discrete derivative.")

    def _inline(self, part: Inline) -> Inline:
        match part:
            case Phrase(parts):
                found = (self._notation.parts(each) if isinstance(each, str) else [each] for each in parts)
                return Phrase(_joined(self._inline(each) for some in found for each in some if each != ""))
            case DeltaSum(terms):
                part = whole_sum(self._terms(terms))
            case ExactValue(value) if isinstance(value, sympy.CRootOf) and value.is_real:
                near = str(value.evalf(DEFAULT_DIGITS))
                return self._inline(Phrase(("the root of ", ExactValue(value.expr), " near ", Rounded(near))))
            case ExactValue(value, in_decimals):
                part = value_formula(value, in_decimals) or str(part)
            case Rounded(numeral):
                part = decimal_formula(numeral)
        self._take_note(part)
        return part

    def _take_note(self, formulas: object) -> None:
        for node in m.nodes(formulas):
            self._term_count += len(node.terms) - 1 if isinstance(node, m.Sum) else node is formulas
            if isinstance(node, m.Delta):
                self.names_players = True
                if node.coalition:
                    self._game_with_derivatives = self._game_with_derivatives or node.game
        self._term_count += len(formulas) if isinstance(formulas, tuple) else 0
        instead = "Take fewer players or claims. `save` and --json have no such limit."
        limits.require(self._term_count, limits.PAPER_TERMS, "terms to typeset", instead)

    def _unfolding(self, block: Unfolding) -> Iterator[Block]:
        """One line for each level of the tree, and then the game's values in place of the leaves."""
        levels = block.levels()
        start, *sides = (whole_sum(self._terms(level)) for level in levels)
        value = None if block.value is None else value_formula(block.value, block.in_decimals)
        if value is not None:
            leaves = [value_formula(leaf, block.in_decimals) for leaf in block.leaf_values]
            if len(leaves) > 1 and all(leaves):
                sides.append(
                    m.Sum(tuple((int(t.weight), leaf) for t, leaf in zip(levels[-1], leaves, strict=True) if leaf))
                )
            sides.append(value)
        next_lines = [NextLine("=", side) for side in sides or [start]]
        if (
            block.value is not None
            and value
            and (decimal := approximation(block.value, block.digits, block.in_decimals))
        ):
            next_lines.append(NextLine("≈", decimal_formula(decimal)))
        yield say("The derivative is taken apart, one player at a time:")
        yield Calculation(start, tuple(next_lines))
        if block.value is not None and value is None:
            yield say(f"Its value is {value_text(block.value, block.digits, block.in_decimals)}.")


def _joined(parts: Iterable[Inline]) -> tuple[Inline, ...]:
    """Two formulas with only a relation between them become one, and so do a relation and a formula."""
    result: list[Inline] = []
    for part in parts:
        if isinstance(part, m.Formula) and result and result[-1] in _RELATIONS:
            relation = str(result[-1])
            before = result[-2] if len(result) > 1 else None
            if isinstance(before, m.Formula):
                result[-2:] = [m.Written((before, relation.strip(), part))]
                continue
            if before is None:
                result[-1:] = [m.Written((relation.strip(), part))]
                continue
        result += part.parts if isinstance(part, Phrase) else [part]
    return tuple(result)


def _formula(value: Value, in_decimals: bool) -> m.Formula | None:
    """None if it cannot be typeset, or if one of its symbols would have to be renamed."""
    naming = Naming((), value.free_symbols, in_decimals=in_decimals)
    if naming.legend or not all(symbol.name.isalnum() for symbol in value.free_symbols):
        return None
    try:
        return naming.value(value)
    except InputError:
        return None
