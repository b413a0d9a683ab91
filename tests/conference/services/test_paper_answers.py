"""The chair's own fields on the submission form."""

import csv
import io
import json
import zipfile

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile

from conference.models import Conference, PaperFile, Upload
from conference.services import imports, tracks
from scoring.reads.invariants import breaches
from tests.support.pages import basis_of, opened
from tests.support.world import body_of, csv_file, files_in, pdf_file, run_jobs, url

LEVELS = ["Easy", "Hard"]


def file(name="lovelace-code.zip", content=b"PK the code"):
    return SimpleUploadedFile(name, content)


def fields_for(person, name="7"):
    return person.rest("get", f"documents/{name}/").json()["fields"]


def change(world, key, **settings):
    return world.chair.rest("patch", f"submission-fields/{key}/", settings)


def revise(world, **fields):
    return world.ann.rest("patch", "submissions/7/", {"fields": fields})


def test_each_kind_takes_its_answers_and_names_what_is_wrong_with_others(calling):
    cases = {
        "line": ({"word_limit": 2}, " two\n words ", "two words", "one two three"),
        "text": ({"word_limit": 3}, "a\r\nb c", "a\nb c", 7),
        "choice": ({"choices": LEVELS}, "hard", "Hard", "Medium"),
        "choices": ({"choices": LEVELS}, ["Hard", "Easy"], LEVELS, ["Easy", "No"]),
        "checkbox": ({}, True, True, "perhaps"),
        "number": ({}, 0, 0, "1e99"),
        "link": ({}, "https://example.org/a", "https://example.org/a", "javascript:alert(1)"),
    }
    for kind, (settings, *_) in cases.items():
        calling.add_field(kind, kind, **settings)
    sent = calling.ann.submit(fields={kind: given for kind, (_, given, *_) in cases.items()})

    stored = {kind: value for kind, (_, _, value, _) in cases.items()}
    assert sent["fields"] == stored == fields_for(calling.chair)
    for kind, (*_, wrong) in cases.items():
        refused = revise(calling, **{kind: wrong}).json()
        assert list(refused["fields"]) == [f"fields.{kind}"]
        assert kind.title() in refused["detail"]
    assert "no field “nope”" in revise(calling, nope=1).json()["detail"]
    assert len(calling.ann.sees()["versions"]) == 1


def test_a_required_answer_is_needed_to_submit_but_not_for_a_draft(calling):
    calling.add_field("rules", "checkbox", required=True)
    draft = calling.ann.submit(draft=True, fields={"rules": False})["document"]

    def submit(**fields):
        return calling.ann.rest(
            "patch", f"submissions/{draft}/", {"draft": False, "fields": fields}
        )

    assert submit().json()["detail"] == "“Rules” must be ticked."
    assert submit(rules=True).json()["state"] == "submitted"


def test_referees_read_no_field_for_chairs_and_none_that_could_name_the_authors(calling):
    calling.add_field("ethics")
    calling.add_field("notes", audience="chairs")
    calling.add_field("funding", names_authors=True)
    calling.add_field("bio", each_author=True)
    given = {"ethics": "E", "notes": "N", "funding": "F", "bio": {calling.ann.email: "B"}}
    calling.ann.submit(fields=given)
    calling.assign("7", calling.ada)

    assert fields_for(calling.chair) == given
    assert fields_for(calling.ada) == {"ethics": "E"}
    assert [calling.found(q, calling.ada) for q in ("ethics:e", "notes:n", "bio:any")] == [
        ["7"],
        [],
        [],
    ]
    assert calling.found("notes:none", calling.ada) == []
    assert "7" in calling.found("-notes:n", calling.ada)
    assert calling.found("ethics:e", calling.bob) == []
    calling.configure(double_blind=False)
    assert fields_for(calling.ada).keys() == {"ethics", "funding", "bio"}


