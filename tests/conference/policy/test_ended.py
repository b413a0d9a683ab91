"""A right ends with its cause. tests/site/test_time.py tries every route after each loss."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from pytest_django.asserts import assertContains

from conference import policy
from conference.models import Member, MetaReview
from conference.services import (
    access,
    accounts,
    assignments,
    coauthors,
    conflicts,
    discussion,
    documents,
    invitations,
    members,
    subreviews,
    tokens,
    tracks,
)
from tests.support.accounts import add_address, bearer
from tests.support.world import Person, pdf_file


def test_a_token_ends_with_the_one_that_made_it_and_no_other(world):
    def made_by(client):
        made = client.post("/api/v1/tokens/", {"name": "Next"}, "json").json()
        return made["id"], bearer(made["token"])

    (key, child), (_, sibling) = made_by(world.ada.api), made_by(world.ada.api)
    _, grandchild = made_by(child)
    page = world.ada.browser.post(f"/tokens/{key}/revoke/", follow=True)
    assertContains(page, "also ended 1 token made with it")
    clients = (world.ada.api, sibling, child, grandchild)
    assert [c.get("/api/v1/account/").status_code for c in clients] == [200, 200, 401, 401]


def leave(person):
    response = person.api.post("/api/v1/account/deletion/", {"email": person.email}, "json")
    assert response.status_code == 204


ENDS_OF_A_CHAIR = {
    "demoted": lambda w: members.update(w.chair.member, w.cochair.member, is_chair=False),
    "removed": lambda w: members.remove(w.chair.member, w.cochair.member),
    "deleted": lambda w: leave(w.cochair),
}


@pytest.mark.parametrize("end", [*ENDS_OF_A_CHAIR, "revoked", "revoked by REST"])
def test_a_copied_invitation_link_ends(world, client, end):
    ((member, link),) = invitations.invite(world.cochair.member, "new@example.org", is_chair=True)
    assert client.get(link).status_code == 200
    ends = ENDS_OF_A_CHAIR | {
        "revoked": lambda w: w.chair.post("revoke-link", member.pk),
        "revoked by REST": lambda w: w.chair.rest("delete", f"members/{member.pk}/invitation/"),
    }
    ends[end](world)
    assert client.get(link).status_code == 404
    assert client.get(access.invitation_link(world.chair.member, member)).status_code == 200


@pytest.fixture
def paper(reviewed):
    """Paper 7, which also lists someone who has no account."""
    authors = [reviewed.ann.entry, reviewed.ben.entry, {"name": "N", "email": "new@example.org"}]
    reviewed.ann.rest(
        "patch", "submissions/7/", {"authors": json.dumps(authors), "file": pdf_file()}
    )
    return reviewed


def chairs_link(client):
    (received,) = client.get("/api/v1/conferences/conf/received/").json()["results"]
    return received["links"].get("new@example.org")


@pytest.mark.parametrize(
    "end", [*ENDS_OF_A_CHAIR, "conflict", "revoked", "by an author", "expired"]
)
def test_a_chairs_link_for_a_co_author_ends(paper, monkeypatch, end):
    link, later = chairs_link(paper.cochair.api), timezone.now() + timedelta(days=31)
    assert paper.outsider.browser.get(link).status_code == 200
    ends = ENDS_OF_A_CHAIR | {
        "conflict": lambda w: w.conflict("7", w.cochair),
        "revoked": lambda w: w.chair.post("revoke-coauthor-links", "7"),
        "by an author": lambda w: w.ben.rest("delete", "coauthor-links/7/"),
        "expired": lambda w: monkeypatch.setattr(timezone, "now", lambda: later),
    }
    ends[end](paper)
    assertContains(Client().post(link), "no longer works", status_code=404)
    assert paper.outsider.browser.post(link).status_code in (302, 404)  # its session may be over
    assert not policy.own_submissions(paper.outsider.user).exists()


def _handle(world, handler):
    world.conflict("7", world.chair)
    conflicts.name_handler(world.chair.member, "7", handler and handler.member)


def _chair_the_track(world, *chairs):
    track = documents.update(world.chair.member, world.document("7"), track="Theory").track
    tracks.save(world.chair.member, track, chairs=[each.email for each in chairs])


def _be_in_conflict(world, has_the_paper):
    members.update(world.chair.member, world.cy.member, is_chair=True)
    if not has_the_paper:
        world.conflict("7", world.cy)
    elif conflict := world.cy.member.conflicts.first():
        conflicts.lift_conflict(world.chair.member, conflict)


@pytest.mark.parametrize(
    "give",
    [
        lambda w, has: members.update(w.chair.member, w.cy.member, is_chair=has),
        lambda w, has: _handle(w, w.cy if has else None),
        lambda w, has: _chair_the_track(w, *[w.cy] * has),
        _be_in_conflict,
    ],
    ids=["chair", "handler", "track", "conflict"],
)
def test_a_link_stays_dead_when_its_maker_has_the_paper_again(paper, give):
    give(paper, True)
    link = chairs_link(paper.cy.api)
    give(paper, False)
    give(paper, True)

    opened = [paper.outsider.browser.get(each) for each in (link, chairs_link(paper.cy.api))]
    assert [page.status_code for page in opened] == [404, 200]


def test_an_authors_link_ends_when_they_leave_the_list_and_works_once(paper):
    def link_of(author):
        ((_, path),) = author.page("submission", "7").context["links"]
        return path

    bens, anns = link_of(paper.ben), link_of(paper.ann)
    without_ben = [paper.ann.entry, {"name": "N", "email": "new@example.org"}]
    paper.ann.rest("patch", "submissions/7/", {"authors": without_ben})
    assert paper.outsider.browser.post(bens).status_code == 404
    paper.ann.rest("patch", "submissions/7/", {"authors": [*without_ben, paper.ben.entry]})
    assert paper.outsider.browser.post(bens).status_code == 404
    assertContains(paper.outsider.browser.post(anns, follow=True), "On engines")
    assert paper.cy.browser.post(anns).status_code == 404


def test_a_read_only_token_reads_no_link_and_a_referee_revokes_none(paper):
    reader = bearer(tokens.issue(paper.chair.user, name="r", read_only=True, days=1)[1])
    assert chairs_link(reader) is None
    assert paper.ada.rest("delete", "coauthor-links/7/").status_code == 404


def test_a_former_chair_does_not_keep_a_paper_through_their_meta_review(world):
    discussion.write_meta_review(world.cochair.member, world.document("3"), text="In sum")
    members.update(world.chair.member, world.cochair.member, is_chair=False)
    assert world.cochair.rest("get", "documents/3/").status_code == 404
    meta = world.chair.rest("get", "documents/3/meta-review/").json()
    assert (meta["text"], meta["author"]) == ("In sum", world.cochair.email)


@pytest.mark.parametrize("end", ["taken back", "removed", "conflict"])
def test_the_task_of_a_meta_review_ends_and_does_not_come_back(world, end):
    chair = world.chair.member
    discussion.assign_meta_review(chair, world.document("3"), world.ada.email)
    assert world.ada.rest("get", "documents/3/").status_code == 200
    if end == "taken back":
        assertContains(world.chair.page("paper", "3"), "Take that back")
        world.chair.post("assign-meta-review", document="3")
    elif end == "removed":
        members.remove(chair, world.ada.member)
        members.add(chair, email=world.ada.email)
    else:
        conflicts.lift_conflict(chair, world.conflict("3", world.ada))
    assert world.ada.rest("get", "documents/3/").status_code == 404
    assert MetaReview.objects.get().author is None


def test_the_writer_of_a_meta_review_reads_the_others_only_after_their_own(world):
    def reads_bobs():
        return b"Words-bob-6" in world.ada.rest("get", "reviews/").content

    world.score("6", world.bob, 2, text="Words-bob-6")
    discussion.assign_meta_review(world.chair.member, world.document("6"), world.ada.email)
    early = world.ada.rest("put", "documents/6/meta-review/", {"text": "In sum"})
    assert "Submit your own review first" in early.json()["detail"]
    assert not reads_bobs()
    world.score("6", world.ada, 7)
    assert reads_bobs()
    assert world.ada.rest("put", "documents/6/meta-review/", {"text": "In sum"}).status_code == 200


@pytest.mark.parametrize("address", ["cochair@example.org", "second@example.org"])
def test_a_chair_who_is_an_author_is_still_in_conflict_after_deleting_their_account(
    reviewed, address
):
    chair = reviewed.chair.member
    add_address(reviewed.cochair.browser, "second@example.org")
    documents.update(chair, reviewed.document("3"), authors="C <cochair@example.org>")
    leave(reviewed.cochair)
    back = accounts.ensure_account(address)
    member = members.add(chair, email=address, is_chair=True)
    assert list(policy.memberships(back)) == [member]
    assert policy.hidden_identifiers(member) == {"3"}


def test_a_subreviewer_is_out_once_they_have_no_paper(world):
    sub, chair = Person("sub"), world.chair.member
    subreviews.request(world.ada.member, world.review("6", world.ada), email=sub.email)
    member = subreviews.approve(chair, world.review("6", world.ada)).member
    invitations.answer(sub.user, member, accept=True)
    assert sub.rest("get", "documents/6/").status_code == 200
    assertContains(sub.post("decline", "6"), "You have declined paper 6")
    assert sub.rest("get", "").status_code == 404
    assert Member.objects.filter(pk=member.pk).exists()


def pass_paper_6_to(world, address, approver=None):
    subreviews.request(world.ada.member, world.review("6", world.ada), email=address)
    return subreviews.approve((approver or world.chair).member, world.review("6", world.ada))


def test_a_subreviewer_is_asked_again_after_their_last_paper(world):
    world.outsider.browser.post(pass_paper_6_to(world, "sub@example.org").path)
    world.outsider.post("decline", "6")
    assert pass_paper_6_to(world, "sub@example.org").path
    assert world.outsider.rest("get", "").status_code == 404


@pytest.mark.parametrize("has_the_address", [True, False])
def test_a_subreviewer_who_is_asked_to_chair_is_no_chair_yet(world, has_the_address):
    address = world.outsider.email if has_the_address else "sub@example.org"
    world.outsider.browser.post(pass_paper_6_to(world, address).path)
    invitations.invite(world.chair.member, address, is_chair=True)
    assert b"Words-" not in world.outsider.rest("get", "reviews/").content
    assert policy.invitations(world.outsider.user).exists() == has_the_address


def test_a_subreviewers_link_ends_with_its_makers_conflict(world, client):
    link = pass_paper_6_to(world, "sub@example.org", world.cochair).path
    world.conflict("6", world.cochair)
    assert client.get(link).status_code == 404


def test_a_members_page_does_not_show_the_link_of_a_hidden_subreview(world):
    world.conflict("6", world.cochair)
    pass_paper_6_to(world, "sub@example.org")
    added = members.add(world.cochair.member, email="sub@example.org")
    assert world.cochair.page("member", added.pk).context["link"] is None


def test_the_links_that_an_account_made_end_when_it_is_taken_over(paper, client):
    ((member, link),) = invitations.invite(paper.chair.member, "owner@example.org", is_chair=True)
    client.post(link, {"name": "Intruder", "password": "a long, odd phrase"})
    member.refresh_from_db()
    ((_, invitation),) = invitations.invite(member, "back@example.org", is_chair=True)
    ((_, to_the_paper),) = coauthors.links(member, paper.document("7").submission)
    accounts.ensure_account("owner@example.org", vouch=True)
    assert [Client().get(each).status_code for each in (invitation, to_the_paper)] == [404, 404]


def test_abstaining_does_not_open_the_reviews_to_the_writer_of_the_meta_review(world):
    world.score("6", world.bob, 2, text="Words-bob-6")
    discussion.assign_meta_review(world.chair.member, world.document("6"), world.ada.email)
    assert world.ada.rest("put", "documents/6/review/", {"abstain": True}).status_code == 200
    assert b"Words-bob-6" not in world.ada.rest("get", "reviews/").content


@pytest.mark.parametrize("by_the_members_page", [True, False])
def test_the_committees_papers_do_not_follow_a_subreviewers_link(world, by_the_members_page):
    chair = world.chair.member
    members.remove(chair, members.add(chair, email="sub@example.org"))
    world.upload("paper,referee,score\n2,sub@example.org,5\n")
    world.document("2").reviews.filter(imported=True).update(state="declined", score=None)
    member, link = pass_paper_6_to(world, "sub@example.org")
    world.outsider.browser.post(link)
    assert world.outsider.rest("get", "documents/6/").status_code == 200
    if by_the_members_page:
        access.invitation_link(chair, member)
    else:
        invitations.invite(chair, member.email)
    assignments.assign(chair, world.document("3"), member)
    assert world.outsider.rest("get", "documents/3/").status_code == 404
