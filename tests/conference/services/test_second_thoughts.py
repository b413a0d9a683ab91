"""What referees and chairs take back, and previews that have gone out of date."""

import re
from datetime import UTC, datetime

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from conference.models import Review
from conference.services import (
    discussion,
    documents,
    invitations,
    members,
    presets,
    questions,
    reviews,
    subreviews,
)
from tests.support.world import Person, pdf_file, url

PAST = datetime(2001, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize("is_approved", [False, True])
def test_a_referee_takes_back_their_request_for_a_subreviewer(world, is_approved):
    world.ada.rest("post", "documents/6/subreviewer/", {"email": world.bob.email})
    if is_approved:
        world.chair.rest("put", f"assignments/{world.review('6', world.ada).pk}/subreviewer/")
    assertContains(world.ada.page("my-reviews"), 'name="take_back"')
    world.ada.post("pass-on", "6", take_back="")

    (review,) = world.document("6").reviews.all()
    assert (review.referee, review.state, review.subreviewer_email) == (
        world.ada.member,
        "assigned",
        "",
    )


def test_a_subreviewers_submitted_review_cannot_be_taken_back(world):
    world.ada.rest("post", "documents/6/subreviewer/", {"email": world.bob.email})
    world.chair.rest("put", f"assignments/{world.review('6', world.ada).pk}/subreviewer/")
    world.bob.rest("put", "documents/6/review/", {"score": 4})

    assert world.ada.rest("delete", "documents/6/subreviewer/").status_code == 400
    assert world.review("6", world.bob).score == 4


@pytest.mark.parametrize("has_a_draft", [False, True])
def test_a_second_preset_takes_the_first_ones_criteria_away(world, has_a_draft):
    Review.objects.submitted().delete()
    chair = world.chair.member
    questions.add(chair, kind="criterion", label="Own")
    presets.apply(chair, "criteria")
    questions.rank_on_criteria(chair, True)
    if has_a_draft:
        reviews.save_draft(
            world.ada.member, world.review("6", world.ada), {"criteria": {"Clarity": 2}}
        )

    def on_the_form(preset):
        presets.apply(chair, preset)
        return sorted(
            world.conference.questions.filter(retired=False).values_list("key", flat=True)
        )

    assert on_the_form("ten") == list(world.conference.ranking_options["weights"]) == ["Own"]
    assert world.conference.questions.count() == (4 if has_a_draft else 1)
    assert on_the_form("criteria") == ["Clarity", "Originality", "Own", "Soundness"]


def test_a_chair_reopens_a_locked_review_for_one_submission_and_reads_both_whole(world):
    def revise(score):
        answers = {"score": score, "expertise": 5, "confidential": f"Remark {score}"}
        return world.ada.rest("put", "documents/1/review/", answers).status_code

    revise(8)
    world.configure(review_deadline=PAST)
    path = f"reviews/{world.review('1', world.ada).pk}/reopening/"
    assert (revise(2), world.ada.rest("put", path).status_code) == (400, 404)
    assertContains(world.chair.page("paper", "1"), "Reopen", count=2)
    world.chair.rest("put", path)

    assert (revise(2), revise(2), revise(3)) == (200, 200, 400)
    for said in ("Remark 8", "Score 9, expertise 3", "Score 2, expertise 5"):
        assertContains(world.chair.page("paper", "1"), said)


def test_a_comment_is_edited_and_deleted_by_its_writer_and_its_history_is_kept(world):
    own = discussion.comment(world.ada.member, world.document("1"), "Hasty")
    discussion.comment(world.bob.member, world.document("1"), "A reply", own)
    path = f"comments/{own.pk}/"

    def read_by(person):
        first, reply = person.rest("get", "documents/1/comments/").json()["results"]
        return first["text"], [each["text"] for each in first["history"]], reply["text"]

    assert {p.rest("delete", path).status_code for p in (world.bob, world.chair)} == {404}
    assert world.ada.rest("patch", path, {"text": "Calm"}).json()["text"] == "Calm"
    assert read_by(world.bob) == ("Calm", [], "A reply")
    world.ada.post("edit-comment", own.pk, delete="")
    assert read_by(world.ada) == read_by(world.chair) == ("", ["Calm", "Hasty"], "A reply")
    assertNotContains(world.bob.page("paper", "1"), "Calm")


def test_one_who_declines_or_is_removed_is_not_awaited_and_gets_no_paper(world):
    dee = Person("dee")
    ((member, _),) = invitations.invite(world.chair.member, dee.email)
    world.assign("6", dee)
    invitations.answer(dee.user, member, accept=False)
    members.remove(world.chair.member, world.cy.member)

    owing = world.chair.rest("get", "progress/").json()["referees"]
    assert [row["referee"] for row in owing] == [world.ada.email]
    for gone in (dee, world.cy):
        refused = world.chair.rest("post", "assignments/", {"document": "1", "referee": gone.email})
        assert "Invite them again" in refused.json()["detail"]


def test_an_uploads_preview_is_applied_only_as_it_was_shown(world):
    world.upload("paper,referee,score\n1,r,3\n")
    preview = world.upload("paper,referee,score\n1,r,5\n", confirmed=False)
    old_page = world.chair.page("upload", preview.pk).context["report"]["seen"]
    world.upload("paper,referee,score\n1,r,9\n", by=world.cochair)
    score = world.document("1").reviews.filter(imported=True).values_list("score", flat=True)

    page = world.chair.post("confirm-upload", preview.pk, seen=old_page)
    assertContains(page, "Changed: r’s review of paper 1.")
    assertContains(page, "score 9 → 5")
    world.chair.post("confirm-upload", preview.pk, seen=old_page)
    assert score.get() == 9
    world.chair.post("confirm-upload", preview.pk, seen=page.context["report"]["seen"])
    assert score.get() == 5


def test_each_pdf_is_offered_as_what_it_is_whatever_a_chair_enters_later(reviewed):
    reviewed.decide("7", "accept")
    reviewed.release()
    reviewed.ann.rest("put", "submissions/7/final/", {"file": pdf_file(pages=3)})
    documents.update(reviewed.chair.member, reviewed.document("7"), title="Tidied")
    assertContains(reviewed.ann.page("submission", "7"), "Change the final version")
    documents.update(reviewed.chair.member, reviewed.document("7"), file=pdf_file(pages=2))

    for offered in ("Submitted, 2 pages", "Final, 3 pages"):
        assertContains(reviewed.chair.page("received"), offered)
    assertContains(reviewed.chair.page("accepted"), "3 pages")
    assertContains(reviewed.chair.page("paper", "7"), "Download the final PDF")
    assertNotContains(reviewed.ada.page("paper", "7"), "final PDF")
    assertContains(reviewed.ann.page("submission", "7"), "Your final PDF")


def test_a_chair_approves_only_the_subreviewer_whom_they_saw(world):
    own = world.review("6", world.ada)
    subreviews.request(world.ada.member, own, email="other@example.org")
    for seen, state in (("first@example.org", "assigned"), ("other@example.org", "passed")):
        world.chair.post("answer-request", own.pk, approve="", seen=seen)
        assert world.review("6", world.ada).state == state


def test_an_old_page_does_not_reopen_a_review_that_has_come_in_since(world):
    world.configure(review_deadline=datetime(2001, 1, 1, tzinfo=UTC))
    page, own = world.chair.browser.get(url("paper", "1")).text, world.review("1", world.ada)
    seen = re.search(rf'{own.pk}/reopen/.*?name="seen" value="([^"]*)"', page, re.S)[1]
    for is_reopened in (True, False):
        world.chair.post("reopen", own.pk, seen=seen)
        assert world.review("1", world.ada).is_reopened == is_reopened
        world.ada.rest("put", "documents/1/review/", {"score": 2})


def test_an_old_page_assigns_nobody_to_a_paper_that_has_been_decided_since(world):
    world.decide("2", "reject")
    for seen, count in (("", 0), ("reject", 1)):
        world.chair.post("assign", document="2", referee=world.cochair.email, seen=seen)
        assert world.cochair.member.reviews.count() == count
