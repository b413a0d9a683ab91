"""Time a site of 10,000 papers on a deadline's night, each figure against another of the same run.

    python -m benchmarks.crowd [sqlite] [postgresql] [--only deadline saving …]

The site has real processes on default settings, and the clients share its cores. It needs Linux,
for /proc. Exit status 1 is a missed target.
"""

import argparse
import math
import os
import random
import re
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from http.client import HTTPConnection
from io import BytesIO
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from pypdf import PdfWriter
from urllib3 import encode_multipart_formdata

from benchmarks.running import REFEREES, Bench, missed, ok, report, running, seconds
from tests.support.installation import Client

SMALL, LARGE, NEWCOMERS = 1_000, 10_000, 1_000
MOVED = 5_000  # papers, as the export of LARGE is more than an upload takes
API = f"/api/v1/conferences/c{LARGE}/"
AUTOSAVE_SECONDS, LOAD_SECONDS = 5, 20
PULSE_SECONDS, SPREAD_SECONDS, ITEM_SECONDS = 0.6, 10, 12  # a real item takes minutes
HOTCRP_MEGABYTES, SLOWEST_PAGE_SECONDS = 450, 0.3
LIST_ROUTES = """
import django; django.setup()
from django.urls import reverse
from tests.site.routes import methods_of, routes
for name, parameters in routes():
    if parameters in [("slug",), ("slug", "document")]:
        address = reverse(name, args=["SLUG", "7"][: len(parameters)])
        if "get" in methods_of(address):
            print(address)
"""
_saves = count()


def median(work: Callable[[], object], times: int = 9) -> float:
    return float(np.median([seconds(work) for _ in range(times)]))


def ratio(name: str, taken: float, base: float, of: str, most: float) -> None:
    figures = f"{1000 * taken:.0f} ms, {taken / base:.1f} × the {1000 * base:.1f} ms of {of}"
    report(name, f"{figures} (target {most})", taken <= most * base)


def referees(bench: Bench, wanted: int) -> list[tuple[Client, str]]:
    """Return referees' clients, each with one of their papers."""
    clients = (bench.client(LARGE, f"r{number}@example.org") for number in range(1, wanted + 21))
    papers = ((client, client("get", "assignments/?limit=1")["results"]) for client in clients)
    return [(client, own[0]["document"]) for client, own in papers if own][:wanted]


def save(client: Client, paper: str, *, draft: bool = False, score: int = 0) -> None:
    number = next(_saves)
    review = {
        "score": score or 1 + number % 10,
        "text": f"{number} {'words ' * 400}",
        "draft": draft,
    }
    client("put", f"documents/{paper}/review/", review)


def pdf_of(size: int) -> bytes:
    writer = PdfWriter()
    writer.add_blank_page(595, 842)
    writer.add_attachment("data", os.urandom(size))
    writer.write(content := BytesIO())
    return content.getvalue()


def deadline(bench: Bench) -> None:
    """Have a crowd send papers whole just before a deadline, and a few just after it."""

    def send(number: int, at: float) -> tuple[bool, int]:
        time.sleep(max(0, at - time.time()))
        sender = HTTPConnection(bench.site.url.removeprefix("http://"), timeout=300)
        token = bench.people[f"r{number}@example.org"][0]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
        sender.request("POST", f"{API}submissions/", body, headers)
        return time.time() < end, sender.getresponse().status

    chair = bench.client(LARGE)
    for crowd, size, ahead in ((150, 10**4, 1), (100, 5 * 10**6, 3)):
        body, kind = encode_multipart_formdata({"title": "T", "file": ("a.pdf", pdf_of(size))})
        end = time.time() + 2 + ahead
        chair("patch", "", {"submission_deadline": datetime.fromtimestamp(end, UTC).isoformat()})
        starts = [end - ahead] * crowd + [end + 0.05] * 5
        with ThreadPoolExecutor(len(starts)) as pool:
            answers = Counter(pool.map(send, count(1), starts))
        in_time, late = (sum(n for (was, _), n in answers.items() if was == w) for w in (1, 0))
        figures = (
            f"{answers[True, 201]} taken of {in_time} sent in time, {answers[False, 201]} of "
            f"{late} sent late; the last answer after {time.time() - end:.0f} s"
        )
        holds = answers[True, 201] == in_time == crowd and answers[False, 400] == late
        report(f"{crowd} PDFs of {size / 1e6:g} MB", figures, holds)
    chair("patch", "", {"submission_deadline": None})


