"""Tell a meeting's followers whether it has moved on, at almost no cost to anyone else."""

from functools import lru_cache
from time import monotonic

from django.http import HttpRequest, HttpResponse

from conference.web.middleware import View
from scoring.models import Meeting

PREFIX = "/pulse/"
READS_A_SECOND = 5  # of the database, by each process, however many follow


def answer_early(get_response: View) -> View:
    """Answer /pulse/KEY with that meeting's pulse, and pass any other request on.

    It needs no session: only followers know the key, and a pulse is a random word.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith(PREFIX):
            return get_response(request)
        pulse = _pulses(int(monotonic() * READS_A_SECOND)).get(
            request.path.removeprefix(PREFIX), ""
        )
        return HttpResponse(pulse, "text/plain", headers={"Cache-Control": "no-store"})

    return middleware


@lru_cache(maxsize=1)
def _pulses(moment: int) -> dict[str, str]:
    return {str(key): str(pulse) for key, pulse in Meeting.objects.values_list("pk", "pulse")}
