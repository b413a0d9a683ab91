import time
from functools import partial

import pytest
from allauth.socialaccount.models import SocialAccount
from pytest_django.asserts import assertContains, assertNotContains

from conference import policy
from conference.models import EditedValue, Member, PaperRole, Review, SentReview, Separation, User
from conference.reads import naming
from conference.rules import identity, registry
from conference.services import (
    access,
    conflicts,
    discussion,
    imports,
    integrity,
    invitations,
    members,
    merging,
    reviews,
    subreviews,
    tracks,
)
from fairchair.core.errors import InputError
from scoring.reads.invariants import breaches
from tests.support import rows
from tests.support.accounts import (
    PASSWORD,
    add_address,
    is_signed_in,
    mail_to,
    sign_in,
    sign_up,
)
from tests.support.world import Person, files_in, url


def merge(person, kept, other, **more):
    return person.rest("post", f"members/{kept.pk}/merge/", {"other": other} | more)


def scores_of(member):
    counted = Review.objects.counted().filter(referee=member)
    return dict(counted.values_list("document__identifier", "score"))


def bid(world, person, paper, wish):
    person.member.bids.create(document=world.document(paper), wish=wish)


def test_a_name_from_a_file_merges_into_its_member_and_the_next_file_follows(world):
    file = "paper,referee,score\n3,A. Lovelace,6\n6,A. Lovelace,4\n"
    world.upload(file)
    reviews.save_draft(world.ada.member, world.review("6", world.ada), {"text": "Unsent"})
    before = world.snapshot()
    preview = merge(world.chair, world.ada.member, "A. Lovelace", dry_run=True).json()
    assert (preview["moves"]["reviews"], preview["clashes"]) == (["3", "6"], [])
    assert world.snapshot() == before
    for _ in range(2):
        answer = merge(world.chair, world.ada.member, "A. Lovelace", seen=preview["seen"])
        assert (answer.status_code, answer.json()["reviews"]) == (201, 5)
    assert scores_of(world.ada.member) == {"1": 9, "2": 8, "3": 6, "4": 5, "6": 4}
    assert world.review("6", world.ada).draft["text"] == "Unsent"
    world.upload(file.replace(",6\n", ",7\n"))
    assert scores_of(world.ada.member)["3"] == 7
    assert Member.objects.count() == 5
    world.assert_fingerprint_is_true()


def test_an_invited_member_takes_over_a_files_name_whichever_stays(world):
    world.upload("paper,referee,score\n3,R1,6\n")
    listed = naming.named(world.chair.member, "R1")
    merge(world.chair, listed, world.ada.email)
    assert world.ada.member == listed
    assert (listed.identifier, world.ada.member.email) == ("R1", world.ada.email)
    assert world.ada.rest("get", "documents/3/").status_code == 200


def test_clashes_are_shown_and_never_guessed_and_no_review_is_lost(mailing):
    world, chair = mailing, mailing.chair.member
    members.update(chair, world.ada.member, quota=3)
    members.update(chair, world.bob.member, quota=7, is_chair=True)
    tracks.save(chair, name="Theory", chairs=[world.bob.email])
    for person, paper, wish in [("ada", "5", "yes"), ("bob", "5", "no"), ("bob", "2", "maybe")]:
        bid(world, getattr(world, person), paper, wish)
    world.conflict("2", world.bob)
    world.conflict("6", world.bob)
    ada, written = world.ada.member, SentReview.objects.count()

    preview = merge(world.chair, ada, world.bob.email, dry_run=True).json()
    choices = dict.fromkeys(["account", "quota", "review:1", "review:4", "bid:5"], "other")
    assert [clash["key"] for clash in preview["clashes"]] == list(choices)
    assert preview["moves"]["roles"] == ["chair", "chair of Theory"]
    assert preview["stops_counting"] == ["2"]
    assert "choose which one stays" in merge(world.chair, ada, world.bob.email).json()["detail"]
    choices |= {"account": "kept", "review:4": "kept"}
    assert merge(world.chair, ada, world.bob.email, choices=choices).status_code == 201

    ada.refresh_from_db()
    assert scores_of(ada) == {"1": 8, "3": 7, "4": 5, "5": 3}
    second = Review.objects.filter(referee__merged_into=ada).exclude(left_out_because="")
    assert dict(second.values_list("document__identifier", "score")) == {"1": 9, "4": 3}
    assert SentReview.objects.count() == written
    assert dict(ada.bids.values_list("document__identifier", "wish")) == {"2": "maybe", "5": "no"}
    assert (ada.quota, ada.is_chair, len(ada.led_tracks)) == (7, True, 1)
    assert policy.hidden_identifiers(ada) == {"2", "6"}
    assert not ada.reviews.due().exists()
    assert world.bob.rest("get", "").status_code == 404
    assert "now belong to the account of ada@" in mail_to(world.bob.email)[-1].body
    assertContains(world.chair.page("paper", "1"), "Ada Person (second entry)")
    world.assert_fingerprint_is_true()


