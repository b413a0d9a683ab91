"""Build a fixture through the services once, and from then on only repeat what it wrote."""

import shutil
from contextlib import contextmanager
from copy import deepcopy
from functools import wraps
from inspect import signature
from pathlib import Path

from django.conf import settings
from django.core import mail
from django.db import connection

from tests.support.world import World

# The fixtures that the current test has had so far. They decide what the next one starts from.
fixtures_so_far = []


def built_once(build):
    """Have a fixture run once for each series of fixtures before it, and be replayed after that.

    A replay brings back its rows, files and mail, its value, and the people that it added to the
    world, who get new clients. So a setting or a patch belongs in a fixture of its own.
    PostgreSQL would give the rows other keys, so there the fixture always runs.
    """
    assert not {"settings", "monkeypatch"} & {*signature(build).parameters}
    recordings = {}

    @wraps(build)
    def fixture(**arguments):
        if connection.vendor != "sqlite":
            return build(**arguments)
        (world,) = {each for each in arguments.values() if isinstance(each, World)}
        if (key := (*fixtures_so_far, *_last_keys())) in recordings:
            return recordings[key].replay(world)
        known = set(vars(world))
        with _writes_sent() as writes:
            value = build(**arguments)
        recordings[key] = _Recording(writes, world, known, value)
        return value

    return fixture


class _Recording:
    def __init__(self, writes, world, known, value):
        self._writes, self._mail, folder = writes, list(mail.outbox), Path(settings.MEDIA_ROOT)
        self._files = {
            path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*")
            if path.is_file()
        }
        added = {name: each for name, each in vars(world).items() if name not in known}
        self._world = world
        self._objects = deepcopy((added, value), {id(world): world})

    def replay(self, world):
        with connection.cursor() as cursor:
            for sql, parameters, many in self._writes:
                (cursor.executemany if many else cursor.execute)(sql, parameters)
        mail.outbox[:] = self._mail
        folder = Path(settings.MEDIA_ROOT)
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in self._files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        added, value = deepcopy(self._objects, {id(self._world): world})
        vars(world).update(added)
        return value


def _last_keys():
    """Return where each table's keys go on from, which a test that commits can move."""
    with connection.cursor() as cursor:
        return cursor.execute("SELECT name, seq FROM sqlite_sequence ORDER BY name").fetchall()


@contextmanager
def _writes_sent():
    def note(execute, sql, parameters, many, context):
        parameters = list(parameters) if many else parameters
        result = execute(sql, parameters, many, context)
        if not sql.startswith("SELECT"):
            writes.append((sql, parameters, many))
        return result

    writes = []
    with connection.execute_wrapper(note):
        yield writes
