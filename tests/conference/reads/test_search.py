"""What each query finds. The expected papers are read off the fixture by hand."""

import random

import pytest

from conference.reads.search import Search
from conference.services import discussion, documents
from tests.support.world import body_of, files_in


@pytest.fixture
def papers(reviewed):
    """Papers 1 to 6 as in every world, and Ann and Ben's 7, with its PDF. 8 is called P-8."""
    world, chair = reviewed, reviewed.chair.member
    changes = {
        "1": {"title": "Über Moos: the Straße of Łódź", "track": "Theory", "topics": ["Looms"]},
        "2": {"abstract": "Cafe\u0301 ΣΟΦΟΣ  deep\nlearning, 50%_x", "track": "Theory of Systems"},
        "3": {"title": "GPT 4 OR (not)", "authors": "Søren Ångström <s@example.org>"},
    }
    for name, fields in changes.items():
        documents.update(chair, world.document(name), **fields)
    documents.add(chair, identifier="P-8", title="Learning deep")
    for name, decision in {"1": "accept", "4": "waitlist", "5": "desk_rejected"}.items():
        world.decide(name, decision)
    discussion.write_meta_review(
        chair, world.document("2"), text="So", recommendation="Weak reject"
    )
    return world


def found(person, query, route="documents/"):
    answer = person.rest("get", route, {"q": query}).json()
    return " ".join(
        sorted(row["document"] for row in answer.get("results", answer.get("documents")))
    )


FINDS = {
    "uber STRASSE lodz": "1",
    "ÜBER": "1",
    "café σοφος": "2",
    "soren angstrom": "3",
    "deep learning": "2 P-8",
    '"deep learning"': "2",
    "“deep learning”": "2",
    'ti:"learning deep"': "P-8",
    "ab:deep": "2",
    "ti:moos OR au:søren": "1 3",
    "50%_x": "2",
    "5%x": "",
    "p-8": "P-8",
    "1 3 5-6": "1 3 5 6",
    "1, 3,4": "1 3 4",
    "1 AND 3": "",
    "1 2 3 deep": "2",
    "1-4 -2 -3": "1 4",
    "NOT (1-6 OR deep)": "7",
    "deep OR moos ti:uber": "1 2 P-8",
    "(deep OR moos) ti:uber": "1",
    "topic:loom": "1",
    "track:theory": "1",
    "track:theo": "1 2",
    "re:ada": "1 2 4 6 7",
    're:"bob person" re:cy@example.org': "3 5",
    "re:a@example.org": "",
    "re:me": "",
    "reviews:<2": "6 P-8",
    "reviews:1..2 -1-5": "7",
    "dec:accept": "1",
    "dec:reject": "5",
    'dec:"waiting list"': "4",
    "dec:none": "2 3 6 7 P-8",
    "rec:reject": "2",
    "has:pdf": "7",
    "has:meta OR has:final OR has:response": "2",
    "list:no_final": "1",
    "list:missing_reviews -has:pdf": "2 3 4 6 P-8",
    "rank:1": "1",
    "score:>=0 -1-3": "4 7",
    "list:withdrawn": "5",
    "GPT 4 OR (not)": "3",
    "Moos: the (Straße": "1",
}


def test_each_query_finds_its_papers_and_the_same_in_the_ranking(papers):
    assert {query: found(papers.chair, query) for query in FINDS} == FINDS
    some = ["ÜBER", "1-4 -2 -3", "dec:none", "rank:1", "re:ada"]
    assert [found(papers.chair, query, "ranking/") for query in some] == [FINDS[q] for q in some]


def test_numbers_are_compared_with_the_ranking_that_is_shown(papers):
    rows = [row for row in papers.chair.ranking()["documents"] if row["rank"]]
    likely = sorted(row["document"] for row in rows if row["accept_chance"] >= 0.5)
    assert 0 < len(likely) < len(rows)
    assert found(papers.chair, "chance:50%..1") == " ".join(likely)
    # The means of 1, 2, 3, 4 and 7 are 8.5, 7, 6, 4 and 6.
    assert papers.chair.order(q="score:6..7", method="mean") in (["2", "3", "7"], ["2", "7", "3"])


