"""Getting at a file's content, with errors that a user can act on."""

import json
import os
import re
import sys
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.text import printable

VERSION = 1


def read_bytes(path: Path) -> bytes:
    """The file's content. The name - stands for standard input."""
    try:
        with open(sys.stdin.fileno() if str(path) == "-" else path, "rb", closefd=str(path) != "-") as stream:
            content = stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}.") from None
    limits.require(len(content), limits.FILE_BYTES, "bytes read from the file", "A large table fits in an npz file.")
    return content


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: this is not UTF-8 text. Save the file as UTF-8 ('CSV UTF-8').") from None


def parse_json(text: str) -> Any:
    """JSON in which no key may be repeated, as the later value would silently replace the earlier."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            raise InputError(f"the key {brief(Counter(key for key, _ in pairs).most_common(1)[0][0])} appears twice.")
        return result

    try:
        return json.loads(text, object_pairs_hook=unique)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: this is not valid JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has a very long number outside quotes.") from None


def is_json(text: str) -> bool:
    return re.match(r'\s*(\{\s*("|\}\s*$)|\[[\s\[]*(-?[0-9]|NaN|\]\s*$))', text) is not None


def stamped(kind: str, body: dict[str, Any]) -> dict[str, Any]:
    """A document in one of our own formats."""
    return {"format": f"symbolic-st/{kind}", "version": VERSION, **body}


def require_version(document: dict[str, Any], kind: str) -> None:
    if document.get("format") != f"symbolic-st/{kind}":
        raise InputError(f"the format is {brief(document.get('format'))}, not 'symbolic-st/{kind}'.")
    if document.get("version") != VERSION:
        raise InputError(f"this release reads version {VERSION} of the format, not {brief(document.get('version'))}.")


@contextmanager
def named_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put the file's name before any message about it."""
    try:
        yield
    except InputError as error:
        name = "standard input" if str(path) == "-" else printable(str(path))
        raise type(error)(f"{name}{',' if str(error).startswith(('line ', 'key ')) else ':'} {error}") from None


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write the whole file or, if that fails, leave what was there."""
    with named_errors(path):
        target = Path(path).resolve()
        draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            try:
                draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}.") from None
