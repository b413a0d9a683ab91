import pytest
from django.core.cache import cache

from scoring.services import runs
from tests.world import World, run_jobs


@pytest.fixture
def world(db, monkeypatch):
    """A small conference. Whoever waits for a ranking has the worker run meanwhile."""
    cache.clear()  # of rate limits
    monkeypatch.setattr(runs, "sleep", lambda seconds: run_jobs())
    return World()


@pytest.fixture
def mailing(world, settings):
    """The same conference, on a site that has a mail server."""
    settings.EMAIL_HOST = "localhost"
    return world
