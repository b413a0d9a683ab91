"""Changes to many papers or members at once: their preview, their log, and their undo."""

from datetime import UTC, datetime
from itertools import permutations

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from pytest_django.asserts import assertContains

from conference.models import AuditEntry, Edit, Review, Submission
from conference.reads import tagging
from conference.rules.staleness import StalePreviewError
from conference.services import (
    documents,
    edits,
    imports,
    members,
    merging,
    operations,
    reviews,
    tracks,
)
from fairchair.core.errors import InputError
from tests.support.world import run_jobs, url


def edit(world, names, by=None, **wish):
    return edits.make((by or world.chair).member, wish, list(names))


def undo(world, made, by=None):
    return edits.undo((by or world.chair).member, made.aspect.edit).message


def found(world, query):
    rows = world.chair.rest("get", "documents/", {"q": query}).json()["results"]
    return "".join(row["document"] for row in rows)


def tracks_of(world):
    return "".join(str(paper.track or "-") for paper in world.conference.documents.all())


@pytest.fixture
def tracked(world):
    world.tracks = {name: tracks.save(world.chair.member, name=name) for name in "ABC"}
    return world


def test_edits_undone_in_any_order_leave_what_the_rest_would_have_made(tracked):
    moves = [("123", "A"), ("234", "B"), ("345", "B"), ("16", "C")]
    made = [edit(tracked, names, kind="track", track=track) for names, track in moves]
    for order in permutations(range(len(moves))):
        with transaction.atomic():
            for count, number in enumerate(order, start=1):
                undo(tracked, made[number])
                standing = [move for n, move in enumerate(moves) if n not in order[:count]]
                replayed = {name: track for names, track in standing for name in names}
                assert tracks_of(tracked) == "".join(replayed.get(name, "-") for name in "123456")
            transaction.set_rollback(True)


def test_an_undo_names_what_was_changed_since_and_leaves_it(tracked):
    edit(tracked, "3", kind="track", track="C")
    made = edit(tracked, "123", kind="track", track="A")
    documents.update(tracked.chair.member, tracked.document("2"), track="B")
    tracks.remove(tracked.chair.member, tracked.tracks["C"])

    assert undo(tracked, made) == (
        "Move to A: undone for 1 paper. "
        "Left as it is: paper 2 (it was set again since); paper 3 (its track is gone)."
    )
    assert (tracks_of(tracked), undo(tracked, made)) == ("-BA---", "That was undone already.")


def test_an_edit_is_logged_on_each_paper_and_a_repeat_changes_nothing(world):
    for _ in range(2):
        edit(world, "12", kind="tag", tag="#Révision à faire")
    entries = AuditEntry.objects.filter(action="tag.added")
    assert sorted(entries.values_list("document__identifier", "details__tag")) == [
        (name, "revision-a-faire") for name in "12"
    ]
    assert (Edit.objects.count(), found(world, "#RÉVISION-à-faire")) == (1, "12")


def test_a_preview_that_no_longer_holds_is_refused_with_the_difference(world):
    chair, wish = world.chair.member, {"kind": "assignment", "referee": world.cy.email}
    seen = edits.preview_of(chair, wish, ["1", "4"]).seen
    world.conflict("4", world.cy)
    with pytest.raises(StalePreviewError, match="Changed: paper 4"):
        edits.make(chair, wish, ["1", "4"], seen)
    with pytest.raises(StalePreviewError, match="New: paper 6"):
        edits.make(chair, wish, ["1", "6"], edits.preview_of(chair, wish, ["1"]).seen)
    assert found(world, "re:cy") == "235"


def test_assigning_skips_what_cannot_be_and_warns_of_a_quota(world):
    for name in "78":
        documents.add(world.chair.member, identifier=name)
    reviews.decline(world.cy.member, world.assign("8", world.cy))
    world.conflict("1", world.cy)
    world.decide("4", "withdrawn"), world.decide("7", "reject")
    world.configure(max_load=3)
    preview = edits.preview_of(
        world.chair.member, {"kind": "assignment", "referee": world.cy.email}, [*"124678"]
    )
    assert {row.name: row.obstacle for row in preview.skipped} == {
        "1": "The referee is in conflict with it",
        "4": "It is out of the running",
        "7": "It is decided",
        "8": "The referee had it before; see its page",
    }
    assert ([row.name for row in preview.changes], preview.unchanged) == (["6"], 1)
    assert preview.notes == ["Cy Person would have 4 papers, for a quota of 3."]


