import io
import json
import tracemalloc
import zipfile
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conference import policy
from conference.models import Attempt, Author, Conference, Job, Member, PaperFile, Review, Step
from conference.models.participants import Participant
from conference.rules import registry
from conference.rules.registry import Export
from conference.services import (
    documents,
    edits,
    erasure,
    invitations,
    locks,
    moving_in,
    operations,
    people,
    reviews,
    saved_lists,
    steps,
    subreviews,
    tags,
)
from fairchair.core.errors import InputError
from fairchair.formats.containers import limits
from fairchair.site import transfer
from fairchair.site.transfer import handing_over, reading, staging
from fairchair.site.transfer.tables import FIRST_TABLES, SETTINGS, exported_tables
from scoring.reads.invariants import breaches
from tests.support import rows
from tests.support.queries import statements_sent
from tests.support.replay import built_once
from tests.support.steps import dying_once_begun, in_steps_of_one
from tests.support.world import Person, body_of, csv_file, files_in, pdf_file, run_jobs


@pytest.fixture
@built_once
def exported(world, calling):
    world.upload("paper,referee,score,novelty,clarity,track\n7,r1,5,2,3,Theory\n")
    documents.update(world.chair.member, world.document("1"), title="Ünïcode\u2028“title”")
    world.conflict("2", world.bob)
    reviews.leave_out(world.chair.member, world.review("4", world.bob), "Off topic")
    reviews.save_draft(world.ada.member, world.review("6", world.ada), {"text": "Private draft"})
    world.chair.rest(
        "patch", f"tracks/{world.document('7').track_id}/", {"chairs": [world.cy.email]}
    )
    world.chair.rest("post", "form/questions/", {"kind": "text", "label": "Ethics"})
    world.chair.rest("put", "mail/templates/message/", {"subject": "S", "body": "B"})
    world.chair.rest(
        "patch", f"tracks/{world.document('7').track_id}/", {"referees": [world.bob.email]}
    )
    world.chair.rest("post", "bids/", {"file": csv_file("paper,referee,bid\n1,bidder,yes\n")})
    world.chair.rest("post", "conflicts/suggested/", {"document": "1", "referee": world.cy.email})
    first = world.ada.rest("post", "documents/1/comments/", {"text": "First"}).json()
    world.bob.rest("post", "documents/1/comments/", {"text": "Second", "reply_to": first["id"]})
    world.chair.rest("put", "documents/1/meta-review/", {"text": "In sum"})
    world.chair.rest("post", "decisions/", {"top": 2})
    documents.update(world.chair.member, world.document("1"), authors="Ann <ann@example.org>")
    world.ann.rest("patch", "submissions/1/", {"conflicts": [world.cochair.member.pk]})
    for text in ("First", "Second"):
        world.ann.rest("patch", "submissions/1/", {"file": pdf_file(text)})
    world.add_field("data", "file")
    world.add_decision("talk")
    world.ann.rest("patch", "submissions/1/", {"fields.data": pdf_file("Data")})
    world.ann.submit(title="Private draft", draft=True, file=pdf_file("Private draft"))
    world.release()
    world.ann.rest("put", "submissions/1/final/", {"file": pdf_file("Final")})
    tags.save(world.chair.member, name="talk", colour="green", audience="committee")
    edits.make(world.chair.member, {"kind": "tag", "tag": "talk", "in_order": True}, ["4", "2"])
    saved_lists.save(world.cochair.member, name="Talks", query="#talk", is_shared=True)
    rows.fill_empty_tables(
        world.document("1"), world.bob.member, lambda each: isinstance(each.export, Export)
    )
    return files_in(world.chair.rest("get", "export/", {"format": "zip"}))


def tables_of(exported):
    return json.loads(exported["conference.json"])


def zipped(exported, tables=None):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        changed = {"conference.json": json.dumps(tables)} if tables else {}
        for name, file in (exported | changed).items():
            archive.writestr(name, file)
    return content.getvalue()


