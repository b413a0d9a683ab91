import threading
from http.client import HTTPConnection
from itertools import repeat
from types import SimpleNamespace

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from waitress.server import create_server

from fairchair.site import sending
from tests.support.servers import wait_until


def application(environ, start_response):
    start_response("200 OK", [])
    is_endless = environ["PATH_INFO"] == "/endless"
    return StreamingHttpResponse(repeat(bytes(2**16))) if is_endless else HttpResponse("ok")


@pytest.fixture
def server(monkeypatch):
    """A server of one thread, with room for three downloads."""
    monkeypatch.setattr(sending, "MOST_AT_ONCE", 3)
    monkeypatch.setattr(HttpResponse, "close", lambda self: None)  # which would ask the database
    monkeypatch.setattr(StreamingHttpResponse, "close", lambda self: None)
    downloads = sending.Downloads(application, threads=1)
    options = {"host": "127.0.0.1", "port": 0, "outbuf_high_watermark": 2**16}
    server = create_server(downloads, _dispatcher=downloads.pool, **options)
    (loop := threading.Thread(target=server.run, daemon=True)).start()
    yield server
    server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
    loop.join()
    downloads.pool.shutdown()


def get(server, path):
    connection = HTTPConnection("127.0.0.1", server.effective_port, timeout=30)
    connection.request("GET", path, headers={"Connection": "close"})
    return connection.getresponse()


def test_readers_who_take_nothing_hold_nobody_up_and_their_threads_end_with_them(server):
    stalled = [get(server, "/endless") for _ in range(3)]
    assert [each.status for each in stalled] == [200] * 3
    assert get(server, "/").read() == b"ok"
    one_more = get(server, "/endless")
    assert (one_more.status, one_more.getheader("Retry-After")) == (503, "60")
    for each in stalled:
        each.close()
    wait_until(lambda: len(server.task_dispatcher.threads) == 1)
    with get(server, "/endless") as again:
        assert again.read(3) == bytes(3)


def test_requests_that_come_one_by_one_get_the_same_warm_thread():
    def wait_until_idle():
        wait_until(lambda: pool.active_count == 0)

    pool, used = sending.Pool(), []
    pool.set_thread_count(3)
    for done in range(1, 5):
        wait_until_idle()
        pool.add_task(SimpleNamespace(service=lambda: used.append(threading.get_ident())))
        wait_until(lambda done=done: len(used) == done)
    pool.shutdown()
    assert len(set(used)) == 1
