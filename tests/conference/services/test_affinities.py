"""Publications, and what their affinity with papers orders."""

import pytest

from conference.models import Affinities, Embedding, Publication
from conference.reads import affinities as stored
from conference.services import affinities, bids, documents, erasure, imports, members, merging
from fairchair.core.affinity import meaning
from scoring.services import next_review, proposals
from tests.support.sentences import model_in
from tests.support.world import Person, body_of, run_jobs


@pytest.fixture
def matched(world):
    """Papers 7 to 9 have no referee. Ada has written on moss, and Bob on looms."""
    for name, title in (("7", "Fast looms"), ("8", "Moss in winter"), ("9", "Moss")):
        documents.add(world.chair.member, identifier=name, title=title)
    world.configure(bidding_open=True)
    publish(world.ada, "@misc{a, title={Why moss grows}}")
    publish(world.bob, "Looms\nCards")
    return world


def publish(person, text):
    answer = person.rest("post", "publications/", {"text": text})
    run_jobs()
    return answer


def offered(person):
    run_jobs()
    rows = person.rest("get", "bidding/").json()["results"]
    return [(row["document"], row["closest"]) for row in rows if row["affinity"]]


def titles(person):
    return [row["title"] for row in person.rest("get", "publications/").json()["results"]]


def test_the_bidding_list_follows_publications_and_papers_and_says_why(matched):
    assert offered(matched.ada) == [("9", "Why moss grows"), ("8", "Why moss grows")]
    assert "the closest is “Looms”" in body_of(matched.bob.page("bidding"))
    documents.update(matched.chair.member, matched.document("1"), title="Cards", abstract="")
    assert offered(matched.bob) == [("1", "Cards"), ("7", "Looms")]
    matched.conflict("9", matched.ada)
    assert [name for name, _ in offered(matched.ada)] == ["8"]
    for person in (matched.ada, matched.bob):
        person.post("publications", clear="")
    assert (offered(matched.bob), Affinities.objects.count()) == ([], 0)


def test_a_publication_counts_once_and_is_its_owners_and_the_chairs_to_see(matched):
    assert publish(matched.bob, "LOOMS\nWe weave.").json() == {"new": 0, "known": 1, "notes": []}
    assert Publication.objects.get(title="Looms").abstract == "We weave."
    assert (titles(matched.ada), len(titles(matched.chair))) == (["Why moss grows"], 3)
    theirs = Publication.objects.get(title="Looms").pk
    assert matched.ada.rest("delete", f"publications/{theirs}/").status_code == 404
    assert "the limit is 200" in publish(matched.bob, "\n".join(f"T{n}" for n in range(199))).text
    erasure.delete_account(matched.bob.user, matched.bob.email)
    assert (titles(matched.chair), Affinities.objects.count()) == (["Why moss grows"], 1)


def test_a_chair_uploads_everyones_and_undoes_that_in_any_order(matched):
    def upload(*rows):
        return matched.upload("\n".join(["referee,title", *rows]), kind="publications")

    first = upload(
        "cy@example.org,Moss", "cy@example.org,Ferns", "bob@example.org,Looms", "x@y.org,Oaks"
    )
    second = upload("cy@example.org,moss")
    assert [first.summary[name] for name in ("new", "unchanged")] == [2, 1]
    assert "not on the committee" in first.summary["skipped"][0]["reason"]
    assert offered(matched.cy)[0] == ("9", "Moss")
    imports.undo(matched.chair.member, first)
    assert titles(matched.cy) == ["Moss"]
    imports.undo(matched.chair.member, second)
    assert (titles(matched.cy), titles(matched.bob)) == ([], ["Cards", "Looms"])


@pytest.mark.parametrize(("weight", "referee"), [(0, "cy"), (0.5, "cy"), (2, "bob")])
def test_the_chairs_weight_sets_affinity_against_a_bid(matched, weight, referee):
    matched.configure(affinity_weight=weight, reviews_wanted=1)
    bids.place(matched.cy.member, {"7": "maybe"})
    proposal = proposals.start(matched.chair.member, {}, purpose="fill")
    run_jobs()
    rows = matched.chair.rest("get", f"proposals/{proposal.pk}/pairs/").json()["results"]
    assert (rows[0]["referee"], rows[0]["closest"]) == (
        f"{referee}@example.org",
        "Looms" * (weight > 1),
    )


