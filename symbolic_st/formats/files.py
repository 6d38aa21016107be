"""Reading files with errors that a user can act on, and writing them whole or not at all."""

import json
import os
import re
import stat
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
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


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write the whole file or, if that fails, leave what was there."""
    write_together({path: text})


def write_together(texts: Mapping[str | os.PathLike[str], str]) -> None:
    """Write all of these files or, if one fails, leave all as they were.

    A file that is replaced keeps its permissions. A symbolic link stays, and the file that it points to is written.
    """
    with ExitStack() as tidying, ExitStack() as undoing:
        drafts = []
        for path, text in texts.items():
            with _write_errors(path):
                target = Path(os.path.realpath(path))
                draft = _spare_name(target, tidying)
                _write_draft(draft, target, text)
            drafts.append((path, draft, target))
        for number, (path, draft, target) in enumerate(drafts, 1):
            with _write_errors(path):
                if number < len(drafts):  # Nothing can fail after the last, so it is replaced in one step.
                    _prepare_undoing(target, tidying, undoing)
                draft.replace(target)
        undoing.pop_all()


@contextmanager
def _write_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    with named_errors(path):
        try:
            yield
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be written: {getattr(error, 'strerror', None) or error}.") from None


def _spare_name(target: Path, tidying: ExitStack) -> Path:
    spare = target.with_name(f".{uuid.uuid4().hex}.tmp")
    tidying.callback(_remove, spare)
    return spare


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _write_draft(draft: Path, target: Path, text: str) -> None:
    try:
        old = target.stat()
    except FileNotFoundError:
        old = None
    if old is not None:
        if not stat.S_ISREG(old.st_mode):
            raise InputError("Is a directory" if stat.S_ISDIR(old.st_mode) else "it is not an ordinary file")
        if not os.access(target, os.W_OK):
            raise InputError("it is read-only")
        draft.touch(mode=0o600, exist_ok=False)  # A private file's content is never open to others.
    draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
    if old is not None:
        if hasattr(os, "chown"):
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):  # Not everyone may give a file away.
                    os.chown(draft, owner, group)
        if draft.stat().st_mode != old.st_mode:
            draft.chmod(stat.S_IMODE(old.st_mode))


def _prepare_undoing(target: Path, tidying: ExitStack, undoing: ExitStack) -> None:
    if target.exists():
        kept = _spare_name(target, tidying)
        target.rename(kept)
        undoing.callback(kept.rename, target)
    undoing.callback(_remove, target)
