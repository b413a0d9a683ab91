"""Waiting for SQLite's lock."""

import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from conference.models import database


@pytest.fixture
def waiter(tmp_path, django_db_blocker):
    """A connection to a file whose lock another one, its `holder`, has."""
    options = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path / "db"}
    holder = sqlite3.connect(options["NAME"], isolation_level=None, check_same_thread=False)
    holder.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (n); BEGIN IMMEDIATE")
    with django_db_blocker.unblock(), closing(holder):
        connection = ConnectionHandler({"default": options})["default"]
        connection.holder = holder
        yield connection
        connection.close()


def test_a_writer_waits_many_turns_and_its_connection_is_free_between_them(waiter):
    def count_turns(execute, *request):
        turns.append(1)
        if len(turns) == 3:
            holding.start()
        return execute(*request)

    def use_the_connection_and_commit():
        waiter.connection.execute("SELECT 1")  # which needs the waiter's mutex
        waiter.holder.execute("COMMIT")

    turns, holding = [], threading.Thread(target=use_the_connection_and_commit)
    with waiter.cursor() as cursor, waiter.execute_wrapper(count_turns):
        cursor.execute("INSERT INTO t VALUES (1)")
    holding.join()
    assert waiter.holder.execute("SELECT n FROM t").fetchall() == [(1,)]


def test_a_writer_gives_up_in_the_end_and_a_fault_is_not_tried_again(waiter):
    with waiter.cursor() as cursor:
        with pytest.raises(OperationalError, match="no such table"):
            cursor.execute("INSERT INTO missing VALUES (1)")
        impatient = database._patience.set(0.1)
        with pytest.raises(OperationalError, match="locked"):
            cursor.execute("INSERT INTO t VALUES (1)")
        database._patience.reset(impatient)
