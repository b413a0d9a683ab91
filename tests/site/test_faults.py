"""Every acknowledged write survives, nothing is half applied, and no job stays stuck."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from http.client import HTTPConnection

import pytest
import requests

from benchmarks import simulate
from fairchair.site.demo.authors import invented_pdf
from tests.site.deployments import OneProcess, Referee, own_review, ready_to_release
from tests.support.installation import Client
from tests.support.servers import MailServer, wait_until

PAPERS = 4000  # enough for an import and a ranking to be caught in the middle
SCORES = "\n".join(simulate.lines(PAPERS))


def reviews_in(site, chair):
    papers = "SELECT d.id FROM conference_document d JOIN conference_conference c"
    papers += f" ON d.conference_id = c.id WHERE c.slug = '{chair.slug}'"
    return site.query(f"SELECT count(*) FROM ({papers}) p")[0][0], site.count(
        f"review WHERE document_id IN ({papers})"
    )


def wait_until_saving(site):
    site.wait_until("upload WHERE state = 'working' AND stage = 3")


def test_a_kill_in_the_middle_of_an_import_and_then_of_its_ranking(site):
    chair = site.new_conference()
    upload = chair.upload(SCORES)
    wait_until_saving(site)
    site.kill_the_work()
    assert reviews_in(site, chair) == (0, 0)
    site.resume()

    ranking = "job WHERE task = 'scoring.rank' AND state = 'running'"
    site.wait_until(ranking)
    site.kill_the_work()
    assert (site.count(ranking), reviews_in(site, chair)) == (1, (PAPERS, 3 * PAPERS))
    site.resume()
    assert chair.outcome_of(upload)["state"] == "applied"
    assert chair.ranking()["count"] == PAPERS
    site.wait_for_the_jobs()


def test_a_kill_in_the_middle_of_an_import_that_the_request_itself_does(one_process):
    def send():
        with pytest.raises(requests.ConnectionError):
            Client(chair.url, chair.token, chair.slug).upload("\n".join(simulate.lines(3000)))

    site, chair = one_process, one_process.new_conference()
    (request := threading.Thread(target=send)).start()
    wait_until_saving(site)
    site.kill_the_work()
    request.join()
    assert reviews_in(site, chair) == (0, 0)
    site.resume()
    site.wait_for_the_jobs()
    assert reviews_in(site, chair) == (3000, 9000)


def test_a_kill_between_the_steps_of_an_upload_leaves_it_to_be_finished(site):
    chair = site.new_conference()
    chair("patch", "", {"submissions_open": True})  # so that others could be held up
    rows = (f"{n},Title,{'word ' * 100},A <a{n}@example.org>" for n in range(1, 601))
    table = {"file": ("papers.csv", "\n".join(["paper,title,abstract,authors", *rows]))}
    upload = chair("post", "imports/", files=table | {"kind": (None, "papers")})["id"]
    site.wait_until("operation WHERE state = 'saving' AND done > 0")
    site.kill_the_work()
    assert 0 < reviews_in(site, chair)[0] < 600
    site.resume()
    assert len(chair.outcome_of(upload)["added"]) == reviews_in(site, chair)[0] == 600
    site.wait_for_the_jobs()


def test_a_kill_in_the_middle_of_a_mailing_repeats_at_most_the_mail_in_hand(site):
    def kill_at_the_tenth():  # which has arrived, though its sender will never hear so
        if len(site.inbox.messages) == 10:
            site.kill_the_work()
            killed.set()

    chair, killed = site.new_conference(), threading.Event()
    authors = ready_to_release(chair, 30)
    site.inbox.messages.clear()
    site.inbox.on_message = kill_at_the_tenth
    chair("post", "releases/", {})
    wait_until(killed.is_set)
    site.resume()
    site.wait_for_the_jobs()
    assert sorted(set(site.inbox.received)) == authors
    assert len(site.inbox.messages) <= 31
    assert len({message["Message-ID"] for message in site.inbox.messages}) == 30
    assert Counter(m["state"] for m in chair("get", "mail/")["results"]) == {"sent": 30}


def test_a_killed_server_keeps_every_write_that_it_acknowledged(one_process):
    chair = one_process.new_conference()
    with Referee(chair) as referee:
        one_process.kill_the_work()
        referee.wait_for(None)
        one_process.resume()
        referee.wait_for(200)
    assert referee.acknowledged() <= referee.kept(chair)


def test_referees_save_while_redis_is_down_and_it_can_come_back_empty(production):
    site, chair = production, production.new_conference()
    chair("patch", "", {"decimal_scores": True})
    with Referee(chair) as referee:
        site.redis.stop()
        referee.wait_for(200)
        readiness = chair("get", "/readyz")
        assert (readiness["status"], readiness["redis"]) == ("degraded", "down")
    assert set(referee.statuses) == {200}
    last = chair("put", referee.path, {"score": 2.5})
    assert chair.send("get", "ranking/").json().get("stale", True)
    site.redis.start()
    assert chair.ranking()["documents"][0]["mean"] == last["score"]
    assert referee.acknowledged() == referee.kept(chair)
    site.wait_for_the_jobs()


def test_postgresql_crashes_under_referees_and_an_import(production):
    site, chair, importer = production, production.new_conference(), production.new_conference()
    with Referee(chair) as referee:
        upload = importer.upload(SCORES)
        wait_until_saving(site)
        site.postgresql.stop()
        referee.wait_for(503)
        assert [chair.send("get", path).status_code for path in ("/healthz", "/readyz")] == [
            200,
            503,
        ]
        site.postgresql.start()
        referee.wait_for(200)
    assert set(referee.statuses) == {200, 503}
    assert referee.acknowledged() <= referee.kept(chair)
    assert importer.outcome_of(upload)["new_reviews"] == 3 * PAPERS
    assert reviews_in(site, importer) == (PAPERS, 3 * PAPERS)
    site.wait_for_the_jobs()
    assert site.logged()
    assert not any(secret in site.log.read_text() for secret in ("Private", chair.token))


def test_one_request_that_is_sent_six_times_at_once_has_its_effect_once(site):
    def send(_):
        client = Client(chair.url, chair.token, chair.slug)
        return client("post", "documents/", {"title": "Once"}, headers={"Idempotency-Key": "k"})

    chair = site.new_conference()
    with ThreadPoolExecutor(6) as senders:
        assert [answer["document"] for answer in senders.map(send, range(6))] == ["1"] * 6
    assert chair("get", "documents/")["count"] == 1


def test_no_get_waits_for_a_writer_and_on_postgresql_no_draft_does(site):
    chair, is_postgresql = site.new_conference(), "DATABASE_URL" in site.environment
    review = own_review(chair)
    unused = Client(chair.url, chair("post", "/api/v1/tokens/", {"name": "N"})["token"], chair.slug)
    site.wait_for_the_jobs()
    with site.database() as writer:
        writer.execute("BEGIN" if is_postgresql else "BEGIN IMMEDIATE")
        if is_postgresql:
            writer.execute("SELECT FROM conference_conference FOR NO KEY UPDATE")
            writer.execute("LOCK conference_job, conference_apitoken IN SHARE MODE")
            assert chair("put", review, {"text": "Soon", "draft": True}, timeout=20)["draft"]
        assert unused.send("get", "ranking/?alpha=0.25", timeout=20).status_code == 202
    assert chair.ranking(alpha=0.25)["count"] == 1


def test_a_draft_that_is_saved_as_its_referee_is_taken_off_is_kept(production):
    site, chair = production, production.new_conference()
    own_review(chair)
    key = chair("get", "assignments/")["results"][0]["id"]
    with site.database() as saving, ThreadPoolExecutor() as pool:
        saving.execute("BEGIN")
        saving.execute(
            "UPDATE conference_review SET draft = %s WHERE id = %s", ['{"text": "T"}', key]
        )
        taking_off = pool.submit(chair, "delete", f"assignments/{key}/")
        wait_until(lambda: site.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        saving.execute("COMMIT")
        taking_off.result()
    assert site.count(f"review WHERE id = '{key}' AND state = 'declined' AND draft ? 'text'") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux says when data came in.")
def test_a_request_is_judged_by_its_last_byte_however_long_it_waits(one_process):
    def begin(title):
        body = json.dumps({"title": title}).encode()
        sender = HTTPConnection(chair.url.removeprefix("http://"))
        sender.putrequest("POST", f"/api/v1/conferences/{chair.slug}/submissions/")
        sender.putheader("Authorization", f"Bearer {chair.token}")
        sender.putheader("Content-Type", "application/json")
        sender.putheader("Content-Length", len(body))
        sender.endheaders(body[:-1])
        return sender

    site, chair = one_process, one_process.new_conference()
    chair("patch", "", {"submissions_open": True})
    site.wait_for_the_jobs()
    for child in (children := site.children()):
        os.kill(child, signal.SIGSTOP)
    try:
        early, late = begin("Early"), begin("Late")
        early.send(b"}")
        time.sleep(0.2)
        deadline = datetime.now(UTC).replace(tzinfo=None)
        time.sleep(0.2)
        late.send(b"}")
        site.query(
            f"UPDATE conference_conference SET submission_deadline = '{deadline}'"
            f" WHERE slug = '{chair.slug}'"
        )
    finally:
        for child in children:
            os.kill(child, signal.SIGCONT)
    assert [sender.getresponse().status for sender in (early, late)] == [201, 400]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_process_that_is_killed_is_replaced(one_process):
    site, chair = one_process, one_process.new_conference()
    for child in (before := site.children()):
        os.kill(child, signal.SIGKILL)
    assert Client(site.url, chair.token, chair.slug).ranking()["count"] == 0
    wait_until(lambda: len({*site.children()} - {*before}) == len(before) == 5)


SEND_EACH_JOB_THRICE = """
from fairchair.site import startup
startup.open_site(migrate=False)
from conference.services import jobs
from fairchair.site.celery import app
for job in jobs.take_due():
    for _ in range(3):
        app.send_task(job.task, [job.pk], queue=job.lane)
    print(job.task)