def test_affinity_serves_the_next_review_and_the_search_for_a_referee(matched):
    def candidates(**query):
        rows = matched.cochair.rest("get", "candidates/8/", query).json()["results"]
        return [(row["referee"].split("@")[0], row["closest"]) for row in rows]

    matched.configure(next_review=True)
    assert next_review.take(matched.bob.member).document.identifier == "7"
    assert candidates() == [("ada", "Why moss grows"), ("cy", ""), ("bob", "")]
    bids.describe_self(matched.bob.member, takes_emergencies=True)
    bids.place(matched.ada.member, {"8": "no"})
    assert (candidates(), candidates(q="CY")) == ([("bob", ""), ("cy", "")], [("cy", "")])


def test_by_meaning_each_text_is_embedded_once_a_few_at_a_time(matched, tmp_path, monkeypatch):
    read, vector = [], meaning.Model.vector
    monkeypatch.setenv("FAIRCHAIR_MODEL", str(model_in(tmp_path)))
    monkeypatch.setattr(affinities, "EMBEDDED_AT_ONCE", 5)
    monkeypatch.setattr(
        meaning.Model, "vector", lambda m, text: read.append(text) or vector(m, text)
    )
    publish(matched.cy, "automobile")
    matched.chair.post("affinity", affinity_method="meaning", affinity_weight=1)
    run_jobs()
    assert "The affinities are up to date" in body_of(matched.chair.page("affinity"))
    assert (len(read), Embedding.objects.count(), offered(matched.cy)) == (13, 13, [])
    documents.update(matched.chair.member, matched.document("7"), title="car")
    assert (offered(matched.cy), read[13:]) == ([("7", "automobile")], ["car"])


def test_without_the_extra_or_the_model_the_page_says_what_to_do(matched, tmp_path, monkeypatch):
    def choose():
        matched.chair.post("affinity", affinity_method="meaning", affinity_weight=1)
        run_jobs()
        return body_of(matched.chair.page("affinity"))

    with monkeypatch.context() as patch:
        patch.setattr(meaning, "find_spec", lambda name: None)
        assert "fairchair[affinity]" in choose()
        assert matched.conference.affinity_method == "words"
    monkeypatch.setenv("FAIRCHAIR_MODEL", str(tmp_path))
    assert "The model cannot be read" in choose()
    assert offered(matched.bob) == [("7", "Looms")]


def test_a_failure_in_the_background_is_shown_until_it_is_over(matched, tmp_path, monkeypatch):
    def failure():
        run_jobs()
        cause = matched.chair.rest("get", "affinity/").json()["failure"]
        assert ("are not up to date" in body_of(matched.chair.page("affinity"))) == bool(cause)
        return cause

    monkeypatch.setenv("FAIRCHAIR_MODEL", str(tmp_path))
    matched.configure(affinity_method="meaning")
    assert "FAIRCHAIR_MODEL" in failure()
    matched.configure(affinity_method="words")
    assert failure() == ""


@pytest.mark.parametrize("by_file", [False, True])
def test_a_new_conflict_leaves_the_paper_another_best_referee(matched, by_file):
    publish(matched.cy, "Moss and stones and rivers and many other things")
    if by_file:
        matched.upload(f"paper,referee\n9,{matched.ada.email}\n", kind="conflicts")
    else:
        matched.conflict("9", matched.ada)
    run_jobs()
    assert list(stored.strengths(matched.chair.member, {"9"})) == [("9", matched.cy.email, 1)]


def test_a_merge_keeps_one_of_each_publication(world):
    members.add(world.chair.member, email=(zoe := Person("zoe")).email)
    publish(world.bob, "Looms\n\nCards")
    publish(zoe, "LOOMS\nThey weave.")
    merging.merge_members(world.chair.member, world.bob.member, zoe.email, {"account": "kept"})
    kept = world.bob.member.publications.values_list("title", "abstract")
    assert sorted(kept) == [("Cards", ""), ("LOOMS", "They weave.")]


def test_an_undo_spares_a_publication_that_its_referee_has_given_too(world):
    table = f"referee,title\n{world.bob.email},Looms\n{world.bob.email},Cards\n"
    upload = world.upload(table, kind="publications")
    publish(world.bob, "Looms")
    assert world.chair.rest("post", f"imports/{upload.pk}/undo/").json()["kept"] == 1
    assert [each.title for each in world.bob.member.publications.all()] == ["Looms"]
