from celery import shared_task

from conference.services import imports, jobs


@shared_task(name="conference.process_upload")
def process_upload(job_id: int) -> None:
    jobs.perform(job_id, imports.process, give_up=imports.give_up)
