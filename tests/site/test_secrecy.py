"""Change only what someone may not see, and nothing that they can request may change."""

import re
from dataclasses import replace
from datetime import timedelta
from difflib import unified_diff
from itertools import islice

import pytest
from django.core import mail
from django.db import transaction
from django.utils import timezone

from conference import policy
from conference.models import Clearance, Job, Review
from conference.reads import naming
from conference.reads.paper_list import PaperList
from conference.reads.search import PeopleSearch, Search, teaching
from conference.reads.search.lists import READY_MADE
from conference.rules import registry
from conference.rules.scope import Scope
from conference.services import (
    assignments,
    bids,
    conflicts,
    discussion,
    documents,
    edits,
    extensions,
    integrity,
    invitations,
    members,
    merging,
    publications,
    reviews,
    roles,
    rounds,
    saved_lists,
    subreviews,
    tags,
    tracks,
)
from conference.services import questions as form
from scoring.reads import specs
from scoring.services import decisions, meetings, proposals, runs, wishes
from tests.site.recall import Recall
from tests.site.routes import (
    addresses,
    names_a_row,
    read_all,
    statuses_of_other_methods,
    try_writes,
)
from tests.support import rows
from tests.support.queries import statements_sent
from tests.support.replay import built_once
from tests.support.world import Person, csv_file, pdf_file, run_jobs


def decide(world, **wish):
    chair = world.chair.member
    run = runs.look_up(specs.asked_by(chair, {}), wait=5).run
    decisions.decide(chair, run, wishes.Wish(reason="For the test", **wish))


@pytest.fixture
@built_once
def places(world, calling, mailing):
    """Paper 3 is the secret. The co-chair is in conflict with it, and Ada is not assigned to it.

    It is Ann's, and paper 1 is Ben's.
    """
    chair = world.chair.member
    world.configure(mail_changes=True)
    world.upload("paper,referee,score,track\n3,secret-name,4,Systems\n1,r,8,Theory\n4,r,4,Theory\n")
    for name, author in (("3", world.ann), ("1", world.ben)):
        paper, byline = world.document(name), f"{author.user.name} <{author.email}>"
        documents.update(chair, paper, authors=byline, file=pdf_file(name))
    world.conflict("3", world.cochair)
    world.conflict("2", world.bob)
    world.assign("6", world.bob)
    form.add(chair, kind="text", label="Ethics", audience="chairs")
    world.add_field("level", "choice", choices=["Open", "Secret"], required=True)
    world.add_field("notes", audience="chairs")
    world.add_field("code", "file", names_authors=True)
    world.add_field("slides", "link", stage="final")
    world.add_decision("oral", places=1)
    world.configure(accept=2, asks_confirmation=True)
    documents.update(chair, world.document("1"), fields={"level": "Open", "code": pdf_file()})
    discussion.comment(world.bob.member, world.document("1"), "An open remark")
    discussion.comment(world.bob.member, world.document("3"), "A remark on paper three")
    decide(world, top=2, reject_rest=True)
    tags.save(chair, name="open", audience="committee")
    edits.make(chair, {"kind": "tag", "tag": "open", "in_order": True}, ["1", "4"])
    saved_lists.save(chair, name="Shared", query="#open OR #secret OR re:cy", is_shared=True)
    world.give("1", "area_chair", world.cy)
    publications.add(world.ada.member, [csv_file("Title of a secret abstract", "own.txt")])
    proposals.start(world.cochair.member, {}, purpose="fill")
    rounds.save(chair, name="R2", reviews_wanted=4, deadline=timezone.now() + timedelta(days=9))
    world.add_decision("revise", "pending", asks_revision=True)
    integrity.start(world.cochair.member)
    meetings.start(chair, ["1", "3", "4"])
    meetings.steer(chair, voting="open")
    run_jobs()
    return addresses(world)


def secret_answers():
    return {"fields.level": "Secret", "fields.notes": "Secret", "fields.code": pdf_file("Secret")}


