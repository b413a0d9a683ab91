"""Every list gets the same preview, the same matching, and an undo that works in any order."""

import re
from itertools import permutations

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains, assertNotContains

from conference.models import AuditEntry, Bid, Conflict, Member, PaperFile, Review, Upload
from conference.services import (
    assignments,
    bids,
    conflicts,
    documents,
    erasure,
    imports,
    members,
    reviews,
    subreviews,
)
from scoring.models import Proposal
from scoring.reads.invariants import breaches
from scoring.services import proposals
from tests.support.paths import SAMPLES
from tests.support.world import body_of, csv_file, pdf_file, run_jobs, url

DETAILS = ("identifier", "name", "email", "institution", "quota", "status")
LISTS = {
    "scores": "paper\treferee\tscore\n6\tbob@example.org\t4\n20\tNew\t5",
    "papers": "paper\ttitle\n1\tRenamed\n20\tNew",
    "people": "name\temail\tquota\nNew\tnew@example.org\t3\nBob\tbob@example.org\t2",
    "bids": "paper\treferee\tbid\n6\tbob@example.org\tyes\n20\tNew\tno",
    "affinities": "paper\treferee\taffinity\n6\tbob@example.org\t0.5\n20\tNew\t1",
    "conflicts": "paper\treferee\n6\tada@example.org\n1\tbob@example.org\n20\tNew",
    "assignments": "paper\treferee\n6\tbob@example.org\n20\tNew",
}


def state(world):
    conference = world.conference
    return (
        conference.fingerprint,
        set(conference.documents.values_list("identifier", "title", "abstract", "file")),
        set(conference.members.values_list(*DETAILS)),
        set(Bid.objects.values_list("document", "member", "wish", "affinity")),
        set(Conflict.objects.values_list("document", "member")),
        set(Review.objects.values_list("document", "referee", "state")),
    )


def paste(world, kind, text):
    return world.chair.browser.post(f"{url('uploads')}?kind={kind}", {"text": text}, follow=True)


def sample(name):
    return SimpleUploadedFile(name, (SAMPLES / name).read_bytes())


def undo(upload):
    return imports.undo(upload.member, upload)


@pytest.mark.parametrize("kind", LISTS)
def test_pasted_rows_are_previewed_imported_and_undone(world, kind):
    before, page = state(world), paste(world, kind, LISTS[kind])
    upload = page.context["upload"]
    assertContains(page, "not found here")
    assert (upload.state, state(world)) == ("preview", before)

    assertContains(world.chair.post("confirm-upload", upload.pk), "is imported")
    assert state(world) != before
    assert breaches(world.conference) == []
    assertContains(world.chair.post("undo-upload", upload.pk), "is undone.")
    assert state(world) == before


@pytest.mark.parametrize("kind", LISTS)
def test_one_bad_row_stops_it_all_and_twice_is_once(world, kind):
    before = state(world)
    assert world.upload(LISTS[kind] + "\n..\t..\t1\t1", kind=kind).state == "failed"
    assert state(world) == before
    world.upload(LISTS[kind], kind=kind)
    once = state(world)
    again = world.upload(LISTS[kind], kind=kind)
    assert (state(world), again.summary.get("new", 0), again.summary.get("changed", 0)) == (
        once,
        0,
        0,
    )


@pytest.mark.parametrize("kind", [kind for kind in LISTS if kind != "people"])
def test_what_matches_nothing_is_listed_and_can_be_left_out(world, kind):
    upload = world.upload(LISTS[kind], kind=kind, only_known=True)
    assert upload.summary["unmatched_documents"] == ["20"]
    assert upload.summary["skipped"][-1]["reason"] == "There is no such paper here."
    assert not world.conference.documents.filter(identifier="20").exists()


@pytest.mark.parametrize("kind", ["scores", "bids", "affinities", "conflicts", "assignments"])
def test_one_rule_matches_papers_and_people(world, kind):
    members.update(world.chair.member, world.cy.member, name="Cy Dale")
    text = (
        LISTS[kind].splitlines()[0]
        + "\n#6\tCY DALE"
        + {"scores": "\t4", "bids": "\tyes", "affinities": "\t1"}.get(kind, "")
    )
    page = paste(world, kind, text)
    assertContains(page, "“CY DALE” is taken for cy@example.org.")
    assertContains(page, "“#6” is taken for paper 6.")
    count = Member.objects.count()
    world.chair.post("confirm-upload", page.context["upload"].pk)
    assert (Member.objects.count(), world.conference.documents.count()) == (count, 6)


