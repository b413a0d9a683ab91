import csv
import io
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from conference.models import Conference, Review, Upload
from conference.rules import registry
from conference.services import imports
from conference.services.imports import uploads, writing
from fairchair.core.errors import InputError
from fairchair.core.scales import Scale
from tests.support.paths import SAMPLES
from tests.support.rows import invent, path_to_document
from tests.support.world import body_of, csv_file, run_jobs

HEADER = "paper,referee,score,confidence\n"
FIRST = HEADER + "a,r1,4,2\na,r2,6,3\nb,r1,9,5\n"
NEWER = "paper,referee,score,title,decision\na,r1,5,Alpha,Accept\nb,r1,9,,\nc,r3,1,Gamma,\n"
READABLE = [p for p in sorted(SAMPLES.rglob("*.*")) if p.with_suffix(".expected.csv").exists()]


def send(world, text, **fields):
    return world.chair.rest("post", "imports/", {"file": csv_file(text), **fields})


def imported():
    columns = ("document__identifier", "referee__identifier", "score", "expertise")
    return set(Review.objects.filter(imported=True).values_list(*columns))


@pytest.mark.parametrize("sample", READABLE, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_any_systems_export_takes_one_upload_and_one_confirmation(world, sample):
    file = SimpleUploadedFile(sample.name, sample.read_bytes())
    preview = world.chair.browser.post("/new/", {"name": "Fresh", "file": file}, follow=True)
    assertContains(preview, "How it was read")
    world.chair.browser.post(f"{preview.request['PATH_INFO']}confirm/")
    run_jobs()
    assertContains(world.chair.browser.get("/c/fresh/ranking/"), "Opinion triangle")
    with sample.with_suffix(".expected.csv").open(encoding="utf-8") as expected:
        rows = list(csv.reader(expected))[1:]
    assert imported() == {(d, r, float(s), float(e) if e else None) for d, r, s, e in rows}


def test_a_preview_counts_and_changes_nothing(world):
    before = world.snapshot()
    report = send(world, FIRST + "b,r2,N/A,\n", dry_run=True).json()
    assert (report["documents"], report["referees"], report["reviews"]) == (2, 2, 3)
    assert [row["row"] for row in report["skipped"]] == [5]
    assert world.snapshot() == before
    assert world.chair.rest("post", f"imports/{report['id']}/confirm/").json()["state"] == "applied"
    assert imported() == {("a", "r1", 4, 2), ("a", "r2", 6, 3), ("b", "r1", 9, 5)}
    world.assert_fingerprint_is_true()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FIRST + "c,r1,11,1\n", ["row 5", "11 is off the scale"]),
        (FIRST + "c,r1,5,6\n", ["row 5", "expertise 6"]),
        (FIRST + "c,r1,good,1\n", ["row 5", "good"]),
        (FIRST + "c,r1,NaN,1\n", ["row 5", "NaN"]),
        (FIRST + "a,r1,5,1\n", ["row 5", "row 2"]),
        ("", ["empty"]),
        ("paper,referee\na,r1\n", ["score"]),
        (HEADER + "a,r1,A,\nb,r1,C,\n", ["D to A", "1 to 10"]),
    ],
)
def test_a_bad_file_is_refused_whole_with_row_and_cause(world, text, words):
    before, response = world.snapshot(), send(world, text)
    assert response.status_code == 400
    for word in ["scores.csv", *words]:
        assert word in response.json()["detail"]
    assert world.snapshot() == before


