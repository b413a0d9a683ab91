import pytest
from django.utils import timezone

from conference.models import Job
from conference.services import jobs

pytestmark = pytest.mark.django_db


def queued(key="key"):
    jobs.enqueue("a.task", key, number=7)
    return Job.objects.get(key=key, attempts=0)


def deliver(job, work, **options):
    Job.objects.update(due_at=timezone.now())
    assert job in jobs.take_due()
    jobs.perform(job.pk, work, **options)


def fail(number):
    raise ValueError("private words")


def test_a_burst_of_requests_makes_one_job():
    assert queued() == queued()


def test_a_request_during_the_work_makes_another_job():
    deliver(queued(), lambda number: queued())
    assert Job.objects.get().attempts == 0


def test_a_job_delivered_twice_runs_once():
    job, calls = queued(), []

    def work(number):
        calls.append(number)
        jobs.perform(job.pk, work)

    deliver(job, work)
    jobs.perform(job.pk, work)
    assert calls == [7]


def test_a_job_is_sent_once_and_again_only_if_it_seems_lost():
    job = queued()
    assert (jobs.take_due(), jobs.take_due()) == ([job], [])
    Job.objects.update(due_at=timezone.now())
    assert jobs.take_due() == [job]


def test_jobs_that_fall_due_together_go_in_the_order_they_were_queued():
    made, now = [queued(key) for key in "abc"], timezone.now()
    for job in reversed(made):  # PostgreSQL keeps rows in the order of their last change
        Job.objects.filter(pk=job.pk).update(due_at=now)
    assert jobs.take_due() == made


def test_a_failing_job_is_retried_and_then_shows_its_error():
    job, given_up = queued(), []
    for _ in range(jobs.MOST_ATTEMPTS):
        assert jobs.failure("key") == ""
        deliver(job, fail, give_up=lambda number, error: given_up.append(number))
    assert "ValueError" in jobs.failure("key")
    assert "private words" not in jobs.failure("key")
    assert given_up == [7]


def test_a_job_that_keeps_killing_its_worker_is_given_up():
    job = queued()
    Job.objects.update(attempts=jobs.MOST_ATTEMPTS, state=Job.State.RUNNING)
    deliver(job, fail)
    assert "worker stopped" in jobs.failure("key")


def test_a_large_mailing_reaches_the_broker_a_few_jobs_at_a_time():
    jobs.enqueue_all("a.task", {str(n): {} for n in range(100)}, lane="mail")
    first = jobs.take_due()
    assert (len(first), jobs.take_due()) == (jobs.MOST_IN_FLIGHT, [])
    jobs.perform(first[0].pk, lambda: None)
    assert len(jobs.take_due()) == 1


def test_neither_a_job_in_hand_nor_the_same_work_again_goes_to_a_second_worker():
    def work(number):
        queued()
        Job.objects.update(due_at=timezone.now())
        jobs.renew()
        taken.extend(jobs.take_due())

    job, taken = queued(), []
    deliver(job, work)
    assert (taken, len(jobs.take_due())) == ([], 1)


def test_readiness_notices_a_job_that_is_sent_again_and_again_to_no_avail(client):
    assert client.get("/readyz").json()["status"] == "ok"
    jobs.enqueue("a.task", "key", delay=-600)
    jobs.take_due()
    assert client.get("/readyz").json() == {
        "status": "degraded",
        "database": "ok",
        "jobs": "behind",
    }


def test_waiting_work_comes_sooner_when_it_is_asked_for_and_never_later():
    jobs.enqueue("a.task", "key", delay=60, number=7)
    assert jobs.take_due() == []
    job = queued()
    jobs.enqueue("a.task", "key", delay=60, number=7)
    assert jobs.take_due() == [job]
