"""Schemathesis sends made-up requests to every route of a real site.

FUZZ_SEED, FUZZ_EXAMPLES and FUZZ_PHASES=coverage,fuzzing ask for another run, or a longer one,
which needs --timeout=0.
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.installation import Installation

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
PREPARE = "from tests.site.one_of_everything import make; make()"


def test_no_request_gets_a_500_or_an_answer_that_the_schema_does_not_describe(
    tmp_path, request, prepared
):
    database = {}
    if os.environ.get("DATABASE_URL"):  # the suite is being run on PostgreSQL
        database["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    else:
        prepared.demo(tmp_path / "data")
    with Installation(
        tmp_path, FAIRCHAIR_API_RATE="1000/second", FAIRCHAIR_LOG_REQUESTS="1", **database
    ) as site:
        site.serve(command="demo")
        settings = site.python("manage.py", "shell", "--verbosity=0", "-c", PREPARE).stdout
        (tmp_path / "schemathesis.toml").write_text(settings)
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{site.url}/api/v1/schema/",
            f"--header=Authorization: Bearer {site.client('chris@example.org').token}",
            f"--checks={','.join(CHECKS)}",
            f"--seed={os.environ.get('FUZZ_SEED', 0)}",
            f"--max-examples={os.environ.get('FUZZ_EXAMPLES', 4)}",
            f"--phases={os.environ.get('FUZZ_PHASES', 'fuzzing')}",
            "--suppress-health-check=all",
            "--no-shrink",
            "--warnings=off",
        ]
        # In this order, so that a write does not take away what a later request would look at.
        for methods in ("GET", "POST|PUT|PATCH", "DELETE"):
            order = f"--include-method-regex={methods}"
            done = subprocess.run([*command, order], cwd=tmp_path, capture_output=True, text=True)
            print(done.stdout, done.stderr)
            assert (done.returncode, site.logged()) == (0, [])
    granted = {(e["method"], e["route"]) for e in site.logged("INFO") if e["status_code"] < 300}
    assert len(granted) > 70, "too many routes never got past a 404 or a 400"
