"""A repeated request has the effect of one, and gets the first one's answer."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from pytest_django.asserts import assertContains

from conference.models import ApiToken, Attempt, Comment, Document, Mail, SentReview, User
from conference.services import (
    attempts,
    conflicts,
    discussion,
    invitations,
    mailings,
    tokens,
)
from tests.support.accounts import PASSWORD, is_signed_in
from tests.support.paths import ROOT
from tests.support.world import csv_file, pdf_file, url

KEY = {"headers": {"Idempotency-Key": "one"}}
CREATIONS = {
    Comment: ("documents/1/comments/", lambda: {"text": "Once"}),
    Mail: ("mail/", lambda: {"kind": "reminder", "audience": "due"}),
    Document: ("submissions/", lambda: {"title": "Once", "file": pdf_file()}),
}


@pytest.mark.parametrize("model", CREATIONS)
def test_over_rest(calling, mailing, model):
    (path, data), before = CREATIONS[model], model.objects.count()
    first, second = (calling.chair.rest("post", path, data(), **KEY) for _ in range(2))

    assert (first.status_code, first.content) == (201, second.content)
    assert (second.status_code, model.objects.count()) == (201, before + 1)


def test_a_token_is_made_once_and_its_secret_is_not_stored(world):
    first, second = (
        world.ada.browser.post("/tokens/", {"name": "T", "days": 30, "form_key": "k"})
        for _ in range(2)
    )

    secret = re.search(rb"fc_[\w-]+", first.content)[0]
    assert (second.content, ApiToken.objects.filter(name="T").count()) == (first.content, 1)
    assert secret not in bytes(Attempt.objects.get().answer)


def test_a_key_is_its_senders_own_and_holds_for_one_body(world):
    def comment(person, text):
        return person.rest("post", "documents/1/comments/", {"text": text}, **KEY).status_code

    sent = [(world.ada, ""), (world.ada, "A"), (world.ada, "B"), (world.bob, "A")]
    assert [comment(*each) for each in sent] == [400, 201, 422, 201]
    tokens.revoke(world.ada.user, world.ada.token)
    assert (comment(world.ada, "A"), Comment.objects.count()) == (401, 2)


def test_a_form_that_is_changed_and_sent_again_is_meant_anew(world):
    for text in ("A", "A", "B", "B"):
        world.ada.post("comment", "1", text=text, form_key="k")
    assert sorted(Comment.objects.values_list("text", flat=True)) == ["A", "B"]


def test_a_preview_is_worked_out_again(mailing):
    asked = {"audience": "due", "subject": "S", "body": "{papers}", "form_key": "k"}
    mailing.chair.post("compose", "reminder", **asked)
    mailing.assign("2", mailing.bob)
    assertContains(mailing.chair.post("compose", "reminder", **asked), "Send to 2<")


def test_a_repeat_signs_its_sender_in_although_the_link_is_spent(world):
    ((_, link),) = invitations.invite(world.chair.member, "new@example.org")
    lost, kept = Client(), Client()  # one browser, which never got the first reply's cookies
    for browser in (lost, kept):
        browser.post(link, {"name": "New", "password": PASSWORD, "form_key": "k"})
    assert (is_signed_in(kept), User.objects.filter(name="New").count()) == (True, 1)


def test_a_repeat_waits_for_the_first_and_never_runs_beside_it(world, monkeypatch):
    def send():
        return world.ada.rest("post", "documents/1/comments/", {"text": "A"}, **KEY)

    first, answer = send(), Attempt.objects.get().answer
    Attempt.objects.update(answer=None)
    monkeypatch.setattr(attempts, "sleep", lambda _: Attempt.objects.update(answer=answer))
    assert send().content == first.content
    Attempt.objects.update(answer=None, at=timezone.now() - timedelta(minutes=2))
    assert (send().status_code, Comment.objects.count()) == (409, 1)
    Attempt.objects.update(at=timezone.now() - timedelta(days=2))
    assert send().status_code == 201


def test_a_failure_can_be_tried_again(world, monkeypatch):
    world.ada.api.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr(discussion, "comment", lambda *_: 1 / 0)
        failed = world.ada.rest("post", "documents/1/comments/", {"text": "A"}, **KEY)
    again = world.ada.rest("post", "documents/1/comments/", {"text": "A"}, **KEY)
    assert (failed.status_code, again.status_code) == (500, 201)


def test_every_form_carries_a_key(world):
    for template in (ROOT / "templates").rglob("*.html"):
        assert "csrf_token" not in template.read_text(), f"{template} needs {{% guards %}}"
    for address in (url("paper", "1"), "/accounts/email/", "/accounts/password/reset/"):
        page = world.chair.browser.get(address, follow=True).text
        keys = re.findall(r'name="form_key" value="([^"]+)"', page)
        assert len(set(keys)) == page.lower().count('method="post"') > 1


def test_a_save_whose_reply_was_lost_is_no_change_from_elsewhere(world):
    draft = {"version": 0, "text": "Words"}
    answers = [world.ada.post("autosave", "6", **draft).json() for _ in range(2)]
    assert answers == [{"version": 1, "refused": {}}] * 2
    assert world.ada.post("autosave", "6", version=0, text="Others").status_code == 409


def test_the_same_offline_form_again_is_the_same(world):
    forms = world.ada.rest("get", "offline-forms/").text.replace("Words-ada-1", "Better words")
    before = SentReview.objects.count()
    for _ in range(2):
        answer = world.ada.rest("post", "offline-forms/", {"file": csv_file(forms, "f.txt")})
        assert answer.json() == {"submitted": ["1"], "drafts": []}
    assert SentReview.objects.count() == before + 1


def test_a_session_that_has_ended_gets_no_stored_page(world):
    form, copied = {"name": "T", "days": 30, "form_key": "k"}, Client()
    world.ada.browser.post("/tokens/", form)
    copied.cookies["sessionid"] = world.ada.browser.cookies["sessionid"].value
    world.ada.browser.post("/accounts/logout/")
    answer = copied.post("/tokens/", form)
    assert (answer.status_code, answer.content) == (302, b"")


def test_a_form_that_was_refused_can_be_sent_again(world):
    world.conflict("2", world.bob)
    form = {"document": "2", "referee": world.bob.email, "form_key": "k"}
    world.chair.post("assign", **form)
    Client().post("/tokens/", form)
    assert not Attempt.objects.exists()
    conflicts.lift_conflict(world.chair.member, world.bob.member.conflicts.get())
    world.chair.post("assign", **form)
    assert world.review("2", world.bob).state == "assigned"


def test_a_mailing_is_not_sent_with_words_that_were_not_previewed(mailing):
    asked = {"kind": "reminder", "audience": "due"}
    seen = mailing.chair.rest("post", "mail/", asked | {"dry_run": True}).json()["seen"]
    mailings.save_template(mailing.cochair.member, "reminder", subject="Other", body="{papers}")
    assertContains(
        mailing.chair.rest("post", "mail/", asked | {"seen": seen}), "the letter", status_code=400
    )
