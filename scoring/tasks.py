from celery import shared_task

from conference.services import jobs
from scoring.services import computing, matching, next_review


@shared_task(name="scoring.rank")
def rank(job_id: int) -> None:
    """Aggregate the scores and solve for leniency. No request ever does this itself."""
    jobs.perform(job_id, computing.compute)


@shared_task(name="scoring.assign")
def assign(job_id: int) -> None:
    jobs.perform(job_id, matching.work_out, give_up=matching.give_up)


@shared_task(name="scoring.take_back")
def take_back(job_id: int) -> None:
    jobs.perform(job_id, next_review.take_back)
