"""A swollen process makes way for a fresh one, and drops nobody in doing so."""

import sys
from http.client import HTTPConnection

import pytest

from tests.support.installation import Installation
from tests.support.servers import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")

SWELL = """
import threading
from fairchair.site import memory
memory.CHECK_SECONDS, asked = 0.05, threading.Event()
memory.give_back_at_rest(asked.set, long_rest=0.3)
print("lean", asked.wait(0.6))
for _ in range(200):
    sum(range(10**5))
kept = b"x" * (memory.MOST_KEPT_BYTES + 2**22)
for _ in range(500):
    sum(range(10**5))
print("busy", asked.is_set())
print("swollen and resting", asked.wait(30))
"""
ALWAYS_SWOLLEN = """
import runpy
from fairchair.site import memory
memory.CHECK_SECONDS, memory.MOST_KEPT_BYTES = 0.25, -(2**40)
runpy.run_module("fairchair", run_name="__main__")
"""


def test_only_a_process_that_is_swollen_and_resting_retires(tmp_path):
    answers = Installation(tmp_path).python("-c", SWELL).stdout.splitlines()
    assert answers == ["lean False", "busy False", "swollen and resting True"]


def test_processes_are_replaced_but_never_under_a_connection(tmp_path, prepared):
    with Installation(tmp_path, FAIRCHAIR_REST_SECONDS="1") as site:
        prepared.migrated(site.data)
        site.server = site.start("serve", "--port", 0, program=("-c", ALWAYS_SWOLLEN))
        site.url = site.address_from(site.server)
        slow = HTTPConnection(site.url.removeprefix("http://"))
        slow.putrequest("GET", "/healthz")
        slow.connect()
        wait_until(lambda: len(site.children()) == 3)
        web, *workers = site.children()
        wait_until(lambda: len({*site.children()} - {web, *workers}) == 2)
        assert web in site.children()
        slow.endheaders()
        assert slow.getresponse().status == 200

        slow.close()
        wait_until(lambda: web not in site.children())
        slow.request("GET", "/healthz")
        assert slow.getresponse().status == 200
        assert site.logged("WARNING") == site.logged() == []
