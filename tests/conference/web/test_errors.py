"""A refused request is told why, and that nothing was saved."""

import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from tests.support.world import csv_file, url

TOO_MUCH = {
    "10 MB of text": lambda: {"title": "x" * 11_000_000},
    "1,000 files": lambda: {"files": [csv_file("a") for _ in range(1_100)]},
    "10,000 fields": lambda: {"title": ["x"] * 10_001},
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_a_page_names_the_limit(world, limit):
    browser = Client(enforce_csrf_checks=True)  # which reads the body before any view does
    browser.force_login(world.chair.user)
    browser.get(url("upload-papers"))
    page = browser.post(url("upload-papers"), TOO_MUCH[limit]())
    assertContains(page, f"The limit is {limit} at a time. Nothing was saved.", status_code=400)


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_rest_names_the_limit(world, limit):
    answer = world.chair.api.post("/api/v1/conferences/conf/paper-uploads/", TOO_MUCH[limit]())
    assert answer.status_code == 400
    assert answer.json()["detail"] == f"The limit is {limit} at a time. Nothing was saved."


def test_json_has_the_same_limit(world):
    answer = world.chair.rest("patch", "", {"call": "x" * 11_000_000})
    assert "10 MB of text" in answer.json()["detail"]


WORDS = "<b>Two</b> hours of careful thought."


@pytest.mark.parametrize(("paper", "status"), [("1", 403), ("3", 404)])
def test_what_was_written_comes_back_when_the_right_to_save_it_has_ended(world, paper, status):
    world.give(paper, "area_chair", world.ada)
    world.give(paper, "area_chair", None)
    page = world.ada.browser.post(url("meta-review", paper), {"text": WORDS, "version": 0})
    assertContains(page, "&lt;b&gt;Two&lt;/b&gt; hours of careful thought.", status_code=status)


def test_prose_with_no_spaces_comes_back_too_and_no_key_does(world):
    sent = {"text": "这篇论文很好。" * 5, "form_key": "k" * 40, "password": WORDS}
    page = world.ada.browser.post(url("meta-review", "1"), sent)
    assert page.context["texts"] == [sent["text"]]


def test_it_comes_back_too_when_the_session_has_ended(world):
    browser, address = Client(headers={"Accept": "text/html"}), url("meta-review", "1")
    page = browser.post(address, {"text": WORDS})
    assertContains(page, "hours of careful thought", status_code=403)
    assert page.context["sign_in"] == browser.post(address, {"text": "Yes"}).url


def test_another_site_cannot_put_its_words_on_an_error_page(world):
    page = Client(enforce_csrf_checks=True).post("/nowhere/", {"text": WORDS})
    assertNotContains(page, "careful thought", status_code=404)