def test_no_edit_or_undo_loses_a_review_or_a_draft(world):
    cy = {"kind": "assignment", "referee": world.cy.email}
    given = edit(world, "146", **cy)
    reviews.submit(world.cy.member, world.review("1", world.cy), {"score": 4})
    reviews.save_draft(world.cy.member, world.review("4", world.cy), {"text": "Half"})

    taken = edit(world, "146", **cy, remove=True)
    assert ([row.name for row in taken.skipped], found(world, "re:cy")) == (["1"], "1235")
    undo(world, taken)
    assert world.review("4", world.cy).draft["text"] == "Half"
    assert "paper 1 (the referee has answered); paper 4 (the referee has begun)" in undo(
        world, given
    )
    assert found(world, "re:cy") == "12345"


def test_an_undo_gives_nobody_a_paper_that_they_may_no_longer_have(world):
    world.assign("3", world.ada)
    taken = edit(world, "36", kind="assignment", referee=world.ada.email, remove=True)
    world.conflict("3", world.ada)
    members.remove(world.chair.member, world.ada.member)
    assert "undone for 0 papers" in undo(world, taken)
    assert not Review.objects.filter(state="assigned").exists()


def test_extensions_reach_the_authors_and_are_undone(reviewed, mailing, mailoutbox):
    reviewed.configure(mail_changes=True, submission_deadline=datetime(2020, 1, 1, tzinfo=UTC))
    run_jobs(), mailoutbox.clear()
    made = edit(
        reviewed, "17", kind="extension", phase="submission", until="2900-01-01T00:00-12:00"
    )
    run_jobs()
    assert Submission.objects.get().submission_extension == datetime(2900, 1, 1, 12, tzinfo=UTC)
    assert [row.name for row in made.skipped] == ["1"]
    assert sorted(sent.to[0] for sent in mailoutbox) == [reviewed.ann.email, reviewed.ben.email]
    undo(reviewed, made)
    early = edit(reviewed, "7", kind="extension", phase="submission", until="2019-01-01T00:00Z")
    assert early.skipped[0].obstacle == "The usual deadline is no earlier"
    assert Submission.objects.get().submission_extension is None


def test_a_tag_holds_an_order_that_the_list_and_the_meeting_follow(world):
    edit(world, "45", kind="tag", tag="talk")
    ordered = edit(world, "524", kind="tag", tag="talk", in_order=True)
    listed = world.chair.rest("get", "documents/", {"sort": "#talk", "show": "#talk"}).json()
    assert [(row["document"], row["columns"]["#talk"]) for row in listed["results"][:4]] == [
        ("5", 1),
        ("2", 2),
        ("4", 3),
        ("1", None),
    ]
    meeting = world.chair.page("meeting", q="#talk").context
    assert (str(meeting["paper"]), meeting["after"]) == ("5", "2")
    undo(world, ordered)
    assert (found(world, "#talk"), tagging.places(world.chair.member, "talk")) == ("45", {})


def test_a_tracks_chair_changes_only_their_own_papers(tracked):
    edit(tracked, "3", kind="track", track="A")
    tracks.save(tracked.chair.member, tracked.tracks["A"], chairs=[tracked.ada.email])
    made = edit(tracked, "13", tracked.ada, kind="tag", tag="x")
    assert (found(tracked, "#x"), made.skipped[0].obstacle) == ("3", "It is not yours to change")
    with pytest.raises(InputError, match="There is no paper “5”"):
        edit(tracked, "5", tracked.ada, kind="tag", tag="x")
    with pytest.raises(PermissionDenied):
        edit(tracked, "3", tracked.ada, kind="track", track="B")
    with pytest.raises(PermissionDenied):
        edit(tracked, "3", tracked.bob, kind="tag", tag="x")


def test_a_chair_in_conflict_undoes_only_their_part(world):
    made = edit(world, "123", kind="tag", tag="x")
    world.conflict("3", world.cochair)
    assert undo(world, made, world.cochair) == "Tag #x: undone for 2 papers."
    assert found(world, "#x") == "3"


def test_the_page_previews_confirms_and_offers_the_undo(world):
    query = "?kind=quota&q=done:>3&quota=2&preview="
    preview = world.chair.browser.get(url("edit") + query).context["preview"]
    done = world.chair.browser.post(url("edit") + query, {"seen": preview.seen}, follow=True)
    quotas = world.conference.members.exclude(quota=None).values_list("identifier", "quota")
    assert list(quotas) == [(world.bob.email, 2)]
    assertContains(done, url("undo-edit", Edit.objects.get().pk))
    world.chair.post("undo-edit", Edit.objects.get().pk)
    assert not quotas.all()


