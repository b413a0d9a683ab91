"""Area chairs, leads and shepherds: what each sees and may do, and how a role ends."""

import pytest
from django.core import mail

from conference.models import AuditEntry, PaperRole
from conference.services import (
    conflicts,
    discussion,
    documents,
    edits,
    members,
    merging,
    reviews,
    tracks,
)
from tests.support.world import Person, body_of, pdf_file, run_jobs


@pytest.fixture
def zoe(world):
    """A member with no review."""
    members.add(world.chair.member, email=(person := Person("zoe")).email)
    return person


def holders(kind="area_chair"):
    held = PaperRole.objects.filter(kind=kind)
    return {
        paper: who.split("@")[0]
        for paper, who in held.values_list("document__identifier", "member__email")
    }


def reviews_read(person, paper):
    return person.rest("get", "reviews/", {"document": paper}).json()["results"]


def test_an_area_chair_sees_their_papers_with_their_referees_and_overall_place(world, zoe):
    given = {"document": "3", "referee": zoe.email, "role": "area_chair"}
    assert world.ada.rest("post", "roles/", given).status_code == 403
    made = [world.chair.rest("post", "roles/", given) for _ in range(2)]
    assert (made[0].status_code, made[1].json()) == (201, made[0].json())

    assert world.found("", by=zoe) == ["3"]
    assert {row["referee"] for row in reviews_read(zoe, "3")} == {world.bob.email, world.cy.email}
    assert zoe.rest("get", "documents/3/place/", {"wait": 5}).json()["rank"] == 3
    assert zoe.rest("get", "documents/1/place/").status_code == 404
    assert zoe.rest("get", "ranking/").status_code == 403
    assert zoe.rest("put", "documents/3/decision/", {"decision": "accept"}).status_code == 403
    world.conflict("1", zoe)
    assert zoe.rest("get", "area/", {"wait": 5}).json()["documents"][0]["rank"] == 2
    for page in (zoe.page("area"), zoe.page("paper", "3")):
        assert "Bob Person" in body_of(page) or world.bob.email in body_of(page)
        assert "<b>2</b> of 4" in body_of(page)

    assert world.chair.rest("delete", f"roles/{made[0].json()['id']}/").status_code == 204
    assert (world.found("", by=zoe), zoe.rest("get", "area/").status_code) == ([], 403)


def test_an_area_chair_adds_replaces_and_reminds_on_their_own_papers_only(mailing, zoe):
    world = mailing
    world.give("6", "area_chair", zoe)
    world.assign("3", world.ada)
    world.conflict("6", world.cochair)

    def add(paper, person):
        return zoe.rest("post", "assignments/", {"document": paper, "referee": person.email})

    assert [add("6", world.bob).status_code, add("3", world.bob).status_code] == [201, 400]
    assert "cannot be given" in add("6", world.cochair).text
    assert zoe.rest("delete", f"assignments/{world.review('3', world.ada).pk}/").status_code == 404

    assert zoe.rest("post", "reminders/", {}).json()["referees"] == [
        world.ada.email,
        world.bob.email,
    ]
    run_jobs()
    assert ["Title-6" in each.body and "Title-3" not in each.body for each in mail.outbox] == [
        True
    ] * 2
    assert zoe.rest("post", "reminders/", {}).json()["referees"] == []
    assert world.chair.rest("get", "log/").text.count("mail.written") == 1
    assert zoe.rest("post", "mail/", {"kind": "reminder", "audience": "due"}).status_code == 403

    leaving = world.review("6", world.bob).pk
    for person, said in (
        (world.cochair, "cannot be given"),
        (world.ada, "has this paper already"),
        (world.cy, "in place of"),
        (world.chair, "no longer"),
    ):
        assert said in body_of(
            zoe.post("find-referee", "6", referee=person.email, replaces=leaving)
        )
    assert {r.referee.email for r in world.document("6").reviews.all()} == {
        world.ada.email,
        world.cy.email,
    }
    world.decide("6", "reject")
    assert add("6", world.bob).json()["detail"] == "Paper “6” takes no more referees."


def test_a_lead_waits_for_their_own_review_and_leaves_the_recommendation_to_the_area_chair(
    world, zoe
):
    def write(person, **more):
        return person.rest("put", "documents/6/meta-review/", {"text": person.email, **more})

    world.score("6", world.bob, 4)
    world.give("6", "lead", world.ada)
    assert (reviews_read(world.ada, "6"), write(world.ada).status_code) == ([], 403)
    world.score("6", world.ada, 5)
    assert write(world.ada, recommendation="reject").status_code == 200
    assert "You lead its discussion" in body_of(world.ada.page("my-reviews"))

    world.give("6", "area_chair", zoe)
    assert write(world.ada, recommendation="accept").status_code == 403
    assert write(world.ada).json()["recommendation"] == "reject"
    assert world.found("list:unrecommended") == ["6"]
    confirmed = {"text": world.ada.email, "recommendation": "reject"}
    assert zoe.rest("put", "documents/6/meta-review/", confirmed).status_code == 200
    assert (world.found("list:unrecommended"), write(world.ada).status_code) == ([], 403)
    assert [row["referee"] for row in reviews_read(world.ada, "6")].count(None) == 1