def test_a_name_matches_nobody_when_it_is_shared_or_when_no_preview_would_show_the_guess(world):
    members.update(world.chair.member, world.cy.member, name="Lee")
    text = "paper,referee,bid\n6,Lee,yes"
    undo(at_once := world.upload(text, kind="bids"))
    members.update(world.chair.member, world.bob.member, name="Lee")
    for upload in (at_once, world.upload(text, confirmed=False, kind="bids")):
        assert upload.summary["unmatched_referees"][0]["person"] == "Lee"
    assert at_once.summary["unmatched_referees"][0]["referee"] == "cy@example.org"


def test_columns_and_the_encoding_are_corrected_in_the_preview(world):
    file = SimpleUploadedFile("b.csv", "What,Who,Wish\n6,Lüthavy,yes".encode("mac_roman"))
    page = world.chair.browser.post(f"{url('uploads')}?kind=conflicts", {"file": file}, follow=True)
    upload = page.context["upload"]
    columns = {"document_column": "What", "referee_column": "Who", "bid_column": "Wish"}
    page = world.chair.post("upload", upload.pk, encoding="mac-roman", **columns)
    assertContains(page, "Its encoding is Mac Roman.")
    world.chair.post("confirm-upload", upload.pk)
    assert Bid.objects.values_list("member__identifier", "wish").get() == ("Lüthavy", "yes")


def test_a_preview_is_not_applied_once_what_it_shows_has_changed(world):
    world.configure(bidding_open=True)
    upload = world.upload(LISTS["bids"], confirmed=False, kind="bids")
    bids.place(world.bob.member, {"6": "no"})
    page = world.chair.post("confirm-upload", upload.pk)
    assertContains(page, "has changed since the preview")
    assertContains(page, "bid no → yes")
    assert Bid.objects.get().wish == "no"


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_a_bid_is_that_of_the_latest_import_that_stands(world, order):
    wishes, chairs = ["yes", "no", "no"], [world.chair, world.cochair, world.chair]
    uploads = [
        world.upload(f"paper,referee,bid\n6,bob@example.org,{wish}", by=chair, kind="bids")
        for wish, chair in zip(wishes, chairs, strict=True)
    ]
    for done, number in enumerate(order, start=1):
        undo(uploads[number])
        standing = [wishes[n] for n in sorted(order[done:])]
        assert list(Bid.objects.values_list("wish", flat=True)) == standing[-1:]


def test_an_undo_leaves_what_people_have_said_or_begun_since(world):
    barred = world.upload("paper,referee\n6,cy@example.org", kind="conflicts")
    asked = world.upload("paper,referee\n6,bob@example.org", kind="assignments")
    conflicts.declare_conflict(world.chair.member, "6", world.cy.member)
    reviews.save_draft(world.bob.member, world.review("6", world.bob), {"text": "Begun"})
    assert (undo(barred), undo(asked)) == (1, 1)
    assert (Conflict.objects.count(), world.review("6", world.bob).draft["text"]) == (1, "Begun")


def test_a_chairs_own_conflict_in_a_file_hides_the_paper_and_ends_what_others_have_on_it(world):
    before = state(world)
    upload = world.upload("paper,referee\n6,chair@example.org\n6,ada@example.org", kind="conflicts")
    assert not world.document("6").reviews.exists()
    assert world.upload("paper,referee\n6,x", kind="assignments").summary["new"] == 0
    assert (undo(upload), state(world)) == (0, before)


def test_an_assignment_that_cannot_be_is_left_out_with_its_reason(world):
    world.conflict("6", world.bob)
    world.decide("2", "reject")
    members.remove(world.chair.member, world.cy.member)
    rows = "paper,referee\n6,bob@example.org\n2,cochair@example.org\n6,cy@example.org"
    reasons = [each["reason"] for each in world.upload(rows, kind="assignments").summary["skipped"]]
    assert reasons == [
        "The referee is in conflict with this paper.",
        "The paper is decided or withdrawn.",
        "The referee has declined, or was removed.",
    ]


