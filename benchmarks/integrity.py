"""Plant cases in an invented conference, and count those found and the innocents flagged.

    python -m benchmarks.integrity [--papers 2000] [--seeds 3]

Referees bid mostly within their own field, where their colleagues' papers are too, and reviews
share a form's headings. Nobody copies or colludes but those who are planted.
"""

import argparse
from collections import Counter
from collections.abc import Iterable

import numpy as np

from benchmarks.texts import Writer
from fairchair.core.integrity import bidding, brevity, likeness

PLANTED, PAPERS_A_FIELD, PAPERS_A_REFEREE, USUAL_BIDS = 10, 100, 3, 15
REWORDED = (0, 0.2, 0.3, 0.4)
FORM = "Summary of the paper and its contributions {} Strengths and weaknesses of the paper {}"
tally: Counter[tuple[str, str]] = Counter()


def count(kind: str, planted: Iterable[object], flagged: set[object]) -> None:
    planted = set(planted)
    tally.update({(kind, "of"): len(planted), (kind, "found"): len(planted & flagged)})


def innocents(kind: str, flagged: int, among: int) -> None:
    tally.update({(kind, "found"): flagged, (kind, "of"): among})


def copies(what: str, texts: list[str], writer: Writer, fields: int) -> None:
    honest, planted = len(texts), {}
    originals = iter(writer.rng.choice(honest, PLANTED * len(REWORDED), replace=False).tolist())
    for share in REWORDED:
        planted[share] = range(len(texts), len(texts) + PLANTED)
        for original in (next(originals) for _ in range(PLANTED)):
            texts.append(writer.reworded(texts[original], original % fields, share))
    groups = likeness.groups(texts)
    for share, own in planted.items():
        count(f"{what} copied, {share:.0%} reworded", own, {i for g in groups for i in g.texts})
    innocents(
        f"  innocent {what}", sum(len(g.texts) for g in groups if max(g.texts) < honest), honest
    )


def short_reviews(texts: list[str], writer: Writer) -> None:
    planted = [writer.text(0, words) for words in writer.rng.integers(3, 26, PLANTED)]
    flagged = set(brevity.very_short([*texts, *planted])[0])
    count("reviews of 3 to 25 words", range(len(texts), len(texts) + PLANTED), flagged)
    innocents("  other reviews", sum(index < len(texts) for index in flagged), len(texts))


def bids(papers: int, fields: int, rng: np.random.Generator) -> None:
    referees, eager, willing, written = papers // PAPERS_A_REFEREE, {}, {}, {}
    appeal = rng.lognormal(0, 0.6, papers)
    for referee in range(referees):
        is_own = np.arange(papers) % fields == referee % fields
        odds = appeal * np.where(is_own, 0.8 / is_own.sum(), 0.2 / papers)
        wanted = max(2, round(USUAL_BIDS * rng.lognormal(0, 0.5)))
        own = rng.choice(np.flatnonzero(is_own), rng.poisson(1.2), replace=False)
        odds[own] = 0
        drawn = rng.choice(papers, 2 * wanted, replace=False, p=odds / odds.sum()).astype(str)
        name = str(referee)
        eager[name], willing[name] = set(drawn[:wanted]), set(drawn)
        written[name] = set(own.astype(str))
    free, planted = [name for name in eager if written[name]], {}
    for label, is_one_field, least in (
        ("in two fields", False, 1),
        ("in one field", True, 1),
        ("in one field, with two papers each", True, 2),
    ):
        planted[label] = []
        while len(planted[label]) < PLANTED:
            one, other = sorted(rng.choice(free, 2, replace=False).tolist())
            fits = (int(one) % fields == int(other) % fields) == is_one_field
            if fits and min(len(written[one]), len(written[other])) >= least:
                planted[label].append((one, other))
                free = [name for name in free if name not in (one, other)]
                for bidder, author in ((one, other), (other, one)):
                    eager[bidder] |= written[author]
                    willing[bidder] |= written[author]
    choosy = rng.choice(free, PLANTED, replace=False).tolist()
    for name in choosy:
        eager[name] = willing[name] = set(sorted(eager[name])[: rng.integers(1, 4)])

    pairs = {found[:2] for found in bidding.mutual(eager, written, papers)}
    for label, own in planted.items():
        count(f"pairs {label}", own, pairs)
    honest = {name for pair in pairs.difference(*planted.values()) for name in pair}
    innocents("  innocent referees", len(honest), referees - 2 * PLANTED * len(planted))
    few = set(bidding.narrow(eager, willing)[0])
    count("referees with 1 to 3 bids", choosy, few)
    innocents("  other referees", len(few - {*choosy}), referees - PLANTED)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--papers", type=int, default=2000)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    papers, fields = arguments.papers, max(2, arguments.papers // PAPERS_A_FIELD)
    for seed in range(arguments.seeds):
        writer = Writer(fields, seed)
        copies("papers", [writer.text(n % fields, 180) for n in range(papers)], writer, fields)
        lengths = (150 * writer.rng.lognormal(0, 0.6, 3 * papers)).astype(int) + 1
        reviews = [
            FORM.format(writer.text(n % fields, words), writer.text(n % fields, words))
            for n, words in enumerate(lengths.tolist())
        ]
        short_reviews(reviews, writer)
        copies("reviews", reviews, writer, fields)
        bids(papers, fields, writer.rng)
    for kind in dict.fromkeys(kind for kind, _ in tally):
        print(f"{kind:<44}{tally[kind, 'found']:>4} flagged of {tally[kind, 'of']:,}")