def saving(bench: Bench) -> None:
    def processor_seconds(work: Callable[[], object]) -> float:
        def used() -> int:
            states = (Path(f"/proc/{pid}/stat").read_text().split() for pid in web)
            return sum(int(state[13]) + int(state[14]) for state in states)

        before = used()
        for _ in range(200):
            work()
        return (used() - before) / os.sysconf("SC_CLK_TCK") / 200

    def type_on(writer: tuple[Client, str], start: float) -> list[float]:
        times = []
        for at in np.arange(start, end, AUTOSAVE_SECONDS):
            time.sleep(max(0, at - time.monotonic()))
            save(*writer, draft=True)
            times.append(time.monotonic() - at)
        return times

    def submit_on(writer: tuple[Client, str]) -> list[float]:
        times = []
        while time.monotonic() < end:
            times.append(seconds(partial(save, *writer)))
        return times

    writers = referees(bench, REFEREES)
    web, (client, paper) = bench.site.children()[: len(os.sched_getaffinity(0))], writers[0]
    works = partial(client, "get", "/api/v1/account/"), partial(save, client, paper)
    cheapest, submitted = np.mean([[*map(processor_seconds, works)] for _ in range(9)], axis=0)
    ratio("a review's CPU", submitted, cheapest, "GET account/", 2.5)

    bench.settle()
    alone = median(partial(save, client, paper, draft=True), 41)
    starts = time.monotonic() + 1 + AUTOSAVE_SECONDS * np.random.default_rng(0).random(len(writers))
    end = time.monotonic() + 1 + LOAD_SECONDS
    with ThreadPoolExecutor(len(writers)) as pool:
        times = np.concatenate(list(pool.map(type_on, writers, starts)))
        ratio(f"{len(writers)} autosaving, p95", np.quantile(times, 0.95), alone, "one alone", 10)
        end = (start := time.monotonic()) + LOAD_SECONDS
        times = np.concatenate(list(pool.map(submit_on, writers)))
    usual, slow = np.quantile(times, [0.5, 0.99])
    figures = f"{len(times) / (time.monotonic() - start):.0f} a second"
    report(
        f"{len(writers)} submitting at once", f"{figures}, median {usual:.1f} s, p99 {slow:.1f} s"
    )


def next_reviews(bench: Bench) -> None:
    chair, crowd = bench.client(LARGE), referees(bench, 50)
    chair("patch", "", {"next_review": True, "max_load": 1000})
    chair.ranking()
    page = median(lambda: ok(chair.send("get", f"/c/c{LARGE}/papers/")))
    ratio(
        "next review",
        median(partial(crowd[0][0], "post", "next-review/")),
        page,
        "the papers' page",
        1.5,
    )
    with ThreadPoolExecutor(len(crowd)) as pool:
        given = Counter(pool.map(lambda each: each[0]("post", "next-review/")["document"], crowd))
    report(
        f"{len(crowd)} asking at once", f"{len(given)} papers, at most {max(given.values())} each"
    )
    ratio(
        "the triage's page",
        median(lambda: ok(chair.send("get", f"/c/c{LARGE}/triage/"))),
        page,
        "the papers' page",
        3,
    )