def test_a_file_is_a_download_that_referees_get_under_a_neutral_name(calling):
    calling.add_field("code", "file", file_types=["zip", ".TAR.GZ"], file_megabytes=1)
    calling.add_field("letter", "file", audience="chairs")
    parts = {"fields.code": file("lovelace.tar.gz"), "fields.letter": pdf_file()}
    own = calling.ann.submit(**parts)["fields"]
    calling.assign("7", calling.ada)

    assert own["code"]["name"] == "lovelace.tar.gz"
    assert fields_for(calling.ada) == {"code": own["code"] | {"name": "conf-7-code.tar.gz"}}
    got = calling.ada.rest("get", f"files/{own['code']['id']}/")
    assert got.getvalue() == b"PK the code"
    assert got["Content-Disposition"] == 'attachment; filename="conf-7-code.tar.gz"'
    assert got["Content-Type"] == "application/octet-stream"
    assert files_in(calling.ada.rest("get", "documents.zip")) == {
        "conf-7-code.tar.gz": b"PK the code"
    }
    assert "lovelace" not in body_of(calling.ada.page("paper", "7"))
    for person, key in ((calling.ada, "letter"), (calling.bob, "code"), (calling.ben, "code")):
        assert person.rest("get", f"files/{own[key]['id']}/").status_code == 404

    for wrong, cause in ((file("a.html"), "must end in"), (file(content=b"x" * 2**20), "1 MB")):
        assert (
            cause
            in calling.ann.rest("patch", "submissions/7/", {"fields.code": wrong}).json()["detail"]
        )
    calling.ann.rest("patch", "submissions/7/", {"fields.code": file(content=b"Second")})
    assert calling.ada.rest("get", f"files/{own['code']['id']}/").status_code == 404
    assert calling.chair.rest("get", f"files/{own['code']['id']}/").getvalue() == b"PK the code"
    assert PaperFile.objects.count() == 3


def test_a_field_is_asked_only_in_its_track_or_with_its_answer(calling):
    for name in ("Theory", "Practice"):
        tracks.save(calling.chair.member, name=name)
    calling.add_field("people", "checkbox")
    calling.add_field("approval", required=True, if_field="people")
    calling.add_field("proofs", "link", required=True, track="Theory")
    calling.ann.submit(track="Practice")

    assert "only in the track “Theory”" in revise(calling, proofs="https://a.example").text
    assert "“Approval” needs an answer" in revise(calling, people=True).text
    assert revise(calling, people=True, approval="Yes").status_code == 200
    assert revise(calling, people=False).json()["fields"] == {}
    assert "Proofs" in calling.ann.rest("patch", "submissions/7/", {"track": "Theory"}).text
    assert "depends on this field" in change(calling, "people", retired=True).text
    assert (
        "its own readers"
        in change(
            calling,
            "approval",
            if_field=calling.add_field("secret", "checkbox", audience="chairs").key,
        ).text
    )


def test_changing_the_form_loses_no_answer_and_shows_who_lacks_one(calling):
    calling.add_field("level", "choice", choices=LEVELS)
    calling.add_field("pitch")
    calling.add_field("extra")
    given = {"level": "Hard", "pitch": "three short words", "extra": "Kept"}
    calling.ann.submit(fields=given)
    calling.ben.submit(fields={"level": "Easy"})

    change(calling, "level", choices=["Easy", "Medium"], label="Difficulty")
    change(calling, "extra", if_field="level", if_answer="Medium")
    assert change(calling, "pitch", word_limit=2, required=True).json()["lacking"] == 7
    assert calling.found("lacks:pitch 7-8") == calling.found("lacks:any 7-8") == ["8"]
    assert "7 papers lack “Pitch”" in body_of(calling.chair.page("submission-fields"))
    assert calling.ben.sees("8")["warnings"][-1] == "The form has changed: “Pitch” needs an answer."
    assert revise(calling, **given).json()["fields"] == given

    change(calling, "level", renamed_choices={"Easy": "Gentle"})
    change(calling, "pitch", retired=True)
    assert fields_for(calling.chair, "8") == {"level": "Gentle"}
    assert calling.found("level:gentle") == calling.found("level:easy") == ["8"]
    assert (fields_for(calling.chair), calling.found("lacks:any")) == (given, [])


def test_an_answer_given_for_chairs_never_reaches_referees(calling):
    calling.add_field("notes", audience="chairs")
    calling.add_field("funding", names_authors=True)
    calling.add_field("ethics")
    calling.add_field("unanswered", audience="chairs")
    calling.ann.submit(draft=True, fields={"notes": "N", "funding": "F", "ethics": "E"})

    assert "in confidence" in change(calling, "notes", audience="committee").text
    assert "in confidence" in change(calling, "funding", names_authors=False).text
    assert change(calling, "unanswered", audience="committee").status_code == 200
    for audience in ("chairs", "committee"):  # a slip can be put right
        assert change(calling, "ethics", audience=audience).status_code == 200


