"""A fixture that is replayed leaves what it left when it was built."""

import shutil
from pathlib import Path

import pytest
from django.apps import apps
from django.core import mail
from django.db import connection, transaction

from tests.support import replay
from tests.support.world import Author, pdf_file, run_jobs

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite replays.")


def test_a_replay_leaves_the_same_rows_files_mail_and_people(calling, mailing, settings):
    @replay.built_once
    def fixture(world):
        builds.append(world)
        world.kim = Author("kim")
        world.upload("paper,referee,score\n8,r,4\n")
        paper = world.kim.submit(file=pdf_file())
        run_jobs()
        return paper

    def outcome():
        with transaction.atomic():
            paper = fixture(world=calling)
            rows = [
                list(model._base_manager.order_by("pk").values()) for model in apps.get_models()
            ]
            files = {path: path.read_bytes() for path in Path(settings.MEDIA_ROOT).rglob("*.pdf")}
            sent = [message.body for message in mail.outbox]
            seen = calling.kim.sees(paper["document"])
            transaction.set_rollback(True)
        shutil.rmtree(settings.MEDIA_ROOT)
        mail.outbox.clear()
        del calling.kim
        return paper, rows, files, sent, seen

    builds = []
    built = outcome()
    assert all(built)
    assert (outcome(), len(builds)) == (built, 1)

    replay.fixtures_so_far.append("another fixture")
    outcome()
    assert len(builds) == 2
