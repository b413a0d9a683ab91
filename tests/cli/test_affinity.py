import json

from click.testing import CliRunner

import fairchair
from fairchair.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_its_csv_is_an_input_of_assign_and_its_json_is_pythons(tmp_path):
    papers, profiles, found = (tmp_path / f"{name}.csv" for name in ("papers", "profiles", "found"))
    papers.write_text("paper,title,abstract\n1,Moss,\n2,Looms,Weaving\n")
    profiles.write_text("referee,title,abstract\nada,Weaving,\nbob,Moss,Ferns\n")
    found.write_text(run("affinity", papers, profiles).stdout)
    assigned = run("assign", found, "--per-document", 1, "--format", "csv")
    assert assigned.stdout.split()[1:] == ["1,bob", "2,ada"]

    listed = [
        {"document": 1, "title": "Moss"},
        {"document": 2, "title": "Looms", "abstract": "Weaving"},
    ]
    known = [
        {"referee": "ada", "title": "Weaving"},
        {"referee": "bob", "title": "Moss", "abstract": "Ferns"},
    ]
    printed = run("affinity", papers, profiles, "--top", "all", "--format", "json").stdout
    assert json.loads(printed) == fairchair.affinity(listed, known).to_dict()

    refused = run("affinity", profiles, papers)
    assert (refused.exit_code, "papers.csv, row 2" in refused.stderr) == (2, True)