def meeting(bench: Bench) -> None:
    """Have referees follow a meeting as their pages would, while another saves."""

    def follow(client: Client, start: float) -> list[float]:
        # A bare connection, as 200 sessions of `requests` would take a core from the site.
        connection = HTTPConnection(bench.site.url.removeprefix("http://"), timeout=60)
        cookie = {"Cookie": f"sessionid={client.session.cookies['sessionid']}"}

        def get(path: str) -> str:
            connection.request("GET", path, headers=cookie)
            return connection.getresponse().read().decode()

        time.sleep(start)
        page, delays, due = get(part), [], math.inf
        address = page.split('data-pulses="')[1].partition('"')[0]
        shown, *ready = re.findall('data-pulse="(.+?)"', page)
        while time.monotonic() < end:
            time.sleep(PULSE_SECONDS)
            latest = shown if time.monotonic() > due else get(address)
            if latest in ready:
                due, ready = time.monotonic() + SPREAD_SECONDS * random.random(), []
            elif latest != shown or time.monotonic() > due:
                due, (_, *ready) = math.inf, re.findall('data-pulse="(.+?)"', get(part))
            if latest != shown:
                shown, delays = latest, [*delays, time.monotonic() - moves[-1]]
        connection.close()
        return delays

    def save_and_pause() -> float:
        taken = seconds(partial(save, *writer, draft=True))
        time.sleep(0.1)
        return taken

    chair, part = bench.client(LARGE), f"/c/c{LARGE}/live/?part"
    writer, *followers = referees(bench, REFEREES + 1)
    chair("post", "meeting/", {"documents": [paper for _, paper in followers[:30]]})
    alone = float(np.median([save_and_pause() for _ in range(41)]))
    moves, times, end = (
        [time.monotonic()],
        [],
        time.monotonic() + AUTOSAVE_SECONDS + 3 * ITEM_SECONDS,
    )
    with ThreadPoolExecutor(len(followers)) as pool:
        starts = np.linspace(0, AUTOSAVE_SECONDS - 1, len(followers))
        following = pool.map(follow, (client for client, _ in followers), starts)
        time.sleep(AUTOSAVE_SECONDS)
        for item in (2, 3, 9):
            moves.append(time.monotonic())
            chair("patch", "meeting/", {"item": item})
            while time.monotonic() < min(moves[-1] + ITEM_SECONDS, end):
                times.append(save_and_pause())
        delays = np.array(list(following))
    chair("delete", "meeting/")
    for name, own in (("to the next paper", delays[:, :2]), ("to any other", delays[:, 2])):
        figures = f"half within {np.median(own):.1f} s, all within {own.max():.1f} s (target 2)"
        report(f"{len(followers)} follow {name}", f" {figures}", own.max() <= 2)
    ratio("a save meanwhile", float(np.median(times)), alone, "one alone", 2)
    ratio("  p95", np.quantile(times, 0.95), alone, "one alone", 10)


def area_chairs(bench: Bench) -> None:
    """Give 100 area chairs their papers, and have them all follow their areas as scores come."""

    def chairs_run() -> None:
        chair.ranking(seed=next(seeds))

    def follow(client: Client, start: float) -> None:
        time.sleep(start)
        state, pause = "", 1.0
        while time.monotonic() < end:  # as the page's script does, while its ranking is coming
            page = client.send("get", f"/c/c{LARGE}/area/", headers={"X-Seen": state})
            state = page.text.partition('"X-Seen": "')[2].partition('"')[0] or state
            if "Could be" in page.text:
                placed.append(time.monotonic())
                return
            time.sleep(pause := min(1.5 * pause, 10))

    work, seeds, placed = BesideSaves(bench), count(1), []
    chair, names = work.chair, [f"r{number}@example.org" for number in range(101, 201)]
    chair("patch", "", {"max_role_load": 105, "ranking_open": False})
    chair("post", "edits/", {"kind": "area_chair", "members": names})
    proposal = work.post("proposing area chairs", "proposals/", {"purpose": "area_chair"})
    work.post("  applying that", f"proposals/{proposal['id']}/", {"action": "apply"})
    alone, saved = median(chairs_run, 5), median(partial(save, *work.writer, draft=True), 41)
    crowd, end = [bench.client(LARGE, name) for name in names], time.monotonic() + 300
    with ThreadPoolExecutor(len(crowd)) as pool:
        start = time.monotonic()
        following = pool.map(follow, crowd, np.linspace(0, LOAD_SECONDS, len(crowd)))
        runs, times = [], []
        while time.monotonic() < start + LOAD_SECONDS:
            runs.append(seconds(chairs_run))
            times += [seconds(partial(save, *work.writer, draft=True)) for _ in range(10)]
        list(following)
    ratio("a chair behind 100 of them", float(np.median(runs)), alone, "one alone", 2)
    ratio("  a save, p95", np.quantile(times, 0.95), saved, "one alone", 10)
    report(
        "  with their places",
        f"{len(placed)}, after {max(placed) - start:.0f} s",
        len(placed) == 100,
    )
    chair.ranking()
    for name, client, path in (("an area", crowd[0], "area"), ("all areas", chair, "area-chairs")):
        taken = median(lambda c=client, p=path: ok(c.send("get", f"/c/c{LARGE}/{p}/")), 3)
        report(f"  the page of {name}", f"{1000 * taken:.0f} ms", taken <= SLOWEST_PAGE_SECONDS)
    work.post("  undoing the proposal", f"proposals/{proposal['id']}/", {"action": "undo"})
    chair("post", "edits/", {"kind": "area_chair", "members": names, "remove": True})
    chair("patch", "", {"ranking_open": True})
    work.drop_the_mail()