def change_paper_3(world):
    chair, paper = world.chair.member, world.document("3")
    secrets = {"text": "Secret", "confidential": "Secret", "texts": {"Ethics": "Secret"}}
    world.score("3", world.bob, 10, expertise=5, **secrets)
    for name in ("secret", "open"):
        edits.make(chair, {"kind": "tag", "tag": name, "in_order": True}, ["3"])
    saved_lists.save(chair, name="Secret", query="3")
    world.upload("paper,referee,score\n3,secret-name,10\n3,another-secret-name,1\n")
    reviews.leave_out(chair, world.review("3", world.cy), "Secret reason")
    documents.update(
        chair,
        paper,
        title="Secret title",
        abstract="Secret",
        authors="Secret <ann@example.org>\nBob Person",
    )
    own = discussion.comment(world.bob.member, paper, "Secret comment")
    discussion.edit_comment(world.bob.member, own, "Secret second thought")
    reviews.reopen(chair, world.review("3", world.bob))
    discussion.write_meta_review(chair, paper, text="Secret summary", recommendation="accept")
    for kind in ("area_chair", "lead", "shepherd"):
        world.give("3", kind, world.chair)
    subreviews.request(chair, world.assign("3", world.chair), email="secret-sub@example.org")
    subreviews.approve(chair, world.review("3", world.chair))
    bids.take_file(
        chair, csv_file("paper,referee,bid\n3,bob@example.org,yes\n3,secret-bidder,no\n")
    )
    world.upload("paper,referee\n3,secret-assignee\n", kind="assignments")
    world.upload("paper,referee\n3,secret-rival\n", kind="conflicts")
    conflicts.declare_conflict(chair, "3", world.cy.member)
    revised = world.ann.rest(
        "patch", "submissions/3/", {"file": pdf_file("Secret"), **secret_answers()}
    )
    world.ann.submit(title="Secret draft", draft=True)
    world.release(kind="reviews", documents=["3"])
    responded = world.ann.rest("put", "submissions/3/response/", {"text": "Secret"})
    discussion.comment(chair, paper, "Secret question", audience="authors")
    decide(world, decision="revise", documents=["3"])
    edits.make(chair, {"kind": "round", "round": "R2"}, ["3"])
    world.release(documents=["3"])
    resent = world.ann.rest("put", "revisions/3/", {"letter": "Secret", "file": pdf_file("Secret")})
    roles.approve(chair, paper)
    decide(world, decision="oral", documents=["3"])
    world.release(documents=["3"])
    confirmed = world.ann.rest("put", "confirmations/3/", {"confirmed": True})
    slides = {"file": pdf_file("Secret"), "fields.slides": "https://secret.example"}
    final = world.ann.rest("put", "submissions/3/final/", slides)
    assert {answer.status_code for answer in (revised, responded, resent, confirmed, final)} == {
        200
    }
    decide(world, decision="withdrawn", documents=["3"])
    rows.add_secrets(paper, world.bob.member)


def change_all_that_ada_cannot_see(world):
    chair, bob = world.chair.member, world.bob.member
    world.configure(submissions_open=True)
    change_paper_3(world)
    world.configure(submissions_open=False)
    world.score("6", world.bob, 1, text="Secret, until Ada has submitted")
    discussion.comment(bob, world.document("6"), "Secret, until Ada has submitted")
    discussion.comment(bob, world.document("1"), "Secret, for chairs", audience="chairs")
    meetings.vote(bob, "reject")
    world.score("5", world.cy, 10)
    reviews.submit(bob, world.review("1", world.bob), {"texts": {"Ethics": "Secret, for chairs"}})
    reviews.save_draft(bob, world.review("1", world.bob), {"text": "Secret draft"})
    reviews.leave_out(chair, world.review("1", world.bob), "Secret reason")
    edits.make(chair, {"kind": "tag", "tag": "secrets"}, ["1"])
    documents.update(chair, world.document("1"), authors="Secret, in a double-blind conference")
    hidden = {"notes": "Secret", "code": pdf_file("Secret"), "slides": "https://secret.example"}
    documents.update(chair, world.document("1"), fields=hidden)
    decide(world, decision="reject", documents=["1"])
    members.update(chair, bob, name="Secret name")


def mail_to(person):
    run_jobs()
    return [
        (message.subject, message.body) for message in mail.outbox if person.email in message.to
    ]


def observed(person, places, recall, *, writes=True, settle=True):
    answers = read_all(person, places, settle=settle, recall=recall)
    answers |= try_writes(person, places, recall) if writes else {}
    return answers | {"mail": mail_to(person)}


def differences(person, places, change, writes=True):
    before = observed(person, places, recall := Recall(), writes=writes)
    change()
    after = observed(person, places, recall, writes=writes, settle=False)
    return differences_between(before, after)


def differences_between(before, after):
    return {
        key: next(
            islice(
                unified_diff(*(str(seen.get(key)).split("\\n") for seen in (before, after)), n=0),
                3,
                None,
            )
        )
        for key in before
        if before[key] != after.get(key)
    }