def test_a_row_of_every_model_moves(world):
    gone = members.add(world.chair.member, email="gone@example.org")
    models = {link.model for link in registry.links_to(Member)} - {Member, access.AccessLink}
    models -= {type(world.document("6"))}  # whose handler is set below
    for each in registry.registered():
        if each.model in models:
            rows.invent(each.model, world.document("6"), gone, "Theirs")
    world.conference.documents.filter(identifier="5").update(handler=gone)
    counts = {model: model._default_manager.count() for model in models}
    merging.merge_members(world.chair.member, world.cy.member, gone.email, {})
    assert world.document("5").handler == world.cy.member
    fewer = {model for model in models if model._default_manager.count() < counts[model]}
    # An empty assignment and a role, which the conflict ends, a quota that nobody can undo, and
    # a person kept apart from themselves.
    assert fewer == {Review, PaperRole, EditedValue, Separation}


def test_what_is_merged_is_what_was_previewed(world):
    world.upload("paper,referee,score\n3,R1,6\n")
    page = url("merge-members", world.ada.member.pk) + "?other=R1"
    seen = world.chair.browser.get(page).context["preview"].seen
    world.upload("paper,referee,score\n5,R1,2\n")
    again = world.chair.browser.post(page, {"seen": seen})
    assertContains(again, "Changed: the reviews.")
    assertContains(again, "Papers 3 and 5")
    confirmed = {"seen": again.context["preview"].seen, "form_key": "one"}
    for _ in range(2):
        assertContains(world.chair.browser.post(page, confirmed, follow=True), "are now one member")


def test_a_clash_on_a_hidden_paper_waits_for_a_chair_who_can_see_it(world):
    world.conflict("3", world.cochair)
    world.upload("paper,referee,score\n2,R1,6\n")
    bob = world.bob.member
    before = merge(world.cochair, bob, "R1", dry_run=True).json()
    world.upload("paper,referee,score\n3,R1,1\n")
    assert merge(world.cochair, bob, "R1", dry_run=True).json() == before
    merge(world.cochair, bob, "R1")
    assert b"second-entry" not in world.cochair.rest("get", "members/").content
    second = Member.objects.get(merged_into=bob)
    assert scores_of(second) == {"3": 1}
    merge(world.chair, bob, second.identifier, choices={"review:3": "other"})
    assert scores_of(bob)["3"] == 1
    assert Review.objects.counted().filter(document__identifier="3").count() == 2


def test_a_referee_who_is_their_own_subreviewer_has_the_paper_once(world):
    subreviews.request(world.ada.member, world.review("6", world.ada), email="ada@home.example.org")
    subreviews.approve(world.chair.member, world.review("6", world.ada))
    merge(world.chair, world.ada.member, "ada@home.example.org")
    (review,) = world.document("6").reviews.all()
    assert (review.referee, review.state, review.passed_by) == (world.ada.member, "assigned", None)
    assert world.ada.member.is_on_committee


def test_a_chair_cannot_take_anothers_place_and_a_referee_cannot_merge(world):
    for kept, other in ((world.chair, world.ada), (world.ada, world.chair)):
        with pytest.raises(InputError, match="sign in to both"):
            merging.merge_members(world.chair.member, kept.member, other.email, {"account": "kept"})
    assert merge(world.ada, world.ada.member, world.bob.email).status_code == 403
    assert "already" in merge(world.chair, world.cy.member, world.cy.email).json()["detail"]