def texts(bench: Bench) -> None:
    """Give 2,000 referees ten publications each, and work with every text."""
    work, papers = BesideSaves(bench), bench.site.query("SELECT abstract FROM conference_document")
    rows = (f"r{n // 10 + 1}@example.org,P{n},{papers[n % LARGE][0]}" for n in range(2 * LARGE))
    table = {"file": ("p.csv", "\n".join(["referee,title,abstract", *rows]))}
    done = work.post(
        "importing publications", "imports/", data={"kind": "publications"}, files=table
    )
    work.post("comparing them by words", "affinity/")
    for name, client, path in (
        ("the bidding list", work.writer[0], "bidding"),
        ("finding a referee", work.chair, "find-referee/7"),
    ):
        taken = median(lambda c=client, p=path: ok(c.send("get", f"/c/c{LARGE}/{p}/")), 3)
        report(name, f"{1000 * taken:.0f} ms", taken <= SLOWEST_PAGE_SECONDS)
    work.post("looking for hints", "hints/")
    work.post("undoing the publications", f"imports/{done['id']}/undo/")


def rankings(bench: Bench) -> None:
    def chairs_run() -> None:
        chair.ranking(seed=next(seeds))

    chair, crowd, seeds = bench.client(LARGE), referees(bench, 20), count(1)
    alone = median(chairs_run, 5)
    for client, _ in crowd:
        client.send("get", "ranking/")
    ratio("a chair behind 20 referees", median(chairs_run, 5), alone, "one alone", 2)
    bench.settle()
    ((runs, most),) = bench.site.query(
        "SELECT count(*), max(length(data)) FROM scoring_run WHERE is_brief"
    )
    report(
        "a referee's ranking", f"{most / 1e6:.2f} MB (target 0.75)", most <= 750_000 and runs > 19
    )


def lists(bench: Bench) -> None:
    def page(path: str) -> float:
        return median(lambda: ok(chair.send("get", path)).content, 5)

    chair = bench.client(LARGE)
    chair.ranking()
    papers = page(f"/c/c{LARGE}/papers/")
    for name in ("documents", "reviews", "assignments", "bids", "conflicts", "members", "log"):
        last = max(0, chair("get", f"{name}/")["count"] - 100)
        ratio(f"last of {name}", page(f"{name}/?offset={last}"), papers, "the papers' page", 3)
    searched = page(f"/c/c{LARGE}/papers/?q=moss")
    ratio("a search of every abstract", searched, papers, "the papers' page", 3)
    ratio(
        "the ranking's CSV",
        page("ranking/?format=csv"),
        page(f"/c/c{LARGE}/ranking/"),
        "a page",
        15,
    )
    for name, query in (("every score", "&texts=false"), ("every review", "")):
        taken = seconds(lambda q=query: ok(chair.send("get", f"reviews/?format=csv{q}")).content)
        report(f"{name}, as CSV", f"{taken:.1f} s, {taken / papers:.0f} × the papers' page")


