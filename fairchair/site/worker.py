"""A Celery worker, with the relay that feeds it from the job table.

Jobs are rows, so they commit with the change that needs them and outlive any broker. Run as a
module, this is the child process of `fairchair serve`.
"""

import logging
import os
import sys
import threading
import time
import warnings
from collections.abc import Sequence

from fairchair.site import environment

POLL_SECONDS = 0.1
PAUSE_AFTER_FAILURE_SECONDS = 2
log = logging.getLogger(__name__)


def work(lanes: Sequence[str]) -> None:
    from django.conf import settings

    from conference.services import jobs
    from fairchair.site.celery import app

    if not settings.REDIS_URL:
        jobs.reclaim_all(lanes)
    threading.Thread(target=_relay, args=[lanes], daemon=True).start()
    alone = ["--pool=solo", "--without-mingle", "--without-gossip"]
    app.worker_main(["--quiet", "worker", *alone, f"--queues={','.join(lanes)}"])


def _relay(lanes: Sequence[str]) -> None:
    from django.db import connection

    from conference.services import jobs
    from fairchair.site.celery import app

    while True:
        try:
            for job in jobs.take_due(lanes):
                app.send_task(job.task, [job.pk], queue=job.lane)
        except Exception:
            log.exception("Could not hand jobs to Celery. Trying again.")
            connection.close()
            time.sleep(PAUSE_AFTER_FAILURE_SECONDS)
        time.sleep(POLL_SECONDS)


def _exit_with_parent() -> None:
    """The server holds our standard input open, so it closes however the server ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Celery's advice to use --uid cannot be followed here: this process runs as the server does.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    environment.open_site(migrate=False)
    work(sys.argv[1:])
