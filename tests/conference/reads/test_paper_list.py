"""The columns and order of the list of papers, its filters, and the way through it."""

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from conference.reads.paper_list import PaperList
from conference.reads.search import PeopleSearch, Search, teaching
from conference.rules.query_language import parts_of
from conference.services import discussion, documents, edits, members, questions, reviews, tags
from fairchair.core.scales import Scale
from scoring.services import wishes
from tests.support.world import body_of, url


def order(person, sort, query=""):
    return "".join(PaperList(Search(person.member, query), [], sort).names())


def column(person, name):
    rows = person.rest("get", "documents/", {"show": name}).json()["results"]
    return {row["document"]: row["columns"][name] for row in rows}


def test_each_column_holds_what_the_reviews_say(world):
    chair = world.chair.member
    questions.add(chair, kind="criterion", label="Novelty")
    world.score("2", world.ada, 8, criteria={"Novelty": 9})
    world.score("2", world.bob, 1, expertise=5, criteria={"Novelty": 4})
    world.assign("2", world.cochair)
    documents.update(chair, world.document("2"), authors="Ann <a@a.org> (X); b@b.org", track="T")
    discussion.write_meta_review(chair, world.document("2"), text="", recommendation="Accept")
    expected = {
        "scores": [8, 6, 1],
        "mean": 5,
        "spread": 7,
        "expertise": pytest.approx(11 / 3),
        "criterion:Novelty": 6.5,
        "reviews": 3,
        "awaited": 1,
        "authors": ["Ann", "b@b.org"],
        "track": "T",
        "recommendation": "Accept",
        "decision": None,
    }
    assert {name: column(world.chair, name)["2"] for name in expected} == expected
    assert [(each["name"], each["score"]) for each in column(world.chair, "referees")["6"]] == [
        ("Ada Person", None)
    ]


def test_a_review_that_is_left_out_is_in_no_score_for_those_who_know(world):
    reviews.leave_out(world.chair.member, world.review("1", world.bob), "Careless")
    assert (column(world.chair, "scores")["1"], column(world.ada, "scores")["1"]) == ([9], [9, 8])


def test_the_rankings_columns_are_the_rankings(world):
    ranked = {row["document"]: row for row in world.chair.ranking()["documents"][:5]}
    for name, key in (("rank", "rank"), ("score", "score"), ("chance", "accept_chance")):
        expected = {paper: pytest.approx(row[key], abs=1e-4) for paper, row in ranked.items()}
        assert column(world.chair, name) == expected | {"6": None}


def test_the_best_or_the_most_comes_first_and_blanks_last_either_way(world):
    assert (order(world.chair, "mean"), order(world.chair, "-mean")) == ("123456", "543216")
    assert (order(world.chair, "spread"), order(world.chair, "-document")) == ("234156", "654321")
    assert order(world.chair, "-rank", "re:ada") == "4216"
    world.configure(scale=Scale(1, 10, lower_is_better=True))
    assert [order(world.chair, sort) for sort in ("scores", "score")] == ["543216"] * 2


def test_the_list_downloads_with_its_columns_and_keeps_text_as_text(world):
    documents.update(world.chair.member, world.document("2"), title="=1+1")
    query = {"among": "ticked", "documents": ["1", "2"], "show": "scores", "sort": "-mean"}
    lines = body_of(world.chair.browser.get(url("papers"), query | {"format": "csv"})).splitlines()
    assert lines == ["\ufeffpaper,title,Scores", "2,'=1+1,8; 6", "1,Title-1,9; 8"]


def test_a_column_that_is_not_theirs_is_named_and_the_page_still_works(world):
    assertContains(
        world.ada.page("papers", show="rank", sort="nope"), "no column “nope” and “rank”"
    )
    assert world.ada.rest("get", "documents/", {"sort": "rank"}).status_code == 400


@pytest.mark.parametrize("route", ["papers", "ranking", "desk"])
def test_previous_and_next_follow_the_list_even_from_a_paper_that_has_left_it(world, route):
    query = {"q": "dec:none re:bob", "sort": "-mean"}  # which gives 5, 4, 3 and 1
    link = f"{url('paper', '4')}?q=dec%3Anone+re%3Abob&amp;sort=-mean&amp;from={route}"
    assertContains(world.chair.page(route, **query), link)
    query["from"] = route
    assert world.chair.page("paper", "4", **query).context["place"] == ("5", "3", 2, 4)
    world.decide("4", "reject")
    assert world.chair.page("paper", "4", **query).context["place"] == ("5", "3", None, 3)


def test_a_referee_is_led_only_to_papers_that_they_can_open(world):
    world.configure(ranking_open=True)
    assert world.ada.page("paper", "2", **{"from": "ranking"}).context["place"][:2] == ("1", "4")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('a -b NOT (c OR d) ti:"e f"', ["a", "-b", "NOT (c OR d)", 'ti:"e f"']),
        ("a OR b", ["(a OR b)"]),
        ("a (b", ['"a"', '"b"']),
        ("", []),
    ],
)
def test_a_query_is_split_into_pieces_that_must_all_hold(text, parts):
    assert parts_of(text) == parts