def growth(bench: Bench) -> None:
    """Request every page at two sizes, and list those whose time or size more than doubles."""

    def measure(address: str, size: int) -> Any:
        get = partial(bench.client(size).send, "get", address.replace("SLUG", f"c{size}"))
        with get(stream=True) as first:
            if first.status_code != 200 or "Content-Disposition" in first.headers:
                return None
            length = len(first.content)
        return min(seconds(get) for _ in range(3)), length

    for size in (SMALL, LARGE):
        bench.client(size).ranking()
    bench.site.environment["DJANGO_SETTINGS_MODULE"] = "fairchair.site.settings"
    addresses, taken_for = bench.site.python("-c", LIST_ROUTES).stdout.split(), {}
    for address in addresses:
        if (small := measure(address, SMALL)) and (large := measure(address, LARGE)):
            taken_for[address] = large[0]
            if max(np.divide(large, small)) > 2:
                both = (
                    f"{1000 * taken:.0f} ms, {size / 1000:.0f} kB" for taken, size in (small, large)
                )
                report(
                    address.partition("SLUG/")[2] + " (REST)" * ("/api/" in address),
                    " to ".join(both),
                )
    report("pages asked for", f"{len(taken_for)}; those above more than doubled")
    address, taken = max(taken_for.items(), key=itemgetter(1))
    figures = f"{taken:.2f} s, {address} (target {SLOWEST_PAGE_SECONDS})"
    report("the slowest", figures, taken <= SLOWEST_PAGE_SECONDS)


