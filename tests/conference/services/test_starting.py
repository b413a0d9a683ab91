"""Starting points, copies of a conference, and a chair's previews."""

import re
from html import unescape

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from conference.models import Conference
from conference.rules import nouns
from conference.services import discussion, mailings, questions, reviews, starting, tracks
from scoring.reads.invariants import breaches
from tests.site.routes import routes
from tests.support.world import body_of, run_jobs, url


def create(person, **given):
    return person.api.post("/api/v1/conferences/", {"slug": "new", "name": "New"} | given, "json")


def tabs(world, route="overview"):
    page = body_of(world.chair.browser.get(reverse(route, args=["new"])))
    return re.findall(r'aria-current="\w+">([^<]+)</a>', page)


@pytest.mark.parametrize(
    ("point", "has", "lacks"),
    [
        ("conference", {"Submissions", "Assignment", "Call"}, set()),
        ("workshop", {"Submissions", "Assignment"}, set()),
        ("community", {"Talks", "Submission form", "Review form"}, {"Assignment", "Papers"}),
        ("ranking", {"Upload", "Decisions"}, {"Submissions", "Assignment", "Call", "Review form"}),
    ],
)
def test_a_starting_point_shows_only_what_its_event_uses(world, point, has, lacks):
    assert create(world.chair, starting_point=point, reviews_wanted=5).json()["reviews_wanted"] == 5
    shown = set(tabs(world, "settings"))
    assert (has - shown, lacks & shown) == (set(), set())
    assert {"conference", "workshop", "community", "ranking"} == starting.POINTS.keys()


def test_a_copy_has_last_years_forms_letters_and_topics_but_no_date_paper_or_score(calling):
    chair = calling.chair.member
    calling.configure(review_deadline=timezone.now(), noun="talk", ranking_open=True)
    tracks.save(chair, name="Theory", chairs=[calling.ada.email])
    calling.add_decision("oral", places=4, body="Well done")
    calling.add_field("proofs", "link", stage="final", decisions=["oral"], track="Theory")
    calling.add_field("demo", "checkbox")
    calling.add_field("gone", retired=True)
    calling.chair.rest("patch", "submission-fields/proofs/", {"if_field": "demo"})
    calling.configure(listed_fields=["field:demo", "field:gone"])
    questions.update(chair, questions.add(chair, kind="criterion", label="Depth"), label="Rigour")
    questions.rank_on_criteria(chair, True)
    mailings.save_template(chair, "rejection", subject="Sorry", body="{title}")
    assert create(calling.ada, copy_of="conf").status_code == 400

    made = create(calling.chair, copy_of="conf", with_committee=True).json()

    def both(path):
        old, new = (
            calling.chair.api.get(f"/api/v1/conferences/{s}/{path}").json() for s in ("conf", "new")
        )
        return [{**each, "lacking": 0} for each in old["results"] if each["key"] != "gone"], new[
            "results"
        ]

    differing = {
        name for name, was in calling.chair.rest("get", "").json().items() if made[name] != was
    }
    assert differing == {
        "slug",
        "name",
        "review_deadline",
        "submissions_open",
        "ranking_open",
        "listed_fields",
    }
    old, new = both("submission-fields/")
    assert old == new
    old, new = both("decision-kinds/")
    assert old == [each | {"lacking": 0} for each in new]
    copy = Conference.objects.get(slug="new")
    assert list(copy.questions.of_reviews().values_list("key", "label")) == [("Depth", "Rigour")]
    assert (copy.mail_templates.get().subject, copy.tracks.get().chairs.count()) == ("Sorry", 0)
    invited = copy.members.filter(status="invited").values_list("email", "is_chair")
    assert set(invited) == {
        (f"{name}@example.org", False) for name in ("cochair", "ada", "bob", "cy")
    }
    assert (copy.documents.count(), breaches(copy)) == (0, [])


def test_the_page_offers_last_years_committee_before_anyone_is_invited(world):
    given = {"name": "New", "start": "copy:conf", "with_committee": "on"}
    page = world.chair.browser.post(reverse("new-conference"), given, follow=True)
    assert "<ada@example.org>" in page.context["form"]["people"].value()
    assert (
        Conference.objects.get(slug="new").members.count(),
        Conference.objects.get(slug="new").scale,
    ) == (1, world.conference.scale)
    create(world.outsider, slug="other")
    borrowed = world.outsider.browser.get(reverse("committee", args=["other"]), {"again": "conf"})
    assert "bob@" not in body_of(borrowed)


