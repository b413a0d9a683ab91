"""The built-in web server: a process for each core, and the site's own workers."""

import gc
import os
import socket
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.urls import get_resolver
from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.server import BaseWSGIServer, create_server

from conference.services import locks
from fairchair.core.errors import InputError
from fairchair.formats.containers.limits import MOST_BYTES
from fairchair.site import memory, processes, receiving, sending, worker
from fairchair.site.processes import Child
from fairchair.site.wsgi import application

MOST_CONNECTIONS = 900  # within the usual limit of 1,024 open files
STALLED_SECONDS = 120  # after which a reader who takes nothing is dropped
SWITCH_SECONDS = 0.001  # so that a thread that computes holds the others up less
OBJECTS_A_COLLECTION = 5_000  # which stops every thread; a worker's 50,000 would take 80 ms


class Server:
    """The built-in web server. It listens from the start, so a printed address always works."""

    def __init__(self, host: str, port: int) -> None:
        try:
            addresses: Any = Adjustments(host=host, port=port).listen
            self._sockets = [
                socket.create_server(address, family=family, backlog=Adjustments.backlog)
                for family, _, _, address in addresses
            ]
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot listen on {host}, port {port}: {error}. Choose another with --port."
            ) from None
        port = self._sockets[0].getsockname()[1]
        self.url: str = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"

    def run(self) -> None:
        os.environ["FAIRCHAIR_LOCAL_URL"] = self.url  # for the links in mail
        get_resolver().reverse_dict  # noqa: B018 (it loads every view, once for all children)
        # Nobody is to see what a crash has left half saved. With a full disk, reading goes on.
        with suppress(OperationalError):
            locks.catch_up_everywhere()
        web = Child(f"{__name__}:answer_on", (self._sockets,), may_finish=True)
        own = ["work", "long", *["mail"] * bool(settings.EMAIL_HOST)]
        lanes = [] if settings.REDIS_URL else own
        workers = [Child("fairchair.site.worker:work", ([lane],)) for lane in lanes]
        if workers:
            worker.load_once()
        processes.keep_running([*[web] * settings.WEB_PROCESSES, *workers])


def answer_on(sockets: list[socket.socket]) -> None:
    """Answer requests until the site stops. This is the life of one web process."""
    if stalled := getattr(socket, "TCP_USER_TIMEOUT", None):
        for each in sockets:  # and so for every connection that it accepts
            each.setsockopt(socket.IPPROTO_TCP, stalled, 1000 * STALLED_SECONDS)
    downloads = sending.Downloads(application, settings.WEB_THREADS)
    watched: dict[int, Any] = {}
    server = create_server(
        downloads,
        watched,
        _dispatcher=downloads.pool,
        sockets=sockets,
        connection_limit=MOST_CONNECTIONS if os.name != "nt" else 400,
        asyncore_use_poll=True,
        recv_bytes=receiving.READ_BYTES,
        ident="fairchair",
        # Django ignores them, and allauth reads them only as far as FAIRCHAIR_PROXIES says.
        clear_untrusted_proxy_headers=False,
        url_scheme="https" if settings.PUBLIC_URL.startswith("https:") else "http",
        # With room to spare, so that the product explains a file just over the limit.
        max_request_body_size=2 * MOST_BYTES,
    )
    listeners: list[Any] = [each for each in watched.values() if isinstance(each, BaseWSGIServer)]
    for listener in listeners:
        listener.channel_class = receiving.Channel

    def stop_unless_connected() -> None:
        if not any(listener.active_channels for listener in listeners):
            wasyncore.close_all(watched)  # the parent listens on, so newcomers only wait

    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(OBJECTS_A_COLLECTION)
    # The server's own loop looks and stops, so that no connection can come in between.
    retire = partial(listeners[0].trigger.pull_trigger, stop_unless_connected)
    memory.give_back_at_rest(retire, settings.REST_SECONDS)
    server.run()
