"""Models and rows in files, as backends in C, R or Rust have them. No pickle is opened."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief, optional
from symbolic_st.exact.convert import whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.exact.text import printable
from symbolic_st.formats.files import named_errors, read_bytes, read_content
from symbolic_st.formats.grids import NO_NUMBER, read_grid
from symbolic_st.formats.sheet import DecimalMark
from symbolic_st.games.data import Table, class_names, in_sequence, named
from symbolic_st.models.inputs import own_names, spelled_alike
from symbolic_st.models.trees.encoding import Vocabulary
from symbolic_st.models.trees.readers.of_xgboost import take_categories

_TRIAL_SECONDS = 120


def load_model(path: str, rounds: int | None = None) -> Any:
    """A damaged file can crash its library, so another process tries it first."""
    with named_errors(path), TemporaryDirectory() as folder:
        content = read_bytes(Path(path))
        library, suffix = _kind_of(content)
        optional(library, "trees")
        copy = Path(folder, f"model.{suffix}")  # XGBoost goes by the suffix.
        copy.write_bytes(content)
        command = [sys.executable, "-P", "-m", __name__, library, str(copy)]
        try:
            trial = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_TRIAL_SECONDS)
        except subprocess.TimeoutExpired:
            raise InputError(f"{library} does not finish reading it. The file may be damaged.") from None
        if trial.returncode:
            cause = printable(trial.stdout.strip().rpartition("\n")[2][:200]) or "It crashes."
            raise InputError(f"{library} cannot read it, so the file may be damaged. {cause}")
        model = _loaded(library, copy)
        if library == "xgboost":
            return _first_rounds(model, rounds)
        if rounds is not None:
            raise InputError(f"--rounds is for a model of XGBoost, and this is one of {library}.")
        return model


def _first_rounds(booster: Any, rounds: int | None) -> Any:
    """After early stopping, a Booster predicts from all its rounds. XGBoost's wrappers and shap stop at the best."""
    every = booster.num_boosted_rounds()
    if rounds is not None:
        return booster[: whole_number("--rounds", rounds, 1, every)]
    if (best := getattr(booster, "best_iteration", every) + 1) < every:
        raise InputError(
            f"this model was stopped early. Give --rounds {best} if it was explained up to its best round, as shap "
            f"does, or --rounds {every} for all."
        )
    return booster


def _kind_of(content: bytes) -> tuple[str, str]:
    start = content.lstrip()[:16]
    if content.startswith(b"CBM1"):
        return "catboost", "cbm"
    if start.startswith(b"{") and b'"features_info"' in content:
        return "catboost", "json"
    if start.startswith(b"{") and b"learner" in content:
        return "xgboost", "json" if content.lstrip()[1:99].lstrip().startswith(b'"') else "ubj"
    if start.startswith((b"tree\n", b"tree\r")):
        if b"end of trees" not in content:
            raise InputError("this LightGBM model is cut short: it has no line 'end of trees'.")
        return "lightgbm", "txt"
    if content.startswith((b"\x03\0\0\0", b"\x04\0\0\0")):
        return "treelite", "bin"
    found = "a pickle, which could run any code, and is never opened" if content.startswith(b"\x80") else "not a model"
    raise InputError(
        f"this is {found}. Give a file from save_model of XGBoost (.json or .ubj), LightGBM or CatBoost, or from "
        "treelite's serialize."
    )


def _loaded(library: str, path: Path) -> Any:
    module = optional(library, "trees")
    if library == "catboost":
        return module.CatBoost().load_model(str(path), format=path.suffix[1:])
    if library == "lightgbm":  # As text, its line ends no longer depend on the system.
        return module.Booster(model_str=path.read_text(encoding="utf-8"))
    return module.Model.deserialize(path) if library == "treelite" else module.Booster(model_file=str(path))


def load_rows(path: str, model: Any, mark: DecimalMark | None, encoding: str | None) -> Table:
    """Each number is the nearest double, as for the backend. Named columns are put in the model's sequence."""
    with named_errors(path):
        table = read_grid(read_content(Path(path), encoding), mark, blank_rows="kept")
        names, own = named(table.column_labels), own_names(model)
        cells = table.cells
        if names is not None and own is not None:
            given, expected = spelled_alike(names, own)
            cells = in_sequence(replace(table, column_labels=given), expected)
            names = [names[given.index(name)] for name in expected]
        if cells.dtype == object:
            numbers = (_number(cell, place, names) for place, cell in np.ndenumerate(cells.reshape(len(cells), -1)))
            cells = np.fromiter(numbers, np.float64, cells.size).reshape(len(cells), -1)
        if names is None and own is not None and cells.shape[1:] == (len(own),):
            names = own
        for column, categories in _categories(model).items():
            _require_codes(cells, column, categories)
        return Table(path, "array", cells, names, table.row_labels)


def _categories(model: Any) -> Vocabulary:
    """Those of the frame on which a model was fitted."""
    if "xgboost.Booster" in class_names(type(model)):
        forest = json.loads(model.save_raw("json"))["learner"]["gradient_booster"]
        return take_categories(forest.get("gbtree", forest)["model"])
    known = getattr(model, "pandas_categorical", None) or []
    columns = model.params.get("categorical_feature", []) if known else []
    return dict(zip(columns, known, strict=True)) if len(columns) == len(known) else {}


def _require_codes(cells: Array, column: int, categories: Sequence[Any] | Array) -> None:
    """A category that is a number would pass for a code."""
    values = set(np.atleast_2d(cells)[:, column : column + 1].ravel().tolist())
    if found := (values & set(categories)) - set(range(len(categories))):
        raise InputError(
            f"column {column} holds {min(found):g}, which is one of the model's categories. Give a category by its "
            f"code, which is its position in {brief(np.asarray(categories).tolist())}."
        )


def _number(cell: str, place: tuple[int, ...], names: Any) -> float:
    try:
        return np.nan if cell.lower() in NO_NUMBER else float({"true": 1, "false": 0}.get(cell.lower(), cell))
    except ValueError:
        row, column = place
        raise InputError(
            f"row {row}, column {brief(names[column] if names else column)}: {brief(cell)} is not a number. Give a "
            "category by its code."
        ) from None


if __name__ == "__main__":
    try:
        _loaded(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        print(str(error).strip().partition("\n")[0])
        sys.exit(1)