def test_listed_people_get_no_access_until_they_are_invited(world, mailing):
    rows = "email,name,role\noutsider@example.org,Out,chair"
    listed = world.upload(rows, kind="people")
    run_jobs()
    assert (mail.outbox, world.outsider.rest("get", "").status_code) == ([], 404)
    assertContains(world.chair.page("committee"), "outsider@example.org")

    invited = world.upload(rows, kind="people", invite=True)
    member = Member.objects.get(email="outsider@example.org")
    assert (member.status, member.is_chair, member.mail.count()) == ("invited", False, 1)
    undo(invited)
    undo(listed)
    run_jobs()
    assert mail.outbox == []
    assertNotContains(world.chair.page("committee"), "outsider@example.org")


def test_a_list_of_people_shows_nothing_of_someone_known_only_on_a_hidden_paper(world):
    world.conflict("3", world.cochair)
    world.upload("paper,reviewer name,reviewer email,score\n3,Secret,known@example.org,4")
    summaries = [
        world.upload(f"email\n{name}@example.org", by=world.cochair, kind="people").summary
        for name in ("known", "other")
    ]
    assert str(summaries[0]).replace("known@", "other@") == str(summaries[1])
    assertNotContains(world.cochair.page("committee"), "Secret")


def test_an_erased_person_is_gone_from_the_record_of_a_list(world):
    world.upload("email,institution\nbob@example.org,Secret College", kind="people")
    world.upload(LISTS["bids"], kind="bids")
    erasure.delete_account(world.bob.user, world.bob.email)
    assert not any(
        word in str(Upload.objects.values("summary", "undo")) for word in ("bob@", "Secret")
    )


def test_undoing_papers_restores_the_pdf_and_keeps_a_paper_that_has_been_assigned(calling):
    chair = calling.chair.member
    documents.update(chair, calling.document("1"), file=pdf_file("First", "first.pdf"))
    files = [pdf_file(name=f"{name}.pdf") for name in ("1", "2", "20", "21")]
    upload = imports.receive(chair, files, {}, confirmed=True, kind="papers")
    calling.assign("21", calling.bob)

    assert undo(upload) == 1
    assert (calling.document("1").file.name, calling.document("2").file) == ("first.pdf", None)
    assert not PaperFile.objects.filter(name="20.pdf").exists()
    assert calling.document("21").file.name == "21.pdf"


def test_over_rest(world):
    def send(**data):
        return world.chair.api.post("/api/v1/conferences/conf/imports/", data)

    report = send(kind="bids", text="What,Who,Wish\n6,Bo,yes", dry_run=True).json()
    columns = {"document_column": "What", "referee_column": "Who", "bid_column": "Wish"}
    report = world.chair.rest("put", f"imports/{report['id']}/", columns).json()
    assert (report["state"], report["new"]) == ("preview", 1)
    assert world.chair.rest("post", f"imports/{report['id']}/confirm/").status_code == 200
    assert Bid.objects.get().wish == "yes"
    assert send(kind="people").status_code == 400


def test_bids_by_name_go_to_hotcrp_once_a_list_of_people_has_given_the_addresses(world):
    chair = world.chair.member
    imports.confirm(chair, imports.receive(chair, sample("easychair/bidding.csv"), {}, kind="bids"))
    imports.confirm(
        chair, imports.receive(chair, sample("easychair/reviewer.csv"), {}, kind="people")
    )
    proposal = proposals.start(chair, {}, purpose="fill")
    run_jobs()
    proposals.apply(chair, Proposal.objects.get(pk=proposal.pk))

    lines = body_of(world.chair.rest("get", "assignments/download/", {"format": "hotcrp"})).split()
    assert (lines[0], len(lines)) == ("paper,action,email", Review.objects.count() + 1)
    assert {"10,primary,amara@example.org", "6,primary,ada@example.org"} <= set(lines)
    assert not Member.objects.filter(identifier="amara@example.org").exists()


