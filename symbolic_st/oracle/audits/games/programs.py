"""A program in any language as a backend: one run for each probe, JSON in and JSON out."""

import json
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.formats.files import decode, parse_json, stamped
from symbolic_st.formats.results import Reported, from_document
from symbolic_st.indices.catalogue import find


@dataclass(frozen=True)
class ProgramBackend:
    arguments: tuple[str, ...]
    index: str

    def __call__(self, value_function: Callable[[Any], Array], n: int, order: int) -> Reported:
        coalitions, players = np.arange(2**n)[:, None], np.arange(n)
        is_member = (coalitions >> players) & 1
        table = value_function(is_member).tolist()
        request = stamped("request", {"index": self.index, "order": order, "n": n, "table": table})
        run = subprocess.run(self.arguments, input=json.dumps(request).encode(), capture_output=True, check=False)
        if run.returncode:
            raise RuntimeError(f"exit status {run.returncode}. {run.stderr.decode(errors='replace').strip()[-300:]}")
        return from_document(parse_json(decode(run.stdout)))


def command(program: str | Sequence[str], index: str) -> ProgramBackend:
    """A backend that runs a program, without a shell. docs/formats.md describes the exchange."""
    try:
        arguments = tuple(shlex.split(program) if isinstance(program, str) else map(str, program))
    except ValueError as error:
        raise InputError(f"The command {brief(program)} cannot be split into words: {error}.") from None
    if not arguments or shutil.which(arguments[0]) is None:
        raise InputError(f"The command {brief(program)} does not start with a program that can be run.")
    return ProgramBackend(arguments, find(index).name)