@pytest.mark.long_sweep
def test_a_conflict_hides_a_paper_from_a_chair_on_every_route(world, places):
    for name in ("1", "3"):  # so that an open track and the hidden paper's have their own cuts
        tracks.save(world.chair.member, world.document(name).track, accept=1)
    assert differences(world.cochair, places, lambda: change_paper_3(world)) == {}


QUERIES = [
    *(
        "secret",
        "3",
        "1-9",
        "ti:secret",
        "tag:secret",
        "tag:open",
        "tag:secrets",
        "list:secret",
        "list:shared",
        "ab:secret",
        "au:secret",
        "au:bob",
        "topic:looms",
    ),
    *("track:sys", "track:theory", "re:secret", "re:bob", "re:cy", "re:me", "re:chair"),
    *("reviews:2", "reviews:>2", "dec:accept", "dec:reject", "dec:withdrawn", "dec:none"),
    *("dec:secret", "rec:accept", "rec:none", "score:>6", "rank:<3", "chance:>0.5"),
    *(
        f"has:{thing}"
        for thing in ("pdf", "response", "final", "comment", "meta", "confirmed", "code")
    ),
    *("level:secret", "level:none", "notes:secret", "notes:none", "code:no", "slides:any"),
    *("lacks:any", "lacks:level", "dec:oral", "dec:pending"),
    *("round:R2", "round:none", "has:revision", "has:approved"),
    *("ac:chair", "ac:none", "ac:any", "ac:me", "lead:any", "lead:none", "shepherd:chair"),
    *(f"list:{name}" for name in READY_MADE),
]
OF_PEOPLE = ["secret", "is:listed", "is:subreviewer", "is:late", "todo:0", "done:3", "bids:0"]
OF_PEOPLE += ["quota:12", "topic:looms", "track:sys", "is:area_chair", "publications:1"]


@pytest.mark.parametrize("role", ["in conflict", "a referee", "a bidder", "a track's chair"])
def test_no_keyword_column_or_order_tells_of_anything_hidden(world, places, role):
    def results():
        # Among all the papers, as any list may be narrowed by it.
        viewer, conference = person.member, world.conference
        searches = (Search(viewer, query) for query in QUERIES)
        found = {s.text: ([*s.among(conference.documents.all())], s.hints) for s in searches}
        for name in (whole := PaperList(Search(viewer))).offered:
            papers = PaperList(whole.search, [name], name)
            found["column", name] = list(papers.values(papers.ordered()).items())
        for name in ("tag", "re", "list"):
            found["completing", name] = teaching.completions(viewer, Search, f"{name}:")
        for search in (PeopleSearch(viewer, query) for query in OF_PEOPLE):
            found["people", search.text] = [*search.among(search.listed)]
        return found

    person = world.cochair if role == "in conflict" else world.ada
    if role == "a bidder":
        world.configure(ranking_open=True, bidding_open=True, show_referee_names=True)
        world.conflict("3", person)
    if role == "a track's chair":
        tracks.save(world.chair.member, world.document("1").track, accept=1, chairs=[person.email])
    before, chair = results(), world.chair.member
    documents.update(chair, world.document("3"), topics=["Looms"], track="Systems too")
    discussion.write_meta_review(chair, world.document("3"), text="", recommendation="Accept")
    (change_all_that_ada_cannot_see if role == "a referee" else change_paper_3)(world)
    assert results() == before
    assert {query.partition(":")[0] for query in QUERIES} >= Search.keywords.keys()
    assert {query.partition(":")[0] for query in OF_PEOPLE} >= PeopleSearch.keywords.keys()


def pass_paper_3_to(world, person, address):
    """Make someone the hidden paper's subreviewer, who accepts if they have an account."""
    own = world.assign("3", person)
    subreviews.request(person.member, own, email=address)
    member = subreviews.approve(world.chair.member, own).member
    if member.user:
        invitations.answer(member.user, member, accept=True)
    return member.reviews.get(document=own.document)


