"""Every text has the limit that docs/running.md gives, on every way in."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from conference.models import Conference, Document, Member, Question, Review, Version
from conference.services import offline, questions, reviews
from fairchair.core.errors import InputError
from tests.support.world import body_of, csv_file, url

OWN = "documents/6/review/"
LONG = "x" * 100_001
# Who sends it, how and where, the field, its limit, and what else the route needs.
OVER_REST = [
    ("ada", "put", OWN, "text", 100_000, {"score": 5}),
    ("ada", "put", OWN, "confidential", 100_000, {"draft": True}),
    ("ada", "post", "documents/6/decline/", "reason", 5_000, {}),
    ("ada", "post", "documents/1/comments/", "text", 50_000, {}),
    ("ada", "patch", "profile/", "collaborators", 50_000, {}),
    ("chair", "put", "documents/1/meta-review/", "text", 50_000, {}),
    ("chair", "put", "documents/1/decision/", "reason", 5_000, {"decision": "accept"}),
    ("chair", "post", "documents/", "title", 500, {"document": "9"}),
    ("chair", "patch", "documents/1/", "title", 500, {}),
    ("chair", "patch", "documents/1/", "abstract", 20_000, {}),
    ("chair", "patch", "documents/1/", "authors", 100_000, {}),
    ("chair", "patch", "", "call", 100_000, {}),
    ("chair", "put", "mail/templates/message/", "body", 50_000, {"subject": "News"}),
    ("ann", "post", "submissions/", "title", 500, {}),
    ("ann", "post", "submissions/", "abstract", 20_000, {"title": "On engines"}),
]
ON_PAGES = [
    ("ada", ["review", "6"], "text", 100_000, {"version": 0, "score": "5"}),
    ("ada", ["comment", "1"], "text", 50_000, {}),
    ("ada", ["profile"], "collaborators", 50_000, {}),
    ("chair", ["meta-review", "1"], "text", 50_000, {"version": 0}),
    ("chair", ["add-paper"], "title", 500, {}),
    ("chair", ["edit-paper", "1"], "abstract", 20_000, {}),
    ("chair", ["call-settings"], "call", 100_000, {"file_megabytes": 9, "response_words": 9}),
    ("chair", ["mail-template", "message"], "body", 50_000, {"subject": "News"}),
    ("chair", ["compose", "message"], "body", 50_000, {"subject": "News", "audience": "due"}),
    ("chair", ["decide"], "reason", 5_000, {"decision": "accept", "documents": "1", "confirm": 1}),
]


@pytest.mark.parametrize(("who", "method", "path", "name", "most", "more"), OVER_REST)
def test_rest_takes_a_text_up_to_its_limit(calling, who, method, path, name, most, more):
    send = getattr(calling, who).rest
    refused = send(method, path, more | {name: "é" * (most + 1)})
    assert f"the limit is {most:,}." in refused.json()["fields"][name][0]
    assert send(method, path, more | {name: "é" * most}).status_code < 300


@pytest.mark.parametrize(("who", "route", "name", "most", "more"), ON_PAGES)
def test_a_page_refuses_beside_the_field_and_keeps_the_text(world, who, route, name, most, more):
    typed = "x" * (most + 1)
    page = getattr(world, who).post(*route, **more | {name: typed})
    assert f"the limit is {most:,}." in page.context["form"].errors[name][0]
    assertContains(page, typed)


def test_a_reason_to_leave_a_review_out_has_a_limit(world):
    with pytest.raises(InputError, match="the limit is 5,000"):
        reviews.leave_out(world.chair.member, world.review("1", world.ada), "x" * 5_001)


def test_a_response_has_a_limit_however_many_words_are_allowed(reviewed):
    reviewed.configure(response_words=100_000)
    reviewed.release(kind="reviews", documents=["7"])
    refused = reviewed.ann.rest("put", "submissions/7/response/", {"text": "x" * 200_001})
    assert "the limit is 200,000" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({"topics": ["x" * 201]}, "200"),
        ({"topics": list(map(str, range(1_001)))}, "1,000"),
        ({"call": LONG}, "100,000"),
        ({"scale": f"poor, {LONG}"}, "20,000"),
        ({"ranking_options": {"criterion": LONG}}, "20,000"),
    ],
)
def test_settings_have_limits_from_the_start(world, settings, limit):
    changed = world.chair.rest("patch", "", settings)
    new = {"slug": "new", "name": "New"} | settings
    made = world.chair.api.post("/api/v1/conferences/", new, format="json")
    for response in (changed, made):
        assert f"the limit is {limit}." in response.json()["detail"]


def test_repeating_a_topic_gains_nothing(calling):
    assert calling.ada.rest("patch", "profile/", {"topics": ["Looms"] * 1_001}).status_code == 400


def test_the_form_has_room_for_200_added_fields(world):
    conference = world.conference
    Question.objects.bulk_create(Question(conference=conference, key=n) for n in range(199))
    questions.add(world.chair.member, kind="text", label="The last")
    with pytest.raises(InputError, match="the limit is 200"):
        questions.add(world.chair.member, kind="text", label="One more")


def test_an_answer_to_a_question_has_the_limit_too(world):
    questions.add(world.chair.member, kind="text", label="Ethics")
    refused = world.ada.rest("put", OWN, {"draft": True, "texts": {"Ethics": LONG}})
    assert refused.json()["detail"] == "“Ethics” has 100,001 characters; the limit is 100,000."


def test_an_autosave_keeps_the_other_fields_and_says_which_it_did_not(world):
    sent = {"version": 0, "text": LONG, "confidential": "Kept"}
    answer = world.ada.browser.post(url("autosave", "6"), sent).json()
    assert answer["refused"] == {"text": "“Review” has 100,001 characters; the limit is 100,000."}
    draft = world.review("6", world.ada).draft
    assert (draft["text"], draft["confidential"]) == ("", "Kept")


def test_the_offline_form_names_the_paper_and_the_field(world):
    filled = offline.download(world.ada.member).replace("Words-ada-2", LONG)
    with pytest.raises(InputError, match="Paper “2”: “Review” has 100,001 characters"):
        offline.upload(world.ada.member, csv_file(filled, "forms.txt"))


def test_papers_in_bulk_name_the_row(world):
    table = csv_file(f"paper,title\n8,Short\n9,{'x' * 501}\n")
    detail = world.chair.rest("post", "paper-uploads/", {"files": [table]}).json()["detail"]
    assert "row 3: The title has 501 characters" in detail
    assert world.conference.documents.count() == 6


def test_a_score_file_keeps_its_scores_and_says_what_it_cut(world):
    upload = world.upload(
        f"paper,title,referee,score,comments for authors\n9,{'x' * 501},dee,5,{LONG}\n"
    )
    review = Review.objects.get(document__identifier="9")
    assert (review.score, len(review.text), len(review.document.title)) == (5, 100_000, 500)
    assert "That shortens 1 paper: “9”." in " ".join(upload.summary["notes"])


@pytest.fixture
def older(reviewed):
    """With texts that were stored before there were limits."""
    Conference.objects.update(call=LONG, topics=[LONG, *map(str, range(1_001))])
    Document.objects.update(title=LONG, abstract=LONG)
    Version.objects.update(title=LONG, abstract=LONG)
    Member.objects.update(collaborators=LONG)
    Review.objects.submitted().update(text=LONG)
    Review.objects.filter(document__identifier="6").update(draft={"text": LONG})
    return reviewed


def test_a_stored_text_does_not_block_the_other_fields(older):
    topics, paper = older.conference.topics, {"title": LONG, "abstract": LONG}
    answers = [
        older.ada.rest("put", OWN, {"score": 5}),
        older.ada.rest("put", "documents/1/review/", {"score": 2, "text": LONG}),
        older.ada.rest("patch", "profile/", {"institution": "Here", "collaborators": LONG}),
        older.chair.rest("patch", "", {"accept": 3, "call": LONG, "topics": topics}),
        older.chair.rest("patch", "documents/1/", paper | {"authors": "Dee"}),
        older.ann.rest("patch", "submissions/7/", paper | {"topics": ["1"]}),
    ]
    assert [answer.status_code for answer in answers] == [200] * 6
    older.ada.post("review", "2", version=1, score="3", text=LONG)
    assert older.review("2", older.ada).score == 3


def test_a_stored_text_cannot_grow(older):
    assert older.ada.rest("put", OWN, {"score": 5, "text": LONG + "x"}).status_code == 400


def test_an_export_keeps_its_long_texts(older, monkeypatch):
    monkeypatch.setattr("fairchair.site.transfer.handing_over.INLINE_BYTES", float("inf"))
    file = SimpleUploadedFile("c.json", older.chair.rest("get", "export/").getvalue())
    older.chair.api.post("/api/v1/restorations/", {"file": file, "slug": "copy"})
    copy = Conference.objects.get(slug="copy")
    assert (copy.call, copy.documents.first().title) == (LONG, LONG)
    assert LONG in body_of(older.chair.page("paper", "1"))
