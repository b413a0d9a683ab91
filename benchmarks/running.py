"""A site of real processes to measure, and the reporting that its benchmarks share."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from requests import Response

from benchmarks import simulate
from tests.support.installation import Client, Installation
from tests.support.servers import MailServer, PostgreSQL, Redis, wait_until

CHAIR, REFEREES = "chair@example.org", 200
missed: list[str] = []


def report(name: str, figures: str, holds: bool = True) -> None:
    print(f"{name:<28}{figures}{'' if holds else '   MISSED'}", flush=True)
    if not holds:
        missed.append(name)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Bench:
    def __init__(self, site: Installation) -> None:
        self.site = site
        self.people: dict[str, list[str]] = {}
        self.sign_in(CHAIR, *(f"r{n}@example.org" for n in range(1, REFEREES + 22)))

    def sign_in(self, *emails: str) -> None:
        self.people |= self.site.sign_in(*emails)

    def client(self, size: int, email: str = CHAIR) -> Client:
        token, session = self.people[email]
        client = Client(self.site.url, token, f"c{size}")
        client.session.cookies.set("sessionid", session)
        return client

    def referee(self, size: int, number: int) -> tuple[Client, list[str]]:
        """Add one of the file's referees to the committee, and return their client and papers."""
        email = f"r{number}@example.org"
        self.client(size)("post", "referees/", {"email": email})
        client = self.client(size, email)
        return client, [row["document"] for row in client("get", "documents/")["results"]]

    def settle(self) -> None:
        waiting_long = "('scoring.take_back', 'conference.match_texts')"
        at_hand = f"job WHERE lane != 'mail' AND task NOT IN {waiting_long}"
        wait_until(lambda: not self.site.count(at_hand), 900, pause=0.2)

    def imported(self, size: int) -> float:
        chair, text = self.client(size), "\n".join(simulate.lines(size))
        chair.create(accept=size // 4)
        taken = seconds(lambda: chair.outcome_of(chair.upload(text), 3600)["new_reviews"])
        self.settle()
        return taken


@contextmanager
def running(database: str, *, with_mail: bool = False) -> Iterator[Bench]:
    with ExitStack() as stack:
        variables = {}
        if database == "postgresql":
            variables["DATABASE_URL"] = stack.enter_context(PostgreSQL()).new_database()
            variables["REDIS_URL"] = stack.enter_context(Redis()).url
        has_redis = bool(variables)
        if with_mail:
            port = str(stack.enter_context(MailServer()).port)
            variables |= {"EMAIL_HOST": "127.0.0.1", "EMAIL_PORT": port, "EMAIL_SECURITY": "none"}
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        site = stack.enter_context(Installation(folder, **variables))
        del site.environment["FAIRCHAIR_PROCESSES"]
        site.serve()
        if has_redis:
            site.worker = site.start("worker")
        yield Bench(site)
        report(
            "errors in the log",
            f"{len(site.logged())} {site.logged()[:1] or ''}",
            not site.logged(),
        )


def ok(response: Response) -> Response:
    assert response.status_code == 200, (response.url, response.status_code)
    return response
