import gc
import json
import re
import sys

import pytest
from django.core.cache import caches
from django.db import connections
from django.db.backends.signals import connection_created
from django.db.backends.sqlite3 import base as sqlite

from scoring.services import runs
from tests.support import forks, replay
from tests.support.installation import Installation
from tests.support.prepared import Prepared
from tests.support.replay import built_once
from tests.support.servers import MailServer
from tests.support.world import Author, World, pdf_file, run_jobs


@pytest.fixture
def world(db, monkeypatch):
    """A small conference. Whoever waits for a ranking has the worker run meanwhile."""
    for cache in caches.all():
        cache.clear()  # of rate limits
    monkeypatch.setattr(runs, "sleep", lambda seconds: run_jobs())
    return World.replayed()


@pytest.fixture
def mailing(world, settings):
    """The same conference, on a site that has a mail server."""
    settings.EMAIL_HOST = "localhost"
    return world


@pytest.fixture
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
@built_once
def calling(world, own_storage):
    """The same conference, open for submissions. Ann and Ben are authors, and no members."""
    world.configure(submissions_open=True, topics=["Engines", "Looms"])
    world.ann, world.ben = Author("ann"), Author("ben")
    return world


@pytest.fixture
@built_once
def reviewed(calling):
    """Ann and Ben's paper 7, reviewed by Ada and then by Bob."""
    authors = json.dumps([calling.ann.entry, calling.ben.entry])
    calling.ann.submit(authors=authors, file=pdf_file())
    calling.score("7", calling.ada, 8, text="Words-ada-7", confidential="Remarks-ada-7")
    calling.score("7", calling.bob, 4, text="Words-bob-7")
    return calling


@pytest.fixture
def inbox(world, settings):
    """A real mail server, which the site uses."""
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.EMAIL_USE_TLS = False
        yield server


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, request):
    own = tmp_path_factory.getbasetemp()
    is_a_worker = hasattr(request.config, "workerinput")
    return Prepared(tmp_path_factory, shared=own.parent if is_a_worker else own)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, prepared, request):
    """Have parallel workers share one run of the migrations."""

    def fill(connection, **kwargs):
        if connection is connections["default"]:  # and not one that a test has made for itself
            connection_created.disconnect(fill)
            prepared.fill(connection.connection)
            connection.connection.execute("DELETE FROM conference_accesslink")

    if hasattr(request.config, "workerinput") and connections["default"].vendor == "sqlite":
        connection_created.connect(fill, weak=False)


def pytest_configure():
    Installation.forks = forks.IS_POSSIBLE
    # Django's own is `(?<!%)%s`. This finds the same, and can skip from one % to the next.
    sqlite.FORMAT_QMARK_REGEX = re.compile(r"%(?<!%%)s")


def pytest_collection_finish():
    gc.freeze()  # all that is loaded by now stays, so the collector need not go through it


def pytest_addoption(parser):
    parser.addoption("--first-cases", action="store_true", help="Run one case of each test.")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """Share the tests out so that parallel workers finish together: the slowest go first.

    A file stays with one worker, which then starts its servers once. The sweeps share nothing.
    """
    if config.getoption("first_cases"):
        items[:] = reversed({(i.path, i.originalname): i for i in reversed(items)}.values())
    for item in items:
        if item.path.name not in ("test_secrecy.py", "test_time.py"):
            item.add_marker(pytest.mark.xdist_group(item.module.__name__))
    yield  # to xdist, which reads the groups, and to pytest-django, which has an order of its own
    slow = ("test_faults", "browser", "test_schema", "test_queries", "tests/site", "")
    items.sort(key=lambda item: next(n for n, part in enumerate(slow) if part in str(item.path)))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    replay.fixtures_so_far.clear()


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef, request):
    if fixturedef.scope == "function":
        replay.fixtures_so_far.append((fixturedef, request.param_index))


def _with_room(call):
    return call()


# CPython maps a new piece of its stack, and unmaps it again, each time that a deep call crosses the
# end of the last. One large frame makes a piece that has room for all, which saves about a tenth.
_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**16)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    manager = session.config.pluginmanager
    others = manager.subset_hook_caller("pytest_runtestloop", [sys.modules[__name__]])
    return _with_room(lambda: others(session=session))
