"""Games and the values of an index."""

from collections.abc import Mapping
from decimal import Decimal
from itertools import islice

from symbolic_st import limits
from symbolic_st.calculus.derivative import Expansion
from symbolic_st.errors import counted
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import Form
from symbolic_st.explain.document import DeltaSum, Document, ExactValue, Inline, Rounded, Table, phrase, say, tell
from symbolic_st.explain.generic_values import GenericValues
from symbolic_st.explain.notation import DEFAULT_DIGITS, approximation
from symbolic_st.explain.results.sentences import renamed_games
from symbolic_st.games.coalitions import Player, set_text, up_to
from symbolic_st.games.game import Game
from symbolic_st.indices.interactions import Interactions


def preview_document(result: Game | Interactions) -> Document:
    """As many values as are worth showing, and how many are left out."""
    if isinstance(result, Game):
        masks, count = up_to(result.n, result.n), 1 << result.n
    else:
        masks, count = result.masks(limits.Shown.ROWS), result.count
    values, terms = {}, 0
    for mask in islice(masks, limits.Shown.ROWS):
        form = result.at(mask)
        terms += len(form)
        if terms > limits.Shown.PREVIEW_TERMS:
            break
        values[result.roster.members(mask)] = export(form)
    return table_document(repr(result)[1:-1], values, result.in_decimals, left_out=count - len(values))


def paper_document(result: Game | Interactions, digits: int | None = None) -> Document:
    """Every value. With `digits` the numbers are rounded, and otherwise a long one has a decimal beside it."""
    if isinstance(result, Game):
        title = tell(f"The values of the game F with {counted(result.n, 'player')}:")
        count, heading, notes = 1 << result.n, "F(S)", result.notes
    else:
        which = "Some values" if result.is_partial else "The values"
        game = f"a game with {counted(result.roster.n, 'player')}"
        title = tell(f"{which} of ", result.index, f" of order {result.order}, on {game}:")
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
        (phrase(_whole_set(result.roster.members(mask))), *row[:width]) for mask, row in zip(forms, cells, strict=True)
    )
    table = Table((phrase("S"), phrase(heading), "rounded")[: 1 + width], rows)
    blocks = (title, table, *map(say, notes), *renamed_games(generic))
    names = (result.index,) if isinstance(result, Interactions) else ()
    return Document("Values", result.players, blocks, names=(*names, *map(str, result.players)))


def _cells(form: Form, generic: GenericValues, in_decimals: bool, digits: int | None) -> tuple[Inline, Inline]:
    """The value, and any decimal beside it."""
    if form.symbols:
        return generic.written(form, in_decimals), ""
    value = export(form)
    decimal = approximation(value, digits, in_decimals)
    if decimal is None:
        return ExactValue(value, in_decimals), ""
    if digits is None:
        return ExactValue(value, in_decimals), phrase("≈ ", Rounded(decimal))
    is_exact = form.rational is not None and Decimal(decimal) == form.rational
    return Rounded(decimal) if is_exact else phrase("≈ ", Rounded(decimal)), ""


def _whole_set(members: tuple[Player, ...]) -> str:
    return "{" + ", ".join(map(str, members)) + "}" if members else "∅"


def table_document(
    title: str,
    values: Mapping[tuple[Player, ...], Value],
    in_decimals: bool,
    digits: int | None = None,
    left_out: int = 0,
) -> Document:
    """If one value needs a decimal beside it, all get one."""
    columns: dict[Inline, list[Inline]] = {"coalition": [set_text(coalition) for coalition in values]}
    if any(approximation(value, digits, in_decimals) for value in values.values()):
        columns["decimal"] = [approximation(value, digits or DEFAULT_DIGITS) or "" for value in values.values()]
    columns["exact"] = [ExactValue(value, in_decimals) for value in values.values()]
    rows = tuple(zip(*columns.values(), strict=True))
    return Document("Values", (), (say(title), Table(tuple(columns), rows, left_out=left_out)))


def expansions_document(
    title: str, values: Mapping[tuple[Player, ...], Expansion], players: tuple[Player, ...]
) -> Document:
    """Values on the generic game, in δ notation."""
    rows = tuple((set_text(coalition), DeltaSum(terms, players)) for coalition, terms in values.items())
    return Document("Values", players, (say(title), Table(("coalition", "exact"), rows)))
