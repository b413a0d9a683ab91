from celery import shared_task

from conference.services import imports, jobs, mail


@shared_task(name="conference.process_upload")
def process_upload(job_id: int) -> None:
    jobs.perform(job_id, imports.process, give_up=imports.give_up)


@shared_task(name="conference.send_mail")
def send_mail(job_id: int) -> None:
    jobs.perform(job_id, mail.deliver, give_up=mail.give_up)