def restore(world, content, slug="copy"):
    file = SimpleUploadedFile("c.zip", content)
    return world.chair.api.post("/api/v1/restorations/", {"file": file, "slug": slug})


def stored(settings):
    return sorted(settings.MEDIA_ROOT.rglob("*.pdf"))


def resolved(export):
    """An export's tables with each reference replaced by its row, so that order does not matter."""
    tables = exported_tables()
    key_of = {table.model: key for key, table in tables.items()}

    def whole(key, position):
        row = dict(export[key][position])
        for name, field in tables[key].columns.items():
            if field.is_relation and row[name] is not None:
                row[name] = whole(key_of[field.related_model], row[name])
        return row

    return {
        key: sorted(json.dumps(whole(key, n)) for n in range(len(export[key]))) for key in tables
    }


def test_a_conference_moves_without_loss(world, exported):
    assert restore(world, zipped(exported)).status_code == 201
    base = "/api/v1/conferences/copy/"
    again = files_in(world.chair.api.get(f"{base}export/?format=zip"))
    old, new = tables_of(exported), tables_of(again)
    assert new["conference"] == old["conference"] | {"slug": "copy"}
    before, after = resolved(old), resolved(new)
    assert all(before.values())
    assert set(before.pop("log")) < set(after.pop("log"))
    assert after == before
    ranking = world.chair.api.get(f"{base}ranking/?wait=5").json()
    assert ranking["documents"] == world.chair.ranking()["documents"]
    run = world.chair.api.get(f"{base}decisions/").json()["results"][0]["run"]
    assert world.chair.api.get(f"{base}runs/{run}/").json()["documents"] == ranking["documents"]


def test_every_pdf_moves_with_its_version_and_referees_read_the_same_one(world, exported):
    def pdfs(slug):
        paper = Conference.objects.get(slug=slug).documents.get(identifier="1")
        files = [paper.file, *(v.file for v in paper.submission.versions.exclude(file=None))]
        address = f"/api/v1/conferences/{slug}/files/{{}}/"
        return [world.ann.api.get(address.format(file.pk)).getvalue() for file in files]

    restore(world, zipped(exported))
    before = pdfs("conf")
    assert len(set(before)) == 3
    assert before[0] != before[1], "the final version is not the one that referees read"
    assert pdfs("copy") == before


def test_a_conference_moves_without_its_pdfs_as_json(world, exported):
    response = world.chair.browser.get("/c/conf/export/?format=json")
    assert restore(world, response.getvalue()).status_code == 201
    paper = Conference.objects.get(slug="copy").documents.get(identifier="1")
    versions = world.document("1").submission.versions.count()
    assert (paper.file, paper.submission.versions.filter(file=None).count()) == (None, versions)


def test_an_export_that_was_unpacked_and_zipped_again_is_read(world, exported):
    again = {f"conf.fairchair/{name}": file for name, file in exported.items()}
    again["__MACOSX/conf.fairchair/._conference.json"] = b"\0"
    assert restore(world, zipped(again)).status_code == 201


def test_an_export_from_before_some_tables_and_columns_were_added_loads_with_defaults(
    world, exported, monkeypatch
):
    monkeypatch.setattr(reading, "FIRST_TABLES", FIRST_TABLES - {"clearances", "mail_templates"})
    data = tables_of(exported)
    del data["clearances"], data["mail_templates"], data["conference"]["response_words"]
    for row in data["reviews"]:
        del row["left_out_because"], row["passed_by"], row["texts"]
    for row in data["revisions"]:
        del row["answers"]["texts"]
    assert restore(world, zipped(exported, data)).status_code == 201
    copy = Conference.objects.get(slug="copy")
    reviews = Review.objects.filter(document__conference=copy)
    assert (copy.response_words, copy.mail_templates.count()) == (500, 0)
    assert reviews.filter(left_out_because="", texts={}).count() == len(data["reviews"])
    assert all(
        r["answers"]["texts"] == {}
        for r in reviews.submitted().filter(imported=False).values(answers=F("revisions__answers"))
    )
    (entry,) = world.chair.api.get("/api/v1/conferences/copy/log/?action=conference.imp").json()[
        "results"
    ]
    assert entry["details"] == {"without": ["mail_templates", "clearances"]}


