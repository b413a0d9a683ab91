"""How the web server sends a long download, so that a slow reader holds nobody up."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connections
from waitress.task import ThreadedTaskDispatcher

MOST_AT_ONCE = 16  # in one process
PATIENCE_SECONDS = 1
_TOO_MANY = b"Too many downloads are under way. Try again in a minute.\n"


class _LatestFirst(threading.Condition):
    """Wakes the thread that has waited least, whose caches and database connection are warm."""

    def notify(self, n: int = 1) -> None:
        vars(self)["_waiters"].rotate(n)
        super().notify(n)


class Pool(ThreadedTaskDispatcher):
    """waitress's threads. One that leaves closes its database connection."""

    def __init__(self) -> None:
        super().__init__()
        self.queue_cv = _LatestFirst(self.lock)

    def handler_thread(self, thread_no: int) -> None:
        super().handler_thread(thread_no)
        connections.close_all()  # or the collector would, in the middle of someone's request


class Downloads:
    """A WSGI application that lends the pool a thread for as long as each download takes one."""

    def __init__(self, application: WSGIApplication, threads: int) -> None:
        self.pool = Pool()
        self.pool.set_thread_count(threads)
        self._application, self._threads, self._under_way = application, threads, 0
        self._counting, self._turn = threading.Lock(), threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        heading: list[Any] = []
        keep_heading: Any = lambda *parts: heading.extend(parts)  # noqa: E731
        response: Any = self._application(environ, keep_heading)
        if not getattr(response, "streaming", False):  # nor is a file, which needs no thread
            start_response(*heading)
            return response  # type: ignore[no-any-return]
        return self._download(response, heading, start_response)

    def _download(self, response: Any, heading: list[Any], start: StartResponse) -> Iterator[bytes]:
        has_room = self._count(+1) <= MOST_AT_ONCE
        try:
            with closing(response):
                if has_room:
                    start(*heading)
                    yield from self._in_turn(iter(response))
                else:
                    headers = [("Content-Type", "text/plain"), ("Retry-After", "60")]
                    start("503 Service Unavailable", headers)
                    yield _TOO_MANY
        finally:
            connections.close_all()  # with any snapshot that a broken download has left open
            self._count(-1)

    def _count(self, change: int) -> int:
        with self._counting:
            self._under_way += change
            self.pool.set_thread_count(self._threads + self._under_way)
            return self._under_way

    def _in_turn(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Have downloads make their chunks by turns, so that together they weigh as one request."""
        while True:
            has_turn = self._turn.acquire(timeout=PATIENCE_SECONDS)
            try:
                chunk = next(chunks, None)
            finally:
                if has_turn:
                    self._turn.release()
            if chunk is None:
                return
            yield chunk
