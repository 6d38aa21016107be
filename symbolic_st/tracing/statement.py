"""What a user's function says, in the user's own terms: SV(1) + SV(2) + SV(3) = F(N) - F(∅)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, cast

import sympy

from symbolic_st.calculus.notation import subscript
from symbolic_st.exact.form import UNIT, LinearForm, Term
from symbolic_st.exact.observer import Label, Unknown
from symbolic_st.exact.text import exact_text, printable
from symbolic_st.exact.zero import Sign
from symbolic_st.games.coalitions import Roster, set_text, up_to
from symbolic_st.tracing.formulas import Compound, Expression, Formula, Relation, members, relations
from symbolic_st.tracing.functions import TracedGame
from symbolic_st.tracing.values import SHOWN_SIZE

_STATEMENT_CHARACTERS = 240  # Of a statement at a prompt.
SIGNS: dict[Sign, str] = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">=": "≥", ">": ">"}


class Exponent(NamedTuple):
    value: LinearForm


Piece = str | Label | LinearForm | Exponent
"""A sign or a word with the spaces around it, a named value, a value that does not depend on the games, or the
exponent of the piece before. A terminal and a paper get the same pieces."""


@dataclass(frozen=True)
class Notation:
    """How the formulas about some games are written."""

    roster: Roster
    games: tuple[str, ...]
    extremes: Mapping[Term, Expression]

    @cached_property
    def values(self) -> dict[Term, Label]:
        """The unknown of each value of each game, with the smaller coalitions first."""
        games, n = (TracedGame(self.roster, name) for name in self.games), self.roster.n
        return {game.at(at).expression(): game.label(0, at) for game in games for at in up_to(n, n)}

    def formula(self, formula: Formula, is_inner: bool = False) -> Iterator[Piece]:
        match formula:
            case Relation(left, sign, right):
                yield from self.expression(left)
                yield f" {SIGNS[sign]} "
                yield from self.expression(right)
            case Compound(word, ()):
                yield {"and": "true", "or": "false"}.get(word, "…")
            case Compound(_, (part,)):
                yield from self.formula(part, is_inner)
            case _ if is_inner:
                yield from _enclosed(self.formula(formula))
            case Compound("if", (condition, then, otherwise)):
                for text, part in (("if ", condition), (" then ", then), (" else ", otherwise)):
                    yield text
                    yield from self.formula(part, is_inner=True)
            case Compound(word, parts):
                previous = None
                for part, following in zip(parts, [*parts[1:], None], strict=True):
                    if word == "and" and isinstance(part, Relation) and _continues(previous, part):
                        yield from (f" {SIGNS[part.sign]} ", *self.expression(part.right))
                    else:
                        if word == "and" and isinstance(part, Relation) and _continues(_turned(part), following):
                            part = _turned(part)  # Python hands `0 <= x` over as `x >= 0`.
                        yield from [] if previous is None else [" exactly if " if word == "iff" else f" {word} "]
                        yield from self.formula(part, is_inner=True)
                    previous = part

    def expression(self, expression: Expression) -> Iterator[Piece]:
        match expression.operator, expression.operands:
            case "+", terms:
                yield from _sum(map(self.expression, terms))
            case "-", (operand,):
                pieces = list(self.expression(operand) if operand.operator in ("*", "/") else self._factor(operand))
                yield "-"
                yield from _enclosed(pieces) if self.piece_text(pieces[0]).startswith("-") else pieces
            case "*", factors:
                first, *others = sorted(factors, key=lambda factor: factor.is_of_a_game)
                yield from self.expression(first) if _is_a_number(first) else self._factor(first)
                for factor in others:
                    yield " · " if _is_a_number(factor) else " "
                    yield from self._factor(factor)
            case "/", (numerator, denominator):
                yield from self.expression(numerator) if numerator.operator == "*" else self._factor(numerator)
                yield "/"
                yield from self._factor(denominator, is_whole=True)
            case "^", (base, exponent):
                yield from self._factor(base, is_whole=True)
                yield Exponent(exponent.form)
            case "abs", (operand,):
                yield from _enclosed(self.expression(operand), "|", "|")
            case "max" | "min" as name, (first, *others):
                listed = (piece for operand in others for piece in (", ", *self.expression(operand)))
                yield from (name, *_enclosed([*self.expression(first), *listed]))
            case _:
                yield from [expression.label] if expression.label else self._written_out(expression.form)

    def definitions(self, formulas: Iterable[Formula]) -> Iterator[list[Piece]]:
        """Of each abs, max and min that goes by its name in these formulas, as it holds another."""
        sides = [side for formula in formulas for each in relations(formula) for side in (each.left, each.right)]
        for unknown in self.extremes_in(sides):
            if self._is_nested(unknown):
                yield [unknown.name, " = ", *self.expression(self.extremes[unknown])]

    def extremes_in(self, expressions: Iterable[Expression]) -> list[Term]:
        """Those within them too, each after those that it holds."""
        if not self.extremes:
            return []
        found = _symbols(expressions)
        for unknown in reversed(list(self.extremes)):
            found |= _symbols(self.extremes[unknown].operands) if unknown in found else set()
        return [unknown for unknown in self.extremes if unknown in found]

    def text(self, pieces: Iterable[Piece]) -> str:
        """Shortened if it is long: a relation on both sides of its sign."""
        texts, room = list(map(self.piece_text, pieces)), _STATEMENT_CHARACTERS
        signs = [place for place, text in enumerate(texts) if text.strip() in SIGNS.values()]
        if len(signs) == 1 and sum(map(len, texts)) > room:
            left, sign, right = texts[: signs[0]], texts[signs[0]], texts[signs[0] + 1 :]
            return _shortened(left, room // 2) + sign + _shortened(right, room // 2)
        return _shortened(texts, room)

    def piece_text(self, piece: Piece) -> str:
        match piece:
            case Exponent(exponent):
                text = self.piece_text(exponent)
                return f"^{text}" if text.isalnum() else f"^({text})"
            case LinearForm():
                return printable(exact_text(piece.expression()))
            case Label(game, "", coalition, at):
                place = "N" if self.is_everyone(piece) else set_text(at)
                value = f"{game}({place})" if game.isidentifier() else f"({game})({place})"
                return printable(
                    f"δ_{subscript(coalition, (*self.roster.labels, *coalition), braces=True)} {value}"
                    if coalition
                    else value
                )
            case Label(game, function, coalition, _, order):
                name = function if order is None else f"{function}_{order}"
                of = "" if self.games == (game,) else f"{game}; "
                return printable(f"{name}({of}{', '.join(map(str, coalition)) or '∅'})")
        return str(piece)

    def is_everyone(self, label: Label) -> bool:
        return label.at == self.roster.labels and len(label.at) > 1

    def _factor(self, expression: Expression, is_whole: bool = False) -> Iterator[Piece]:
        """In brackets, unless it is one word. A base or a divisor `is_whole`, and so cannot be a product either."""
        pieces = list(self.expression(expression))
        if len(pieces) == 1 and isinstance(pieces[0], LinearForm):
            is_bare = not re.search(r"[ /*-]" if is_whole else "[ /-]", self.piece_text(pieces[0]))
        else:
            is_bare = len(pieces) == 1 or (not expression.operator and expression.form.expression() in self.extremes)
            is_bare |= expression.operator == "^" and not is_whole
        return iter(pieces) if is_bare else _enclosed(pieces)

    def _written_out(self, form: LinearForm) -> Iterator[Piece]:
        def rank(term: Term) -> tuple[int, object]:
            if term in self._ranks:
                return self._ranks[term], ()
            return len(self._ranks) + (not term.has(Unknown)) + (term == UNIT), sympy.default_sort_key(term)

        terms = ((term, form.coefficients[term]) for term in sorted(form.coefficients, key=rank))
        parts = [["-", *self._term(term, -c)] if c < 0 else list(self._term(term, c)) for term, c in terms]
        return _sum(parts or [[form]])

    def _term(self, term: Term, coefficient: object) -> Iterator[Piece]:
        rest, of_games = (UNIT, term) if term in self.values else term.as_independent(Unknown, as_Add=False)
        number = LinearForm({rest: coefficient})  # type: ignore[dict-item]
        pieces: list[Piece] = [] if number.rational == 1 and of_games != UNIT else [" ", number]
        for factor in sympy.Mul.make_args(of_games) if of_games != UNIT else ():
            base, exponent = factor.as_base_exp()
            if base in self.extremes and not self._is_nested(base):
                named = self.extremes[base]
                pieces += [" ", *(self._factor(named.operands[0]) if named.operator == "+" else self.expression(named))]
            else:
                pieces += [" ", self.values.get(base) or str(getattr(base, "name", base))]
            pieces += [Exponent(LinearForm({UNIT: int(exponent)}))] if exponent != 1 else []
        return iter(pieces[1:])

    def _is_nested(self, unknown: Term) -> bool:
        return bool(_symbols(self.extremes[unknown].operands) & self.extremes.keys())

    @cached_property
    def _ranks(self) -> dict[Term, int]:
        return {term: rank for rank, term in enumerate(self.values)}


@dataclass(frozen=True, repr=False)
class Statement:
    """What a verdict is about. `str` gives it in one line, which is shortened if it is long."""

    formula: Formula
    premises: tuple[Formula, ...]
    """The user's own, as far as they could be traced."""
    divisors: tuple[LinearForm, ...]
    """It says nothing of parameters at which one of these is zero."""
    notation: Notation

    @property
    def parts(self) -> list[Formula]:
        """Each is proved by itself."""
        return list(members("and", self.formula))

    def provisos(self) -> list[list[Piece]]:
        poles: list[list[Piece]] = [[divisor, " ≠ ", LinearForm.of(0)] for divisor in self.divisors]
        return [*self.notation.definitions([self.formula, *self.premises]), *poles]

    def __str__(self) -> str:
        text = self.notation.text(islice(self.notation.formula(self.formula), SHOWN_SIZE))
        provisos = [piece for proviso in self.provisos() for piece in (" and ", *proviso)]
        return f"{text}, where {self.notation.text(provisos[1:])}" if provisos else text

    __repr__ = __str__