def test_a_shepherd_reads_reviews_writes_to_the_authors_and_approves_their_revision(reviewed, zoe):
    def say(text, audience="authors"):
        return zoe.rest("post", "documents/7/comments/", {"text": text, "audience": audience})

    def approve(person, **more):
        return person.rest("put", "approvals/7/", {"approved": True, **more}).status_code

    world, paper = reviewed, reviewed.document("7")
    discussion.comment(world.bob.member, paper, "Between ourselves")
    world.add_decision("revise", "pending", asks_revision=True)
    world.decide("7", "revise")
    world.release()
    world.give("7", "shepherd", zoe)
    assert len(reviews_read(zoe, "7")) == 2
    assert "Between ourselves" not in body_of(zoe.page("paper", "7"))
    assert [say("Hello", "committee").status_code, say("Unnamed").status_code] == [400, 201]
    world.configure(shepherds_sign=True)
    say("Named")
    seen = body_of(world.ann.page("submission", "7"))
    assert ("Unnamed" in seen, seen.count("Zoe Person, your shepherd")) == (True, 1)

    assert approve(zoe) == 400
    world.ann.rest("put", "revisions/7/", {"letter": "Done", "file": pdf_file("New")})
    first = zoe.rest("get", "comparisons/7/").json()["version"]
    assert [approve(world.bob), approve(zoe, version=first), approve(zoe)] == [403, 200, 200]
    assert (world.found("has:approved"), world.document("7").decision_key) == (["7"], "revise")
    world.ann.rest("put", "revisions/7/", {"letter": "Again", "file": pdf_file("Newer")})
    assert (world.found("has:approved"), approve(zoe, version=first)) == ([], 400)


@pytest.mark.parametrize("ending", ["conflict", "file", "authorship", "removal", "merge"])
def test_a_role_ends_with_a_conflict_or_the_seat(world, zoe, ending):
    chair = world.chair.member
    world.give("3", "area_chair", zoe)
    if ending == "conflict":
        said = world.chair.post("declare-conflict", document="3", referee=zoe.email)
        assert "They were its area chair. Name someone else." in body_of(said)
    elif ending == "file":
        upload = world.upload(f"paper,referee\n3,{zoe.email}\n", kind="conflicts")
        assert "ends their being its area chair" in str(upload.summary)
    elif ending == "authorship":
        documents.update(chair, world.document("3"), authors=f"Zoe <{zoe.email}>")
    elif ending == "removal":
        said = world.chair.post("remove-member", zoe.member.pk)
        assert "They were the area chair of 1 paper. Name others." in body_of(said)
    else:
        world.conflict("3", world.ada)
        merging.merge_members(chair, world.ada.member, zoe.email, {"account": "kept"})
    assert holders() == {}
    (entry,) = AuditEntry.objects.filter(action="role.ended")
    assert (entry.document.identifier, entry.details["role"]) == ("3", "area_chair")


def test_a_role_is_refused_to_one_in_conflict_and_from_a_stale_page(world):
    def give(person, seen):
        data = {"document": "3", "role": "lead", "referee": person.email, "seen": seen}
        return body_of(world.chair.post("give-role", **data))

    world.conflict("3", world.ada)
    assert "is in conflict" in give(world.ada, "")
    assert "is the lead of paper 3" in give(world.bob, "")
    assert "Nothing was done" in give(world.cy, "")
    assert holders("lead") == {"3": "bob"}


def test_roles_are_given_in_bulk_and_undone_in_any_order(world, zoe):
    def give(person, *papers):
        wish = {"kind": "role", "role": "area_chair", "referee": person.email}
        return edits.make(chair, wish, papers)

    chair = world.chair.member
    world.conflict("3", zoe)
    first, second = give(zoe, "1", "2", "3"), give(world.cochair, "2", "4")
    assert [row.name for row in first.skipped] == ["3"]
    assert (world.found("ac:zoe"), world.found("ac:none")) == (["1"], ["3", "5", "6"])
    edits.undo(chair, first.aspect.edit)
    assert holders() == {"2": "cochair", "4": "cochair"}
    edits.undo(chair, second.aspect.edit)
    assert holders() == {}


