"""A swollen process makes way for a fresh one, and drops nobody in doing so."""

import sys
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from fairchair.site import memory
from fairchair.site.memory import CHECK_SECONDS
from tests.support.installation import Installation
from tests.support.servers import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")

BUSY, IDLE = 1, 0  # shares of a core
LEAN, SWOLLEN = 100, 101  # bytes
ALWAYS_SWOLLEN = """
import runpy
from fairchair.site import memory
memory.CHECK_SECONDS, memory.MOST_KEPT_BYTES = 0.25, -(2**40)
runpy.run_module("fairchair", run_name="__main__")
"""


def watched(monkeypatch, *checks):
    """Have the watcher see these loads and sizes, and list what it does after which of them."""
    script, done = enumerate(checks, start=1), []
    process = SimpleNamespace(check=0, used=0, held=0)

    def sleep(seconds):
        process.check, (load, process.held) = next(script)
        process.used += load * seconds

    clock = SimpleNamespace(sleep=sleep, process_time=lambda: process.used)
    monkeypatch.setattr(memory, "time", clock)
    monkeypatch.setattr(memory, "_held", lambda: process.held)
    monkeypatch.setattr(memory, "give_back", lambda: done.append((process.check, "gives back")))
    with pytest.raises(StopIteration):
        memory._watch(lambda: done.append((process.check, "retires")), 2 * CHECK_SECONDS, LEAN)
    return done


def test_only_a_process_that_is_swollen_and_resting_retires(monkeypatch):
    busy, resting = (BUSY, SWOLLEN), (IDLE, SWOLLEN)
    assert watched(monkeypatch, *[(IDLE, LEAN)] * 5) == []
    assert watched(monkeypatch, *[busy] * 5) == []
    assert watched(monkeypatch, resting, busy, resting, resting) == [
        (3, "gives back"),
        (4, "retires"),
    ]


def test_what_a_process_holds_is_measured():
    before, kept = memory._held(), b"x" * 2**27
    assert memory._held() - before == pytest.approx(len(kept), rel=0.25)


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