def test_a_failure_halfway_leaves_nothing_behind(world, monkeypatch):
    before = world.snapshot()
    monkeypatch.setattr(writing.digests, "refresh_some", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        world.upload(FIRST)
    assert world.snapshot() == before
    assert Upload.objects.get().state == "failed"


def test_the_same_file_twice_duplicates_nothing(world):
    world.upload(FIRST)
    before, report = world.snapshot(), send(world, FIRST).json()
    assert (report["new_reviews"], report["unchanged_reviews"]) == (0, 3)
    assert world.snapshot() == before


def test_a_newer_export_shows_its_difference_first(world):
    world.upload(FIRST)
    upload = world.upload(NEWER, confirmed=False)
    page = world.chair.page("upload", upload.pk)
    for words in ["score 4 → 5", "title none → “Alpha”", "not in this file", "1 new, 1 changed"]:
        assertContains(page, words)
    assert "score 4 → 5" in body_of(world.chair.page("upload-details", upload.pk))
    world.chair.post("confirm-upload", upload.pk, remove_missing="on")
    assert imported() == {("a", "r1", 5, 2), ("b", "r1", 9, 5), ("c", "r3", 1, None)}
    assert world.decisions() == {"a": "accept"}


def test_imports_are_undone_in_reverse_order_to_exactly_what_was_there(world):
    empty, first = world.snapshot(), world.upload(FIRST + "6,ada@example.org,3,1\n")
    between, second = world.snapshot(), world.upload(NEWER, remove_missing=True, scale="0..20")
    with pytest.raises(InputError, match="later import"):
        imports.undo(world.chair.member, first)
    assertContains(world.chair.post("undo-upload", second.pk), "is undone")
    assert world.snapshot() == between
    assert world.chair.rest("post", f"imports/{first.pk}/undo/").json() == {"kept": 0}
    assert world.snapshot() == empty


def test_undo_keeps_what_a_referee_has_written_since(world):
    upload = world.upload(HEADER + "new,ada@example.org,3,1\n")
    world.score("new", world.ada, 8)
    assert imports.undo(world.chair.member, upload) == 1
    assert world.review("new", world.ada).score == 8


def test_a_file_overwrites_neither_a_referees_answer_nor_a_chairs_decision(world):
    world.chair.rest("put", "documents/1/decision/", {"decision": "accept"})
    report = send(world, "paper,referee,score,decision\n1,ada@example.org,1,reject\n").json()
    assert "own answer stays" in report["skipped"][0]["reason"]
    assert (world.review("1", world.ada).score, world.decisions()) == (9, {"1": "accept"})


def test_a_chair_cannot_write_to_a_paper_of_their_conflict(world):
    world.conflict("3", world.cochair)
    before = world.snapshot()
    upload = world.upload("paper,referee,score,title\n3,r9,10,Mine\n", by=world.cochair)
    assert upload.summary["skipped"][0]["reason"] == "You are in conflict with this paper."
    assert world.snapshot() == before


def test_a_chair_chooses_between_two_score_columns(world):
    upload = world.upload("paper,referee,score,rating\na,r1,2,9\nb,r1,3,8\n", confirmed=False)
    assert upload.state == "failed"
    assertContains(world.chair.page("upload", upload.pk), '<option value="rating">')
    world.chair.post(
        "upload", upload.pk, score_column="rating", scale="1..10", expertise_scale="1..5"
    )
    world.chair.post("confirm-upload", upload.pk)
    assert imported() == {("a", "r1", 9, None), ("b", "r1", 8, None)}


def test_a_guessed_scale_is_announced_and_its_direction_can_be_corrected(world):
    file = csv_file(HEADER + "a,r1,1.5,1\nb,r1,4.5,5\n")
    preview = world.chair.browser.post("/new/", {"name": "Grants", "file": file}, follow=True)
    assertContains(preview, "takes it to be 1 to 5 (higher is better)")
    address, scales = preview.request["PATH_INFO"], {"scale": "1..5", "expertise_scale": "1..5"}
    world.chair.browser.post(address, scales | {"lower_is_better": "on"})
    world.chair.browser.post(f"{address}confirm/")
    assert Conference.objects.get(slug="grants").scale == Scale(1, 5, lower_is_better=True)


def test_a_large_file_goes_to_the_worker_and_shows_its_progress(world, monkeypatch):
    monkeypatch.setattr(uploads, "INLINE_BYTES", 10)
    good, bad = send(world, FIRST), send(world, FIRST + "c,r1,11,1\n")
    assert (good.status_code, good.json()["progress"], imported()) == (
        202,
        "Waiting its turn",
        set(),
    )
    run_jobs()
    assert world.chair.api.get(good["Location"]).json()["new_reviews"] == 3
    assert world.chair.api.get(bad["Location"]).status_code == 400


def test_removing_a_files_review_leaves_the_chairs_assignment(world):
    world.upload(HEADER + "6,ada@example.org,3,1\n")
    world.upload(FIRST, remove_missing=True)
    assert world.review("6", world.ada).state == "assigned"


def test_undo_keeps_a_paper_that_the_chair_has_worked_on(world):
    upload = world.upload(FIRST)
    world.chair.rest("patch", "documents/a/", {"abstract": "Typed by hand"})
    assert imports.undo(world.chair.member, upload) == 1
    assert world.document("a").abstract == "Typed by hand"


def test_confirming_a_files_decision_protects_it_from_the_next_file(world):
    world.upload(NEWER)
    world.chair.rest("put", "documents/a/decision/", {"decision": "accept"})
    world.upload(NEWER.replace("Accept", "Reject"))
    assert world.decisions() == {"a": "accept"}


def test_a_direction_given_without_a_scale_holds_for_the_guessed_scale(world):
    directions = {"lower_is_better": "on", "expertise_lower_is_better": "on"}
    data = {"name": "Grants", "file": csv_file(HEADER + "a,r1,1.5,1\nb,r1,4.5,5\n"), **directions}
    world.chair.browser.post(world.chair.browser.post("/new/", data)["Location"] + "confirm/")
    grants = Conference.objects.get(slug="grants")
    assert grants.scale == grants.expertise_scale == Scale(1, 5, lower_is_better=True)


def test_an_upload_from_before_the_form_gained_a_field_can_be_undone(world):
    world.upload("paper,referee,score\n3,x,5\n3,y,6\n")
    before = world.snapshot()[2]
    upload = world.upload("paper,referee,score\n3,x,9\n", remove_missing=True)
    upload.refresh_from_db()
    assert len(upload.undo["reviews"]) == 2
    for _, _, *versions in upload.undo["reviews"]:
        for answers in versions:
            answers.pop("confidential", None)
    upload.save()
    assert world.chair.rest("post", f"imports/{upload.pk}/undo/").json() == {"kept": 0}
    assert world.snapshot()[2] == before


def test_undo_keeps_a_paper_that_any_kind_of_work_links_to(world):
    kinds = [
        each.model
        for each in registry.registered()
        if each.is_work and path_to_document(each.model) == "document" and each.model is not Review
    ]
    rows = "".join(f"new{number},x,5\n" for number in range(len(kinds) + 1))
    upload = world.upload(f"paper,referee,score\n{rows}")
    for number, model in enumerate(kinds):
        invent(model, world.document(f"new{number}"), world.ada.member, "Work")
    assert len(kinds) >= 5
    assert world.chair.rest("post", f"imports/{upload.pk}/undo/").json() == {"kept": len(kinds)}
    assert world.conference.documents.filter(identifier__startswith="new").count() == len(kinds)


def test_the_preview_asks_who_may_read_each_text_and_a_new_import_can_take_one_back(world):
    text = "paper,referee,score,Summary,Weaknesses\n6,r,4,Maps.,Copied."
    upload = world.upload(text, confirmed=False)
    assertContains(
        world.chair.page("upload", upload.pk), "does not say who may read “Summary”, “We"
    )
    shown = {"scale": "1..10", "expertise_scale": "1..5", "match_names": "on"}
    world.chair.post("upload", upload.pk, for_authors=["Summary"], **shown)
    world.chair.post("confirm-upload", upload.pk)
    review = world.document("6").reviews.filter(imported=True).values_list("text", "confidential")
    assert review.get() == ("Maps.", "Copied.")
    world.upload(text)
    assert review.get() == ("", "Summary\nMaps.\n\nWeaknesses\nCopied.")


def test_decisions_go_back_to_hotcrp_under_the_conferences_own_names(world):
    rows = ["Accepted as short paper", "Shorter", "Accept", "Reject and resubmit"]
    text = "paper,referee,score,decision\n" + "".join(
        f"{n},r,4,{d}\n" for n, d in enumerate(rows, 1)
    )
    world.upload(text, outcomes={"Shorter": "accept"})
    world.decide("4", "accept")
    world.chair.ranking()
    file = body_of(world.chair.page("export", "hotcrp"))
    named = {line[0]: line.rpartition(",")[2] for line in file.splitlines() if ",decision," in line}
    assert named == {"1": rows[0], "2": "Shorter", "3": "Accept", "4": "Accept"}


def test_the_rankings_download_has_the_pages_opinion(world):
    shown = {
        row.ranked.document: row.opinion for row in world.chair.page("ranking").context["rows"]
    }
    rows = list(
        csv.DictReader(io.StringIO(body_of(world.chair.page("export", "csv")).lstrip("\ufeff")))
    )
    assert {row["document"]: float(row["opinion"]) for row in rows[:5]} == pytest.approx(
        {name: value for name, value in shown.items() if value is not None}, abs=1e-6
    )


@pytest.mark.parametrize("remark", ["Sound", "Sound, on a second reading"])
@pytest.mark.parametrize("earlier", [None, 2])
def test_an_undo_leaves_what_another_chairs_import_holds_too(world, earlier, remark):
    if earlier:
        world.upload(f"paper,referee,score\na,r1,{earlier}\n")
    before = imported()
    first = world.upload("paper,referee,score,text\na,r1,4,Sound\nb,r1,9,Fine\n")
    second = world.upload(f'paper,referee,score,text\na,r1,4,"{remark}"\n', by=world.cochair)
    assert imports.undo(world.chair.member, first) == 1
    assert imported() == {("a", "r1", 4, None)}
    review = Review.objects.get(imported=True)
    assert remark in review.text + review.confidential
    assert imports.undo(world.cochair.member, second) == 0
    assert imported() == before


def test_an_undo_says_what_it_left_on_a_paper_of_a_later_conflict(world):
    upload = world.upload("paper,referee,score\n6,r1,4\n5,r1,9\n")
    world.conflict("6", world.chair)
    assert imports.undo(world.chair.member, upload) == 1
    assert imported() == {("6", "r1", 4, None)}


def test_a_late_discard_says_that_the_import_stands(world):
    upload = world.upload(FIRST)
    assertContains(world.chair.post("discard-upload", upload.pk), "is imported already")
    assert len(imported()) == 3


def test_asked_which_scale_is_meant_a_chair_can_keep_the_conferences(world):
    content = (SAMPLES / "hotcrp" / "api-reviews.json").read_bytes()
    settings = b'{"rf": [{"id": "s01", "name": "Overall merit", "type": "radio", "values": %s}]}'
    upload = imports.receive(
        world.chair.member,
        SimpleUploadedFile("reviews.json", content),
        {},
        companion=SimpleUploadedFile("settings.json", settings % b'["a", "b", "c", "d", "e"]'),
    )
    assert "Say which is meant" in upload.error
    form = world.chair.browser.get(upload.get_absolute_url()).context["form"]
    as_shown = {field.name: field.value() for field in form if field.value()}
    world.chair.browser.post(upload.get_absolute_url(), as_shown)
    upload.refresh_from_db()
    assert (upload.state, upload.error) == (Upload.State.PREVIEW, "")


def test_a_review_that_was_removed_and_imported_again_outlasts_both_undos(world):
    world.upload(FIRST)
    before = imported()
    removal = world.upload(HEADER + "a,r1,4,2\n", by=world.cochair, remove_missing=True)
    again = world.upload(FIRST.replace("b,r1,9", "b,r1,7"))
    assert imports.undo(world.cochair.member, removal) == 2
    assert ("b", "r1", 7, 5) in imported()
    assert imports.undo(world.chair.member, again) == 0
    assert imported() == before


@pytest.mark.parametrize("seed", range(6))
def test_no_order_of_two_chairs_undos_loses_a_review_of_the_files_that_stand(world, seed):
    draw, standing = random.Random(seed), []
    for _ in range(9):
        chair = draw.choice([world.chair, world.cochair])
        own = [each for each in standing if each[0].member == chair.member]
        if own and draw.random() < 0.45:
            imports.undo(chair.member, own[-1][0])
            standing.remove(own[-1])
        else:
            pairs = draw.sample([("a", "r1"), ("a", "r2"), ("6", "r1")], draw.randint(1, 3))
            scores, removes = {pair: draw.choice([3, 4]) for pair in pairs}, draw.random() < 0.3
            text = HEADER + "".join(f"{d},{r},{score},2\n" for (d, r), score in scores.items())
            standing.append((world.upload(text, by=chair, remove_missing=removes), scores, removes))
        replayed = {}
        for _, scores, removes in standing:
            replayed = scores if removes else replayed | scores
        assert {(*pair, score, 2) for pair, score in replayed.items()} <= imported()
