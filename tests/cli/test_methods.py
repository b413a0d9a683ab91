"""`fairchair rank`, `plan`, `triage` and `evaluate`."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import fairchair
from fairchair.cli import main
from tests.core.helpers import TEN, committee

SCALES = ["--scale", "1..10", "--expertise-scale", "1..5"]
HEADER = "paper,referee,score\n"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run_python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    root = Path(fairchair.__file__).parents[1]
    return subprocess.run(command, capture_output=True, text=True, cwd=root, check=False)


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "scores.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def file(write):
    rows = [
        "{document},{referee},{score},{expertise},".format(**row)
        + ("accept" if row["document"].endswith("1") else "reject")
        for row in committee(0, 30, 10)
    ]
    return write("\n".join(["paper,referee,score,confidence,decision", *rows]))


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("rank", {}),
        ("rank", {"method": "combined", "transform": -2, "alpha": 0.3, "solution": "ranked"}),
        ("rank", {"accept": 8, "gamma": 0.9, "steps": 5, "prune": 3, "break_ties": 2, "seed": 1}),
        ("plan", {"accept": 8, "budget": 12, "max_reviews": 5}),
        ("triage", {"accept": 8, "risk": 0.1}),
        ("evaluate", {"method": "opinion"}),
    ],
)
def test_the_json_is_the_same_as_pythons(file, command, options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    printed = run(command, file, *SCALES, *flags, "--format", "json").stdout
    expected = getattr(fairchair, command)(fairchair.read(file), **TEN, **options)
    assert json.loads(printed) == expected.to_dict()


@pytest.mark.parametrize(
    ("command", "heading", "column"),
    [
        (["rank"], "Could rank", "accept_chance"),
        (["plan", "--budget", 5], "Extra reviews", "extra_reviews"),
        (["triage", "--accept", 8], "Marks", "accept_chance"),
        (["evaluate"], "Same decision", "auc"),
    ],
)
def test_results_go_to_standard_output_and_warnings_do_not(file, command, heading, column):
    assert heading in run(*command, file, "--accept", 8).stdout
    result = run(*command, file, "--accept", 8, "--format", "csv")
    assert all(float(row[column]) >= 0 for row in csv.DictReader(io.StringIO(result.stdout)))
    assert "scale_assumed" in result.stderr
    assert "scale_assumed" not in result.stdout


@pytest.mark.parametrize(("flags", "first"), [([], "a"), (["--lower-is-better"], "b")])
def test_a_scale_may_start_below_zero(write, flags, first):
    path = write(HEADER + "a,r,0\nb,r,-3\n")
    result = json.loads(run("rank", path, "--scale", "-3..3", *flags, "--format", "json").stdout)
    assert result["options"]["scale"] == [-3, 3]
    assert result["documents"][0]["document"] == first


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "a,r,5\nb,r,11\n", ["row 3", "11 is off the scale"]),
        (HEADER + "a,r,5\nb,r,great\nc,r,4\n", ["row 3", "great"]),
        (HEADER + "a,r,5\nb,r,inf\nc,r,4\n", ["row 3", "inf"]),
        (HEADER + "a,r,5\na,r,6\n", ["row 3", "row 2"]),
        ("paper,referee\na,r\n", ["score"]),
        ("", ["empty"]),
    ],
)
def test_a_bad_file_exits_2_with_file_row_and_cause(write, text, words):
    result = run("rank", write(text), *SCALES)
    assert (result.exit_code, result.stdout) == (2, "")
    [message] = result.stderr.splitlines()
    assert all(word in message for word in ["scores.csv", *words])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rank", "--alpha", 2], "alpha must be a number from 0 to 1"),
        (["rank", "--scale", "10..1"], "lower to a higher number"),
        (["plan", "--budget", 5], "number of papers to accept"),
        (["plan", "--budget", "x", "--accept", 1], "budget must be a whole number"),
        (["evaluate"], "scores.csv: A comparison needs decisions"),
    ],
)
def test_a_bad_option_exits_2_with_its_cause(write, arguments, cause):
    result = run(*arguments, write(HEADER + "a,r,5\nb,r,6\n"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_real_program_shows_no_traceback(tmp_path):
    result = run_python("-m", "fairchair", "rank", tmp_path / "missing.csv")
    assert result.returncode == 2
    [message] = result.stderr.splitlines()
    assert "missing.csv" in message


def test_ranking_a_file_loads_no_web_stack(file):
    result = run_python("-X", "importtime", "-m", "fairchair", "rank", file)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "numpy" in loaded
    assert not loaded & {"django", "celery", "scipy.stats"}