def test_each_version_keeps_its_answers_and_an_authors_follow_them(calling):
    calling.add_field("bio", each_author=True, required=True)
    ann, ben = calling.ann.entry, calling.ben.entry

    def send(authors, **bios):
        return calling.ann.rest(
            "patch", "submissions/7/", {"authors": authors, "fields": {"bio": bios}}
        )

    calling.ann.submit(fields={"bio": {ann["email"]: "Hers"}})
    assert "needs an answer for Ben Person" in send([ann, ben]).text
    send([ann, ben], **{"Ben Person": "His"})
    moved = send([ben | {"email": "ben@elsewhere.example"}, ann]).json()
    assert moved["fields"]["bio"] == {"ben@elsewhere.example": "His", ann["email"]: "Hers"}
    versions = [each["fields"]["bio"] for each in send([ann]).json()["versions"]]
    assert list(map(len, versions)) == [1, 2, 2, 1]
    assert breaches(calling.conference) == []


def test_the_pdf_and_the_abstract_can_be_required_or_off(calling):
    def refusal(**given):
        return calling.ann.rest("post", "submissions/", {"title": "T"} | given).json()["detail"]

    calling.configure(abstract_need="required", pdf_need="required")
    assert (refusal(), refusal(abstract="A")) == ("Give the paper an abstract.", "Choose the PDF.")
    calling.configure(abstract_need="off", pdf_need="off")
    assert refusal(abstract="A") == "No abstract is asked for."
    assert refusal(file=pdf_file()) == "No PDF is asked for."
    assert calling.ann.submit()["warnings"] == []
    assert not {"abstract", "file"} & calling.ann.page("submit").context["form"].fields.keys()


def test_fields_are_searched_shown_as_columns_and_used_in_mail(calling, mailing):
    calling.add_field("level", "choice", choices=LEVELS)
    calling.add_field("run-time", "number")
    calling.add_field("demo", "checkbox")
    calling.ann.submit(fields={"level": "Hard", "run-time": 45, "demo": True})
    calling.ben.submit(fields={"level": "Easy", "run-time": 10})

    for query in ("level:hard", "run-time:>20", "demo:yes", "has:demo", "level:any -demo:no"):
        assert calling.found(query) == ["7"], query
    asked = {"q": "7-8", "show": ["field:level", "field:demo"], "sort": "field:level"}
    table = body_of(calling.chair.browser.get(url("papers"), asked | {"format": "csv"}))
    assert [row[2:] for row in csv.reader(io.StringIO(table))] == [
        ["Level", "Demo"],
        ["Easy", ""],
        ["Hard", "yes"],
    ]
    assert "Hard" in body_of(calling.chair.page("papers", **asked))

    letter = {
        "kind": "authors",
        "q": "7",
        "subject": "S",
        "body": "{field:level}, {field:run-time}",
    }
    assert calling.chair.rest("post", "mail/", letter | {"body": "{field:nope}"}).status_code == 400
    calling.chair.rest("post", "mail/", letter)
    run_jobs()
    assert [each.body for each in mail.outbox if each.subject == "S"] == ["Hard, 45"]


def test_a_key_is_never_one_that_the_search_needs(calling):
    def add(**given):
        return calling.chair.rest("post", "submission-fields/", {"kind": "line"} | given)

    assert [add(label=label).json()["key"] for label in ("Track", "Größe (cm)", "5")] == [
        "track_2",
        "groe_cm",
        "own",
    ]
    assert {add(label="L", key=key).status_code for key in ("score", "Level", "own", "a b")} == {
        400
    }


def test_answers_and_their_files_move_with_an_export(calling):
    calling.add_field("level", "choice", choices=LEVELS)
    calling.add_field("photo", "file", file_types=["jpg"], each_author=True)
    parts = {"fields.level": "Hard", f"fields.photo.{calling.ann.email}": file("me.JPEG", b"Me")}
    calling.ann.submit(**parts)
    for form, keys in (("zip", {"level", "photo"}), ("json", {"level"})):
        export = calling.chair.rest("get", "export/", {"format": form}).getvalue()
        sent = {"file": SimpleUploadedFile(f"c.{form}", export), "slug": form}
        assert calling.chair.api.post("/api/v1/restorations/", sent).status_code == 201
        copy = calling.chair.api.get(f"/api/v1/conferences/{form}/documents/7/").json()["fields"]
        assert (copy.keys(), breaches(Conference.objects.get(slug=form))) == (keys, [])
    got = files_in(calling.chair.api.get("/api/v1/conferences/zip/documents.zip?all=true"))
    assert got == {"zip-7-photo-1.jpeg": b"Me"}


