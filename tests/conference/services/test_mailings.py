"""Mail to the authors or the referees of some papers, and to some members."""

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from conference.models import AuditEntry, Mail
from conference.services import assignments
from tests.support.world import run_jobs, url


@pytest.fixture
def sent(reviewed, mailing, mailoutbox):
    def gone():
        mailoutbox.clear()
        run_jobs()
        return {each.to[0].partition("@")[0]: each.body for each in mailoutbox}

    return gone


def write(world, by=None, **body):
    return (by or world.chair).rest("post", "mail/", {"subject": "S", **body})


def test_each_author_gets_their_own_text_and_a_paper_without_authors_is_named(reviewed, sent):
    answer = write(reviewed, kind="authors", q="1 7", body="{name}: {paper}, {title}")
    assert answer.json() == {"count": 2, "skipped": {"1": "has no author’s address"}}
    assert sent() == {n: f"{n.title()} Person: 7, On engines" for n in ("ann", "ben")}
    assert AuditEntry.objects.get(action="mail.written").document.identifier == "7"


def test_a_mail_to_authors_cannot_carry_a_decision_and_warns_of_an_untold_one(reviewed, sent):
    reviewed.decide("7", "reject")
    assert write(reviewed, kind="authors", q="7", body="{decision}").status_code == 400
    assertContains(reviewed.chair.page("compose", "authors", q="7"), "not been told their decision")


def test_a_referee_reads_only_of_the_papers_that_are_still_theirs_when_it_goes(reviewed, sent):
    write(reviewed, kind="referees", documents=["2", "3", "6"], body="{papers}")
    assignments.unassign(reviewed.chair.member, reviewed.review("6", reviewed.ada))
    reviewed.conflict("3", reviewed.bob)
    assert sent() == {"ada": "- 2 Title-2", "cy": "- 2 Title-2\n- 3 Title-3"}


def test_chosen_members_are_reminded_and_those_with_nothing_to_do_are_named(reviewed, sent):
    reviewed.assign("6", reviewed.cy)
    answer = write(reviewed, kind="reminder", people="ada OR bob", body="{papers}")
    assert answer.json()["skipped"] == {reviewed.bob.email: "has no review to do"}
    assert sent() == {"ada": "- 6 Title-6"}


def test_a_test_goes_to_its_sender_alone_and_stays_out_of_the_outbox(reviewed, sent):
    letter = {"audience": "authors", "subject": "S", "body": "On {title}", "test": ""}
    page = reviewed.chair.browser.post(f"{url('compose', 'authors')}?q=7", letter)
    assert [copy.body for copy in page.context["shown"]] == ["On On engines"] * 2
    assert sent() == {
        "chair": "This is a test. ann@example.org would get what follows.\n\nOn On engines"
    }
    assertNotContains(reviewed.cochair.page("outbox"), "chair@example.org")


def test_an_audience_that_has_changed_is_refused_and_unsent_mail_can_be_stopped(reviewed, sent):
    seen = write(reviewed, kind="referees", q="6", dry_run=True).json()["seen"]
    reviewed.assign("6", reviewed.bob)
    assertContains(write(reviewed, kind="referees", q="6", seen=seen), "bob@", status_code=400)
    write(reviewed, kind="referees", q="6")
    assert reviewed.chair.rest("post", "mail/stop/").json() == {"count": 2}
    assert (sent(), Mail.objects.filter(state="dropped").count()) == ({}, 2)


def test_an_empty_search_narrows_nothing(mailing):
    assert write(mailing, kind="message", q="", people="").json() == {"count": 5}
