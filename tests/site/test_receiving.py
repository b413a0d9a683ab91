from uuid import uuid4

import pytest

from fairchair.site.receiving import _pulse_for
from scoring.web import pulse

KEY = str(uuid4())
PLAIN = f"GET /pulse/{KEY} HTTP/1.1\r\nHost: here\r\nAccept: */*\r\n\r\n".encode()


@pytest.fixture(autouse=True)
def known(monkeypatch):
    monkeypatch.setattr(pulse, "_known", pulse._Pulses({KEY: "beat"}, fresh_until=2))
    monkeypatch.setattr(pulse, "monotonic", lambda: 1)


def test_the_server_answers_a_plain_request_for_a_pulse_only_while_it_is_fresh(monkeypatch):
    answer = _pulse_for(PLAIN)
    assert answer.startswith(b"HTTP/1.1 200 OK\r\n")
    assert answer.endswith(b"Cache-Control: no-store\r\nContent-Length: 4\r\n\r\nbeat")
    monkeypatch.setattr(pulse, "monotonic", lambda: 3)
    assert _pulse_for(PLAIN) is None


@pytest.mark.parametrize(
    "request_",
    [
        PLAIN[:-2],
        PLAIN + PLAIN,
        PLAIN.replace(b"GET", b"POST"),
        PLAIN.replace(b"1.1", b"1.0"),
        PLAIN.replace(KEY.encode(), str(uuid4()).encode()),
        PLAIN.replace(b"Accept: */*", b"content-LENGTH: 3"),
        PLAIN.replace(b"Accept: */*", b"Transfer-Encoding: chunked"),
        PLAIN.replace(b"Accept: */*", b"Connection: close"),
    ],
    ids=["cut", "two", "post", "old", "unknown", "body", "chunks", "closing"],
)
def test_any_other_request_is_left_to_django(request_):
    assert _pulse_for(request_) is None