def test_any_query_means_what_python_means_by_it(world):
    def invented(depth):
        if depth == 0:
            low, high = sorted(chance.sample(range(1, 7), 2))
            return f"{low}-{high}", {*map(str, range(low, high + 1))}
        (one, some), (another, others) = invented(depth - 1), invented(chance.randrange(depth))
        return chance.choice(
            [
                (f"({one}) ({another})", some & others),
                (f"({one} OR {another})", some | others),
                (f"(-({one}) AND ({another}))", others - some),
                (f"(NOT ({one}) OR NOT ({another}))", {*"123456"} - (some & others)),
            ]
        )

    chance, chair = random.Random(0), world.chair.member
    for text, expected in (invented(2) for _ in range(60)):
        search = Search(chair, text)
        assert ({*map(str, search.among(chair.conference.documents.all()))}, search.hints) == (
            expected,
            [],
        )


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("tpic:looms", "Did you mean “topic:”?"),
        ("-dec:acept", "Did you mean “accept”?"),
        ("has:pfd", "Did you mean “pdf”?"),
        ("reviews:few", "Write 3, &lt;2"),
        ("(" * 2000 + "-" * 2000 + "x", "no query"),
        ("-" * 3000 + "x", "no query"),
        ("x" * 5001, "up to 5,000 characters"),
    ],
    ids=range(7),
)
def test_a_mistake_gets_a_hint_and_releases_nothing(world, query, hint):
    assert hint in world.chair.page("papers", q=query).text
    assert world.chair.rest("post", "releases/", {"q": query}).status_code == 400


def test_a_referee_finds_only_by_what_they_see(papers):
    hidden = [
        "au:soren",
        "soren",
        "re:bob",
        "dec:accept",
        "dec:none",
        "rank:>0",
        "reviews:0",
        "ti:gpt",
    ]
    assert {found(papers.ada, query) for query in hidden} == {""}
    assert {found(papers.ada, f"-{query}") for query in hidden} == {"1 2 4 6 7"}
    assert found(papers.ada, "re:me reviews:2") == "1 2 4 7"
    assert papers.ada.rest("get", "reviews/", {"referee": papers.bob.email}).json()["count"] == 0
    papers.configure(show_referee_names=True, ranking_open=True, bidding_open=True)
    assert [found(papers.ada, query) for query in hidden[2:4]] == ["1 4 7", "1"]
    assert [found(papers.ada, query, "bidding/") for query in ("gpt", "soren")] == ["3", ""]


def test_downloads_releases_and_lists_of_pairs_take_a_search(papers):
    chair = papers.chair
    assert len(files_in(chair.page("papers-zip", all="", q="7"))) == 1
    assert files_in(chair.page("papers-zip", all="", q="-7")) == {}
    rows = body_of(chair.page("reviews-csv", q="uber")).splitlines()[1:]
    assert [row.split(",")[0] for row in rows] == ["1", "1"]
    assert papers.release(kind="reviews", q="-has:pdf")["documents"] == ["3"]
    assert "authors of 1 paper" in chair.page("release", kind="reviews", q="has:pdf").text
    assert papers.release(kind="reviews", q="6-7")["documents"] == ["7"]
    counts = {
        "reviews/?document=1": 2,
        "reviews/?referee=cy@example.org&q=1-3": 2,
        "assignments/?state=assigned": 1,
        "assignments/?referee=ada@example.org&state=submitted": 4,
    }
    assert {route: chair.rest("get", route).json()["count"] for route in counts} == counts


def test_the_ranking_answers_304_until_its_page_changes(world):
    tag = world.chair.rest("get", "ranking/?wait=5")["ETag"]
    assert world.chair.rest("get", "ranking/", HTTP_IF_NONE_MATCH=tag).status_code == 304
    world.score("6", world.ada, 5)
    assert world.chair.rest("get", "ranking/", HTTP_IF_NONE_MATCH=tag).status_code == 200


def test_a_filter_that_a_list_lacks_is_refused(world):
    assert world.chair.rest("get", "bids/?state=assigned").status_code == 400


def test_a_long_number_that_is_none_is_refused_and_does_not_hang(world):
    digits = "1" * 2400
    assert "is no number" in Search(world.chair.member, f"reviews:{digits}..{digits}x").hints[0]