def test_the_whole_assignment_leaves_out_what_is_hidden_withdrawn_or_in_conflict(world):
    world.conflict("1", world.chair)
    world.conflict("3", world.bob)
    world.decide("2", "withdrawn")
    rows = body_of(world.chair.page("assignment", format="csv")).split()[1:]
    assert {row[0] for row in rows} == set("3456")
    assert "3,bob@example.org" not in rows
    assert "3,cy@example.org" in rows


@pytest.mark.parametrize("kind", ["people", "bids"])
def test_an_author_whom_a_list_brought_in_goes_with_its_undo(reviewed, kind):
    before, rows = state(reviewed), {"people": "ben@example.org", "bids": "6,ben@example.org,yes"}
    upload = reviewed.upload(rows[kind], kind=kind)
    assert reviewed.document("7").conflicts.get().member.email == "ben@example.org"
    assert (undo(upload), state(reviewed)) == (0, before)


def test_undoing_papers_keeps_each_that_anyone_has_added_to(calling):
    chair = calling.chair.member
    upload = calling.upload("paper,title\n20,A\n21,B\n22,C\n23,D", kind="papers")
    imports.receive(chair, [pdf_file(name="20.pdf")], {}, confirmed=True, kind="papers")
    documents.update(chair, calling.document("21"), abstract="Typed")
    calling.conflict("22", calling.bob)
    assert undo(upload) == 3
    left = calling.conference.documents.filter(identifier__in=["20", "21", "22", "23"])
    assert [paper.identifier for paper in left] == ["20", "21", "22"]


@pytest.mark.parametrize("kind", ["scores", "bids"])
@pytest.mark.parametrize("by_hand", [False, True])
def test_a_paper_that_has_been_described_since_outlives_the_file_that_made_it(world, kind, by_hand):
    upload = world.upload(LISTS[kind], kind=kind)
    if by_hand:
        documents.update(world.chair.member, world.document("20"), title="Typed")
    else:
        world.upload("paper,track\n20,Main", kind="papers")
    assert undo(upload) == 1
    assert world.document("20")


def test_a_list_of_papers_without_numbers_is_not_added_twice(world):
    for _ in range(2):
        world.upload("title,authors\nPumps,Zed <z@example.org>", kind="papers")
    assert world.conference.documents.filter(title="Pumps").count() == 1


@pytest.mark.parametrize("kind", ["people", "bids"])
def test_an_undo_counts_the_conflicts_of_a_former_subreviewer_who_is_an_author(reviewed, kind):
    chair, ada = reviewed.chair.member, reviewed.ada
    subreviews.request(ada.member, reviewed.review("6", ada), email="ben@example.org")
    ben = subreviews.approve(chair, reviewed.review("6", ada)).member
    assignments.unassign(chair, ben.reviews.get())
    assert not ben.conflicts.exists()
    rows = {"people": "ben@example.org", "bids": "5,ben@example.org,yes"}
    assert undo(reviewed.upload(rows[kind], kind=kind)) == 1
    assert ben.conflicts.get().document.identifier == "7"


def test_a_referee_who_turns_out_to_be_an_author_is_shown_and_counted(world):
    upload = world.upload("paper,authors\n6,Ada <ada@example.org>", kind="papers")
    assert "lose their assignment" in upload.summary["changes"][-1]["change"]
    assert undo(upload) == 1


def test_taking_back_an_invitation_leaves_earlier_assignments(world, mailing):
    world.upload("paper,referee\n6,new@example.org", kind="assignments")
    before = state(world)
    assert undo(world.upload("email\nnew@example.org", kind="people", invite=True)) == 0
    assert state(world) == before


def test_an_undo_gives_someone_who_is_hidden_again_their_details_back(world):
    world.conflict("3", world.cochair)
    world.upload("paper,reviewer name,reviewer email,score\n3,Secret,known@example.org,4")
    members.update(world.chair.member, Member.objects.get(name="Secret"), quota=2)
    before = state(world)
    undo(world.upload("email\nknown@example.org", by=world.cochair, kind="people"))
    assert state(world) == before


