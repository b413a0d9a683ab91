"""Nobody gains a right, or sheds a conflict, by way of someone else's place."""

import pytest
from pytest_django.asserts import assertContains

from conference.reads import naming
from conference.rules import identity
from conference.services import (
    access,
    accounts,
    conflicts,
    documents,
    invitations,
    members,
    subreviews,
    tracks,
)
from fairchair.core.errors import InputError


@pytest.fixture
def track_chair(world):
    tracks.save(world.chair.member, name="Theory", chairs=[world.cy.email])
    documents.update(world.chair.member, world.document("6"), track="Theory")
    return world.cy


def test_a_subreviewer_cannot_bring_other_papers_along(world, track_chair):
    world.upload("paper,referee,score\n1,ext@example.org,5\n")
    review = world.review("6", world.ada)
    subreviews.request(world.ada.member, review, email="ext@example.org")
    with pytest.raises(InputError, match="to the committee first"):
        subreviews.approve(track_chair.member, review)


def test_a_tracks_chair_neither_approves_their_own_request_nor_gets_a_link(world, track_chair):
    own, other = world.assign("6", track_chair), world.review("6", world.ada)
    subreviews.request(track_chair.member, own, email="a@example.org")
    subreviews.request(world.ada.member, other, email="b@example.org")
    with pytest.raises(InputError, match="Another chair"):
        subreviews.approve(track_chair.member, own)
    assert subreviews.approve(track_chair.member, other).path == ""


def test_a_declined_role_does_not_come_back(world):
    (invited,) = invitations.invite(world.chair.member, world.outsider.email, is_chair=True)
    invitations.answer(world.outsider.user, invited.member, accept=False)
    assert not members.add(world.chair.member, email=world.outsider.email).is_chair


def test_a_removed_members_place_is_theirs_alone(world):
    place = world.ada.member
    members.remove(world.chair.member, place)
    link = access.invitation_link(world.chair.member, place)
    assertContains(world.outsider.browser.post(link), "belonged to another account")
    assertContains(world.ada.browser.post(link, follow=True), "You have joined")


def test_a_lifted_conflict_cannot_be_hidden_from_the_other_chairs(world):
    conflicts.lift_conflict(world.chair.member, world.conflict("1", world.chair))
    conflicts.declare_conflict(world.chair.member, "1", world.cochair.member)
    entries = world.cochair.rest("get", "log/", {"document": "1"}).json()["results"]
    assert [entry["action"] for entry in entries] == ["conflict.declared", "conflict.lifted_own"]


def test_only_a_chair_touches_a_chairs_conflict(world, track_chair):
    pair = {"document": "6", "referee": world.chair.email}
    assert track_chair.rest("post", "conflicts/", pair).status_code == 403
    conflict = world.conflict("6", world.chair)
    assert track_chair.rest("delete", f"conflicts/{conflict.pk}/").status_code == 403


def test_a_handler_stays_in_sight_after_the_conflict_ends(world):
    conflict = world.conflict("1", world.chair)
    conflicts.name_handler(world.chair.member, "1", world.cy.member)
    conflicts.lift_conflict(world.chair.member, conflict)
    assert world.chair.rest("get", "handlers/").json()["results"][0]["referee"] == world.cy.email


def test_making_an_admin_shuts_out_whoever_made_the_unverified_account(db):
    accounts.create("prof@example.org", password="someone else's", verified=False)
    user = accounts.ensure_account("prof@example.org", admin=True)
    assert (user.has_usable_password(), identity.holder_of(user.email)) == (False, user)


def test_an_address_finds_the_member_who_has_it_before_one_named_after_it(world):
    world.upload("paper,referee,score\n1,reviewer 1,5\n")
    named = naming.named(world.chair.member, "reviewer 1")
    members.update(world.chair.member, named, email="eve@example.org")
    world.upload("paper,referee,score\n2,eve@example.org,5\n")
    assert invitations.invite(world.chair.member, "eve@example.org")[0].member == named
