"""Tell a meeting's followers whether it has moved on, at almost no cost to anyone else."""

from dataclasses import dataclass, field
from time import monotonic

from django.http import HttpRequest, HttpResponse

from conference.web.middleware import View
from scoring.models import Meeting

PREFIX = "/pulse/"
FRESH_SECONDS = 0.2  # so each process reads the database five times a second, however many follow


@dataclass
class _Pulses:
    by_meeting: dict[str, str] = field(default_factory=dict)
    fresh_until: float = 0


_known = _Pulses()


def at_hand(key: str) -> str | None:
    """Return a meeting's pulse if that takes no query. The server answers with it by itself."""
    return _known.by_meeting.get(key) if monotonic() < _known.fresh_until else None


def answer_early(get_response: View) -> View:
    """Answer /pulse/KEY with that meeting's pulse, and pass any other request on.

    It needs no session: only followers know the key, and a pulse is a random word.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith(PREFIX):
            return get_response(request)
        if (now := monotonic()) >= _known.fresh_until:
            rows = Meeting.objects.values_list("pk", "pulse")
            _known.by_meeting = {str(key): str(pulse) for key, pulse in rows}
            _known.fresh_until = now + FRESH_SECONDS
        pulse = _known.by_meeting.get(request.path.removeprefix(PREFIX), "")
        return HttpResponse(pulse, "text/plain", headers={"Cache-Control": "no-store"})

    return middleware
