"""The column names that a fitted model keeps, against those of its input. LightGBM itself would not look at them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from symbolic_st.errors import InputError, brief
from symbolic_st.games.data import read_table, wrapped
from symbolic_st.models import frames
from symbolic_st.models.inputs import Inputs


def own_names(model: Any) -> list[Any] | None:
    """None if the model was fitted without names, or is of no kind that we know."""
    is_lightgbm_booster = _is_lightgbm(model) and hasattr(model, "feature_name")
    names = model.feature_name() if is_lightgbm_booster else getattr(model, "feature_names_in_", None)
    if names is None and type(model).__module__.startswith("xgboost"):
        names = getattr(model, "feature_names", None)
    if names is None or list(names) == [f"Column_{i}" for i in range(len(names))]:
        return None
    return list(names)


def require_names(given: Sequence[Any], own: Sequence[Any]) -> None:
    for position, (name, expected) in enumerate(zip(*_spelled_alike(given, own), strict=True)):
        if name != expected:
            raise InputError(
                f"Column {position} is {brief(given[position])}, but in the model it is {brief(str(own[position]))}."
            )


def require_readable_by_lightgbm(inputs: Inputs) -> None:
    """Given any other column of polars or pyarrow, LightGBM can end the whole process."""
    import narwhals

    for part in inputs.parts:
        if part.is_frame and not part.is_pandas:
            for name, dtype in wrapped(part.source).schema.items():
                if not (dtype.is_integer() or dtype.is_float() or dtype == narwhals.Boolean):
                    raise InputError(f"Column {brief(name)} is {dtype}. Outside pandas, LightGBM takes only numbers.")


def by_name(predict: Callable[[Any], Any], inputs: Inputs) -> Callable[[Any], Any]:
    """If `predict` is a fitted model's method, it gets the columns in the sequence in which it was fitted."""
    method: Any = predict
    while isinstance(method, partial):
        method = method.func
    model = getattr(method, "__self__", None)
    if _is_lightgbm(model):
        require_readable_by_lightgbm(inputs)
    own = own_names(model)
    if own is None or inputs.names is None:
        return predict
    given, expected = _spelled_alike(inputs.names, own)
    if given == expected:
        return predict
    if sorted(given) == sorted(expected):
        return partial(_in_sequence, predict, [given.index(name) for name in expected])
    if len(own) != inputs.width:
        return partial(_with_other_columns, predict, inputs.names, own)
    if inputs.names != list(range(inputs.width)):  # These are pandas' positions, and no names.
        require_names(inputs.names, own)
    return predict


def _spelled_alike(given: Sequence[Any], own: Sequence[Any]) -> tuple[list[str], list[str]]:
    """XGBoost joins the levels of a MultiIndex with spaces, and LightGBM stores a space as "_"."""
    expected, texts = [str(name) for name in own], []
    for name in given:
        spellings = [str(name), " ".join(map(str, name)) if isinstance(name, tuple) else str(name)]
        texts.append(next((text for text in spellings if text in expected), str(name).replace(" ", "_")))
    return texts, expected


def _is_lightgbm(model: Any) -> bool:
    return any(kind.__module__.startswith("lightgbm.") for kind in type(model).__mro__)


def _in_sequence(predict: Callable[[Any], Any], positions: list[int], rows: Any) -> Any:
    return predict(frames.selected(read_table("rows", rows), positions))


def _with_other_columns(predict: Callable[[Any], Any], given: list[Any], own: list[Any], rows: Any) -> Any:
    """A pipeline that picks its columns by name may do with more or fewer. Any other model raises an error."""
    try:
        return predict(rows)
    except Exception as error:
        raise InputError(f"x has the columns {brief(given)}, but the model was fitted on {brief(own)}.") from error