def test_an_export_loads_without_every_column_that_has_a_default(world, exported):
    data = tables_of(exported)
    for key, table in {"conference": None, **exported_tables()}.items():
        for name, field in (table.columns if table else SETTINGS).items():
            if field.has_default() and name != "form":  # which came with the answers
                for row in data[key] if table else [data[key]]:
                    del row[name]
    for row in data["reviews"]:
        row["score"] = None  # as the default state has none
    response = restore(world, zipped(exported, data))
    assert response.status_code == 201, response.content
    assert Conference.objects.get(slug="copy").documents.count() == 7


@pytest.mark.parametrize(
    ("damage", "refusal"),
    [
        (lambda data: data["reviews"][1].pop("text"), "reviews, row 2: The export is damaged"),
        (
            lambda data: [row.pop("referee") for row in data["reviews"]],
            "reviews, row 1: The export",
        ),
        (lambda data: data["documents"].clear(), "conflicts, row 1: The export is damaged"),
        (lambda data: data.update(votes=[]), "c.zip: It has “votes”, which a newer version"),
        (lambda data: data["bids"][0].update(why=""), "c.zip, bids: It has “why”, which a newer"),
    ],
    ids=["one-row", "no-default", "linked-table", "newer-table", "newer-column"],
)
def test_what_no_older_release_would_have_written_is_refused(world, exported, damage, refusal):
    damage(data := tables_of(exported))
    assert refusal in restore(world, zipped(exported, data)).json()["detail"]
    assert Conference.objects.count() == 1


def test_an_export_has_no_draft(exported):
    assert b"Words-ada-1" in exported["conference.json"]
    assert b"Private draft" not in exported["conference.json"]
    assert (len(exported) - 1, PaperFile.objects.count()) == (4, 5)


def test_a_refusal_names_its_place_and_leaves_no_row_and_no_pdf(world, exported, settings):
    def refusal(content, **more):
        return restore(world, content, **more).json()["detail"]

    before, data = stored(settings), tables_of(exported)
    data["reviews"][1] |= {"score": 99, "state": "submitted"}
    assert "c.zip, reviews, row 2: The score 99" in refusal(zipped(exported, data))
    assert "taken" in refusal(zipped(exported), slug="")
    assert "newer version" in refusal(zipped(exported, data | {"version": 2}))
    assert "not a whole number" in refusal(zipped(exported, data | {"version": "1"}))
    assert "above 0" in refusal(zipped(exported, data | {"version": 0}))
    data["conference"]["name"] = ""
    assert "name: This field cannot be blank" in refusal(zipped(exported, data))
    assert "Send the whole zip" in refusal(exported["conference.json"])
    assert "cut short" in refusal(zipped(exported)[:-100])
    assert "not an export" in refusal(zipped({"scores.csv": "paper,score"}))
    assert "2.pdf is not the file" in refusal(zipped(exported | {"pdfs/2.pdf": b"%PDF-"}))
    del exported["pdfs/2.pdf"]
    assert "c.zip: pdfs/2.pdf is missing" in refusal(zipped(exported))
    assert (Conference.objects.count(), stored(settings)) == (1, before)


def test_a_subreviewer_who_once_declined_is_still_asked_after_a_move(world):
    def ask():
        subreviews.request(world.ada.member, own := world.review("6", world.ada), email=zoe.email)
        return subreviews.approve(chair, own).member

    chair, zoe = world.chair.member, Person("zoe")
    invitations.answer(zoe.user, ask(), accept=False)
    ask()
    file = SimpleUploadedFile("c.json", b"".join(transfer.export(chair, with_pdfs=False)))
    copy = transfer.restore(world.chair.user, file, "copy").conference
    assert (copy.members.get(email=zoe.email).subreviewing, breaches(copy)) == (
        "invited",
        [],
    )


