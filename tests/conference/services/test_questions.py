import pytest
from pytest_django.asserts import assertContains, assertNotContains

from conference.models import Conference, Question
from conference.services import presets

OWN = "documents/6/review/"


def add(world, label, kind="criterion", **fields):
    response = world.chair.rest("post", "form/questions/", {"kind": kind, "label": label, **fields})
    return f"form/questions/{response.json()['id']}/"


@pytest.mark.parametrize("name", presets.PRESETS)
def test_a_preset_sets_up_a_new_conference_but_never_reinterprets_scores(world, name):
    world.chair.browser.post("/new/", {"name": "Fresh"})
    world.chair.browser.post("/c/fresh/form/options/", {"preset": name})
    fresh = Conference.objects.get(slug="fresh")
    assert (fresh.scale_stated, fresh.questions.count()) == (True, 3 * (name == "criteria"))
    assert world.chair.rest("patch", "form/", {"preset": name}).status_code == 400


def test_weighted_criteria_order_the_ranking_and_it_says_what_it_could_not_count(world):
    add(world, "Novelty", weight=3), add(world, "Clarity")
    world.chair.rest("patch", "form/", {"rank_on_criteria": True})
    assert "ranks the overall scores" in world.chair.ranking()["warnings"][-1]["message"]
    world.ada.rest("put", OWN, {"score": 1, "criteria": {"Novelty": 10, "Clarity": 2}})
    ranking = world.chair.ranking()
    assert (ranking["documents"][0]["document"], ranking["documents"][0]["mean"]) == ("6", 8)
    assert ranking["warnings"][-1]["message"].startswith("10 reviews with none")


def test_the_browsers_form_asks_the_chairs_questions_and_insists_where_told(world):
    add(world, "Novelty", required=True), add(world, "Ethics", "text")
    novelty, ethics = (f"q{question.pk.hex}" for question in Question.objects.all())
    data = {"score": "5", "version": 0, ethics: "No concern"}
    refused = world.ada.post("review", "6", **data)
    assertContains(refused, "Novelty needs an answer")
    assertContains(refused, "No concern")
    world.ada.post("review", "6", **data, **{novelty: "7"})
    review = world.review("6", world.ada)
    assert (review.criteria, review.texts) == ({"Novelty": 7}, {"Ethics": "No concern"})


def test_renaming_or_retiring_a_field_keeps_its_answers(world):
    path = add(world, "Ethics", "text")
    world.ada.rest("put", OWN, {"score": 5, "texts": {"Ethics": "A concern"}})
    world.chair.rest("patch", path, {"label": "Morals", "retired": True})
    assertNotContains(world.ada.page("review", "6"), "Morals</label>")
    world.ada.post("review", "6", score="6", version=1)
    assert world.review("6", world.ada).score == 6
    assertContains(world.chair.page("paper", "6"), "A concern")


def test_an_answer_for_chairs_stays_with_them_even_if_the_form_changes(world):
    path = add(world, "Ethics", "text", audience="chairs")
    world.bob.rest("put", "documents/1/review/", {"texts": {"Ethics": "In confidence"}})
    assertContains(world.chair.page("paper", "1"), "In confidence")
    assert world.chair.rest("patch", path, {"audience": "committee"}).status_code == 400
    assertNotContains(world.ada.page("paper", "1"), "In confidence")
    assertNotContains(world.ada.rest("get", "documents/1/"), "In confidence")


def test_an_answer_to_no_field_is_refused(world):
    response = world.ada.rest("put", OWN, {"score": 5, "criteria": {"Novlety": 3}})
    assert response.json()["detail"] == "The form has no field “Novlety”."


def test_a_scale_cannot_shrink_from_under_a_criterion(world):
    add(world, "Novelty")
    world.ada.rest("put", OWN, {"score": 5, "criteria": {"Novelty": 10}})
    assert "Novelty 10 is off" in world.chair.rest("patch", "", {"scale": [1, 9]}).json()["detail"]


def test_the_settings_page_asks_before_it_changes_what_scores_mean(world):
    form = world.chair.page("settings").context["form"]
    data = {f.name: f.value() for f in form if f.value() not in (None, False)} | {"scale": "1..20"}
    assertContains(world.chair.post("settings", **data), "must be confirmed")
    assert world.conference.scale.high == 10
    world.chair.post("settings", **data, reinterpret="on")
    assert (world.conference.scale.high, world.review("1", world.ada).score) == (20, 9)


def test_words_typed_into_a_field_that_was_retired_meanwhile_are_kept(world):
    world.chair.rest("patch", add(world, "Ethics", "text"), {"retired": True})
    world.ada.post(
        "review", "6", score="5", version=0, **{f"q{Question.objects.get().pk.hex}": "Late words"}
    )
    assert world.review("6", world.ada).texts == {"Ethics": "Late words"}