def test_two_authors_on_the_page_keep_each_others_answers(calling):
    calling.add_field("level", "choice", choices=LEVELS)
    calling.add_field("pitch")
    calling.ann.submit(authors=[calling.ann.entry, calling.ben.entry])

    def page_of(person):
        form = person.page("edit-submission", "7").context["form"]
        people = {
            f"authors-{part}": [getattr(row.person, part) for row in form.rows]
            for part in ("name", "email", "affiliation")
        }
        shown = people | {"title": "On engines", "version": 1, "basis": basis_of(form)}
        return lambda **given: person.post("edit-submission", "7", **shown | given)

    hers, his = page_of(calling.ann), page_of(calling.ben)
    hers(**{"fields.level": "Hard"})
    his(**{"fields.pitch": "His"})
    assert fields_for(calling.chair) == {"level": "Hard", "pitch": "His"}


def test_a_chair_edits_answers_on_a_paper_that_has_no_authors(calling):
    calling.add_field("level", "choice", choices=LEVELS, required=True)
    opened(calling.chair, "edit-paper", "1")(**{"fields.level": "Easy", "file": None})
    assert fields_for(calling.ada, "1") == {"level": "Easy"}
    etag = calling.chair.rest("get", "documents/1/")["ETag"]
    calling.cochair.rest("patch", "documents/1/", {"fields": {"level": None}})
    stale = calling.chair.rest("patch", "documents/1/", {"title": "T"}, headers={"If-Match": etag})
    assert (stale.status_code, fields_for(calling.ada, "1")) == (412, {})


@pytest.fixture
def table(calling):
    calling.add_field("level", "choices", choices=LEVELS, label="For whom?")
    calling.add_field("bio", each_author=True)
    calling.add_field("data", "file", file_types=["csv", "zip"])
    calling.chair.rest("patch", "documents/1/", {"fields": {"level": ["Easy"]}})
    return (
        "paper,title,authors,For whom?,bio,Data\n"
        "1,,,hard,,\n"
        "9,Nine,A <a@example.org>; Bo Bow,Hard; Easy,"
        '"a@example.org: Hers: all\nof it\nBo Bow: His",rows.csv\n'
    )


def test_fields_are_uploaded_in_bulk_and_undone(calling, table):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("papers.csv", table)
        archive.writestr("data/rows.csv", "x,y\n1,2\n")
    sent = calling.chair.rest(
        "post", "paper-uploads/", {"files": [file("all.zip", packed.getvalue())]}
    )

    assert sent.json()["ignored_columns"] == []
    nine = fields_for(calling.chair, "9")
    assert calling.chair.rest("get", f"files/{nine.pop('data')['id']}/").getvalue() == b"x,y\n1,2\n"
    assert nine == {"level": LEVELS, "bio": {"a@example.org": "Hers: all\nof it", "Bo Bow": "His"}}
    assert fields_for(calling.chair, "1") == {"level": ["Hard"]}
    assert breaches(calling.conference) == []
    imports.undo(calling.chair.member, Upload.objects.get())
    assert (fields_for(calling.chair, "1"), calling.found("9")) == ({"level": ["Easy"]}, [])


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("Hard; Easy", "Hard; Medium", "row 3: “For whom?” takes one of"),
        ("a@example.org: Hers", "Hers", "row 3: “Bio” is about each author"),
        ("rows.csv", "other.csv", "row 3: “other.csv” is not among the files"),
    ],
)
def test_a_wrong_cell_names_its_row_and_changes_nothing(calling, table, right, wrong, cause):
    files = [csv_file(table.replace(right, wrong), "papers.csv"), file("rows.csv", b"x,y\n1,2\n")]
    assert cause in calling.chair.rest("post", "paper-uploads/", {"files": files}).json()["detail"]
    assert fields_for(calling.chair, "1") == {"level": ["Easy"]}


