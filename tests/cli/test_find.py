import csv
import io
import subprocess
import sys

import pytest
from helpers import midi_bytes, midi_notes
from statsmodels.stats.proportion import proportion_confint

import keylens

MINUET = keylens.example("minuet")


def test_the_examples(run_rows):
    assert [row["key"] for row in run_rows("find", "--example")] == ["A minor", "G major", "D major"]
    assert run_rows("find", MINUET, "--bars", "20-24")[0]["key"] == "D major"
    assert run_rows("find", MINUET, "--notation", "camelot")[0]["declared_key"] == "9B"


@pytest.mark.parametrize("jobs", [1, 2])
def test_bad_files_get_rows_and_the_rest_go_on(run_rows, write, jobs):
    bad = {
        write("empty.krn", ""): "empty",
        write("cut.mid", midi_bytes(midi_notes(60, 62))[:-7]): "cut short",
        write("letter.txt", "Dear Sir"): "not music",
        "missing.krn": "no such file",
    }
    *failed, good = run_rows("find", *bad, MINUET, "--jobs", jobs, status=1)
    for row, (path, cause) in zip(failed, bad.items(), strict=True):
        assert (row["path"], row["key"]) == (str(path), None)
        assert cause in row["error"]
    assert (good["key"], good["error"]) == ("G major", None)


def test_folders_standard_input_and_wrong_names(run_rows, write, tmp_path):
    write("deep/er/B.KRN", MINUET.read_bytes())
    write("deep/a.mid", MINUET.read_bytes())
    write("deep/labels.csv", "path,key\na.mid,G")
    write("deep/._a.mid", "metadata")
    assert [row["key"] for row in run_rows("find", tmp_path)] == ["G major"] * 2
    assert run_rows("find", "-", input=MINUET.read_bytes())[0]["key"] == "G major"


@pytest.mark.parametrize(
    "arguments",
    [[], ["--method", "magic"], ["--profile", "nobody"], ["--bars", "8-5"], ["--bars", "x"], ["--jobs", "0"]],
)
def test_wrong_usage(run, arguments):
    run("find", *arguments, *["--example"] * bool(arguments), status=2)


def test_users_text_stays_text(run, write):
    path = write("a\x1b[2J.krn", "!!!OTL: =SUM(A1)\n**kern\n4c\n*-")
    assert (
        next(csv.DictReader(io.StringIO(run("find", path, "--format", "csv").stdout)))["title"] == "'=SUM(A1)"
    )
    assert "\\x1b[2J" in run("find", path).stdout


def test_a_closed_pipe_prints_no_traceback():
    command = [sys.executable, "-m", "keylens", "notes", *[MINUET] * 100, "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_printed_profile_reads_back(run, run_rows, write):
    path = write("mine.csv", run("profiles", "kostka-payne", "--format", "csv").stdout)
    own, published = (run_rows("find", MINUET, "--profile", profile)[0] for profile in (path, "kostka-payne"))
    assert own["score"] == published["score"]


def test_evaluate_against_labels(run_rows, write):
    for name in "abc":
        write(f"music/{name}.krn", MINUET.read_bytes())
    labels = write(
        "labels.csv", "path,key,set\nmusic\\a.krn,G,x\nmusic/b.krn,Em,x\nmusic/c.krn,,x\nmusic/gone.krn,C,y"
    )
    everything, *groups = run_rows("evaluate", "--labels", labels, "--by", "set", status=1)
    assert [everything[name] for name in ("pieces", "correct", "relative", "no_key")] == [3, 1, 1, 1]
    assert (everything["low"], everything["high"]) == pytest.approx(proportion_confint(1, 3, method="wilson"))
    assert [row["group"] for row in groups] == ["major", "minor", "x", "y"]
    assert run_rows("evaluate", labels, "--where", "set=x")[0]["mirex"] == pytest.approx(0.65)
    assert run_rows("evaluate", labels.parent / "music")[0]["correct"] == 3