def test_a_preview_as_a_referee_has_their_view_but_not_their_draft(reviewed):
    reviewed.add_field("notes", audience="chairs")
    reviewed.ann.rest("patch", "submissions/7/", {"fields": {"notes": "For-chairs"}})
    reviews.save_draft(reviewed.cy.member, reviewed.assign("7", reviewed.cy), {"text": "Own-draft"})
    discussion.comment(reviewed.bob.member, reviewed.document("7"), "A-remark")

    def preview(person, by=reviewed.chair):
        return by.page("preview-as-referee", person.member.pk, paper="7")

    after, before = body_of(preview(reviewed.ada)), body_of(preview(reviewed.cy))
    assert all(words in after for words in ("Words-bob-7", "A-remark", "Referee B"))
    assert not any(words in after for words in ("For-chairs", "Ann Person", "Bob Person"))
    assert not any(words in before for words in ("Words-bob-7", "A-remark", "Own-draft"))
    reviewed.conflict("7", reviewed.cochair)
    assert preview(reviewed.ada, reviewed.cochair).status_code == 404
    assert preview(reviewed.ada, reviewed.bob).status_code == 403


def test_a_preview_as_the_authors_has_no_draft_link_or_unreleased_decision(calling):
    code = calling.ann.submit(
        draft=True,
        title="Draft-title",
        authors=[calling.ann.entry, {"name": "N", "email": "n@example.org"}],
    )["document"]
    calling.ann.rest("patch", f"submissions/{code}/", {"draft": False, "title": "Sent-title"})
    calling.decide("7", "accept")
    page = body_of(calling.chair.page("preview-as-authors", paper="7"))
    assert "Sent-title" in page
    assert not any(words in page for words in ("Draft-title", "/join/", "Decision: Accept"))


def test_our_own_words_change_and_what_people_typed_stays():
    text = "Papers: a paper’s “best paper” at {paper}, q=paper, paper.pdf, newspaper, paper@a.org"
    assert nouns.reworded(text, "talk") == text.replace("Papers: a paper", "Talks: a talk")


def test_no_page_of_an_event_with_talks_says_paper(reviewed):
    reviewed.configure(noun="talk", open_reviewing=True, bidding_open=True, list_published=True)
    reviewed.decide("7", "accept")
    reviewed.release()
    pages = [url(name) for name, parameters in routes() if parameters == ("slug",)]
    pages += [url(name, "7") for name, parameters in routes() if parameters == ("slug", "document")]
    found = set()
    for person in (reviewed.chair, reviewed.ann):
        for address in (page for page in pages if "/api/" not in page):
            page = person.browser.get(address)
            page = person.browser.get(address) if run_jobs() else page
            if page.status_code == 200 and "html" in page["Content-Type"]:
                html = re.sub(
                    r"(?s)<(code|textarea|svg).*?</\1>|“Papers”|before: paper", "", page.text
                )
                spoken = re.findall(r'(?:aria-label|placeholder|data-confirm)="([^"]*)"', html)
                text = unescape(" ".join([strip_tags(html), *spoken]))
                found |= {
                    (address, each) for each in re.findall(r"(?i).{0,30}\bpapers?\b.{0,30}", text)
                }
    assert not found, "\n".join(map(str, sorted(found)))


def test_a_copy_has_the_letters_that_name_a_field_even_a_retired_one(world):
    world.add_field("length")
    world.add_decision("talk", body="You have {field:length}.")
    world.chair.rest("patch", "submission-fields/length/", {"retired": True})
    copy = starting.create(world.chair.user, world.chair.member, slug="new", name="New").conference
    assert copy.decision_kinds.get(key="talk").body == "You have {field:length}."
    assert copy.questions.get(key="length").retired


def test_a_conference_is_copied_after_a_decision_was_replaced_and_a_track_removed(world):
    chair = world.chair.member
    world.add_decision("oral", retired=True)
    world.add_decision("oral_2", label="Oral")
    track = tracks.save(chair, name="Data")
    world.add_field("data", "checkbox", track="Data")
    world.add_field("where", if_field="data")
    tracks.remove(chair, track)
    copy = starting.create(world.chair.user, chair, slug="new", name="New").conference
    assert (copy.decision_kinds.count(), copy.questions.count()) == (2, 0)