@pytest.mark.parametrize("too_large", ["the zip", "its tables", "the tables alone"])
def test_only_the_operator_imports_over_the_limit(world, exported, monkeypatch, too_large):
    content = zipped(exported)
    if too_large == "its tables":
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, member in exported.items():
                archive.writestr(name, member)
        content = packed.getvalue()
    elif too_large == "the tables alone":
        content = body_of(world.chair.rest("get", "export/")).encode()
    monkeypatch.setattr(limits, "MOST_BYTES", len(content) - (too_large != "its tables"))
    file = SimpleUploadedFile("c", content)
    with pytest.raises(InputError, match="import-conference"):
        transfer.restore(world.chair.user, file, "copy")
    assert transfer.restore(world.chair.user, file, "copy", any_size=True).is_chair


def test_an_export_of_four_times_the_papers_takes_the_same_memory(world):
    def peak(papers):
        world.upload("paper,referee,score\n" + "".join(f"p{n},r{n},5\n" for n in range(papers)))
        tracemalloc.start()
        try:
            assert sum(map(len, transfer.export(world.chair.member, with_pdfs=False))) > papers
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    small = peak(1000)
    assert peak(4000) < 1.25 * small


@settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(draw=st.data())
def test_a_damaged_export_is_refused_whole_or_else_works(world, exported, draw):
    data = tables_of(exported)
    table = data[draw.draw(st.sampled_from(sorted(data.keys() - {"format", "version"})))]
    row = draw.draw(st.sampled_from(table)) if isinstance(table, list) else table
    junk = st.sampled_from([None, "", "x", -1, 2, 10**30, 1.5, True, [], [1], {}, {"a": "b"}])
    row[draw.draw(st.sampled_from(sorted(row)))] = draw.draw(junk)
    count = Conference.objects.count()
    response = restore(world, zipped(exported, data), slug=f"copy{count}")
    assert (response.status_code, Conference.objects.count()) in [(201, count + 1), (400, count)]
    if response.status_code == 201:
        world.chair.api.get(f"/api/v1/conferences/copy{count}/ranking/?wait=5")
        for page in ("ranking", "log", "decisions", "settings"):
            assert world.chair.browser.get(f"/c/copy{count}/{page}/").status_code < 500


def test_the_words_of_a_removed_member_are_exported_too(world):
    world.cochair.rest("put", "documents/1/meta-review/", {"text": "Parting words"})
    world.chair.rest("delete", f"members/{world.cochair.member.pk}/")
    assert "Parting words" in body_of(world.chair.rest("get", "export/"))


def test_an_export_without_its_conflicts_is_refused(world, exported):
    data = tables_of(exported)
    del data["conflicts"]
    response = restore(world, zipped(exported, data))
    assert response.status_code == 400
    assert "damaged: it has no table" in response.json()["detail"]
    assert "conflicts" in response.json()["detail"]
    assert not Conference.objects.filter(slug="copy").exists()


@pytest.fixture
def killed(world, exported):
    """An import that has written every row, and died before it could open or tidy up."""
    with (
        patch.object(operations, "carry_out_first", side_effect=KeyboardInterrupt),
        patch.object(staging, "discard"),
        pytest.raises(KeyboardInterrupt),
    ):
        transfer.restore(world.chair.user, SimpleUploadedFile("c.zip", zipped(exported)), "copy")
    return moving_in.unopened().get()


def row_counts():
    ours = (each.model for each in registry.registered() if each.model not in (Job, Attempt))
    return {model: model.objects.count() for model in ours}


