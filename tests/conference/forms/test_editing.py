"""A form never overwrites a field that someone else changed, and a renaming breaks nothing."""

from datetime import UTC, datetime

import pytest
from django import forms
from pytest_django.asserts import assertContains

from conference.forms.editing import Editing
from conference.models import Version
from conference.rules.names import renamings
from conference.services import bids, documents, members, questions, tracks
from tests.support.pages import basis_of, opened, sender_of
from tests.support.world import pdf_file

DEADLINE = datetime(2040, 5, 2, 11, 59, 30, tzinfo=UTC)  # 23:59 on 1 May, anywhere on Earth


def test_two_chairs_in_settings_both_keep_their_changes(world):
    first, second = opened(world.chair, "settings"), opened(world.cochair, "settings")
    first(name="Renamed", double_blind=False, topics="Engines", review_deadline="2040-05-01T23:59")
    assertContains(second(max_load=5), "The settings are saved")

    now = world.conference
    assert (now.name, now.double_blind, now.topics, now.max_load) == (
        "Renamed",
        False,
        ["Engines"],
        5,
    )
    assert now.review_deadline == DEADLINE.replace(second=0)


def test_a_field_that_both_changed_is_refused_once_with_the_others_value(world):
    first, second = opened(world.chair, "settings"), opened(world.cochair, "settings")
    first(max_load=7, name="Renamed")
    refused = second(max_load=5)

    assertContains(refused, "This was changed to “7”")
    assert world.conference.max_load == 7
    sender_of(refused.context["form"], world.cochair, "settings")()
    assert (world.conference.max_load, world.conference.name) == (5, "Renamed")


def test_a_clash_over_ticked_boxes_gives_their_labels():
    class Ticks(Editing):
        people = forms.MultipleChoiceField(choices=[("a", "Ada"), ("b", "Bob"), ("c", "Cy")])

    sent = {"people": ["c"], "basis": basis_of(Ticks(initial={"people": ["a"]}))}
    (error,) = Ticks(sent, initial={"people": ["a", "b"]}).errors["people"]
    assert error.startswith("This was changed to “Ada, Bob”")


def test_every_other_form_that_edits_does_the_same(world):
    chair = world.chair.member
    track = tracks.save(chair, name="Theory")
    question = questions.add(chair, kind="text", label="Ethics")
    pages = [
        (("call-settings",), "call", "page_limit"),
        (("member", world.ada.member.pk), "name", "quota"),
        (("track", track.pk), "name", "accept"),
        (("question", question.pk), "help", "word_limit"),
        (("mail-template", "message"), "subject", "body"),
        (("edit-paper", "1"), "title", "abstract"),
    ]
    for page, theirs, ours in pages:
        first, second = opened(world.chair, *page), opened(world.cochair, *page)
        first(**{theirs: "Theirs"})
        second(**{ours: 3})
        form = world.chair.page(*page).context["form"]
        assert (form[theirs].value(), float(form[ours].value())) == ("Theirs", 3), page


@pytest.mark.parametrize(("path", "field"), [("", "name"), ("documents/1/", "title")])
def test_a_patch_with_a_stale_etag_gets_412(world, path, field):
    def patch(value, etag):
        return world.chair.rest("patch", path, {field: value}, headers={"If-Match": etag})

    etag = world.chair.rest("get", path)["ETag"]
    world.score("1", world.ada, 2)  # which is no change to either
    first, second = patch("First", etag), patch("Second", etag)

    assert (first.status_code, second.status_code) == (200, 412)
    assert world.chair.rest("get", path)["ETag"] == first["ETag"]
    assert patch("Third", first["ETag"]).json()[field] == "Third"


def test_a_new_time_zone_moves_no_deadline_and_is_shown_first(world):
    world.configure(review_deadline=DEADLINE, final_deadline=DEADLINE)
    send = opened(world.chair, "settings")
    shown = send(time_zone="Asia/Tokyo")

    assertContains(shown, "2 May 2040, 20:59 (Asia/Tokyo)", count=2)
    assertContains(shown, "Until now: 1 May 2040, 23:59 (Anywhere on Earth)", count=2)
    assert world.conference.time_zone != "Asia/Tokyo"
    send(time_zone="Asia/Tokyo", consequences=shown.context["form"].consequences)
    now = world.conference
    assert (now.time_zone, now.review_deadline, now.final_deadline) == (
        "Asia/Tokyo",
        *[DEADLINE] * 2,
    )


