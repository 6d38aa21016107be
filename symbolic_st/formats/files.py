"""Getting at a file's content, with errors that a user can act on."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.text import printable

JsonObject = dict[str, Any]

VERSION = 1
_STANDARD_INPUT = 0
START_OF_NPY = b"\x93NUMPY"
_START_OF_ZIP = b"PK\x03\x04"
_START_OF_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_LEADING_COMMENTS = re.compile(r"\A(\s*(//|```).*\n)+")
_START_OF_OBJECT = re.compile(r'\s*\{\s*("|\}\s*$)')
_START_OF_NUMBERS = re.compile(r"\s*\[[\s\[]*(-?[0-9]|NaN|\]\s*$)")


def read_bytes(path: Path) -> bytes:
    """The file's content. The name - stands for standard input."""
    is_piped = str(path) == "-"
    try:
        with open(_STANDARD_INPUT if is_piped else path, "rb", closefd=not is_piped) as stream:
            content = stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}.") from None
    limits.require(len(content), limits.FILE_BYTES, "bytes read from the file", "A large table fits in an npz file.")
    return content


def read_content(path: Path, encoding: str | None) -> str | bytes:
    """The file's text, or the bytes of an archive or an array. The encoding is for tables: JSON is UTF-8."""
    content = read_bytes(path)
    if content.startswith((_START_OF_ZIP, START_OF_NPY)):
        return content
    if content.startswith(_START_OF_OLD_OFFICE_FILE):
        raise InputError("this looks like an .xls workbook, or one with a password. Save it as .xlsx, without one.")
    if path.suffix.lower() == ".json":
        return decode(content)
    advice = "Name its encoding, such as --encoding cp1252, cp932 or utf-16 (encoding= in Python), or save it as UTF-8."
    return decode(content, encoding, advice)


def decode(content: bytes, encoding: str | None = None, advice: str = "Save the file as UTF-8.") -> str:
    name = "UTF-8" if encoding is None else encoding
    try:
        text = content.decode(name)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line}: this is not {printable(name)} text. {advice}") from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{brief(encoding)} is not the name of a text encoding, such as cp1252 or utf-16.") from None
    if "\0" in text:
        raise InputError(f"this is not {printable(name)} text: it holds null characters. {advice}")
    return text.removeprefix("\ufeff")


def parse_json(text: str, as_written: bool = False) -> Any:
    """JSON in which no key may be repeated, as the later value would silently replace the earlier.

    With `as_written`, 0.1 is a tenth rather than a double.
    """

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"the key {brief(repeated)} appears twice.")
        return result

    try:
        return json.loads(text, object_pairs_hook=unique, parse_float=Decimal if as_written else float)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: this is not valid JSON: {error.msg}.") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError("the JSON is nested too deeply, or has a very long number outside quotes.") from None


def is_json(text: str) -> bool:
    """Whether it is meant as JSON, even behind a comment or a fence, which then get a message of their own."""
    text = _LEADING_COMMENTS.sub("", text)
    return bool(_START_OF_OBJECT.match(text) or _START_OF_NUMBERS.match(text))


def stamped(kind: str, body: JsonObject) -> JsonObject:
    """A document in one of our own formats."""
    return {"format": f"symbolic-st/{kind}", "version": VERSION, **body}


def require_version(document: JsonObject, kind: str) -> None:
    if document.get("format") != f"symbolic-st/{kind}":
        raise InputError(f"the format is {brief(document.get('format'))}, not 'symbolic-st/{kind}'.")
    if isinstance(document.get("version"), bool) or document.get("version") not in (VERSION, str(VERSION)):
        raise InputError(f"this release reads version {VERSION} of the format, not {brief(document.get('version'))}.")


@contextmanager
def named_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put the file's name before any message about it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path={brief(path)} must be the name of a file.")
    try:
        yield
    except InputError as error:
        name = "standard input" if str(path) == "-" else printable(str(path))
        starts_with_place = str(error).startswith(("line ", "sheet ", "key ", "entry "))
        mark = "," if starts_with_place else ":"
        raise type(error)(f"{name}{mark} {error}") from None


def rows_of(document: JsonObject, name: str) -> list[tuple[tuple[Any, ...], object]]:
    """A list of {"coalition": [...], "value": ...}."""
    rows = document.get(name)
    for number, row in enumerate(rows if isinstance(rows, list) else [None], 1):
        if not (isinstance(row, dict) and isinstance(row.get("coalition"), list) and "value" in row):
            raise InputError(f'"{name}" must list objects with a "coalition" and a "value"; entry {number} is not one.')
    return [(tuple(row["coalition"]), row["value"]) for row in document[name]]