def test_the_review_form_takes_a_choice_by_the_same_rules(world):
    given = {"kind": "choice", "label": "Format", "choices": ["Oral", "Poster"]}
    assert world.chair.rest("post", "form/questions/", given).status_code == 201

    def answer(value):
        return world.ada.rest(
            "put", "documents/6/review/", {"score": 5, "texts": {"Format": value}}
        )

    assert "takes one of “Oral” and “Poster”" in answer("Demo").text
    assert answer("poster").json()["texts"] == {"Format": "Poster"}
    assert "One of: Oral, Poster." in body_of(world.ada.rest("get", "offline-forms/"))
    assert json.loads(world.chair.rest("get", "submission-fields/").text)["results"] == []


@pytest.mark.parametrize("hidden_anyway", [{"each_author": True}, {"stage": "final"}])
def test_an_answer_for_chairs_cannot_be_made_fit_for_the_public_list(calling, hidden_anyway):
    calling.add_field("phone", audience="chairs", **hidden_anyway)
    answer = {calling.ann.email: "555"} if "each_author" in hidden_anyway else "555"
    byline = f"Ann <{calling.ann.email}>"
    given = calling.chair.rest(
        "patch", "documents/1/", {"authors": byline, "fields": {"phone": answer}}
    )
    assert given.status_code == 200, given.content
    assert "in confidence" in body_of(change(calling, "phone", audience="committee"))


@pytest.mark.parametrize(
    "wish",
    [{"renamed_choices": {"Easy": "Hard"}}, {"choices": ["Easy", "Harder", "Hard"]}],
)
def test_a_choice_cannot_take_the_former_name_of_another(calling, wish):
    calling.add_field("level", "choice", choices=LEVELS)
    calling.ann.submit(fields={"level": "Hard"})
    change(calling, "level", renamed_choices={"Hard": "Harder"})
    assert "now mean “Harder”" in change(calling, "level", **wish).json()["detail"]
    assert change(calling, "level", renamed_choices={"Harder": "Hard"}).status_code == 200
    assert fields_for(calling.chair) == {"level": "Hard"}


def test_on_the_page_a_file_is_taken_away_but_not_one_that_came_since_it_was_opened(calling):
    def save(basis, **more):
        usual = {"title": "On engines", "authors-name": "Ann", "authors-email": calling.ann.email}
        return calling.ann.post("edit-submission", "7", basis=basis, **usual, **more)

    def opened_now():
        return json.dumps(calling.ann.page("edit-submission", "7").context["form"].setting)

    calling.add_field("code", "file")
    calling.ann.submit()
    stale = opened_now()
    save(stale, **{"fields.code": file()})
    assert "Another file was sent" in body_of(save(stale, **{"fields.code": file("other.zip")}))
    assert "code" in fields_for(calling.chair)
    save(opened_now(), **{"fields.code-clear": "on"})
    assert fields_for(calling.chair) == {}


def test_an_author_whose_name_is_completed_keeps_their_answer_and_a_new_one_gets_none(calling):
    calling.add_field("bio", each_author=True)
    people = [calling.ann.entry, {"name": "Noa"}, {"name": "Old"}]
    calling.ann.submit(authors=people, fields={"bio": {"Noa": "Hers", "Old": "His"}})
    people[1:] = [{"name": "Noa Smith"}, {"name": "New"}]
    calling.ann.rest("patch", "submissions/7/", {"authors": people})
    assert fields_for(calling.chair) == {"bio": {"Noa Smith": "Hers"}}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            'title,authors,bio\nT,A <a@example.org>,"a@example.org: Hers\nb@example.org: His"',
            "no author",
        ),
        ("title,Number\nNew talk,3", "“field:number”"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(calling, table, cause):
    calling.add_field("bio", each_author=True)
    calling.add_field("number", "number")
    before = calling.snapshot()
    sent = calling.chair.rest("post", "paper-uploads/", {"files": [csv_file(table)]})
    assert (sent.status_code, calling.snapshot()) == (400, before)
    assert cause in sent.json()["detail"]


def test_a_number_keeps_its_digits_and_a_huge_one_is_no_choice(calling):
    calling.add_field("level", "choice", choices=LEVELS)
    calling.add_field("budget", "number")
    calling.ann.submit(fields={"budget": 1234567.891234})
    assert "1234567.891234" in body_of(calling.chair.page("paper", "7"))
    huge = calling.ann.rest("patch", "submissions/7/", {"fields": {"level": 10**400}})
    assert huge.status_code == 400