@pytest.fixture
def both(reviewed):
    """A browser that has signed in as Bob, begun a merge, and then signed in as Ann."""
    for person in (reviewed.ann, reviewed.bob):
        person.user.set_password(PASSWORD)
        person.user.save()
    browser = sign_in(reviewed.bob.email)
    check = browser.post("/account/merge/", {"begin": ""})["Location"]
    login = browser.post(check, {"password": PASSWORD})["Location"]
    assert not is_signed_in(browser)
    browser.post(login, {"login": reviewed.ann.email, "password": PASSWORD})
    return browser


def confirm(browser, **choices):
    seen = browser.get("/account/merge/").context["preview"].seen
    return browser.post("/account/merge/", {"seen": seen} | choices, follow=True)


def test_a_person_merges_two_accounts_and_is_in_conflict_with_their_own_paper(reviewed, both):
    ann, bob = reviewed.ann, reviewed.bob
    SocialAccount.objects.create(user=bob.user, provider="orcid", uid="1")
    assertContains(both.get("/account/merge/"), "Test Conference")
    assertContains(confirm(both), "The two accounts are now this one")
    assert not User.objects.filter(pk=bob.user.pk).exists()
    assert identity.proved_addresses(ann.user) == [ann.email, bob.email]
    assert SocialAccount.objects.get().user == ann.user
    assert scores_of(ann.member) == {"1": 8, "3": 7, "4": 3, "5": 3}
    assert ann.rest("get", "documents/7/").status_code == 404
    assert ann.sees()["title"] == "On engines"
    assert bob.rest("get", "").status_code == 401
    assert is_signed_in(sign_in(bob.email))
    assert both.post("/account/merge/", {"seen": "twice"}).status_code == 302
    reviewed.assert_fingerprint_is_true()


def test_two_accounts_on_one_committee_become_one_member(reviewed, both):
    members.add(reviewed.chair.member, email=reviewed.ann.email)
    reviewed.score("1", reviewed.ann, 2)
    discussion.comment(reviewed.bob.member, reviewed.document("3"), "Bob's remark")
    assertContains(confirm(both), "Choose which one stays")
    confirm(both, **{"conf:review:1": "other"})
    assert scores_of(reviewed.ann.member) == {"1": 8, "3": 7, "4": 3, "5": 3}
    assert reviewed.ann.member.comments.count() == 1


@pytest.mark.parametrize("end", ["late", "new password", "cancelled"])
def test_the_proof_of_the_other_account_does_not_last(reviewed, both, monkeypatch, end):
    seen, later = both.get("/account/merge/").context["preview"].seen, time.time() + 16 * 60
    if end == "late":
        monkeypatch.setattr(time, "time", lambda: later)
    elif end == "new password":
        reviewed.bob.user.set_password("another phrase")
        reviewed.bob.user.save()
    else:
        both.post("/account/merge/", {"cancel": ""})
    both.post("/account/merge/", {"seen": seen})
    assert User.objects.filter(pk=reviewed.bob.user.pk).exists()


def test_an_account_that_only_claims_a_proved_address_can_be_merged_but_brings_no_way_in(calling):
    claimant, browser = sign_up("second@example.org")
    SocialAccount.objects.create(user=claimant, provider="orcid", uid="1")
    ((_, link),) = invitations.invite(calling.chair.member, "invited@example.org")
    browser.post(link)
    assertNotContains(calling.ann.browser.get("/account/merge/"), "What moves")
    add_address(calling.ann.browser, "second@example.org")
    confirm(calling.ann.browser)
    assert calling.ann.member.email == "invited@example.org"
    assert not SocialAccount.objects.exists()
    assert not is_signed_in(browser)


def counted(paper):
    found = Review.objects.counted().filter(document__identifier=paper)
    return sorted(found.values_list("score", flat=True))


def pass_paper_6_to(world, address):
    subreviews.request(world.ada.member, world.review("6", world.ada), email=address)
    return subreviews.approve(world.chair.member, world.review("6", world.ada)).member


def test_a_score_from_a_file_outranks_an_empty_assignment(world):
    pass_paper_6_to(world, "ada@home.example.org")
    world.upload("paper,referee,score\n6,A. Lovelace,9\n")
    for name in ("A. Lovelace", "ada@home.example.org"):
        merge(world.chair, world.ada.member, name)
        assert counted("6") == [9]