def test_nobody_reaches_a_conference_that_has_not_opened(world, killed):
    assert killed.documents.count() == 7
    assert {*Participant.__subclasses__()} == {Author, Member}, "Opening must give each its person"
    for person in (world.chair, world.ada, world.ann):
        people.prove(person.user, person.email)
        assert killed not in policy.known_conferences(person.user)
        assert not policy.past_and_present_places(person.user).filter(conference=killed)
        assert person.browser.get(f"/c/{killed.slug}/").status_code == 404
    assert killed not in policy.public_conferences()
    assert not policy.awaited_members().filter(conference=killed, email=world.ada.email)
    erasure.delete_account(world.ann.user, world.ann.email)
    assert not Author.objects.filter(submission__conference=killed, has_left=True)


def test_a_killed_import_is_swept_away_and_does_not_hold_its_name(
    world, exported, settings, request, django_capture_on_commit_callbacks
):
    before = row_counts(), stored(settings)
    killed = request.getfixturevalue("killed")
    staging.sweep()
    assert moving_in.unopened().exists(), "it may still be running"
    moving_in.unopened().update(created_at=killed.created_at - timedelta(days=2))
    Conference.objects.filter(slug="conf").update(created_at=killed.created_at - timedelta(days=2))
    with django_capture_on_commit_callbacks(execute=True):
        staging.sweep()
    assert (row_counts(), stored(settings)) == before
    assert restore(world, zipped(exported)).status_code == 201


@pytest.mark.parametrize(
    ("meanwhile", "refusal"),
    [
        (lambda: Conference.objects.filter(slug="conf").update(slug="copy"), "is taken"),
        (lambda: moving_in.abandon(moving_in.unopened().get().pk), "was given up"),
    ],
)
def test_an_import_that_cannot_open_leaves_nothing(world, exported, meanwhile, refusal):
    before = row_counts()
    with patch.object(locks, "note_growth", meanwhile):
        assert refusal in restore(world, zipped(exported)).json()["detail"]
    assert row_counts() == before


def test_an_import_that_dies_once_open_is_finished_and_lets_nobody_in_early(world, exported):
    data = tables_of(exported)
    data["authors"].append(data["authors"][0] | {"email": world.ada.email})  # with no conflict
    with dying_once_begun():
        restore(world, zipped(exported, data))
    copy = Conference.objects.get(slug="copy")
    ada = copy.members.filter(identifier=world.ada.email)
    while Step.objects.exists():
        assert not ada.accepted().filter(conflicts=None)
        steps.take_next(copy)
    assert ada.accepted().filter(conflicts__isnull=False).exists()
    assert policy.own_submissions(world.ann.user).filter(conference=copy).exists()
    assert breaches(copy) == []


def test_an_import_writes_a_table_in_many_transactions(world):
    world.upload("paper,referee,score\n" + "".join(f"p{n},r,5\n" for n in range(60)))
    export = body_of(world.chair.rest("get", "export/")).encode()
    with in_steps_of_one(), statements_sent() as sent:
        assert restore(world, export).status_code == 201
    assert sum(sql.startswith('INSERT INTO "conference_document"') for sql in sent) == 4


def test_the_worker_imports_a_large_file_and_the_request_answers_for_it(
    world, exported, monkeypatch, settings, django_capture_on_commit_callbacks
):
    def answer(**more):
        with django_capture_on_commit_callbacks(execute=True):
            return restore(world, zipped(exported), **more)

    at_once = answer(slug="").json()
    monkeypatch.setattr(handing_over, "INLINE_BYTES", 0)
    with patch.object(handing_over, "LONGEST_QUEUE_SECONDS", -1):
        assert "worker is busy or stopped" in answer().json()["detail"]
    monkeypatch.setattr(handing_over, "sleep", lambda seconds: run_jobs(Job.Lane.LONG))
    assert answer(slug="").json() == at_once
    assert (answer().json()["slug"], Conference.objects.count()) == ("copy", 2)
    assert not list(settings.MEDIA_ROOT.glob("exports/*"))
