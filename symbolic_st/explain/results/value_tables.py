"""Tables of values: those of a game, those of an index, and an index's weights by sizes."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING

import sympy

from symbolic_st import limits
from symbolic_st.calculus.derivative import Expansion
from symbolic_st.calculus.notation import Math, with_math
from symbolic_st.errors import counted
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import LinearForm
from symbolic_st.explain.document import MOST_ROWS, DeltaSum, Document, Indented, Inline, Table, say
from symbolic_st.explain.naming import GenericValues
from symbolic_st.explain.rounding import DEFAULT_DIGITS, approximation, rounded
from symbolic_st.games.coalitions import SHOWN_MEMBERS, Player, set_text, up_to
from symbolic_st.games.game import Game

if TYPE_CHECKING:
    from symbolic_st.indices.interactions import Interactions
    from symbolic_st.theorems.weights import SizeWeights

PREVIEW_TERMS = 2**11  # In all the rows of a game or a result that prints itself.


def values_document(result: Game | Interactions, for_paper: bool = False, digits: int | None = None) -> Document:
    return _every_value(result, digits) if for_paper else _preview(result)


def _preview(result: Game | Interactions) -> Document:
    """As many values as are worth showing, and how many are left out."""
    if isinstance(result, Game):
        masks, count = up_to(result.n, result.n), 1 << result.n
    else:
        masks, count = result.masks(MOST_ROWS), result.count
    values, terms = {}, 0
    for mask in islice(masks, MOST_ROWS):
        form = result.at(mask)
        terms += len(form)
        if terms > PREVIEW_TERMS:
            break
        values[result.roster.members(mask)] = export(form)
    return table_document(repr(result)[1:-1], values, result.in_decimals, left_out=count - len(values))


def _every_value(result: Game | Interactions, digits: int | None) -> Document:
    """Every value. With `digits` the numbers are rounded, and otherwise a long one has a decimal beside it."""
    if isinstance(result, Game):
        title = say(with_math(f"The values of the game $F$ with {counted(result.n, 'player')}:"))
        count, heading, notes = 1 << result.n, "F(S)", result.notes
    else:
        which = "Some values" if result.is_partial else "The values"
        game = f"a game with {counted(result.roster.n, 'player')}"
        title = say(f"{which} of {result.index} of order {result.order}, on {game}:")
        count, heading, notes = result.count, "I(S)", ()
    instead = "Ask for a lower order, or for chosen coalitions."
    limits.require(2 * count, limits.PAPER_TERMS, "terms to typeset", instead)
    forms, terms = {}, 0
    for mask in up_to(result.n, result.n) if isinstance(result, Game) else result.masks():
        forms[mask] = result.at(mask)
        terms += len(forms[mask])
        limits.require(terms, limits.SHOWN_TERMS, "terms to show", instead)

    generic = GenericValues.in_forms(result.roster, forms.values())
    cells = [_cells(form, generic, result.in_decimals, digits) for form in forms.values()]
    width = 2 if any(decimal for _, decimal in cells) else 1
    rows = tuple(
        (_whole_set(result.roster.members(mask)), *row[:width]) for mask, row in zip(forms, cells, strict=True)
    )
    table = Table((Math("S"), Math(heading), "rounded")[: 1 + width], rows)
    blocks = (title, table, *map(say, notes), *generic.legend)
    return Document("Values", result.players, blocks)


def _cells(form: LinearForm, generic: GenericValues, in_decimals: bool, digits: int | None) -> tuple[Inline, Inline]:
    """The value, and any decimal beside it."""
    if form.symbols:
        return generic.written(form, in_decimals), ""
    value = export(form)
    exact, decimal = Math(value, in_decimals=in_decimals), approximation(value, digits, in_decimals)
    if decimal and digits:
        return Math(str(rounded(value, digits))), ""
    return exact, Math(f"≈ {decimal}") if decimal else ""


def _whole_set(members: tuple[Player, ...]) -> str:
    return Math(members) if len(members) <= SHOWN_MEMBERS else "{" + ", ".join(map(str, members)) + "}"


def table_document(
    title: str,
    values: Mapping[tuple[Player, ...], Value],
    in_decimals: bool,
    digits: int | None = None,
    left_out: int = 0,
) -> Document:
    """A table of these values. If one needs a decimal beside it, all get one."""
    columns: dict[Inline, list[Inline]] = {"coalition": [set_text(coalition) for coalition in values]}
    if any(approximation(value, digits, in_decimals) for value in values.values()):
        columns["decimal"] = [approximation(value, digits or DEFAULT_DIGITS) or "" for value in values.values()]
    columns["exact"] = [Math(value, in_decimals=in_decimals) for value in values.values()]
    rows = tuple(zip(*columns.values(), strict=True))
    return Document("Values", (), (say(title), Table(tuple(columns), rows, left_out=left_out)))


def expansions_document(
    title: str, values: Mapping[tuple[Player, ...], Expansion], players: tuple[Player, ...]
) -> Document:
    """Values on the generic game, in δ notation."""
    rows = tuple((set_text(coalition), DeltaSum(terms, players)) for coalition, terms in values.items())
    return Document("Values", players, (say(title), Table(("coalition", "exact"), rows)))


def weights_document(weights: SizeWeights, for_paper: bool = False) -> Document:
    if for_paper:
        count = len(weights.moebius) + len(weights.derivative)
        limits.require(2 * count, limits.PAPER_TERMS, "terms to typeset", "Ask for a lower order, or fewer players.")
    sentence = "The weight in $I(S)$ of the {0}, where ${1}$ {2} $S$, by the sizes $s$ of $S$ and ${3}$ of ${1}$:"
    table = _formulas_table if weights.n == "all" else _weights_table
    sizes = f"every $n$, $k={weights.order}$" if weights.n == "all" else f"$n={weights.n}$, $k={weights.order}$"
    blocks = (
        say(f"Weights of {weights.index} for ", with_math(sizes)),
        say(with_math(sentence.format("dividend $δ_R F(∅)$", "R", "contains", "r"))),
        Indented((table(weights.moebius, "r", for_paper),)),
        say(with_math(sentence.format("derivative $δ_S F(T)$", "T", "is outside", "t"))),
        Indented((table(weights.derivative, "t", for_paper),)),
    )
    return Document("Weights", (), blocks)


def _formulas_table(weights: Mapping[int, Value], letter: str, is_whole: bool) -> Table:
    """A row for each size of S that has a formula, and for each exception to that."""
    rows: list[tuple[Inline, ...]] = []
    for size, formula in weights.items():
        *exceptions, (otherwise, _) = formula.args if formula.is_Piecewise else [(formula, sympy.true)]
        for value, condition in exceptions:
            places = (str(equation.rhs) for equation in sorted(condition.atoms(sympy.Eq), key=lambda each: each.rhs))
            rows.append((Math(f"s={size}"), Math(f"{letter}={','.join(places)}"), Math(value)))
        rows.append((Math(f"s={size}"), "otherwise" if exceptions else "", Math(otherwise)))
    return Table(("", "", "weight"), tuple(rows))


def _weights_table(weights: Mapping[tuple[int, int], Value], letter: str, is_whole: bool) -> Table:
    """A column for each size of S, and a row for each size of the other coalition."""
    sizes, others = (sorted(set(each)) for each in zip(*weights, strict=True))
    shown = others if is_whole else others[:MOST_ROWS]

    def row(other: int) -> tuple[Inline, ...]:
        cells = (Math(weights[size, other]) if (size, other) in weights else "" for size in sizes)
        return Math(f"{letter}={other}"), *cells

    header: tuple[Inline, ...] = ("", *(Math(f"s={size}") for size in sizes))
    return Table(header, tuple(map(row, shown)), left_out=len(others) - len(shown))