class BesideSaves:
    """A chair's long work, each piece reported with the slowest save of a referee meanwhile."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.chair, (self.writer,) = bench, bench.client(LARGE), referees(bench, 1)
        self.drop_the_mail()
        save(*self.writer, score=5)  # and then only new words, as a score would outdate a ranking
        self.chair.ranking()
        self.page = median(lambda: ok(self.chair.send("get", f"/c/c{LARGE}/ranking/")))
        report("a page of the ranking", f"{1000 * self.page:.0f} ms")

    def post(self, name: str, path: str, body: Any = None, **more: Any) -> Any:
        def work() -> Any:
            answer = self.chair.send(
                "post", path, json=body, headers={"Prefer": "respond-async"}, **more
            )
            while answer.status_code == 202:
                time.sleep(0.5)
                answer = self.chair.send("get", urlsplit(answer.headers["Location"]).path)
            assert answer.ok, answer.text
            return answer.json()

        with ThreadPoolExecutor() as pool:
            start, working, times = time.monotonic(), pool.submit(work), []
            while not working.done():
                times.append(seconds(partial(save, *self.writer, score=5)))
                time.sleep(0.1)
        usual, worst = np.median(times), max(times)
        figures = (
            f"{time.monotonic() - start:.0f} s; a save took {1000 * usual:.0f} ms, and at worst "
            f"{1000 * worst:.0f} ms, {worst / self.page:.1f} × a page (target 5)"
        )
        report(name, figures, worst <= 5 * self.page)
        self.bench.settle()
        return working.result()

    def upload(self, kind: str, header: str, rows: Iterable[str]) -> None:
        table = {"file": (f"{kind}.csv", "\n".join([header, *rows]))}
        done = self.post(f"importing {kind}", "imports/", data={"kind": kind}, files=table)
        self.post("  undoing that", f"imports/{done['id']}/undo/")

    def edit(self, name: str, **wish: Any) -> None:
        self.post(name, "edits/", wish)
        latest = self.chair("get", "edits/")["results"][0]
        self.post("  undoing that", f"edits/{latest['id']}/undo/")

    def drop_the_mail(self) -> None:
        """Drop the mail that is waiting, which would go on for up to an hour."""
        self.bench.site.query("DELETE FROM conference_job WHERE state = 'waiting' RETURNING id")


def setting_up(bench: Bench) -> None:
    """Bring in people and a whole conference, and change many things at once."""
    work = BesideSaves(bench)
    people = (f"P {n},p{n}@u.example,5" for n in range(NEWCOMERS))
    work.upload("people", "name,email,quota", people)
    work.edit("tagging every paper", kind="tag", tag="all", q="dec:none")
    work.edit("setting every quota", kind="quota", quota=30, q="is:referee")
    addresses = "\n".join(f"i{n}@u.example" for n in range(NEWCOMERS))
    work.post("inviting people", "invitations/", {"people": addresses})
    work.drop_the_mail()
    bench.site.python("-m", "benchmarks.large_conference", MOVED)
    export = {"file": ("c.json", ok(bench.client(MOVED).send("get", "export/")).content)}
    work.post("importing a conference", "/api/v1/restorations/", data={"slug": "new"}, files=export)
    work.drop_the_mail()


def long_work(bench: Bench) -> None:
    """Take every paper from its import to its release."""
    work, chair = BesideSaves(bench), bench.client(LARGE)
    papers = (f"n{n},Title {n},{'word ' * 180},A <n{n}@u.example>" for n in range(LARGE))
    work.upload("papers", "paper,title,abstract,authors", papers)
    pairs = [f"{n + 1},r{n // 3 + 1}@example.org" for n in range(LARGE - 3)]
    work.upload("bids", "paper,referee,bid", (f"{pair},maybe" for pair in pairs))
    work.upload("scores", "paper,referee,score", (f"s{pair},5" for pair in pairs))

    chair("patch", "", {"reviews_wanted": 6, "max_load": 24})
    proposal = f"proposals/{work.post('proposing referees', 'proposals/', {})['id']}/"
    work.post("applying the proposal", proposal, {"action": "apply"})
    work.post("  undoing that", proposal, {"action": "undo"})
    everything = {"top": LARGE // 4, "reject_rest": True, "tie": "draw", "seed": 1}
    batch = work.post("deciding every paper", "decisions/?wait=60", everything)["id"]
    work.post("  undoing that", f"decisions/{batch}/undo/")
    chair("post", "decisions/?wait=60", everything)
    preview = median(lambda: ok(chair.send("get", f"/c/c{LARGE}/release/?page=2")), 3)
    report("a page of the release", f"{1000 * preview:.0f} ms, {preview / work.page:.1f} × a page")
    work.post("releasing every decision", "releases/", {})
    work.post(
        "writing to every referee",
        "mail/",
        {"kind": "message", "audience": "everyone", "subject": "Thanks", "body": "Thank you."},
    )
    work.post("exporting the conference", "exports/", {})
    work.drop_the_mail()


def slow_readers(bench: Bench) -> None:
    def probe() -> None:
        ok(bench.client(LARGE).send("get", "/healthz"))

    alone, stalled = median(probe), []
    for _ in range(12):
        stalled.append(reader := HTTPConnection(bench.site.url.removeprefix("http://")))
        cookie = f"sessionid={bench.client(LARGE).session.cookies['sessionid']}"
        reader.request("GET", f"/c/c{LARGE}/papers.zip?all", headers={"Cookie": cookie})
    assert all(reader.sock.recv(12, socket.MSG_WAITALL).endswith(b"200") for reader in stalled)
    times = []
    for _ in range(40):
        times.append(seconds(probe))
        time.sleep(0.1)
    report(
        "behind 12 slow readers",
        f"/healthz takes {max(times):.2f} s at worst, and {alone:.3f} s alone",
        max(times) < 1,
    )
    for reader in stalled:
        reader.close()


def memory(bench: Bench) -> None:
    """Report what the site's own processes hold at rest, with shared pages counted once."""

    def megabytes() -> float:
        parents = [site.server, *([site.worker] if hasattr(site, "worker") else [])]
        processes = [pid for each in parents for pid in (each.pid, *site.children(each))]
        rollups = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in processes)
        return sum(int(text.split("\nPss:")[1].split()[0]) for text in rollups) / 1000

    site = bench.site
    bench.imported(LARGE + 1)  # of scores, into another conference
    time.sleep(10)
    soon = megabytes()
    time.sleep(170)  # in which idle connections are closed, and swollen processes replaced
    held = megabytes()
    figures = f"{soon:.0f} MB after 10 s; {held:.0f} MB after 3 minutes (target {HOTCRP_MEGABYTES})"
    report("memory at rest", figures, held < HOTCRP_MEGABYTES)


PARTS = {
    p.__name__: p
    for p in (
        lists,
        growth,
        rankings,
        saving,
        next_reviews,
        meeting,
        area_chairs,
        texts,
        deadline,
        slow_readers,
        setting_up,
        long_work,
        memory,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("databases", nargs="*", default=["sqlite", "postgresql"])
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    for database in arguments.databases:
        print(f"\n{database}")
        with running(database, with_mail=True) as bench:
            for size in [SMALL] * ("growth" in arguments.only) + [LARGE]:
                bench.site.python("-m", "benchmarks.large_conference", size)
            for part in arguments.only:
                bench.settle()
                PARTS[part](bench)
    sys.exit(bool(missed))