@pytest.mark.parametrize(
    ("after", "renamed"),
    [
        (["Motors", "Looms"], {"Engines": "Motors"}),
        (["Cards", "Looms", "engines"], {"Engines": "engines"}),
        (["Looms", "Engines"], {}),
        (["Looms", "Cards"], {}),
    ],
)
def test_a_renaming_is_a_like_name_or_one_in_the_same_place(after, renamed):
    assert renamings(["Engines", "Looms"], after) == renamed


@pytest.mark.parametrize("is_another", [False, True])
def test_a_renamed_topic_keeps_its_papers_and_referees(calling, is_another):
    calling.ann.submit(topics=["Engines", "Looms"])
    bids.describe_self(calling.ada.member, topics=["Engines"])
    send, topics = opened(calling.chair, "settings"), "Motors\nLooms"
    shown = send(topics=topics)
    assertContains(shown, "“Engines” becomes “Motors”")
    send(topics=topics, consequences=shown.context["form"].consequences, are_new_topics=is_another)

    name = "Engines" if is_another else "Motors"
    assert calling.document("7").topics == Version.objects.get().topics == [name, "Looms"]
    assert (calling.ada.member.topics, calling.conference.topics) == ([name], ["Motors", "Looms"])


def test_an_old_page_file_or_script_can_use_a_former_name(calling):
    track = documents.update(calling.chair.member, calling.document("1"), track="Theory").track
    for name in ("Thought", "Ideas"):
        tracks.save(calling.chair.member, track, name=name)
    calling.chair.rest("patch", "", {"topics": ["Looms", "A"], "renamed_topics": {"Engines": "A"}})
    paper = calling.ann.submit(track="Theory", topics=["Engines"])
    calling.upload("paper,referee,score,track\n2,r,5,Thought\n")

    assert (paper["track"], paper["topics"]) == ("Ideas", ["A"])
    assert [d.identifier for d in calling.conference.tracks.get().documents.all()] == [
        "1",
        "2",
        "7",
    ]


def test_the_log_has_every_detail_that_changed(world):
    documents.update(world.chair.member, world.document("1"), abstract="New", track="Theory")
    members.update(world.chair.member, world.ada.member, quota=4)

    log = world.chair.page("log")
    assertContains(log, "abstract: Abstract-1 → New; track: none → Theory")
    assertContains(log, "member: ada@example.org; quota: none → 4")


@pytest.mark.parametrize(("now", "held"), [("Loom", "Loom"), ("Biology", "Looms")])
def test_a_script_renames_a_topic_unasked_only_by_respelling_it(calling, now, held):
    documents.update(calling.chair.member, calling.document("1"), topics=["Looms"])
    calling.chair.rest("patch", "", {"topics": ["Engines", now]})
    assert calling.document("1").topics == [held]


def test_a_time_is_read_on_the_clock_of_the_page_that_it_was_typed_in(world):
    world.configure(time_zone="Asia/Tokyo", review_deadline=DEADLINE)
    old = opened(world.cochair, "settings")
    world.configure(time_zone="UTC")
    assertContains(old(review_deadline="2040-01-10T23:59"), "The settings are saved")
    now = world.conference
    assert (now.time_zone, now.review_deadline) == (
        "UTC",
        datetime(2040, 1, 10, 14, 59, tzinfo=UTC),
    )


def test_co_authors_keep_each_others_changes(reviewed):
    def rows(*people):
        return {f"authors-{part}": [p.entry[part] for p in people] for part in reviewed.ann.entry}

    first, second = (opened(each, "edit-submission", "7") for each in (reviewed.ann, reviewed.ben))
    first(title="Theirs", file=pdf_file(name="first.pdf"), **rows(reviewed.ben, reviewed.ann))
    unmoved = rows(reviewed.ann, reviewed.ben)
    assertContains(second(file=pdf_file("Other"), **unmoved), "Another PDF was sent")
    second(abstract="Ours", **unmoved)
    latest = reviewed.document("7").submission.latest
    assert (latest.title, latest.abstract, latest.file.name) == ("Theirs", "Ours", "first.pdf")
    assert latest.people[0].email == reviewed.ben.email