def test_names_are_matched_only_where_a_preview_has_shown_it(world):
    members.update(world.chair.member, world.cy.member, name="Cy Dale")
    text = "paper,referee,score\n1,Cy Dale,4"
    dry = world.chair.api.post("/api/v1/conferences/conf/imports/", {"text": text, "dry_run": True})
    assert dry.json()["new_referees"] == 1
    Upload.objects.update(choices={}, summary={})  # as release 0.1 left a preview
    assert imports.confirm(world.chair.member, Upload.objects.get()).summary["guesses"] == []


def test_a_text_stays_from_authors_through_a_mistyped_correction(world):
    upload = world.upload("paper,referee,score,Comments for authors\n6,x,4,Hm", confirmed=False)
    for scale in ("1..10", "1..x", "1..10"):
        world.chair.post("upload", upload.pk, scale=scale, expertise_scale="1..5")
    world.chair.post("confirm-upload", upload.pk)
    review = Review.objects.get(referee__identifier="x")
    assert (review.text, review.confidential) == ("", "Hm")


def test_a_remark_for_the_committee_wipes_no_text_that_merely_ends_alike(world):
    text, row = "Long review.\nQuestions:\nNone", "\n6,bob@example.org,4,"
    world.upload(f'paper,referee,score,Comments for authors{row}"{text}"')
    world.upload(f"paper,referee,score,Comments for PC{row}None")
    assert world.review("6", world.bob).text == text


def test_why_a_row_was_left_out_is_hidden_with_its_paper(world):
    world.conflict("6", world.bob)
    upload = world.upload("paper,referee\n6,bob@example.org", kind="assignments", confirmed=False)
    world.conflict("6", world.chair)
    assert "referee" not in str(imports.report(world.chair.member, upload)["skipped"])


def test_an_uploaded_paper_is_stored_just_as_one_that_is_added_by_hand(calling):
    def stored(name):
        paper = calling.document(name)
        own, entries = paper.submission, AuditEntry.objects.filter(document=paper)
        rows = [paper, own, own.latest, paper.file, *own.authors.all(), *paper.conflicts.all()]
        apart = re.compile(
            r"id|identifier|sort_key|digest|code|content|(.*_)?at|(document|submission|file)_id"
        )
        return [
            {
                f.attname: getattr(row, f.attname)
                for f in row._meta.fields
                if not apart.fullmatch(f.attname)
            }
            for row in [*rows, *entries.order_by("action")]
        ]

    authors = "Ada <ada@example.org> (Somewhere)\nAnn <ann@example.org>\nNo Address"
    fields = {"title": "T", "abstract": "A", "authors": authors, "track": "New"}
    file = pdf_file(name="8.pdf")
    documents.add(calling.chair.member, identifier="7", file=file, topics=["Looms"], **fields)
    table = f'paper,title,abstract,authors,track,topics\n8,T,A,"{authors}",New,Looms\n'
    files = [csv_file(table), pdf_file(name="8.pdf")]
    assert calling.chair.rest("post", "paper-uploads/", {"files": files}).json()["added"] == ["8"]
    assert stored("8") == stored("7")
    assert len(stored("8")) == 9
    calling.assert_fingerprint_is_true()


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_new_papers_go_with_the_last_of_the_lists_that_hold_them(world, order):
    lists = ["title,abstract\nx1,A,One\nx2,B,Two", "title\nx1,A\nx2,C", "title\nx1,A\nx3,D"]
    uploads = [world.upload(f"paper,{text}\n", kind="papers") for text in lists]
    holders = {"x1": {0, 1, 2}, "x2": {0, 1}, "x3": {2}}
    for done, number in enumerate(order, start=1):
        imports.undo(world.chair.member, uploads[number])
        here = {*world.conference.documents.values_list("identifier", flat=True)} & holders.keys()
        assert here == {name for name, held in holders.items() if held - {*order[:done]}}


def test_a_new_paper_that_was_edited_between_two_lists_outlives_both(world):
    first = world.upload("paper,title\nx1,A\n", kind="papers")
    world.chair.rest("patch", "documents/x1/", {"title": "By hand"})
    for upload in (first, world.upload("paper,title\nx1,B\n", kind="papers")):
        imports.undo(world.chair.member, upload)
    assert world.document("x1").title == "By hand"
