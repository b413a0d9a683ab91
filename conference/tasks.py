from celery import shared_task

from conference.services import affinities, delivery, imports, jobs, notices, operations


@shared_task(name="conference.process_upload")
def process_upload(job_id: int) -> None:
    jobs.perform(job_id, imports.process, give_up=imports.give_up)


@shared_task(name="conference.send_mail")
def send_mail(job_id: int) -> None:
    jobs.perform(job_id, delivery.deliver, give_up=delivery.give_up)


@shared_task(name="conference.tell_committee")
def tell_committee(job_id: int) -> None:
    jobs.perform(job_id, notices.tell_committee)


@shared_task(name="conference.tell_authors")
def tell_authors(job_id: int) -> None:
    jobs.perform(job_id, notices.tell_authors)


@shared_task(name="conference.operate")
def operate(job_id: int) -> None:
    jobs.perform(job_id, operations.operate, give_up=operations.give_up)


@shared_task(name="conference.match_texts")
def match_texts(job_id: int) -> None:
    jobs.perform(job_id, affinities.keep_up)