def _symbols(expressions: Iterable[Expression]) -> set[Term]:
    return {symbol for each in expressions for part in each.parts() for symbol in part.form.symbols}


def _is_a_number(expression: Expression) -> bool:
    return not (expression.label or expression.operator) and expression.form.rational is not None


def _turned(relation: Relation) -> Relation:
    sign = relation.sign.translate(str.maketrans("<>", "><"))
    return Relation(relation.right, cast(Sign, sign), relation.left)


def _continues(first: Formula | None, second: Formula | None) -> bool:
    """As in 0 ≤ x ≤ 1."""
    if not isinstance(first, Relation) or not isinstance(second, Relation):
        return False
    return first.right is second.left and first.right.is_of_a_game and first.sign[0] == second.sign[0] in "<>"


def _enclosed(pieces: Iterable[Piece], start: str = "(", end: str = ")") -> Iterator[Piece]:
    yield start
    yield from pieces
    yield end


def _sum(terms: Iterable[Iterable[Piece]]) -> Iterator[Piece]:
    for place, (first, *rest) in enumerate(terms):
        if place:
            yield " - " if first == "-" else " + "
        yield from rest if place and first == "-" else (first, *rest)


def _shortened(texts: Sequence[str], room: int) -> str:
    """It is cut after a sign or a word."""
    if sum(map(len, texts)) <= room:
        return "".join(texts)
    kept = length = 0
    for place, text in enumerate(texts, 1):
        if (length := length + len(text)) > room:
            break
        kept = place if text.endswith(" ") and text != " " else kept
    return ("".join(texts[:kept]) or "".join(texts)[:room]) + "…"
