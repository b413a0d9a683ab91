import pytest
from pytest_django.asserts import assertContains, assertNotContains

from conference.models import AuditEntry, Job
from conference.services import digests
from fairchair.core.scales import Scale
from tests.support.world import run_jobs

OWN = "documents/6/review/"


def mean_of(world, name):
    return next(r["mean"] for r in world.chair.ranking()["documents"] if r["document"] == name)


def test_a_submitted_score_moves_the_ranking_and_is_logged(world):
    assert world.chair.order()[-1] == "6"
    page = world.ada.post("review", "6", score="10", expertise="5", text="Superb", version=0)
    assertContains(page, "is submitted")
    assert world.chair.order(method="mean")[0] == "6"
    entry = AuditEntry.objects.first()
    assert (entry.action, entry.details["after"]) == (
        "review.submitted",
        {"score": 10, "expertise": 5},
    )
    world.assert_fingerprint_is_true()


def test_zero_is_a_score_and_an_abstention_is_not(world):
    world.configure(scale=Scale(0, 10))
    world.ada.rest("put", OWN, {"score": 0})
    assert mean_of(world, "6") == 0
    assert world.ada.rest("put", OWN, {"abstain": True}).json()["state"] == "abstained"
    assert mean_of(world, "6") is None


def test_a_label_is_a_score(world):
    world.configure(scale=Scale.of({value: f"level {value}" for value in range(1, 11)}))
    assert world.ada.rest("put", OWN, {"score": "Level 7"}).json()["score"] == 7


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"score": 11}, "The score 11 is off the scale, which runs from 1 to 10."),
        ({"score": "good"}, "The score “good” is not a number."),
        ({"score": "NaN"}, "The score “NaN” is not a number."),
        ({"score": True}, "The score “True” is not a number."),
        ({"score": 5, "expertise": 0}, "The expertise 0 is off the scale, which runs from 1 to 5."),
        ({"text": "No score"}, "Give a score, or else abstain."),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(world, answers, cause):
    response = world.ada.rest("put", OWN, answers)
    assert (response.status_code, response.json()["detail"]) == (400, cause)
    assert world.review("6", world.ada).state == "assigned"


def test_a_refused_form_keeps_what_was_typed(world):
    page = world.ada.post("review", "6", text="A long evening's work", version=0)
    assertContains(page, "Give a score")
    assertContains(page, "A long evening")


def test_a_draft_neither_counts_nor_disturbs_what_was_submitted(world):
    draft = {"score": 1, "text": "Second thoughts", "draft": True}
    assert world.ada.rest("put", "documents/1/review/", draft).json()["draft"] is True
    assert mean_of(world, "1") == 8.5
    assertNotContains(world.chair.page("paper", "1"), "Second thoughts")
    assert world.ada.rest("get", "documents/1/review/").json()["text"] == "Second thoughts"


def test_a_stale_if_match_gets_412(world):
    tag = world.ada.rest("get", OWN)["ETag"]
    first = world.ada.rest("put", OWN, {"score": 7}, HTTP_IF_MATCH=tag)
    assert first.status_code == 200
    assert world.ada.rest("put", OWN, {"score": 2}, HTTP_IF_MATCH=tag).status_code == 412
    assert world.ada.rest("put", OWN, {"score": 3}, HTTP_IF_MATCH=first["ETag"]).status_code == 200


def test_a_stale_tab_shows_both_versions_and_overwrites_nothing(world):
    world.ada.rest("put", OWN, {"score": 7, "text": "From the newer tab"})
    page = world.ada.post("review", "6", score="2", text="From the older tab", version=0)
    assertContains(page, "From the newer tab")
    assertContains(page, "From the older tab")
    assert world.review("6", world.ada).score == 7


def test_other_reviews_open_after_ones_own_and_without_names(world):
    world.score("6", world.bob, 4, text="Bob thinks so")
    assertNotContains(world.ada.page("paper", "6"), "Bob thinks so")
    world.score("6", world.ada, 5)
    assertContains(world.ada.page("paper", "6"), "Bob thinks so")
    assertNotContains(world.ada.page("paper", "6"), "Bob Person")
    world.configure(show_referee_names=True)
    assertContains(world.ada.page("paper", "6"), "Bob Person")


def test_only_the_assigned_referee_has_a_review(world):
    assert world.bob.rest("put", OWN, {"score": 5}).status_code == 404
    assert world.chair.rest("put", OWN, {"score": 5}).status_code == 404


def test_a_conflict_stops_a_review_counting_until_it_is_lifted(world):
    conflict = world.ada.rest("post", "conflicts/", {"document": "1"}).json()
    assert mean_of(world, "1") == 8
    assert world.ada.rest("get", "documents/1/").status_code == 404
    pair = {"document": "1", "referee": world.ada.email}
    assert world.chair.rest("post", "assignments/", pair).status_code == 400
    assert world.ada.rest("delete", f"conflicts/{conflict['id']}/").status_code == 403
    world.chair.rest("delete", f"conflicts/{conflict['id']}/")
    assert mean_of(world, "1") == 8.5


def test_unassigning_never_loses_a_review_or_a_draft(world):
    world.ada.rest("put", OWN, {"text": "Half done", "draft": True})
    drafted, submitted = (f"assignments/{world.review(n, world.ada).pk}/" for n in "61")
    assert world.chair.rest("delete", submitted).status_code == 400
    assert world.chair.rest("delete", drafted).status_code == 204
    assert world.ada.rest("get", OWN).status_code == 404
    world.assign("6", world.ada)
    assert world.ada.rest("get", OWN).json()["text"] == "Half done"


def test_a_score_its_log_entry_and_its_job_commit_together_or_not_at_all(world, monkeypatch):
    run_jobs()
    entries, refresh = AuditEntry.objects.count(), digests.refresh

    def refresh_and_fail(*args, **options):
        refresh(*args)
        raise OSError("the disk is full")

    monkeypatch.setattr(digests, "refresh", refresh_and_fail)
    with pytest.raises(OSError, match="disk"):
        world.score("6", world.ada, 9)
    assert world.review("6", world.ada).score is None
    assert (AuditEntry.objects.count(), Job.objects.count()) == (entries, 0)
