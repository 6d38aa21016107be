"""A formula in place of a model. It predicts by substituting a row's values for its variables."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import sympy

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, form_at
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.games.models.inputs import as_matrix, as_records, read_inputs
from symbolic_st.games.models.mixing import ModelRows
from symbolic_st.games.roster import sorted_labels


def formula_model(
    formula: object, x: Any, background: Any, floats: Floats
) -> tuple[Callable[[Array], Array], ModelRows]:
    """A `predict` that substitutes, and its rows. If x is a list, the variables are all symbols, sorted by name."""
    expression = form_at("the formula", formula, floats).expression()
    symbols = {symbol.name: symbol for symbol in expression.free_symbols}
    x, background = as_records("x", x), as_records("background", background)
    if isinstance(x, list) and len(x) == 1 and isinstance(x[0], Mapping):
        x = x[0]
    names = [str(name) for name in (x if isinstance(x, Mapping) else sorted_labels(symbols))]

    point = as_matrix("x", _in_sequence(x, names), of_objects=True)
    if point.shape[1] != len(names):
        raise InputError(
            f"The formula has the symbols {brief(names)}. Give x as {{variable: value}}, for the variables."
        )
    if not hasattr(background, "shape"):
        rows = background if isinstance(background, Sequence) else [background]
        background = [_in_sequence(row, names) for row in rows]
    point, others = read_inputs(point, as_matrix("background", background, of_objects=True)).parts

    cells = (form_at("x or the background", cell, floats).expression() for cell in [*others.flat, *point.flat])
    pool = object_array(cells).reshape(-1, len(names))
    variables = [symbols.get(name, sympy.Symbol(name)) for name in names]
    return partial(_substitute, expression, variables), ModelRows(list(names), pool)


def _in_sequence(row: Any, names: list[str]) -> Any:
    """The values of a mapping in the sequence of the names. Any other row is in that sequence already."""
    if not isinstance(row, Mapping):
        return row
    by_name = {str(name): value for name, value in row.items()}
    if by_name.keys() != set(names):
        raise InputError(f"A background row has the variables {brief(list(by_name))}, and x has {brief(names)}.")
    return [by_name[name] for name in names]


def _substitute(expression: sympy.Expr, variables: list[sympy.Symbol], rows: Array) -> Array:
    return object_array(expression.xreplace(dict(zip(variables, row, strict=True))) for row in rows)
