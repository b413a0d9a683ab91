"""A whole installation of fairchair, as real processes with a data folder of their own."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
import requests

from tests.support.forks import Fork
from tests.support.paths import ROOT
from tests.support.servers import wait_until

OWN_SETTINGS = ("DATABASE_URL", "REDIS_URL", "FAIRCHAIR", "DJANGO", "EMAIL", "S3_")

SIGN_IN = """
import sys
from fairchair.site import startup
startup.open_site()
from django.test import Client
from conference.services import accounts, tokens
for email in sys.argv[1:]:
    user, browser = accounts.ensure_account(email, admin=True), Client()
    browser.force_login(user)
    print(tokens.issue(user, name="B", read_only=False, days=1)[1], browser.session.session_key)
"""


class Installation:
    forks = False  # The tests turn it on. A benchmark measures processes as a user starts them.

    def __init__(self, folder, data=None, **variables):
        self.folder, self.data = Path(folder), Path(data or Path(folder, "data"))
        self.folder.mkdir(exist_ok=True)
        self.log, self._processes = self.folder / "errors.log", []
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(OWN_SETTINGS)}
        own = {
            "FAIRCHAIR_DATA": str(self.data),
            "FAIRCHAIR_PROCESSES": "1",
        }  # a second warms up too
        self.environment = inherited | own | variables

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for process in self._processes:
            process.kill()
            with process.stdout:
                process.stdout.read()  # which ends once its children have, too
            process.wait()

    def python(self, *arguments, check=True):
        with tempfile.TemporaryFile("w+") as errors:
            process = self._start(arguments, errors)
            try:
                with process.stdout:
                    printed = process.stdout.read()
                status = process.wait()
            finally:
                process.kill()  # if the test has run out of time
            errors.seek(0)
            done = subprocess.CompletedProcess(arguments, status, printed, errors.read())
        assert done.returncode == 0 or not check, done.stderr
        return done

    def run(self, *arguments, check=True):
        return self.python("-m", "fairchair", *arguments, check=check)

    def start(self, *arguments, program=("-m", "fairchair")):
        with self.log.open("a") as errors:
            self._processes.append(process := self._start([*program, *arguments], errors))
        return process

    def _start(self, arguments, errors):
        arguments = list(map(str, arguments))
        options = {"env": self.environment, "cwd": ROOT, "stderr": errors}
        if self.forks:
            return Fork(arguments, **options)
        command = [sys.executable, *arguments]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)

    def address_from(self, process):
        """Wait for the next address that a server prints."""
        for line in process.stdout:
            if found := re.search(r"https?://\S+", line):
                return found[0].rstrip("/") if line.endswith(").\n") else found[0]
        raise AssertionError(self.log.read_text())

    def serve(self, port=0, command="serve"):
        self.server = self.start(command, "--port", port)
        self.url = self.address_from(self.server)
        return self.server

    def client(self, email="chair@example.org", *flags):
        return Client(self.url, self.run("token", email, *flags).stdout.strip())

    def sign_in(self, *emails):
        """Make these accounts, and return for each its token and its session's key."""
        lines = self.python("-c", SIGN_IN, *emails).stdout.splitlines()
        return dict(zip(emails, map(str.split, lines), strict=True))

    def database(self):
        """Connect to the database from outside."""
        if url := self.environment.get("DATABASE_URL"):
            return closing(psycopg.connect(url, autocommit=True))
        return closing(sqlite3.connect(self.data / "fairchair.sqlite3", isolation_level=None))

    def query(self, sql):
        with self.database() as connection:
            return connection.execute(sql).fetchall()

    def count(self, rows):
        return self.query(f"SELECT count(*) FROM conference_{rows}")[0][0]

    def wait_until(self, rows, *, are_there=True, seconds=90):
        sql = f"SELECT count(*) > 0 FROM conference_{rows}"
        with self.database() as connection:
            wait_until(lambda: connection.execute(sql).fetchall() == [(are_there,)], seconds, 0.01)

    def children(self, parent=None):
        """List the server's own processes: those that answer requests, and then its workers."""
        pid = (parent or self.server).pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))

    def logged(self, level="ERROR"):
        lines = self.log.read_text().splitlines()
        return [entry for line in lines if (entry := json.loads(line))["level"] == level]


class Client:
    """REST, inside one conference."""

    def __init__(self, url, token, slug="conf"):
        self.url, self.token, self.slug, self.session = url, token, slug, requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token}"

    def send(self, method, path, **options):
        path = path if path.startswith("/") else f"/api/v1/conferences/{self.slug}/{path}"
        return self.session.request(method, self.url + path, **{"timeout": 900} | options)

    def __call__(self, method, path, data=None, **options):
        response = self.send(method, path, json=data, **options)
        assert response.ok, response.text
        return response.json() if response.content else None

    def create(self, **settings):
        usual = {"slug": self.slug, "name": "Conf", "scale": [1, 10], "expertise_scale": [1, 5]}
        return self("post", "/api/v1/conferences/", usual | settings)

    def upload(self, text):
        return self("post", "imports/", files={"file": ("scores.csv", text)})["id"]

    def outcome_of(self, upload, seconds=90):
        def finished():
            answer = self.send("get", f"imports/{upload}/")
            return answer.status_code in (200, 400) and answer.json()

        return wait_until(finished, seconds, pause=0.1)

    def ranking(self, **query):
        found = self("get", "ranking/", params={"wait": 90} | query)
        assert not found["stale"]
        return found
