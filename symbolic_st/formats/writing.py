"""Writing files whole or not at all."""

import os
import stat
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from symbolic_st.errors import InputError
from symbolic_st.formats.files import named_errors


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
