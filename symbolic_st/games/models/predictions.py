"""What `predict` returns, as one number for each row that it was given."""

from collections.abc import Callable
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.games.arrays import as_objects, cell_array, exact_array
from symbolic_st.games.coalitions import membership
from symbolic_st.games.models import frames
from symbolic_st.games.models.mixing import ModelRows

_NAME = "the result of predict"


def predicted(
    predict: Callable[[Any], Any], rows: ModelRows, owners: list[int], output: int | None, batch: range
) -> tuple[Array, Any, int]:
    """A row for each coalition and a column for each background row; the output's name or None; how many there are."""
    from_x = membership(batch, owners)
    returned = predict(rows.mixed(from_x))
    chosen, name, outputs = _chosen(returned, output, len(batch) * rows.count)
    if _has_shuffled_index(returned):
        # The index is either the numbers of our rows, or the keys of a table in which they were looked up. If a row
        # is repeated, its key is repeated too, and its number is not.
        again = predict(rows.mixed(np.concatenate([from_x, from_x[:1]])))
        if _has_row_numbers(again):
            chosen = chosen[np.argsort(np.asarray(returned.index))]
    if chosen.dtype.kind in "Mm":
        raise InputError(f"predict returned dates or durations ({chosen.dtype}). Convert them to numbers.")
    if chosen.dtype.kind not in "biuf" and any(isinstance(value, str | bytes) for value in as_objects(chosen)):
        raise InputError("predict returned labels, not numbers. Use predict_proba or a margin, with output=.")
    return chosen.reshape(len(batch), rows.count).copy(), name, outputs


def output_notes(names: list[Any], output: int | None) -> tuple[str, ...]:
    """Every batch must have given the same output. If its name is another number than `output`, say so."""
    if output is None:
        return ()
    for name in names:
        if name != names[0]:
            raise InputError(
                f"output={output} is the column {brief(names[0])} in one batch, and {brief(name)} in another. "
                "Let predict return the one column that you mean."
            )
    if str(names[0]).isdecimal() and str(names[0]) != str(output):
        return (f"output={output} counts columns from 0. That column of the predictions is named {names[0]}.",)
    return ()


def _chosen(returned: Any, output: int | None, count: int) -> tuple[Array, Any, int]:
    if frames.is_frame(returned):
        table, names = returned, frames.column_names(returned)
    else:
        table, names = (exact_array if hasattr(returned, "__array__") else cell_array)(_NAME, returned), None
    shape = table.shape
    if len(shape) not in (1, 2) or shape[0] != count:
        raise InputError(f"predict returned the shape {shape} for {count} rows.")
    if len(shape) == 1:
        table = table[:, None]
    outputs = table.shape[1]
    is_chosen = outputs == 1 if output is None else output < outputs
    if not is_chosen:
        raise InputError(f"predict returns {outputs} outputs. Choose one with output=, counting from 0.")
    position = output or 0
    if names is None:
        return table[:, position], None, outputs
    texts = [str(name) for name in names]
    if set(texts) == set(map(str, range(outputs))) and texts[position] != str(position):
        raise InputError(
            f"predict returns the columns {brief(names)}, so output={output} could be a name or a position. "
            "Let predict return the one column that you mean."
        )
    return frames.column_cells(table, position), names[position], outputs


def _has_row_numbers(returned: Any) -> bool:
    """Whether it has a pandas index that holds 0, 1, 2, ... in any sequence."""
    if not (frames.is_pandas(returned) or frames.is_pandas_series(returned)):
        return False
    index = np.asarray(returned.index)
    return index.dtype.kind in "iu" and np.array_equal(np.sort(index), np.arange(len(index)))


def _has_shuffled_index(returned: Any) -> bool:
    return _has_row_numbers(returned) and not returned.index.is_monotonic_increasing
