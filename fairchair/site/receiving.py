"""How the web server takes a request in: it notes when the last byte came, and hurries to read."""

import re
import socket
import struct
import sys
import time
from datetime import UTC, datetime, timedelta
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import WSGITask

from conference.web.middleware import ARRIVED_AT
from fairchair.site import memory
from scoring.web import pulse

READ_BYTES = 2**20
LARGE_BYTES = 2**17
QUIET_SECONDS = 0.05
LONGEST_GIVING_WAY = 3  # seconds
_LAST_DATA_RECEIVED = struct.Struct("52xI")  # milliseconds ago, in Linux's `tcp_info`
_FOR_A_PULSE = re.compile(
    rb"GET %s([0-9a-f-]{36}) HTTP/1\.1\r\n" % pulse.PREFIX.encode()
    + rb"(?:(?i:(?!content-length:|transfer-encoding:|connection: *close))[\w-]+:[^\r\n]*\r\n)*\r\n"
)


def last_byte_on(connection: socket.socket) -> datetime:
    """Return when data last came in on a connection, however long it then lay unread.

    Only Linux keeps that time. Elsewhere it is now.
    """
    ago = 0
    if sys.platform == "linux":
        state = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
        (ago,) = _LAST_DATA_RECEIVED.unpack(state)
    return datetime.now(UTC) - timedelta(milliseconds=ago)


class Task(WSGITask):
    """A whole request, in one of the server's threads."""

    channel: "Channel"
    request: Any

    def get_environment(self) -> dict[str, Any]:
        environment: dict[str, Any] = super().get_environment()
        environment[ARRIVED_AT] = self.channel.last_byte_at
        return environment

    def execute(self) -> None:
        is_large = self.request.body_bytes_received > LARGE_BYTES
        if is_large:
            _give_way()
        super().execute()
        if is_large:
            memory.give_back()  # the collector counts objects, and would overlook a few huge ones


class Channel(HTTPChannel):
    """A connection. It reads nothing more until the request in hand is answered."""

    task_class = Task
    last_byte_at: datetime
    behind_until = 0.0  # for all connections

    def received(self, data: bytes) -> bool:
        is_idle = not (self.request or self.requests or self.total_outbufs_len)
        if is_idle and (answer := _pulse_for(data)):
            self.write_soon(answer)
            return True
        if self.socket:
            self.last_byte_at = last_byte_on(self.socket)
        if len(data) > LARGE_BYTES:
            Channel.behind_until = time.monotonic() + QUIET_SECONDS
        return super().received(data)


def _pulse_for(data: bytes) -> bytes | None:
    """Answer a whole request for a meeting's pulse, of which a crowd sends hundreds a second.

    That is a tenth of the cost of a thread and Django, which get any request that is not so plain.
    """
    asked = _FOR_A_PULSE.fullmatch(data)
    if not (asked and (known := pulse.at_hand(asked[1].decode()))):
        return None
    head = "HTTP/1.1 200 OK", "Content-Type: text/plain", "Cache-Control: no-store"
    return "\r\n".join([*head, f"Content-Length: {len(known)}", "", known]).encode()


def _give_way() -> None:
    """Wait while other uploads come faster than they are read, as they may have a deadline to meet.

    A sender whose bytes lie unread cannot send the last of them.
    """
    limit = time.monotonic() + LONGEST_GIVING_WAY
    while time.monotonic() < min(limit, Channel.behind_until):
        time.sleep(QUIET_SECONDS)
