"""Getting at a file's content, with errors that a user can act on."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief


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