def answers_about(world, addresses):
    """Return what the co-chair is told on naming these people, and take it all back."""
    file = "paper,referee,score\n" + "".join(f"2,{address},5\n" for address in addresses)
    bids = file.replace("score", "bid").replace(",5", ",yes")
    lists = {"scores": file, "bids": bids, "people": "\n".join(["email", *addresses])}
    requests = [
        *(("invitations/", {"people": address}) for address in addresses),
        *(("referees/", {"email": address}) for address in addresses),
        *(("assignments/", {"document": "2", "referee": address}) for address in addresses),
        *(("conflicts/", {"document": "2", "referee": address}) for address in addresses),
        ("reviews/", {"file": csv_file(file)}),
        *(
            ("imports/", {"kind": kind, "file": csv_file(text), "dry_run": True})
            for kind, text in lists.items()
        ),
    ]
    told = []
    for path, data in requests:
        with transaction.atomic():
            answer = world.cochair.rest("post", path, data)
            listed = [
                world.cochair.rest("get", each) for each in ("members/", "conflicts/", "log/")
            ]
            transaction.set_rollback(True)
        told.append(
            [answer.status_code, *(_KEY_OR_TIME.sub("", r.text) for r in [answer, *listed])]
        )
    return told


_KEY_OR_TIME = re.compile(r"[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[\d:.]+Z")


@pytest.mark.long_sweep
def test_a_chair_in_conflict_learns_of_no_subreviewer_or_author(world, places):
    """Ben is an author of an open paper, Kim is known from a file, and Sam is a stranger."""
    kim, sam, chair = Person("kim"), Person("sam"), world.chair.member
    world.upload(f"paper,referee,score\n4,{kim.email},5\n")
    Review.objects.filter(referee__email=kim.email).update(state="declined", score=None)
    people = [world.ben.email, kim.email, sam.email, "nobody@example.org", "writer@example.org"]
    lists = [
        p for p in places if re.search("member|committee|conflict|log|mail|referees|export", p)
    ]

    def gain():
        for referee, address in zip([world.chair, world.ada, *helpers], people, strict=False):
            passed.append(pass_paper_3_to(world, referee, address))
        documents.update(chair, world.document("3"), authors="W <writer@example.org>")

    def lose():
        reviews.decline(passed[0].referee, passed[0])
        for review in passed[1:]:
            assignments.unassign(chair, review)

    helpers, passed = [Person("one"), Person("two")], []
    for helper in helpers:
        members.add(chair, email=helper.email)
    told = answers_about(world, people)
    for change in (gain, lose):
        assert differences(world.cochair, lists, change, writes=False) == {}
        assert answers_about(world, people) == told


def test_a_merge_tells_a_chair_in_conflict_of_no_hidden_name(world, places):
    chair, people = world.chair.member, ["nobody@example.org", "filed@example.org"]
    pages = [p for p in places if re.search("member|committee|export", p)]

    def merge_two_into_ada():
        pass_paper_3_to(world, world.chair, people[0])
        world.upload(f"paper,referee,score\n3,{people[1]},5\n")
        for address in people:
            merging.merge_members(chair, world.ada.member, address, {})

    told = answers_about(world, people)
    assert differences(world.cochair, pages, merge_two_into_ada, writes=False) == {}
    assert answers_about(world, people) == told
    assert {naming.named(chair, address) for address in people} == {world.ada.member}


@pytest.mark.long_sweep
def test_a_referee_learns_nothing_beyond_their_own_papers(world, places):
    world.configure(submissions_open=False)  # or she could read the committee's names, as an author
    assert differences(world.ada, places, lambda: change_all_that_ada_cannot_see(world)) == {}


@pytest.mark.long_sweep
def test_a_tracks_chair_learns_nothing_of_another_track(world, places):
    tracks.save(world.chair.member, world.document("1").track, accept=1, chairs=[world.ada.email])

    def change_other_tracks():
        change_paper_3(world)
        world.score("5", world.cy, 10)
        decide(world, decision="accept", documents=["2"])  # which Ada reviews, as a mere referee

    assert differences(world.ada, places, change_other_tracks) == {}


