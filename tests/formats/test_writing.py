import os
import stat
from pathlib import Path

import pytest

import symbolic_st as sst

GAME = sst.games.generic(2)


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_the_mode_and_a_link_are_kept(write, tmp_path, mode):
    path, link = write("old", "game.json"), tmp_path / "link.json"
    path.chmod(mode)
    link.symlink_to(path)
    sst.save(GAME, link)
    assert (link.is_symlink(), stat.S_IMODE(path.stat().st_mode), sst.load(path).n) == (True, mode, 2)


def test_a_read_only_file_is_refused(write, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # The superuser may write to any file.
    with pytest.raises(sst.InputError, match="read-only"):
        sst.save(GAME, write("old", "game.json"))
    assert contents(tmp_path) == {"game.json": "old"}


def test_what_is_no_file_is_refused(tmp_path):
    (tmp_path / "loop.json").symlink_to("loop.json")
    os.mkfifo(tmp_path / "pipe.json")
    for name in ("loop.json", "pipe.json", "a\0.json", "absent/game.json"):
        with pytest.raises(sst.InputError, match="cannot be written"):
            sst.save(GAME, tmp_path / name)


def test_a_failed_example_changes_nothing(run, write, tmp_path):
    write("old", "out.md")
    (tmp_path / "out-2.svg").mkdir()
    result = run("example", "-n", 3, "-k", 2, "-o", tmp_path / "out.md")
    assert result.exit_code == 2 and "out-2.svg" in result.stderr
    assert contents(tmp_path) == {"out.md": "old", "out-2.svg": False}


def test_a_late_failure_is_undone(write, tmp_path, monkeypatch):
    def replace(draft, target):
        if target.name == "out-2.svg":
            raise OSError(1, "Operation not permitted")
        os.replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(sst.InputError, match="not permitted"):
        sst.example(sst.games.generic(3), 2).save(write("old", "out.md"))
    assert contents(tmp_path) == {"out.md": "old"}
