"""Test vectors: the probes as JSON files, for test suites that do not run Python."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

from symbolic_st import progress
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.text import rational_text
from symbolic_st.formats.files import named_errors, stamped, write_text
from symbolic_st.games.coalitions import positions, up_to
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import KNOWN, find
from symbolic_st.oracle.audits.games.probes import FAULTS, GameProbe, fixed_probes
from symbolic_st.oracle.comparison import Reference
from symbolic_st.oracle.options import Precision
from symbolic_st.oracle.reading.names import OutputCell

_VECTOR_PLAYERS = 34  # In a test vector.
SCHEMA = "vectors.schema.json"
_CONVENTIONS = {
    "players": "Players are 0..n-1.",
    "table": "Entry i is F of the players whose bits are set in i. These doubles are the game, exactly.",
    "dividends": "Where there is no table, F(T) is the sum of the dividends of the subsets of T.",
    "values": "exact is a fraction; double is the nearest double to it; allowance is for work in float64.",
    "empty": "I(empty) is F(empty) for SV, BV, CHII and k-SII, and otherwise follows the index's formula.",
}


def write_vectors(folder: str | os.PathLike[str], index: str | Iterable[str] | None = None) -> list[Path]:
    """Write test vectors into a folder: one JSON file of games and exact values for each index, and their schema.

    `index` names one index or several; without it, the twelve common ones are written. The paths are returned. The
    same release always writes the same bytes.
    """
    indices = KNOWN if index is None else [find(name) for name in one_or_many(index)]
    for each in indices:
        if each.players:
            raise InputError(
                f"This {each.name} is defined for one fixed set of players, and the vectors have games of many sizes."
            )
    with named_errors(folder):
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot be made a folder: {error.strerror}.") from None
    paths = [Path(folder, SCHEMA)]
    write_text(paths[0], files("symbolic_st.oracle").joinpath(SCHEMA).read_text(encoding="utf-8"))
    probes = fixed_probes(_VECTOR_PLAYERS, None)
    for each in progress.track(indices, len(indices), "indices"):
        paths.append(Path(folder, f"{each.name}.json"))
        write_text(paths[-1], _document(each, [probe for probe in probes if each.takes(probe.order)]))
    return paths


def _document(index: Index, probes: list[GameProbe]) -> str:
    """One case to a line."""
    seen: Counter[str] = Counter()
    lines = []
    for probe in probes:
        seen[probe.name] += 1
        lines.append(json.dumps({"id": f"{probe.name}-{seen[probe.name]}", **_case(index, probe)}))
    flags = {fault: hunts for fault, hunts in FAULTS.items() if any(probe.fault == fault for probe in probes)}
    conventions = _CONVENTIONS if index in KNOWN else _CONVENTIONS | {"empty": "I(empty) is listed with the values."}
    head = {"$schema": SCHEMA, **stamped("vectors", {"index": index.name, "conventions": conventions, "flags": flags})}
    return json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "cases": [\n' + ",\n".join(lines) + "\n]}\n"


def _case(index: Index, probe: GameProbe) -> dict[str, Any]:
    game: dict[str, Any] = {"dividends": [_number(carrier, LinearForm.of(d)) for carrier, d in probe.dividends.items()]}
    if probe.table is not None and probe.fault != "many-players":
        game = {"table": probe.table.tolist()}
    reference = Reference(probe.game, probe.order, Precision("float64"))
    measured = (
        reference.measure(OutputCell(coalition, 0), index, probe.order) for coalition in up_to(probe.n, probe.order)
    )
    values = [{**_number(m.cell.coalition, m.exact), "allowance": float(m.allowance)} for m in measured]
    return {"flags": [probe.fault], "n": probe.n, "order": probe.order, **game, "values": values}


def _number(coalition: int, form: LinearForm) -> dict[str, Any]:
    number = form.rational
    assert number is not None
    return {"coalition": positions(coalition), "exact": rational_text(number), "double": float(number)}