@pytest.mark.long_sweep
def test_an_area_chair_a_lead_and_a_shepherd_learn_nothing_beyond_their_role(world, places):
    """Ada is all three. Other papers' scores move her paper's place, unless she is in conflict."""
    chair, bob = world.chair.member, world.bob.member
    for name, kind in (("1", "area_chair"), ("6", "lead"), ("5", "shepherd")):
        world.give(name, kind, world.ada)
    world.conflict("3", world.ada)
    world.score("6", world.bob, 1)
    world.configure(submissions_open=False)

    def change():
        world.configure(submissions_open=True)
        change_paper_3(world)
        world.configure(submissions_open=False)
        world.score("6", world.bob, 1, text="Secret, until the lead has submitted")
        discussion.write_meta_review(chair, world.document("6"), text="Secret")
        for name, audience in (("6", "committee"), ("5", "committee"), ("1", "chairs")):
            discussion.comment(bob, world.document(name), "Secret", audience=audience)
        reviews.submit(bob, world.review("1", world.bob), {"texts": {"Ethics": "Secret"}})
        documents.update(chair, world.document("1"), authors="S <secret@example.org>")
        documents.update(chair, world.document("1"), fields={"notes": "Secret"})
        for name in "245":
            world.assign(name, world.cochair)  # whose load she must not learn
            world.give(name, "lead", world.cochair)
        decide(world, decision="reject", documents=["1"])

    extra = [address.replace("/6/", "/5/") for address in places if "/6/" in address]
    assert differences(world.ada, [*places, *extra], change) == {}


@pytest.mark.long_sweep
def test_an_open_ranking_leaves_out_a_referees_conflict(world, places):
    world.configure(
        ranking_open=True, bidding_open=True, review_access="all", show_referee_names=True
    )
    world.configure(open_reviewing=True)
    world.conflict("3", world.ada)
    assert differences(world.ada, places, lambda: change_paper_3(world)) == {}


def test_an_open_ranking_shows_scores_but_no_title_text_or_name(world, places):
    world.configure(ranking_open=True, submissions_open=False)
    seen = " ".join(text for _, _, text in read_all(world.ada, places).values())
    assert world.ada.order() == ["1", "2", "3", "4", "5", "6"]
    assert "Words-bob-1" in seen
    for secret in ["Title-3", "Words-bob-3", "bob@example.org", "Bob Person", "secret-name"]:
        assert secret not in seen


def review_and_decide_paper_3(world):
    chair, paper = world.chair.member, world.document("3")
    world.score("3", world.bob, 10, text="Secret", confidential="Secret")
    world.assign("3", world.ada)
    reviews.leave_out(chair, world.review("3", world.cy), "Secret reason")
    conflicts.declare_conflict(chair, "3", world.cy.member)
    discussion.comment(world.bob.member, paper, "Secret comment")
    discussion.write_meta_review(chair, paper, text="Secret summary")
    documents.update(chair, paper, track="Theory")
    decide(world, decision="revise", documents=["3"])
    edits.make(chair, {"kind": "round", "round": "R2"}, ["3"])
    subreviews.request(chair, world.assign("3", world.chair), email="secret-sub@example.org")
    subreviews.approve(chair, world.review("3", world.chair))
    extensions.extend(chair, "3", "final", timezone.now() + timedelta(days=1))
    world.ben.rest("patch", "submissions/1/", {"title": "Secret", "file": pdf_file("Secret")})
    if not world.conference.list_published:
        world.release(documents=["1"])


@pytest.mark.parametrize(
    ("released", "decision"),
    [("", "accept"), ("reviews", "desk_rejected"), ("decisions", "withdrawn")],
)
@pytest.mark.long_sweep
def test_nothing_that_an_author_can_observe_changes_between_releases(
    world, places, released, decision
):
    def change():
        review_and_decide_paper_3(world)
        decide(world, decision=decision, documents=["3"])

    world.configure(list_published=released == "decisions")
    if released:
        world.release(kind=released, documents=["3"])
    assert differences(world.ann, places, change) == {}


def test_an_author_who_chairs_learns_no_more_than_another_author(world, places):
    documents.update(world.chair.member, world.document("3"), authors="C <cochair@example.org>")
    own = [address for address in places if "/3/" in address or "/conf/" not in address]
    world.release(documents=["1"])

    def change():
        world.score("3", world.bob, 10, text="Secret")
        decide(world, decision="accept", documents=["3"])

    assert differences(world.cochair, own, change) == {}
    assert differences(world.cochair, own, lambda: world.release(documents=["3"]), writes=False)


@pytest.mark.parametrize("is_signed_in", [True, False])
@pytest.mark.long_sweep
def test_a_stranger_sees_only_the_call(world, places, is_signed_in):
    if not is_signed_in:
        world.outsider.browser.logout()
        world.outsider.api.credentials()
    before = observed(world.outsider, places, recall := Recall())
    change_paper_3(world)
    after = observed(world.outsider, places, recall, settle=False)
    assert differences_between(before, after) == {}
    seen = str(list(after.values()))
    assert "Looms" in seen
    assert not any(secret in seen for secret in ["Title-", "Words-", "Ben Person", "bob@"])


