"""Why a user's claim holds: each statement is a sum of multiples of the premises. These are plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symbolic_st.exact.form import Form, Scalar
from symbolic_st.games.roster import Roster

RelationSign = Literal["=", ">=", "<="]


class DerivativeOf(NamedTuple):
    """δ_S F(T), in one of the claim's games."""

    game: int
    coalition: int
    at: int


@dataclass(frozen=True)
class Condition:
    """A premise: the constant plus the terms is not negative, or is zero."""

    source: str
    """The name of a class, or `premise` and a number."""
    terms: tuple[tuple[Scalar, DerivativeOf], ...]
    constant: Scalar = 0
    is_equation: bool = False


@dataclass(frozen=True)
class Statement:
    left: Form
    relation: RelationSign
    right: Form
    is_truth: bool = False
    """Only its truth is known, as 1 or 0 against 1. That is all that a relation between numbers leaves."""

    @property
    def surplus(self) -> Form:
        """What the statement says is zero, or not negative."""
        return self.right - self.left if self.relation == "<=" else self.left - self.right


@dataclass(frozen=True)
class Derivation:
    """`sign` times a statement's surplus is the sum of these multiples of conditions, and `spare`."""

    sign: int
    multiples: tuple[tuple[Scalar, Condition], ...]
    spare: Scalar


@dataclass(frozen=True)
class Proof:
    """`sst.save(report, path)` writes it as a certificate."""

    roster: Roster
    games: tuple[str, ...]
    """The names of the games. The statements are in the symbols of the generic games with those names."""
    classes: tuple[str, ...]
    premises: tuple[Condition, ...]
    """The user's own."""
    example: Mapping[int, Scalar]
    """Values of games that meet all conditions. That of T in game number g stands at g 2^n + T."""
    statements: tuple[tuple[Statement, tuple[Derivation, ...]], ...]
    """An equation that needs the premises has a derivation for each sign, and one that does not has none."""