@pytest.mark.parametrize("into", ["cochair", "ada"])
def test_a_chair_cannot_strike_a_hidden_review_by_a_merge(world, into):
    world.conflict("3", world.cochair)
    world.conflict("3", world.ada)
    world.upload("paper,referee,score\n6,R1,6\n3,R1,1\n")
    assert merge(world.cochair, getattr(world, into).member, "R1").status_code == 201
    assert counted("3") == [1, 5, 7]


@pytest.mark.parametrize("way", ["by hand", "from a file"])
def test_a_later_conflict_reaches_a_second_entry_until_it_ends(world, way):
    chair = world.chair.member
    world.conflict("3", world.cochair)
    world.upload("paper,referee,score\n2,R1,6\n3,R1,1\n")
    merge(world.cochair, world.bob.member, "R1")
    if way == "by hand":
        end = partial(conflicts.lift_conflict, chair, world.conflict("3", world.bob))
    else:
        upload = world.upload(f"paper,referee\n3,{world.bob.email}\n", kind="conflicts")
        end = partial(imports.undo, chair, upload)
    assert (counted("3"), breaches(world.conference)) == ([5], [])
    end()
    assert (counted("3"), breaches(world.conference)) == ([1, 5, 7], [])


def test_keeping_a_second_entry_apart_keeps_its_member_apart(world):
    world.upload("paper,referee,score\n3,R1,1\n")
    merge(world.chair, world.bob.member, "R1", choices={"review:3": "other"})
    entry = Member.objects.get(merged_into=world.bob.member)
    integrity.keep_apart(world.chair.member, entry.identifier, world.ada.email)
    assert {each.member for each in Separation.objects.all()} == {
        world.ada.member,
        world.bob.member,
    }


def test_a_second_entry_that_was_someone_else_brings_them_no_names(world):
    world.upload("paper,referee,score\n3,R1,1\n")
    merge(world.chair, world.bob.member, "R1", choices={"review:3": "other"})
    entry = Member.objects.get(merged_into=world.bob.member)
    assert merge(world.chair, world.ada.member, entry.identifier).status_code == 201
    assert naming.merged_names(world.chair.member) == {"R1": "bob@example.org"}


def test_an_undo_restores_the_review_that_a_merge_had_chosen(world):
    world.upload("paper,referee,score\n3,R1,1\n")
    merge(world.chair, world.bob.member, "R1", choices={"review:3": "other"})
    before = counted("3")
    upload = world.upload("paper,referee,score\n2,R2,1\n", remove_missing=True)
    assert counted("3") != before
    assert (imports.undo(world.chair.member, upload), counted("3")) == (0, before)


def test_a_chair_never_gains_a_draft_by_a_merge(world):
    sub = Person("sub")
    invitations.answer(sub.user, pass_paper_6_to(world, sub.email), accept=True)
    reviews.save_draft(sub.member, world.review("6", sub), {"text": "Private"})
    invitations.invite(world.chair.member, sub.email)
    assert merge(world.chair, world.chair.member, sub.email).status_code == 201
    assert b"Private" not in world.chair.rest("get", "documents/6/review/").content
    assert b"Private" not in files_in(world.chair.browser.get("/my-data.zip"))["data.json"]
    assert Review.objects.filter(draft__text="Private").exists()


def test_two_drafts_clash_and_the_second_stays_the_writers_until_they_leave(world):
    twin, ada = Person("twin"), world.ada
    members.add(world.chair.member, email=twin.email)
    reviews.save_draft(ada.member, world.review("6", ada), {"text": "A line"})
    reviews.save_draft(twin.member, world.assign("6", twin), {"text": "Three pages"})
    (clash,) = merging.preview_accounts(ada.user, twin.user).clashes
    merging.merge_accounts(ada.user, twin.user, {clash.key: "other"})
    assert world.review("6", ada).draft["text"] == "Three pages"
    assert b"A line" in files_in(ada.browser.get("/my-data.zip"))["data.json"]
    ada.api.post("/api/v1/account/deletion/", {"email": ada.email}, "json")
    assert not Review.objects.filter(draft__isnull=False).exists()


