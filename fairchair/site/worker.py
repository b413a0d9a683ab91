"""A Celery worker, with the relay that feeds it from the job table.

Jobs are rows, so they commit with the change that needs them and outlive any broker.
"""

import logging
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from fairchair.site import memory
from fairchair.site.processes import Child, keep_running

POLL_SECONDS = 0.1
RENEW_SECONDS = 3  # or less, so that a short lease is still renewed five times
SWEEP_SECONDS = 3600
LONGEST_TASK_SECONDS = 3600  # that a stop waits for
PAUSE_AFTER_FAILURE_SECONDS = 1
log = logging.getLogger(__name__)


def run_alone(lanes: Sequence[str]) -> None:
    """Keep a worker running, apart from any server. When stopped, it finishes its task.

    Long work goes with the lane `work`, in a process of its own.
    """
    groups = [lanes, *[["long"]] * ("work" in lanes)]
    children = [Child(f"{__name__}:work", (each,), may_finish=True) for each in groups]
    load_once()
    keep_running(children, LONGEST_TASK_SECONDS)


def load_once() -> None:
    """Load what every worker needs, before they are forked, so that they share it."""
    import celery.bin.celery  # noqa: F401

    from fairchair.site.celery import app

    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every view
    app.loader.import_default_modules()


def work(lanes: Sequence[str]) -> None:
    from django.conf import settings
    from django.db import connection

    from conference.services import files, jobs, operations
    from fairchair.site.celery import app
    from fairchair.site.transfer import handing_over, packing, staging  # noqa: F401 (kinds of work)

    def relay() -> None:
        for job in jobs.take_due(lanes):
            app.send_task(job.task, [job.pk], queue=job.lane, retry=False)

    def renew() -> None:
        jobs.renew()
        if alive := os.environ.get("FAIRCHAIR_HEARTBEAT_FILE"):
            Path(alive).touch()

    def sweep() -> None:
        operations.sweep()
        staging.sweep()
        files.sweep()
        connection.close()  # which would go stale before the next

    if not settings.REDIS_URL:
        jobs.reclaim_all(lanes)
    renew_seconds = min(RENEW_SECONDS, jobs.LEASE_SECONDS / 5)
    steps = {relay: POLL_SECONDS, renew: renew_seconds, sweep: SWEEP_SECONDS}
    for step, seconds in steps.items():
        threading.Thread(target=_repeat, args=[step, seconds], daemon=True).start()
    # On this signal Celery finishes the task in hand. The table keeps those not yet begun.
    memory.give_back_at_rest(lambda: os.kill(os.getpid(), signal.SIGTERM), settings.REST_SECONDS)
    alone = ["--pool=solo", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    # Celery's advice to use --uid cannot be followed here: a worker runs as its server does.
    os.environ |= {"C_FORCE_ROOT": "1", "CELERY_SKIP_CHECKS": "1"}
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    app.worker_main(["--quiet", "worker", *alone, f"--queues={','.join(lanes)}"])


def _repeat(step: Callable[[], None], seconds: float) -> None:
    """Call `step` for ever, through any outage of the database or broker, and log each once."""
    from django.db import connection

    is_failing = False
    while True:
        try:
            step()
        except Exception:
            if not is_failing:
                log.exception("The worker's %s failed, and will keep trying.", step.__name__)
            is_failing = True
            connection.close()
        else:
            is_failing = False
        time.sleep(PAUSE_AFTER_FAILURE_SECONDS if is_failing else seconds)
