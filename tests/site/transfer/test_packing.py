"""The export that a worker packs."""

from datetime import timedelta

import pytest
from django.core.files.storage import default_storage

from conference.models import Operation
from conference.services import erasure, files, operations
from tests.support.steps import dying_once_begun
from tests.support.world import files_in, run_jobs


@pytest.fixture
def packed(reviewed, django_capture_on_commit_callbacks):
    """Have the worker pack an export, and return the address of its download."""

    def pack(form="zip"):
        location = reviewed.chair.rest("post", "exports/", {"format": form})["Location"]
        with django_capture_on_commit_callbacks(execute=True):
            run_jobs()
        return reviewed.chair.api.get(location).json()["download"]

    return pack


def kept():
    return default_storage.listdir("exports")[1]


def test_it_is_the_same_as_the_streamed_one_and_only_its_makers(reviewed, packed):
    download = reviewed.chair.api.get(address := packed())
    assert files_in(download) == files_in(reviewed.chair.rest("get", "export/?format=zip"))
    assert int(download["Content-Length"]) == Operation.objects.get().outcome["size"]
    assert reviewed.cochair.api.get(address).status_code == 404
    assert reviewed.ada.api.get(address).status_code == 403
    streamed = reviewed.chair.rest("get", "export/").getvalue()
    assert reviewed.chair.api.get(packed("json")).getvalue() == streamed
    assert (len(kept()), reviewed.chair.api.get(address).status_code) == (1, 404)


def test_a_new_conflict_closes_it(reviewed, packed):
    address = packed()
    reviewed.conflict("7", reviewed.chair)
    assert "new conflict" in reviewed.chair.api.get(address).json()["detail"]
    status = reviewed.chair.api.get(address.replace("exports", "operations")).json()
    assert (status["state"], status["download"]) == ("failed", None)
    assert b"Words-ada-7" not in reviewed.chair.api.get(packed("json")).getvalue()


@pytest.mark.parametrize("cause", ["a day", "an erasure"])
def test_its_file_goes(reviewed, packed, cause, monkeypatch, django_capture_on_commit_callbacks):
    address = packed()
    with django_capture_on_commit_callbacks(execute=True):
        operations.sweep()
        assert Operation.objects.exists()
        if cause == "a day":
            monkeypatch.setattr(operations, "LIFETIME", timedelta(0))
            operations.sweep()
        else:
            erasure.delete_account(reviewed.bob.user, reviewed.bob.email)
    assert (kept(), reviewed.chair.api.get(address).status_code) == ([], 404)


def test_the_page_follows_it_to_its_download(reviewed):
    waiting = reviewed.chair.post("export-conference", format="zip")
    assert "See how far it is" in reviewed.chair.browser.get("/c/conf/settings/").text
    run_jobs()
    assert "Download it" in reviewed.chair.browser.get("/c/conf/settings/").text
    page = reviewed.chair.browser.get(waiting.redirect_chain[-1][0]).text
    assert f"/c/conf/exports/{Operation.objects.get().pk}/" in page
    assert "pdfs/0.pdf" in files_in(
        reviewed.chair.page("download-export", Operation.objects.get().pk)
    )


def test_no_export_has_half_of_an_operation(reviewed):
    with dying_once_begun():
        reviewed.upload("paper,title\n20,Twenty\n21,Twenty-one\n", kind="papers")
    assert b"Twenty-one" in reviewed.chair.rest("get", "export/").getvalue()


def test_an_erasure_ends_one_that_is_being_packed(
    reviewed, monkeypatch, django_capture_on_commit_callbacks
):
    def keep_after_an_erasure(file):
        erasure.delete_account(reviewed.bob.user, reviewed.bob.email)
        return keep(file)

    keep = files.keep_for_a_day
    monkeypatch.setattr(files, "keep_for_a_day", keep_after_an_erasure)
    location = reviewed.chair.rest("post", "exports/", {})["Location"]
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    assert (kept(), reviewed.chair.api.get(location).status_code) == ([], 404)