def test_a_filter_adds_its_term_replaces_its_rival_and_takes_itself_away(world):
    world.configure(topics=["Deep learning"])
    menus = teaching.menus(Search(world.chair.member, "dec:accept has:pdf"))
    queries = {choice.label: choice.query for menu in menus for choice in menu.choices}
    assert queries["Deep learning"] == 'dec:accept has:pdf topic:"Deep learning"'
    assert queries["A comment"] == "dec:accept has:pdf has:comment"
    assert (queries["Reject"], queries["Accept"]) == ("has:pdf dec:reject", "has:pdf")


def test_the_box_completes_only_what_its_user_may_know(world):
    def completed(person, typed):
        answer = person.browser.get(url("completions"), {"q": typed}).json()
        return [each["term"] for each in answer["completions"]]

    world.configure(topics=["Déjà vu"])
    tags.save(world.chair.member, name="bold")
    assert completed(world.chair, "to") == ["topic:"]
    assert completed(world.chair, "deja") == ['topic:"Déjà vu"']
    assert completed(world.chair, "#b") + completed(world.chair, "re:bo") == [
        "#bold",
        "re:bob@example.org",
    ]
    assert completed(world.ada, "#b") + completed(world.ada, "re:") == ["re:me"]


def test_the_committee_is_searched_in_the_same_language(world):
    def people(query):
        return [name.partition("@")[0] for name in PeopleSearch(world.chair.member, query).names()]

    members.update(world.chair.member, world.cy.member, quota=2, name="Çy Young")
    assert people("todo:>0 OR quota:<3") == ["ada", "cy"]
    assert (people("is:referee -done:3"), people("is:chair co"), people("cy YOUNG")) == (
        ["bob"],
        ["cochair"],
        ["cy"],
    )
    listed = world.chair.page("committee", q="is:referee", sort="submitted").context["page"]
    assert [member.submitted for member in listed] == [4, 3, 3]


def test_each_thing_to_do_counts_the_list_that_it_leads_to(reviewed):
    reviewed.decide("7", "accept")
    reviewed.configure(reviews_wanted=2)
    phases = reviewed.chair.rest("get", "overview/").json()["phases"]
    tasks = [task for phase in phases for task in phase["tasks"] if task["count"]]
    assert [task["text"] for task in tasks] == [
        "6 papers with no PDF",
        "1 paper with fewer than 2 referees",
        "1 referee with reviews to do",
        "1 paper still short of reviews",
        "5 papers fully reviewed, and undecided",
        "1 paper whose authors have not been told the decision",
    ]
    for task in tasks:
        assert (
            reviewed.chair.browser.get(task["page"]).context["page"].paginator.count
            == task["count"]
        )

    reviewed.release()
    page = reviewed.chair.browser.get("/c/conf/", follow=True)
    assertNotContains(page, "have not been told")
    assertContains(page, "1 paper accepted, with no final version")


def test_ticked_papers_are_decided_released_and_proposed_for(reviewed):
    chair, ticked = reviewed.chair, {"among": "ticked", "documents": ["1", "7"], "q": "4"}
    preview = chair.page("decide-selection", **ticked, decision="accept").context
    assert [str(change.document) for change in preview["preview"].changes] == ["1", "7"]
    chair.rest("post", "decisions/", {"decision": "accept", "q": "1 7", "reason": "Both"})
    assert chair.page("release", **ticked).context["news"].papers == ["7"]

    edits.make(chair.member, {"kind": "tag", "tag": "more"}, ["4"])
    proposal = chair.rest("post", "proposals/", {"q": "#more"}).json()["id"]
    pairs = chair.page("proposal", proposal).context["page"]
    assert [(str(pair.document), pair.referee.identifier) for pair in pairs] == [
        ("4", reviewed.cy.email)
    ]


def test_a_long_selection_is_searched_for_again_and_its_decisions_are_marked_in_runs(
    world, monkeypatch
):
    def previewed(decision):
        page = world.chair.page("decide-selection", decision=decision, q="score:>0").context
        assert (page["packed"], len(page["preview"].facts)) in [("", 0), ("", 2)]
        carried = {name: page[name] for name in ("found", "found_by")}
        return carried | {"decision": decision, "seen": page["preview"].seen, "confirm": ""}

    monkeypatch.setattr(wishes, "MOST_IN_A_PAGE", 2)
    sent = previewed("reject")
    world.upload("paper,referee,score\n9,r,5\n")
    assertContains(world.chair.post("decide", **sent), "The search finds other papers.")
    assert world.decisions() == {}
    world.chair.post("decide", **previewed("reject"))
    assert list(world.decisions()) == world.found("score:>0")
    sent = previewed("waitlist")
    world.decide("1", "accept")
    assertContains(world.chair.post("decide", **sent), "Changed: a decision on papers 1 to")


def test_a_decision_on_a_search_is_previewed_again_if_that_finds_other_papers(world):
    sent = {"decision": "reject", "packed": '["4", "5"]', "found_by": "score:<5", "confirm": ""}
    world.score("4", world.cy, 10)
    assertContains(world.chair.post("decide", **sent), "The search differs on 4.")
    assert world.decisions() == {}


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("-topic:lomos", "There is no topic “lomos”. Did you mean “Looms”?"),
        ("-track:any", "There is no track “any”."),
        ("-re:nobdy", "You know of no referee “nobdy”."),
        ("chance:>90", "A chance lies between 0 and 1. Write 0.9, or 90%."),
        ("-re:cochair chance:0.25..1", None),
    ],
)
def test_a_mistyped_value_gets_a_hint(calling, query, hint):
    assert Search(calling.chair.member, query).hints == [hint] * bool(hint)
