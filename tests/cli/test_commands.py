import json
import subprocess
import sys

import pytest

from symbolic_st import progress
from symbolic_st.calculus import orders
from symbolic_st.theorems import runner
from tests.support import FIXTURES

TEAM = "coalition,value\nAnn,1/3\nBob,a\nAnn+Bob,1\n"


def test_the_worked_pair_is_shown_by_both_routes(run):
    result = run("verify", "-n", 3, "-k", 2, "--show")
    assert result.exit_code == 0
    assert "(2/3) δ_12 F(∅) + (1/3) δ_12 F({3}) = δ_12 F(∅) + (1/3) δ_123 F(∅)" in result.stdout


def test_a_sweep_leaves_out_orders_above_n(run):
    document = json.loads(run("verify", "-n", "2..4", "-k", "2..3", "--claim", "theorem-3", "--json").stdout)
    assert document["verdict"] == "proved"
    assert [(check["n"], check["order"]) for check in document["checks"]] == [(2, 2), (3, 2), (3, 3), (4, 2), (4, 3)]


def test_values_as_json_with_the_note_on_stderr(run, write):
    result = run("values", write(TEAM), "-k", 2, "--json")
    document = json.loads(result.stdout)
    assert (document["index"], document["order"], document["players"]) == ("STII", 2, ["Ann", "Bob"])
    assert document["values"][-1] == {"coalition": ["Ann", "Bob"], "value": "2/3 - a"}
    assert "F(∅) = 0" in result.stderr


def test_values_agree_with_the_file_that_shapiq_wrote(run):
    ours = json.loads(run("values", FIXTURES / "shapiq_game_normalized.npz", "-k", 2, "--json", "--digits", 20).stdout)
    theirs = json.loads((FIXTURES / "shapiq_iv_STII_2.json").read_text())["data"]
    assert [float(row["decimal"]) for row in ours["values"]] == pytest.approx(list(theirs.values()), abs=1e-14)


def test_long_values_get_a_decimal(run, write):
    assert "4.733333333" in run("values", FIXTURES / "shapiq_game_normalized.npz", "-k", 2).stdout
    assert "1.0986  " in run("values", write("coalition,value\n1,log(3)\n"), "-k", 1, "--digits", 5).stdout
    assert "0" * 6000 in run("values", write("coalition,value\n1,1e6000\n"), "-k", 1).stdout


def test_trace_as_json(run, write):
    root = json.loads(run("trace", write(TEAM), "--coalition", "Bob", "--at", "Ann", "--json").stdout)["root"]
    assert (root["value"], root["edges"]) == ("2/3", [[["Ann"], ["Ann", "Bob"]]])


def test_names_cannot_steer_the_terminal(run, write):
    output = run("values", write("coalition,value\n{\x1b[31m[b]x[/b]]},1\n"), "-k", 1).stdout
    assert "\x1b" not in output and r"\x1b[31m[b]x[/b]]" in output


@pytest.mark.parametrize(
    "arguments",
    [
        "verify",
        "verify x.csv -n 3",
        "verify absent.csv",
        "verify -n 0",
        "verify -n 5..2",
        "verify -n 3 -k 4",
        "verify -n 3 -k 1..999999999",
        "verify -n 1..999999999",
        "verify -n 40 --method literal",
        "values -n 30 -k 2",
        "values -n 2..3 -k 2",
        "trace -n 3 --coalition 1,2 --at 2",
        "trace -n 3 --coalition 7",
    ],
)
def test_bad_input_exits_with_2(run, arguments):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert "rror" in result.stderr and "Traceback" not in result.stderr


def test_the_other_exit_statuses(run, monkeypatch):
    assert run("verify", "-n", 20, "--claim", "corners").exit_code == 3
    monkeypatch.setattr(orders, "predecessors", lambda *arguments: 0)
    refuted = run("verify", "-n", 3, "-k", 2, "--json")
    assert refuted.exit_code == 1
    witness = json.loads(refuted.stdout)["checks"][0]["witness"]
    assert (witness["left"], witness["right"]) == ("0", "1/3")
    assert witness["game"]["dividends"] == [{"coalition": [1, 2, 3], "value": "1"}]
    assert "On the unanimity game of {1, 2, 3}, I({1, 2}) is 0" in run("verify", "-n", 3, "-k", 2).stdout
    monkeypatch.setattr(runner, "plan", lambda *arguments, **options: 1 / 0)
    assert run("verify", "-n", 3).exit_code == 4


def test_ctrl_c_ends_quietly(run, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(runner, "plan", interrupt)
    result = run("verify", "-n", 3)
    assert (result.exit_code, result.output) == (130, "")


@pytest.mark.parametrize("argument", ["-n2", "--help"])
@pytest.mark.slow
def test_a_closed_pipe_ends_quietly(argument, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command = [sys.executable, "-m", "symbolic_st", "verify", argument]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("verify -n 1 >/dev/full", 2, "error: The output cannot be written: No space left on device.\n"),
        ("verify - <&-", 2, "error: standard input: cannot be read: Bad file descriptor.\n"),
        ("verify -n 1 >&-", 0, ""),
        ("verify -n 1 >/dev/null 2>&-", 0, ""),
    ],
)
@pytest.mark.slow
def test_a_full_disk_or_a_closed_stream_is_neither_a_bug_nor_a_refutation(arguments, status, message):
    command = ["sh", "-c", f'"$0" -m symbolic_st {arguments}', sys.executable]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (status, message)


def test_long_loops_show_a_bar_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_WINDOW_SECONDS", -1)
    with progress.progress_bars():
        assert list(progress.track(range(3), 3, "counting")) == [0, 1, 2]
    captured = capsys.readouterr()
    assert "counting" in captured.err and not captured.out


def test_help_does_not_import_sympy():
    command = [sys.executable, "-X", "importtime", "-m", "symbolic_st", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "verify" in result.stdout and "click" in result.stderr and "sympy" not in result.stderr
