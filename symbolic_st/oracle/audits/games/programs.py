"""A program in any language as a backend: one run for each probe, JSON in and JSON out."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.layers import Array
from symbolic_st.formats.files import decode, parse_json, stamped
from symbolic_st.formats.results import Reported, from_document
from symbolic_st.indices.catalogue import find
from symbolic_st.oracle.audits.isolation import UnreadableAnswer, exit_text
from symbolic_st.oracle.audits.reproducers import WrappedBackend


@dataclass(frozen=True)
class ProgramBackend(WrappedBackend):
    arguments: tuple[str, ...]
    index: str

    def __call__(self, value_function: Callable[[Any], Array], n: int, order: int) -> Reported:
        coalitions, players = np.arange(2**n)[:, None], np.arange(n)
        is_member = (coalitions >> players) & 1
        table = value_function(is_member).tolist()
        request = stamped("request", {"index": self.index, "order": order, "n": n, "table": table})
        run = subprocess.run(self.arguments, input=json.dumps(request).encode(), capture_output=True, check=False)
        if run.returncode:
            last_words = run.stderr.decode(errors="replace").strip()[-300:]
            raise RuntimeError(f"the program {exit_text(run.returncode)}. {last_words}")
        try:
            return from_document(parse_json(decode(run.stdout, advice="Print the answer in UTF-8.")))
        except InputError as error:
            printed = brief(run.stdout.decode(errors="replace")) if run.stdout else "nothing"
            raise UnreadableAnswer(
                f"{error} The program printed {printed}. Its standard output must hold one JSON document and nothing "
                "else; other text can go to standard error."
            ) from None

    def definition(self) -> list[str]:
        return [f"backend = sst.oracle.command({list(self.arguments)!r}, {self.index!r})"]


def _words(line: str) -> list[str]:
    """On Windows a backslash parts the folders of a path, and only double quotes join words."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32" or os.name == "nt":
        words.escape, words.quotes = "", '"'
    return list(words)


def command(program: str | Sequence[str], index: str) -> ProgramBackend:
    """A backend for `audit` that runs a program, written in any language, once for each probe. No shell is used.

    The program reads a game as JSON on its standard input, and prints its values. docs/formats.md has the details.
    """
    try:
        arguments = tuple(_words(program) if isinstance(program, str) else map(str, program))
    except ValueError as error:
        raise InputError(f"The command {brief(program)} cannot be split into words: {error}.") from None
    if not arguments or shutil.which(arguments[0]) is None:
        raise InputError(
            f"The command {brief(program)} does not start with a program that can be run. A program that is not on "
            "the PATH needs its folder, as in ./backend."
        )
    return ProgramBackend(arguments, find(index).name)