@pytest.mark.parametrize(("side", "score"), [("kept", 3), ("other", 8)])
def test_the_same_file_changes_nothing_after_a_merge_and_its_undo_takes_both(world, side, score):
    file, start = "paper,referee,score\n6,Bob,3\n6,Robert,8\n", world.snapshot()[2]
    first = world.upload(file)
    merge(
        world.chair, naming.named(world.chair.member, "Bob"), "Robert", choices={"review:6": side}
    )
    merged = world.snapshot()
    for later in (file, "paper,referee,score\n5,Else,3\n"):
        upload = world.upload(later, remove_missing=True)
        assert later != file or world.snapshot() == merged
        world.chair.rest("post", f"imports/{upload.pk}/undo/")
        assert (world.snapshot()[2], counted("6")) == (merged[2], [score])
    world.chair.rest("post", f"imports/{first.pk}/undo/")
    assert world.snapshot()[2] == start


def test_a_review_that_was_set_aside_counts_again_when_its_rival_is_undone(world):
    upload = world.upload("paper,referee,score\n1,R1,3\n")
    merge(world.chair, world.ada.member, "R1", choices={"review:1": "other"})
    world.chair.rest("post", f"imports/{upload.pk}/undo/")
    assert scores_of(world.ada.member)["1"] == 9
    world.assert_fingerprint_is_true()


@pytest.mark.parametrize("keeps_the_invited", [True, False])
def test_a_new_invitation_outlasts_a_merge_with_a_removed_member(world, keeps_the_invited):
    removed = world.cy.member
    members.remove(world.chair.member, removed)
    ((invited, link),) = invitations.invite(world.chair.member, "cy@new.example.org")
    kept, other = (invited, removed) if keeps_the_invited else (removed, invited)
    assert merge(world.chair, kept, other.email, dry_run=True).json()["address"] == invited.email
    merge(world.chair, kept, other.email)
    assert not policy.invitations(world.cy.user).exists()
    world.outsider.browser.post(link)
    assert scores_of(world.outsider.member) == {"2": 6, "3": 5, "5": 2}


def test_a_former_name_serves_a_chair_who_sees_one_of_its_papers_and_names_no_other(world):
    world.conflict("3", world.cochair)
    world.upload("paper,referee,score\n3,A. Lovelace,6\n6,A. Lovelace,4\n")
    merge(world.chair, world.ada.member, "A. Lovelace")
    world.upload("paper,referee,score\n6,A. Lovelace,5\n", by=world.cochair)
    assert scores_of(world.ada.member)["6"] == 5
    assertContains(world.cochair.page("member", world.ada.member.pk), "known as A. Lovelace")
    exported = naming.without_hidden_aliases(world.cochair.member)(vars(world.ada.member))
    assert exported["alias_papers"] == {"A. Lovelace": ["6"]}


def test_a_hidden_former_name_that_is_given_anew_means_the_new_member_but_on_its_papers(world):
    world.conflict("3", world.cochair)
    world.upload("paper,referee,score\n3,R1,6\n")
    merge(world.chair, world.ada.member, "R1")
    world.upload("paper,referee,score\n6,R1,5\n", by=world.cochair)
    world.upload("paper,referee,score\n6,R1,7\n3,R1,2\n")
    assert scores_of(Member.objects.get(identifier="R1")) == {"6": 7}
    assert scores_of(world.ada.member) == {"1": 9, "2": 8, "3": 2, "4": 5}
    merge(world.cochair, world.bob.member, "R1")
    assert naming.merged_names(world.cochair.member) == {"R1": "bob@example.org"}


def test_a_former_name_outlasts_the_papers_that_it_came_with(world):
    world.conflict("3", world.chair)
    upload = world.upload("paper,referee,score\n77,A. Lovelace,6\n")
    merge(world.chair, world.ada.member, "A. Lovelace")
    imports.undo(world.chair.member, upload)
    assert not world.conference.documents.filter(identifier="77").exists()
    world.upload("paper,referee,score\n78,A. Lovelace,7\n")
    assert scores_of(world.ada.member)["78"] == 7


def test_a_second_chairs_choices_are_not_said_to_be_applied(world):
    world.upload("paper,referee,score\n1,R1,3\n")
    ada = world.ada.member
    (clash,) = merge(world.chair, ada, "R1", dry_run=True).json()["clashes"]
    assert merge(world.chair, ada, "R1", choices={clash["key"]: "kept"}).status_code == 201
    late = merge(world.cochair, ada, "R1", choices={clash["key"]: "other"})
    assertContains(late, "merged already", status_code=400)
    assert scores_of(ada)["1"] == 9
