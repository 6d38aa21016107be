"""What a trace yields: expressions in the user's own terms, and formulas that relate them. These are plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.observer import Label
from symbolic_st.exact.zero import Sign, holds

Operator = Literal["", "+", "-", "*", "/", "^", "abs", "max", "min"]

OPPOSITE: dict[Sign, Sign] = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Expression:
    """A value, and how the function got it: by a name, by an operation, or in neither way, and then it is written out.

    The operator - has one operand. Each abs, max and min is an unknown of its own, which `Names` defines.
    """

    form: LinearForm
    label: Label | None = field(default=None, compare=False)
    operator: Operator = field(default="", compare=False)
    operands: tuple[Expression, ...] = field(default=(), compare=False)
    is_of_a_game: bool = field(default=False, compare=False)
    depth: int = field(default=0, compare=False)
    size: int = field(default=1, compare=False)

    def parts(self) -> Iterator[Expression]:
        yield self
        for operand in self.operands:
            yield from operand.parts()


@dataclass(frozen=True)
class Relation:
    left: Expression
    sign: Sign
    right: Expression
    key: str = field(default="", compare=False)
    """That of the two values, if the function returned two mappings."""

    @cached_property
    def surplus(self) -> LinearForm:
        """The larger side less the smaller. For = and !=, the left side less the right."""
        return self.right.form - self.left.form if self.sign in ("<", "<=") else self.left.form - self.right.form


@dataclass(frozen=True)
class Compound:
    """The parts of `if` are a condition, what holds if it does, and what holds otherwise."""

    word: Literal["and", "or", "iff", "if", "unexplored"]
    parts: tuple[Formula, ...] = ()


Formula = Relation | Compound

TRUE, FALSE = Compound("and"), Compound("or")
UNEXPLORED = Compound("unexplored")
"""Stands for the cases that are past the limit."""


def negation(formula: Formula) -> Formula:
    match formula:
        case Relation():
            return replace(formula, sign=OPPOSITE[formula.sign])
        case Compound("and" | "or" as word, parts):
            return Compound("or" if word == "and" else "and", tuple(map(negation, parts)))
        case Compound(word, parts):
            return Compound(word, (*parts[:1], *map(negation, parts[1:])))


def joined(word: Literal["and", "or"], formulas: Iterable[Formula]) -> Formula:
    parts = [part for formula in formulas for part in members(word, formula)]
    return parts[0] if len(parts) == 1 else Compound(word, tuple(parts))


def members(word: Literal["and", "or"], formula: Formula) -> Iterator[Formula]:
    """The formulas that the word joins in this one, however they are grouped."""
    if isinstance(formula, Compound) and formula.word == word:
        for part in formula.parts:
            yield from members(word, part)
    else:
        yield formula


def conditional(condition: Formula, then: Formula, otherwise: Formula) -> Formula:
    """`if`, or the `and` or `or` from which Python made it."""
    if otherwise == FALSE:
        return joined("and", [condition, then])
    if then == FALSE:
        return joined("and", [negation(condition), otherwise])
    if then == TRUE:
        return joined("or", [condition, negation(condition) if otherwise == TRUE else otherwise])
    return Compound("if", (condition, then, otherwise))


def relations(formula: Formula) -> Iterator[Relation]:
    if isinstance(formula, Relation):
        yield formula
    else:
        for part in formula.parts:
            yield from relations(part)


def depth(formula: Formula) -> int:
    return 1 + max(map(depth, formula.parts), default=0) if isinstance(formula, Compound) else 0


def with_values(formula: Formula, value: Callable[[LinearForm], LinearForm]) -> Formula:
    """The same formula, about the values that its sides come to."""
    if isinstance(formula, Compound):
        return Compound(formula.word, tuple(with_values(part, value) for part in formula.parts))
    return replace(formula, left=Expression(value(formula.left.form)), right=Expression(value(formula.right.form)))


def truth(formula: Formula) -> bool | None:
    """None if that cannot be told. Sides with symbols are equal if they are so for all values of the symbols."""
    match formula:
        case Relation(left, sign, right):
            return holds(left.form, sign, right.form)
        case Compound("and" | "or" as word, parts):
            truths, decisive = set(map(truth, parts)), word == "or"
            return decisive if decisive in truths else None if None in truths else not decisive
        case Compound("iff", (first, second)):
            one, other = truth(first), truth(second)
            return None if None in (one, other) else one == other
        case Compound("if", (condition, then, otherwise)) if (is_met := truth(condition)) is not None:
            return truth(then if is_met else otherwise)
    return None


def constant_truth(formula: Formula) -> bool | None:
    """The truth value that a formula has whatever its symbols stand for, if that is plain to see."""
    return None if any(each.surplus.symbols for each in relations(formula)) else truth(formula)


def reason_for_failure(formula: Formula) -> Formula:
    """The smallest part of a false formula that makes it false."""
    match formula:
        case Compound("and", parts):
            return reason_for_failure(next(part for part in parts if truth(part) is False))
        case Compound("if", (condition, then, otherwise)):
            return reason_for_failure(then if truth(condition) else otherwise)
    return formula