def test_a_post_without_a_preview_or_with_a_mistyped_search_does_nothing(world):
    for query in ("q=1", "q=-trak:x", "among=ticked"):
        world.chair.browser.post(f"{url('edit')}?{query}&kind=tag&tag=x&how=add&preview=")
    assert not Edit.objects.exists()


def test_a_large_edit_and_its_undo_are_jobs(world, monkeypatch):
    monkeypatch.setattr(operations, "MANY_PAPERS", 1)
    begun = edits.start(world.chair.member, {"kind": "tag", "tag": "x"}, ["1", "2"])
    assert (begun.is_under_way, found(world, "#x")) == (True, "")
    run_jobs()
    assert edits.start_undoing(world.chair.member, Edit.objects.get()).is_under_way
    assert found(world, "#x") == "12"
    run_jobs()
    assert found(world, "#x") == ""


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"kind": "tag", "tag": "x"}, "Give q or documents"),
        ({"kind": "tag", "tag": "x", "q": "", "documents": []}, "either q or documents"),
        ({"kind": "tag", "tag": "a,b", "q": ""}, "cannot be a tag"),
        ({"kind": "tag", "tag": "x", "q": "", "quota": 1}, "takes no quota"),
        ({"kind": "tag", "tag": "x", "q": "", "sort": "sprad"}, "no column “sprad”"),
        ({"kind": "tag", "tag": "x", "documents": ["1", "9"]}, "no paper “9”"),
        ({"kind": "track", "q": ""}, "needs track"),
        ({"kind": "track", "track": "Nope", "q": ""}, "no track “Nope”"),
        ({"kind": "quota", "quota": -1, "q": ""}, "greater than or equal to 0"),
    ],
)
def test_rest_says_what_is_wrong_with_an_edit(world, body, cause):
    assertContains(world.chair.rest("post", "edits/", body), cause, status_code=400)
    assert not Edit.objects.exists()


def test_rest_tags_by_search_and_undoes(world):
    made = world.chair.rest("post", "tags/", {"tag": "discuss", "q": "re:cy -3"})
    assert (made.status_code, made.json()["changed"]) == (201, ["2", "5"])
    world.chair.rest("post", "tags/", {"tag": "discuss", "documents": ["2"], "remove": True})
    assert world.chair.rest("get", "documents/5/").json()["tags"] == ["discuss"]
    world.chair.rest("post", f"edits/{made.json()['id']}/undo/")
    past = world.chair.rest("get", "edits/").json()["results"]
    assert [(each["title"], each["undone"]) for each in past] == [
        ("Take #discuss off", False),
        ("Tag #discuss", True),
    ]
    assert found(world, "#discuss") == ""


def test_an_edit_that_changed_only_a_hidden_paper_shows_in_nothing(world):
    world.conflict("6", world.cochair)
    first = edit(world, "1", kind="tag", tag="x")
    edit(world, "16", kind="tag", tag="x")
    edit(world, "356", kind="assignment", referee=world.ada.email, remove=True)
    past = world.cochair.rest("get", "edits/").json()["results"]
    assert [(each["title"], each["names"]) for each in past] == [("Tag #x", ["1"])]
    assert undo(world, first, world.cochair) == "Tag #x: undone for 1 paper."


def test_an_undo_does_not_ask_again_one_who_has_declined_since(world):
    taken = edit(world, "6", kind="assignment", referee=world.ada.email, remove=True)
    reviews.decline(world.ada.member, world.assign("6", world.ada), "I know them")
    assert "has given it back since" in undo(world, taken)
    assert world.review("6", world.ada).declined_because == "I know them"


def test_after_a_merge_an_undo_takes_only_what_the_edit_gave(world):
    members.add(world.chair.member, email="twin@example.org")
    given = edit(world, "36", kind="assignment", referee="twin@example.org")
    merging.merge_members(world.chair.member, world.ada.member, "twin@example.org", {})
    undo(world, given)
    assert found(world, "re:ada") == "1246"


def test_putting_papers_in_the_order_that_they_have_changes_nothing(world):
    changed = [
        edit(world, names, kind="tag", tag="t", in_order=True) for names in ("312", "12", "1")
    ]
    assert [len(each.changes) for each in changed] == [3, 0, 1]


def test_undoing_an_import_spares_what_was_edited_since(world):
    upload = world.upload("paper,referee,bid\n8,kim,yes\n9,sam,yes", kind="bids")
    edit(world, "8", kind="tag", tag="x"), edit(world, ["kim"], kind="quota", quota=9)
    imports.undo(world.chair.member, upload)
    left = world.conference.members.filter(identifier__in=["kim", "sam"])
    assert (found(world, "8 9"), [member.quota for member in left]) == ("8", [9])