@pytest.mark.long_sweep
def test_an_outsider_cannot_tell_that_the_conference_exists(world, places):
    world.configure(submissions_open=False)
    inside = [address for address in places if "/conf/" in address]
    answers = read_all(world.outsider, inside) | try_writes(world.outsider, inside)
    assert {answer[0] for answer in answers.values()} <= {404, 405}
    assert statuses_of_other_methods(world.outsider, inside) <= {404, 405}


def test_every_route_but_a_few_needs_a_sign_in_or_a_token(world, places):
    world.outsider.browser.logout()
    world.outsider.api.credentials()
    answers = read_all(world.outsider, places)
    public = {place for (place, _), answer in answers.items() if answer[0] not in (302, 401, 405)}
    call = {"/c/conf/", "/c/conf/call/", "/api/v1/conferences/conf/call/"}
    call |= {"/c/conf/programme/", "/api/v1/conferences/conf/programme/"}
    assert public == {"/methods/", "/enter/unknown/", "/join/unknown/", "/new-link/", *call}
    assert statuses_of_other_methods(world.outsider, places) <= {401, 405}


def test_the_comparison_leaves_out_only_methods_that_are_not_allowed(world, places):
    assert statuses_of_other_methods(world.chair, places) == {405}


def test_the_comparison_catches_a_leak_put_in_on_purpose(world, places, monkeypatch):
    monkeypatch.setattr(policy, "ranking_scope", lambda viewer, track="": Scope(viewer.conference))
    ranking = [address for address in places if address.endswith("ranking/")]
    leaks = differences(world.cochair, ranking, lambda: change_paper_3(world), writes=False)
    assert {address for address, _ in leaks} == set(ranking)


def test_the_comparison_catches_a_leak_from_a_model_that_it_knows_only_by_the_registry(
    world, places, monkeypatch
):
    honest = registry._registered[Clearance]
    leaky = replace(
        honest.export, visible=lambda viewer: Clearance.objects.all(), omit=["document"]
    )
    monkeypatch.setitem(registry._registered, Clearance, replace(honest, export=leaky))
    export = ["/api/v1/conferences/conf/export/"]
    assert differences(world.cochair, export, lambda: change_paper_3(world), writes=False)


def test_no_get_changes_anything_but_runs_and_jobs(world, places):
    world.chair.page("papers")  # which signs in
    with statements_sent() as queries:
        read_all(world.chair, places, settle=False)
    writes = [sql for sql in queries if sql.startswith(("INSERT", "UPDATE", "DELETE"))]
    assert [
        sql for sql in writes if Job._meta.db_table not in sql and "last_used_at" not in sql
    ] == []


def test_one_conferences_identifiers_are_useless_in_another(world, places):
    world.outsider.api.post("/api/v1/conferences/", {"slug": "other", "name": "Other"}, "json")
    borrowed = [
        address.replace("/conf/", "/other/")
        for address in places
        if "/conf/" in address and names_a_row(address)
    ]
    answers = read_all(world.outsider, borrowed) | try_writes(world.outsider, borrowed)
    assert len(borrowed) > 20
    assert {answer[0] for answer in answers.values()} <= {400, 404, 405}


def test_the_comparison_sends_each_route_the_parameters_and_fields_that_it_reads(world, places):
    ranking, decisions = "/c/conf/ranking/", "/api/v1/conferences/conf/decisions/"
    assert any("'q': 'Secret'" in query for _, query in read_all(world.chair, [ranking]))
    sent = try_writes(world.chair, [decisions, "/c/conf/decide/"])
    assert [status for (_, _, data), (status, *_) in sent.items() if "'top'" in data] == [200, 302]


def test_a_recalled_answer_is_the_one_that_asking_again_gives(world, places):
    about_3 = [address for address in places if "/3/" in address or address.endswith("s/")]
    before = read_all(world.chair, about_3, recall=(recall := Recall()))
    change_paper_3(world)
    afresh = read_all(world.chair, about_3)

    assert read_all(world.chair, about_3, recall=recall) == afresh != before


def test_an_answer_that_tells_of_the_fingerprint_is_not_recalled(world):
    def answers():
        asked = {"name": lambda: world.conference.name, "sum": lambda: world.conference.fingerprint}
        return [recall.answer(key, lambda ask=ask: [ask()]) for key, ask in asked.items()]

    recall = Recall()
    name, fingerprint = answers()
    world.score("3", world.bob, 10)
    assert answers()[0] is name
    assert answers()[1] != fingerprint
