import pytest
from django.utils import timezone

from conference.models import Job
from conference.services import jobs

pytestmark = pytest.mark.django_db


def queued(key="key"):
    jobs.enqueue("a.task", key, number=7)
    return Job.objects.get(key=key, attempts=0)


def fail(number):
    raise ValueError("private words")


def test_a_burst_of_requests_makes_one_job():
    assert queued() == queued()


def test_a_request_during_the_work_makes_another_job():
    jobs.perform(queued().pk, lambda number: queued())
    assert Job.objects.get().attempts == 0


def test_a_job_delivered_twice_runs_once():
    job, calls = queued(), []
    for _ in range(2):
        jobs.perform(job.pk, lambda number: calls.append(number))
    assert calls == [7]


def test_a_job_is_sent_once_and_again_only_if_it_seems_lost():
    job = queued()
    assert (jobs.take_due(), jobs.take_due()) == ([job], [])
    Job.objects.update(due_at=timezone.now())
    assert jobs.take_due() == [job]


def test_a_failing_job_is_retried_and_then_shows_its_error():
    job, given_up = queued(), []
    for _ in range(jobs.MOST_ATTEMPTS):
        assert jobs.failure("key") == ""
        jobs.perform(job.pk, fail, give_up=lambda number, error: given_up.append(number))
    assert "ValueError" in jobs.failure("key")
    assert "private words" not in jobs.failure("key")
    assert given_up == [7]


def test_a_job_that_keeps_killing_its_worker_is_given_up():
    job = queued()
    Job.objects.update(attempts=jobs.MOST_ATTEMPTS, state=Job.State.RUNNING)
    jobs.reclaim_all()
    jobs.perform(job.pk, fail)
    assert "worker stopped" in jobs.failure("key")
