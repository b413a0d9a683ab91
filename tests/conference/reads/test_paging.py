from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from conference.forms import colleagues
from conference.models import Member
from conference.reads import paging, suggestions
from conference.reads.overview import Overview
from conference.services import bids, documents
from conference.views import progress
from scoring.views import rankings
from tests.support.queries import statements_sent


@pytest.mark.parametrize("path", ["reviews/", "assignments/", "documents/", "members/", "log/"])
def test_a_long_list_has_the_rows_of_a_short_one_on_every_page(world, monkeypatch, path):
    whole = world.chair.rest("get", path).json()["results"]
    monkeypatch.setattr(paging, "SHORT", 0)
    for limit in (2, 5):
        asked = ({"limit": limit, "offset": at} for at in range(0, len(whole) + limit, limit))
        pages = (world.chair.rest("get", path, each).json()["results"] for each in asked)
        assert [row for page in pages for row in page] == whole


def test_suggested_conflicts_are_counted_and_sliced_across_papers(world):
    chair = world.chair.member
    documents.update(chair, world.document("1"), authors="Cy Person <cy@gmail.com>")
    for paper in "34":
        documents.update(chair, world.document(paper), authors="Bob Person <b@cs.example.org>")
    world.conflict("4", world.ada)
    bids.clear(chair, world.document("3"), world.cy.member)
    expected = ["1cy", "3bob", "3ada", "3chair", "3cochair", "4bob", "4chair", "4cochair", "4cy"]
    found = suggestions.Suggestions(chair)
    assert len(found) == len(expected)
    for start in range(len(expected) + 1):
        rows = found[start : start + 3]
        names = [f"{row.document}{row.member.email.partition('@')[0]}" for row in rows]
        assert names == expected[start : start + 3]
    assert (found[1].reason, found[-1].reason) == (suggestions.AUTHOR, suggestions.COLLEAGUE)


def test_a_large_committee_is_searched_and_whoever_is_ticked_stays(calling, monkeypatch):
    monkeypatch.setattr(colleagues, "MOST_LISTED", 3)
    ann, ada = calling.ann, calling.ada.member
    assertNotContains(ann.page("submit"), "Ada Person")
    assertContains(ann.page("submit", committee=""), "Ada Person")
    assert [str(ada.pk), "Ada Person"] in ann.page("named-committee").json()["members"]
    monkeypatch.setattr(colleagues, "MOST_FOUND", 1)
    answers = (ann.page("named-committee", q=q).json() for q in ("PÉRSON a'da", "person", "@"))
    counts = [(len(each["members"]), each["found"] > 1) for each in answers]
    assert counts == [(1, False), (1, True), (0, False)]
    assert len(ann.page("named-committee", all="").json()["members"]) > 3
    form = {"title": "T", "authors-name": "Ann", "authors-email": ann.email}
    Member.objects.filter(pk=calling.bob.member.pk).update(is_subreviewer=True)
    for wrong in ("nonsense", calling.bob.member.pk):
        assertContains(ann.post("submit", **form, conflicts=wrong), "has left the committee")
    assert not calling.conference.documents.filter(title="T").exists()
    ann.post("submit", **form, conflicts=ada.pk)
    assert ada.conflicts.get().document.identifier == "7"
    assertContains(page := ann.page("edit-submission", "7"), "Ada Person")
    assertNotContains(page, "Cy Person")


def test_progress_and_the_report_show_a_part_and_lead_to_the_rest(world, monkeypatch):
    monkeypatch.setattr(progress, "PAGE_SIZE", 1)
    monkeypatch.setattr(rankings, "REPORTED_AT_ONCE", 4)
    world.assign("6", world.bob)
    assertNotContains(page := world.chair.page("progress"), "Bob Person")
    assertContains(page, "All 2 referees")
    assertContains(world.chair.page("progress", referees=""), "Bob Person")
    assertNotContains(page := world.chair.page("report"), "Title-5")
    assertContains(page, "papers 1 to 4 of 6")
    for rest in ({"page": 2}, {"whole": 1}):
        assertContains(world.chair.page("report", **rest), "Title-5")


def test_the_overview_goes_through_the_reviews_once_for_all_its_lists(world):
    world.configure(review_deadline=timezone.now() - timedelta(days=1))
    world.assign("6", world.bob)
    with statements_sent() as sent:
        tasks = [task for phase in Overview(world.chair.member).phases for task in phase.tasks]
    assert sum("left_out_because" in sql.partition(" WHERE ")[2] for sql in sent) == 1
    counts = {(task.route, task.query["q"]): task.count for task in tasks if "q" in task.query}
    assert {"is:late", "todo:>0", "list:missing_reviews"} <= {query for _, query in counts}
    for (route, query), count in counts.items():
        assert world.chair.page(route, q=query).context["page"].paginator.count == count, query
