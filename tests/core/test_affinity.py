import math

import huggingface_hub
import numpy as np
import pytest

import fairchair
from fairchair.core.affinity import matrix_of, meaning
from fairchair.core.errors import InputError
from tests.support.sentences import model_in


def papers(*titles):
    return [{"document": n, "title": t, "abstract": None} for n, t in enumerate(titles, start=1)]


def profiles(**titles):
    return [{"referee": who, "title": title} for who, own in titles.items() for title in own]


def values(*arguments, **options):
    rows = fairchair.affinity(*arguments, **options).to_dict()["affinities"]
    return {(row["document"], row["referee"]): row["affinity"] for row in rows}


def test_words_are_weighted_by_their_rarity_among_the_publications():
    # Of two publications, both have "moss" and one has "loom".
    moss, loom = 1 + math.log(3 / 3), 1 + math.log(3 / 2)
    found = values(papers("The LOOM", "Möss of 1999"), profiles(a=["moss loom"], b=["moss"]))
    length = math.hypot(moss, loom)
    expected = {("1", "a"): loom / length, ("1", "b"): 0, ("2", "a"): moss / length, ("2", "b"): 1}
    assert found == pytest.approx(expected, abs=1e-5)


def test_the_likest_publications_weigh_one_a_half_and_a_third():
    found = fairchair.affinity(papers("moss"), profiles(a=["fern", "Moss", "loom"]))
    assert list(found) == [("1", "a", pytest.approx(1 / (1 + 1 / 2 + 1 / 3), abs=1e-5), "Moss")]


def test_the_matrix_equals_a_plain_loop_whatever_each_referee_has_published():
    rng = np.random.default_rng(0)
    vectors = rng.random((47, 5), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    own, owners = vectors[7:], rng.permutation([*range(9), *rng.integers(9, size=31)])
    found = matrix_of(vectors[:7], own, owners)
    for paper, referee in np.ndindex(7, 9):
        likeness = {at: own[at] @ vectors[paper] for at in np.flatnonzero(owners == referee)}
        weights = [1 / place for place in range(1, len(likeness) + 1)]
        mean = np.average(sorted(likeness.values(), reverse=True), weights=weights)
        assert found.affinity[paper, referee] == pytest.approx(mean, abs=1e-6)
        assert found.closest[paper, referee] == max(likeness, key=likeness.get)


def test_no_paper_moves_the_affinity_of_another():
    known = profiles(a=["moss loom", "fern"], b=["moss"])
    assert (
        values(papers("moss loom"), known).items()
        <= values(papers("moss loom", "loom"), known).items()
    )


def test_top_keeps_the_best_of_each_paper_and_of_each_referee():
    listed, known = (
        papers("moss", "moss loom", "fern"),
        profiles(a=["moss"], b=["fern fig"], c=["fig fern oak"]),
    )
    assert values(listed, known, top=1).keys() == {("1", "a"), ("2", "a"), ("3", "b"), ("3", "c")}
    assert len(values(listed, known, top=None)) == 9


def test_strength_runs_from_a_papers_median_referee_to_its_best():
    found = matrix_of(
        np.eye(1, 2), np.array([[0.2, 0], [0.4, 0], [0.6, 0], [0.8, 0]]), np.arange(4)
    )
    assert found.strengths()[0].tolist() == pytest.approx([0, 0, 0.5, 1], abs=1e-3)


@pytest.mark.parametrize(
    ("listed", "known", "options", "said"),
    [
        ([], profiles(a=["x"]), {}, "There are no papers"),
        (papers("x"), profiles(a=[""]), {}, "No publication has a title"),
        (papers("x"), [{"title": "x"}], {}, "profiles, row 1: the referee is missing"),
        (papers("x") + papers("y"), profiles(a=["x"]), {}, "row 2: the paper “1” is listed twice"),
        (["x"], profiles(a=["x"]), {}, "must be a mapping"),
        (papers("x"), profiles(a=["x"]), {"top": 0}, "top must be"),
        (papers("x"), profiles(a=["x"]), {"method": "magic"}, "words or meaning"),
    ],
)
def test_bad_input_is_refused_with_its_place(listed, known, options, said):
    with pytest.raises(InputError, match=said):
        fairchair.affinity(listed, known, **options)


def test_a_paper_with_no_words_is_near_nobody():
    assert values(papers("", float("nan"), "of the"), profiles(a=["moss"])) == dict.fromkeys(
        [("1", "a"), ("2", "a"), ("3", "a")], 0
    )


def test_meaning_finds_what_shares_no_word(tmp_path):
    arguments = papers("car"), profiles(a=["automobile"], b=["moss"], c=["moss car"])
    found = values(*arguments, method="meaning", model=model_in(tmp_path))
    assert list(found.values()) == pytest.approx([1, math.sqrt(0.5), 0], abs=1e-5)
    assert values(*arguments)["1", "a"] == 0


def test_the_model_is_fetched_at_its_pinned_revision_and_a_failure_is_explained(
    tmp_path, monkeypatch
):
    def fetch(repository, name, *, revision, token):
        asked.append((repository, revision))
        return folder / name

    asked, folder = [], model_in(tmp_path / "cache")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    assert meaning.Model().vector("moss").tolist() == [0, 1, 0]
    assert {*asked} == {("Xenova/all-MiniLM-L6-v2", meaning.REVISION)}

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: 1 / 0)
    with pytest.raises(InputError, match=r"could not be fetched.*FAIRCHAIR_MODEL"):
        meaning.Model()
    with pytest.raises(InputError, match="Its folder needs"):
        meaning.Model(tmp_path)
    monkeypatch.setattr(meaning, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install 'fairchair\[affinity\]'"):
        meaning.Model(folder)
