"""Make small changes behave as long work does."""

from contextlib import contextmanager
from unittest.mock import patch

from conference.services import operations, steps


@contextmanager
def in_steps_of_one():
    with patch.object(steps, "STEP_MILLISECONDS", 0):
        yield


@contextmanager
def dying_once_begun():
    with in_steps_of_one(), patch.object(operations, "catch_up"):
        yield