def test_a_holder_is_told_when_a_role_comes_and_goes(mailing, zoe):
    mailing.configure(mail_changes=True)
    for person, said in (
        (zoe, "now the area chair of paper 3 (“Title-3”)"),
        (None, "no longer the area chair of paper 3."),
    ):
        mail.outbox.clear()
        mailing.give("3", "area_chair", person)
        run_jobs()
        assert [said in each.body for each in mail.outbox if zoe.email in each.to] == [True]


def test_an_area_chair_overrides_no_refusal_and_no_quota_of_nothing(world, zoe):
    world.give("6", "area_chair", zoe)
    reviews.decline(world.ada.member, world.review("6", world.ada), "My student wrote it")
    members.update(world.chair.member, world.bob.member, quota=0)
    for person in (world.ada, world.bob, zoe):
        given = {"document": "6", "referee": person.email}
        assert zoe.rest("post", "assignments/", given).status_code == 400
    world.assign("6", world.cy)
    abstained = reviews.abstain(world.cy.member, world.review("6", world.cy), {})
    assert zoe.rest("delete", f"assignments/{abstained.pk}/").status_code == 400


def test_a_search_by_name_does_not_tell_an_area_chair_who_wrote_a_double_blind_paper(world, zoe):
    def found(person):
        return person.rest("get", "candidates/6/", {"q": "bob"}).json()["results"]

    world.configure(double_blind=True)
    world.give("6", "area_chair", zoe)
    before = found(zoe)
    documents.update(world.chair.member, world.document("6"), authors=f"B <{world.bob.email}>")
    assert (found(zoe), len(before), found(world.chair)) == (before, 1, [])


def test_a_shepherd_who_owes_a_review_reads_no_other_first(world):
    world.score("6", world.bob, 2)
    world.give("6", "shepherd", world.ada)
    assert reviews_read(world.ada, "6") == []


def test_roles_can_be_undone_after_their_holder_is_merged(world, zoe):
    chair, wish = world.chair.member, {"kind": "role", "role": "lead", "referee": zoe.email}
    made = edits.make(chair, wish, ["1", "2"])
    merging.merge_members(chair, world.cy.member, zoe.email, {"account": "kept"})
    assert holders("lead") == {"1": "cy", "2": "cy"}
    edits.undo(chair, made.aspect.edit)
    assert holders("lead") == {}


def test_a_form_that_promised_no_name_sends_none(reviewed):
    def send(page):
        promised = {"signed": ""} if 'name="signed"' in page else {}
        world.bob.post("comment", "7", text="Why?", audience="authors", **promised)
        return body_of(world.ann.page("submission", "7")).count("your shepherd")

    world = reviewed
    world.configure(shepherds_sign=True, referees_ask_authors=True)
    older = body_of(world.bob.page("paper", "7"))
    world.give("7", "shepherd", world.bob)
    assert [send(older), send(body_of(world.bob.page("paper", "7")))] == [0, 1]


@pytest.mark.parametrize("post", ["chair", "track's chair", "handler"])
def test_a_recommendation_counts_while_its_maker_is_a_chair_of_the_paper(world, zoe, post):
    def appoint(is_given):
        if post == "chair":
            members.update(chair, maker.member, is_chair=is_given)
        elif post == "handler":
            conflicts.name_handler(chair, "2", maker.member if is_given else None)
        else:
            tracks.save(chair, world.document("2").track, chairs=[maker.email] * is_given)

    chair, maker = world.chair.member, world.bob
    documents.update(chair, world.document("2"), track="Theory")
    world.conflict("2", world.cochair)
    world.give("2", "area_chair", zoe)
    appoint(is_given=True)
    maker.rest("put", "documents/2/meta-review/", {"text": "", "recommendation": "accept"})
    assert world.found("list:unrecommended") == []
    appoint(is_given=False)
    assert world.found("list:unrecommended") == ["2"]


def test_a_lead_who_declines_the_review_leads_no_more(world):
    for kind in ("lead", "shepherd"):
        world.give("6", kind, world.ada)
    reviews.decline(world.ada.member, world.review("6", world.ada))
    assert (holders("lead"), holders("shepherd")) == ({}, {"6": "ada"})


def test_a_members_page_lists_the_roles_that_the_viewer_may_know(world, zoe):
    for name in "23":
        world.give(name, "area_chair", zoe)
    world.conflict("3", world.cochair)
    members.update(world.chair.member, zoe.member, is_area_chair=False)
    page = body_of(world.chair.page("member", zoe.member.pk))
    assert ("the area chair of 2 papers" in page, "until you name another" in page) == (True, True)
    assert "the area chair of 1 paper:" in body_of(world.cochair.page("member", zoe.member.pk))
