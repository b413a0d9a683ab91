"""No audience widens over answers that were given under a narrower one."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from conference.models import AuditEntry, Conference, Review, SentReview
from conference.services import presets, questions, reviews
from fairchair.core.errors import InputError

FILE = "paper,referee,score,Clarity\n1,dee,5,4\n2,dee,6,3\n"


@pytest.fixture
def blank(world):
    """The conference before anyone has answered."""
    SentReview.objects.all().delete()
    Review.objects.update(**Review().answers, state="assigned", submitted_at=None)
    return world


class Field:
    """A field that is for the committee, with an answer to it, and no answer."""

    def __init__(self, world, kind):
        self.world = world
        if kind in ("score", "expertise"):
            self.path, self.option = "", f"{kind}_audience"
            self.given, self.blank = {kind: 4}, {kind: None}
        else:
            made = questions.add(world.chair.member, kind=kind, label="Ethics")
            self.path, self.option = f"form/questions/{made.pk}/", "audience"
            given, blank = ("A worry", "") if kind == "text" else (4, None)
            self.given, self.blank = ({made.store: {"Ethics": v}} for v in (given, blank))
        self.show_to("committee")

    def show_to(self, audience, **more):
        return self.world.chair.rest("patch", self.path, {self.option: audience, **more})

    def answer(self, paper="6", **more):
        sent = {"score": 5} | self.given | more
        assert self.world.ada.rest("put", f"documents/{paper}/review/", sent).status_code == 200


@pytest.fixture(params=["score", "expertise", "criterion", "text"])
def field(blank, request):
    return Field(blank, request.param)


def test_it_widens_until_someone_answers(field):
    assert field.show_to("authors").status_code == 200


@pytest.mark.parametrize("draft", [False, True])
def test_it_does_not_widen_over_an_answer_or_a_draft(field, draft):
    field.answer(draft=draft)
    assert "in confidence" in field.show_to("authors").json()["fields"][field.option][0]


def test_it_does_not_widen_over_an_earlier_revision(blank, field):
    field.answer()
    reviews.abstain(blank.ada.member, blank.review("6", blank.ada), field.blank)
    assert field.show_to("authors").status_code == 400


def test_a_narrowing_can_be_undone_until_someone_answers(field):
    field.show_to("authors")
    field.answer()
    assert field.show_to("committee").status_code == 200
    assert field.show_to("authors").status_code == 200
    field.show_to("committee")
    field.answer("1")
    assert field.show_to("authors").status_code == 400


def test_a_chair_in_conflict_gets_one_refusal_whatever_the_hidden_paper_holds(blank, field):
    blank.conflict("6", blank.chair)
    before = field.show_to("authors")
    field.answer()
    assert (before.status_code, before.json()) == (400, field.show_to("authors").json())


def test_a_review_that_skips_the_expertise_does_not_hold_it_back(blank):
    blank.score("6", blank.ada, 5, expertise=None)
    assert blank.chair.rest("patch", "", {"expertise_audience": "authors"}).status_code == 200


def test_the_settings_page_refuses_beside_the_field(world):
    form = world.chair.page("settings").context["form"]
    data = {f.name: f.value() for f in form if f.value() not in (None, False)}
    page = world.chair.post("settings", **data | {"expertise_audience": "authors"})
    assert list(page.context["form"].errors) == ["expertise_audience"]
    assertContains(page, "also names the reviews and comments written so far")


def test_retiring_a_field_is_no_way_round(blank):
    field = Field(blank, "text")
    field.answer()
    field.show_to("committee", retired=True)
    assert field.show_to("authors").status_code == 400
    assert field.show_to("authors", retired=False).status_code == 400
    again = {"kind": "text", "label": "ethics", "audience": "authors"}
    assert blank.chair.rest("post", "form/questions/", again).status_code == 400


def test_a_files_criterion_is_taken_up_for_the_committee_only(world):
    world.upload(FILE)
    assert world.conference.criteria == ["Clarity"]
    asked = {"kind": "criterion", "label": "clarity"}
    refused = world.chair.rest("post", "form/questions/", asked | {"audience": "authors"})
    assert "audience" in refused.json()["fields"]
    made = world.chair.rest("post", "form/questions/", asked).json()
    path = f"form/questions/{made['id']}/"
    assert world.chair.rest("patch", path, {"audience": "authors"}).status_code == 400


def test_a_preset_does_not_open_a_files_criterion(blank):
    blank.upload("paper,referee,score,Clarity\n6,ada@example.org,5,4\n")
    reviews.abstain(blank.ada.member, blank.review("6", blank.ada), {})
    with pytest.raises(InputError, match="“Clarity” in confidence"):
        presets.apply(blank.chair.member, "criteria")
    assert not blank.conference.questions.exists()


def test_what_an_older_release_widened_cannot_be_widened_again(world):
    Conference.objects.update(expertise_audience="authors")
    world.configure(expertise_audience="committee")
    AuditEntry.objects.create(
        conference=world.conference,
        at=SentReview.objects.first().at + timedelta(microseconds=1),
        action="conference.changed",
        details={"setting": "expertise_audience", "before": "committee", "after": "authors"},
    )
    assert world.chair.rest("patch", "", {"expertise_audience": "authors"}).status_code == 400


def filled_in(field):
    """Open the review's page, and return what it sends once the field and the score are given."""
    form = field.world.ada.page("review", "6").context["form"]
    (name,) = [name for name, asked in form.asked.items() if asked.is_in(field.given)]
    answer = form.asked[name].text_in(field.given)
    return {each.name: each.value() for each in form.hidden_fields()} | {"score": 5, name: answer}


@pytest.mark.parametrize("action", ["submit", "draft"])
def test_a_page_from_before_a_widening_asks_again(blank, field, action):
    sent = filled_in(field) | {"action": action}
    assert field.show_to("authors").status_code == 200
    assert blank.ada.post("autosave", "6", **sent).status_code == 409
    page = blank.ada.post("review", "6", **sent)
    assertContains(page, "is now read by authors and the committee")
    assert blank.review("6", blank.ada).latest_answers == Review().answers

    again = sent | {"seen": page.context["form"]["seen"].value()}
    blank.ada.post("review", "6", **again)
    assert blank.review("6", blank.ada).latest_answers["score"] == float(sent["score"])


def test_a_page_from_before_a_narrowing_is_saved(blank):
    field = Field(blank, "text")
    sent = filled_in(field)
    assert field.show_to("chairs").status_code == 200
    assertContains(blank.ada.post("review", "6", **sent), "is submitted")


def test_a_page_from_before_the_scale_was_turned_asks_again(blank):
    sent = filled_in(Field(blank, "score"))
    turned = blank.chair.rest("patch", "", {"lower_is_better": True, "reinterpret": True})
    assert turned.status_code == 200
    assertContains(blank.ada.post("review", "6", **sent), "and 1 is the best. Check your answers")


def test_an_offline_form_from_before_a_widening_is_refused(blank):
    def upload(forms):
        text = forms.replace("== Submit", "A worry\n== Submit")
        file = SimpleUploadedFile("forms.txt", text.encode())
        return blank.ada.rest("post", "offline-forms/", {"file": file, "replace_newer": True})

    field = Field(blank, "text")
    old = blank.ada.rest("get", "offline-forms/").text
    field.show_to("authors")
    assert "“Ethics” is now read by authors" in upload(old).json()["detail"]
    assert not Review.objects.filter(draft__isnull=False).exists()
    assert "6" in upload(blank.ada.rest("get", "offline-forms/").text).json()["drafts"]
