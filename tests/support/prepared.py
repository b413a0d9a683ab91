"""Data folders that are made once in a run of the tests, and copied for each site."""

import shutil
import sqlite3
from contextlib import closing

from tests.support.installation import Installation


class Prepared:
    def __init__(self, temporary, shared):
        self._temporary, self._shared = temporary, shared

    def migrated(self, target):
        """Fill `target` as `fairchair serve` leaves a new folder: every table, and no account."""
        self._copy("serve", target)

    def fill(self, connection):
        """Give an empty SQLite database every table, far quicker than migrating it would."""
        address = (self._original("serve") / "fairchair.sqlite3").as_uri()
        with closing(sqlite3.connect(f"{address}?immutable=1", uri=True)) as migrated:
            migrated.backup(connection)

    def demo(self, target):
        """Fill `target` as `fairchair demo` leaves a new folder."""
        self._copy("demo", target)

    def _copy(self, command, target):
        shutil.copytree(self._original(command), target, dirs_exist_ok=True)

    def _original(self, command):
        original = self._shared / f"prepared-by-{command}"
        with closing(sqlite3.connect(original.with_suffix(".lock"), timeout=600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")  # so that one worker makes it, and the others wait
            if not original.exists():
                with Installation(self._temporary.mktemp("preparing")) as site:
                    if command != "serve":
                        self.migrated(site.data)
                    site.serve(command=command)
                assert site.logged() == []
                site.query("PRAGMA wal_checkpoint(TRUNCATE)")  # so that reading it changes no file
                site.data.rename(original)
        return original