"""


def test_a_task_that_is_delivered_again_has_its_effect_once(production):
    site, chair, importer = production, production.new_conference(), production.new_conference()
    authors = ready_to_release(chair, 5)
    site.kill_the_work()
    site.inbox.messages.clear()
    chair("post", "releases/", {})
    upload = importer.upload(SCORES)
    sent = site.python("-c", SEND_EACH_JOB_THRICE).stdout.split()
    assert {"conference.send_mail", "conference.process_upload"} <= set(sent)
    site.resume()
    site.wait_for_the_jobs()
    assert sorted(site.inbox.received) == authors
    assert importer.outcome_of(upload)["new_reviews"] == 3 * PAPERS
    assert importer("get", "log/?action=import.applied")["count"] == 1


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs root, on Linux.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with (
        (disk / "ballast").open("ab", buffering=0) as ballast,
        pytest.raises(OSError, match=str(errno.ENOSPC)),
    ):
        ballast.writelines(iter(lambda: bytes(4096), None))


def test_a_full_disk_refuses_writes_whole_and_the_site_goes_on_afterwards(
    tmp_path, small_disk, prepared
):
    prepared.migrated(small_disk)
    with MailServer() as inbox, OneProcess(tmp_path, inbox, data=small_disk) as site:
        site.start_all()
        chair, importer = site.new_conference(), site.new_conference()
        with Referee(chair) as referee:
            upload = importer.upload(SCORES)
            wait_until_saving(site)
            fill(small_disk)
            referee.wait_for(503)
            paper = chair.send("post", "documents/", files={"file": invented_pdf("T")})
            assert (paper.status_code, list(small_disk.rglob("*.pdf"))) == (503, [])
            assert chair("get", "documents/")["count"] == 1
            backup = site.run("backup", small_disk / "backup.zip", check=False)
            assert (backup.returncode, "No space left" in backup.stderr) == (2, True)
            assert reviews_in(site, importer) == (0, 0)
            (small_disk / "ballast").unlink()
            referee.wait_for(200)
        assert set(referee.statuses) == {200, 503}
        assert referee.acknowledged() == referee.kept(chair)
        if importer.outcome_of(upload)["state"] == "failed":  # it has used up its attempts
            importer("post", f"imports/{upload}/confirm/")
        assert importer.outcome_of(upload)["state"] == "applied"
        assert site.query("PRAGMA integrity_check") == [("ok",)]
