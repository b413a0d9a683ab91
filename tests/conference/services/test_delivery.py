"""A mail is checked when it is sent, and meets a real mail server's limits."""

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from conference.models import Job, Mail
from conference.services import access, delivery, invitations, members
from tests.support.accounts import add_address, mail_to, manage
from tests.support.world import Person, run_jobs

REMINDER = {"kind": "reminder", "audience": "due"}


def retry_now():
    Job.objects.update(due_at=timezone.now())
    run_jobs()


@pytest.mark.parametrize("then", ["corrected", "withdrawn"])
def test_a_deferred_acceptance_does_not_follow_its_correction(reviewed, inbox, then):
    reviewed.decide("7", "accept")
    inbox.refusals[reviewed.ann.email] = "451 4.7.1 Try later"
    reviewed.release()
    run_jobs()
    inbox.refusals.clear()
    if then == "corrected":
        reviewed.decide("7", "reject")
        reviewed.release()
    else:
        reviewed.ben.post("withdraw", "7")
    Mail.objects.filter(state="dropped").update(state="waiting")  # as release 0.1 left it
    retry_now()

    (only,) = [m.get_content() for m in inbox.messages if m["To"] == reviewed.ann.email]
    assert ("cannot accept" if then == "corrected" else "has withdrawn") in only


def test_a_waiting_invitation_spares_a_link_that_was_copied_meanwhile(world, inbox):
    def works(path):
        return access.find(path.split("/")[-2]) is not None

    chair = world.chair.member
    inbox.refusals["new@example.org"] = "451 4.7.1 Try later"
    (invited,) = invitations.invite(chair, "new@example.org")
    run_jobs()
    copied = access.invitation_link(chair, invited.member)
    inbox.refusals.clear()
    retry_now()
    assert [message["To"] for message in inbox.messages] == ["new@example.org"]
    assert works(copied)

    invitations.invite(chair, "new@example.org")
    run_jobs()
    assert not works(copied)


def test_a_reset_does_not_go_to_an_address_that_the_account_has_given_up(mailing, client):
    add_address(mailing.ada.browser, "old@example.org")
    client.post("/accounts/password/reset/", {"email": "old@example.org"})
    manage(mailing.ada.browser, "remove", "old@example.org")
    assert not any("reset" in each.subject.lower() for each in mail_to("old@example.org"))


@pytest.mark.parametrize(
    ("contact", "reply_to"),
    [("", "chair@example.org, cochair@example.org"), ("desk@example.org", "desk@example.org")],
)
def test_a_mail_says_where_to_reply_and_that_it_is_automatic(world, inbox, contact, reply_to):
    world.configure(contact=contact)
    world.chair.rest("post", "mail/", REMINDER)
    run_jobs()
    (sent,) = inbox.messages
    assert (sent["Reply-To"], sent["Auto-Submitted"]) == (reply_to, "auto-generated")


def test_the_chair_is_shown_who_was_refused_for_good_and_who_for_now(world, inbox):
    inbox.refusals |= {world.ada.email: "550 No such user", world.bob.email: "452 Mailbox full"}
    world.chair.rest("post", "mail/", {"kind": "message", "audience": "everyone"})
    run_jobs()

    stuck = world.chair.rest("get", "mail/", {"unreached": "true"}).json()["results"]
    assert {each["to"]: (each["state"], each["error"]) for each in stuck} == {
        world.ada.email: ("failed", "The mail server refused it: 550 No such user"),
        world.bob.email: ("waiting", "The mail server did not take it for now: 452 Mailbox full"),
    }
    assertContains(world.chair.page("progress"), "not reached ada@example.org and bob@example.org")


def test_sending_keeps_its_pace_and_slows_down_when_it_is_deferred(settings, monkeypatch):
    settings.EMAILS_A_MINUTE, pauses, pace = 30, [], delivery.Pace()
    monkeypatch.setattr(delivery.time, "monotonic", lambda: sum(pauses))
    monkeypatch.setattr(delivery.time, "sleep", pauses.append)
    for was_deferred in (False, False, True, True, True, False, False):
        pace.wait()
        pace.note(was_deferred=was_deferred)
    assert pauses == pytest.approx([0, 2, 2, 4, 8, 10, 9])


def test_a_mailing_goes_to_the_audience_that_was_previewed_or_not_at_all(mailing):
    seen = mailing.chair.rest("post", "mail/", REMINDER | {"dry_run": True}).json()["seen"]
    mailing.assign("2", mailing.bob)

    refused = mailing.chair.rest("post", "mail/", REMINDER | {"seen": seen})
    page = mailing.chair.post(
        "compose", "reminder", audience="due", subject="S", body="B", send="", seen=seen
    )
    assert "New: the mail to bob@example.org." in refused.json()["detail"]
    assertContains(page, "Send to 2<")
    assert not Mail.objects.exists()


def test_a_reminder_says_whom_it_skips(mailing):
    invitations.invite(mailing.chair.member, (dee := Person("dee")).email)
    mailing.assign("6", dee)
    members.add(mailing.chair.member, email="eve@example.org")

    assert mailing.chair.rest("post", "mail/", REMINDER).json()["skipped"] == {
        dee.email: "has not joined"
    }
    page = mailing.chair.post("compose", "reminder", audience="due", subject="S", body="B", send="")
    assertContains(page, "Not sent to dee@example.org (has not joined).")
