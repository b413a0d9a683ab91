"""Measure how well fairchair orders documents and plans reviews, on real ratings.

In a dense set every document has many ratings. A trial keeps a few of them, as a
committee would have, and takes the held-back ratings as the truth. Ratios are errors
relative to the plain mean of three reviews: lower is better.

    python -m benchmarks.accuracy {order,plan,chance,rolling,triage} FOLDER [--seed N]

FOLDER holds NAME.csv for each set, with the columns paper, referee, score and perhaps
confidence, and scales.json, which maps each NAME to its options for `fairchair.rank`.
docs/figures.md says where the sets come from. Exit status 1 is a missed target.
"""

import argparse
import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import fairchair

ACCEPT_SHARE = 0.25
MOST_REVIEWS = 6
WAVES = 4
DOCUMENTS_PER_SET = 2400  # summed over a set's trials
RATINGS_FOR_A_FIRM_TRUTH = 14


@dataclass
class Ratings:
    name: str
    options: dict[str, Any]
    document: np.ndarray
    referee: np.ndarray
    score: np.ndarray
    expertise: np.ndarray | None

    @property
    def size(self) -> int:
        return int(self.document.max()) + 1

    @property
    def merit(self) -> np.ndarray:
        """The score, turned so that higher is better and spread over about one unit."""
        low, high = self.options["scale"]
        sign = -1 if self.options.get("lower_is_better") else 1
        return sign * self.score / (high - low)

    def rows_by_document(self) -> list[np.ndarray]:
        order = np.argsort(self.document, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.document))[:-1])

    def reviews(self, kept: np.ndarray) -> list[dict[str, Any]]:
        return [
            {
                "document": f"d{self.document[row]}",
                "referee": f"r{self.referee[row]}",
                "score": float(self.score[row]),
                "expertise": None if self.expertise is None else float(self.expertise[row]),
            }
            for row in np.flatnonzero(kept)
        ]


def load(folder: Path, least_ratings: int) -> Iterator[Ratings]:
    for name, options in json.loads((folder / "scales.json").read_text()).items():
        with (folder / f"{name}.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        _, paper, counts = np.unique(
            [row["paper"] for row in rows], return_inverse=True, return_counts=True
        )
        rows = [
            row for row, count in zip(rows, counts[paper], strict=True) if count >= least_ratings
        ]
        if not rows:
            continue
        yield Ratings(
            name,
            {key: tuple(v) if isinstance(v, list) else v for key, v in options.items()},
            np.unique([row["paper"] for row in rows], return_inverse=True)[1],
            np.unique([row["referee"] for row in rows], return_inverse=True)[1],
            np.array([float(row["score"]) for row in rows]),
            np.array([float(row["confidence"]) for row in rows])
            if "confidence" in rows[0]
            else None,
        )


def trials(data: Ratings) -> range:
    return range(max(3, DOCUMENTS_PER_SET // data.size))


def committee(data: Ratings, rng: np.random.Generator, each: int, load: int) -> np.ndarray:
    """Pick `each` ratings for every document, as a committee would have given them.

    Referees who serve already and have room are preferred.
    """
    rows = data.rows_by_document()
    served = np.zeros(data.referee.max() + 1, int)
    load = max(load, -(-each * data.size // len(served)))
    kept = np.zeros(len(data.score), bool)
    for document in rng.permutation(data.size):
        count = served[data.referee[rows[document]]]
        reluctance = np.where(count >= load, 3, count == 0) + 1.2 * rng.random(len(count))
        chosen = rows[document][np.argsort(reluctance)[:each]]
        kept[chosen] = True
        served[data.referee[chosen]] += 1
    return kept


def with_more(
    data: Ratings, rng: np.random.Generator, kept: np.ndarray, pool: np.ndarray, extra: np.ndarray
) -> np.ndarray:
    """Add `extra[d]` random ratings from the pool to each document d."""
    kept = kept.copy()
    for rows, count in zip(data.rows_by_document(), extra, strict=True):
        kept[rng.choice(rows[pool[rows] & ~kept[rows]], count, replace=False)] = True
    return kept


def mean(data: Ratings, kept: np.ndarray) -> np.ndarray:
    return np.bincount(data.document[kept], data.merit[kept]) / np.bincount(data.document[kept])


def z_score(data: Ratings, kept: np.ndarray) -> np.ndarray:
    document, referee, merit = data.document[kept], data.referee[kept], data.merit[kept]
    count = np.maximum(np.bincount(referee), 1)
    centred = merit - (np.bincount(referee, merit) / count)[referee]
    spread = np.sqrt(np.bincount(referee, centred**2) / count)[referee]
    return np.bincount(document, centred / np.maximum(spread, 1e-6)) / np.bincount(document)


def ridge_offsets(data: Ratings, kept: np.ndarray) -> np.ndarray:
    """Estimate each document's quality by ridge regression, as score = quality + referee offset.

    This is Platt and Burges' model for NIPS.
    """
    document, referee, merit = data.document[kept], data.referee[kept], data.merit[kept]
    offset = np.zeros(referee.max() + 1)
    for _ in range(80):
        quality = np.bincount(document, merit - offset[referee]) / np.bincount(document)
        offset = np.bincount(referee, merit - quality[document]) / (np.bincount(referee) + 1)
    return quality


def ranked(data: Ratings, kept: np.ndarray, **options: object) -> list[dict[str, Any]]:
    """Rank the kept ratings with fairchair, and return its rows in document order."""
    result = fairchair.rank(
        data.reviews(kept), accept=int(data.size * ACCEPT_SHARE), **data.options, **options
    )
    return sorted(result.to_dict()["documents"], key=lambda row: int(row["document"][1:]))


def product(data: Ratings, kept: np.ndarray, **options: object) -> np.ndarray:
    return -np.array([row["rank"] for row in ranked(data, kept, **options)], float)


def misordered(estimate: np.ndarray, truth: np.ndarray) -> float:
    """Return the share of pairs in the wrong order. A tie in the estimate counts half."""
    said, real = (np.sign(np.round(v[:, None] - v, 9)) for v in (estimate, truth))
    return float(1 - (said * real).sum() / np.abs(real).sum()) / 2


def accepted(estimate: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    order = np.lexsort((rng.random(len(estimate)), -np.round(estimate, 9)))
    return np.isin(np.arange(len(estimate)), order[: int(len(estimate) * ACCEPT_SHARE)])


def report(columns: list[str], errors: dict[str, np.ndarray]) -> dict[str, float]:
    """Print each set's errors as ratios to the first column; return their geometric means."""
    ratios = {name: row / row[0] for name, row in errors.items()}
    overall = np.exp(np.log(list(ratios.values())).mean(axis=0))
    print(f"{'':20}{'error':>7}", *(f"{column:>13}" for column in columns[1:]))
    for name, row in ratios.items():
        print(f"{name:20}{errors[name][0]:7.3f}", *(f"{ratio:13.3f}" for ratio in row[1:]))
    print(f"{'all':27}", *(f"{ratio:13.3f}" for ratio in overall[1:]))
    return dict(zip(columns, overall, strict=True))


def check_order(folder: Path, rng: np.random.Generator) -> bool:
    methods = ["opinion", "differential", "combined"]
    errors = {}
    for data in load(folder, least_ratings=5):
        runs = []
        for _ in trials(data):
            kept = committee(data, rng, each=3, load=12)
            estimates = [baseline(data, kept) for baseline in (mean, z_score, ridge_offsets)]
            estimates += [product(data, kept, method=method) for method in methods]
            estimates.append(product(data, kept))
            truth = ridge_offsets(data, ~kept)
            runs.append([misordered(estimate, truth) for estimate in estimates])
        errors[data.name] = np.mean(runs, axis=0)
    overall = report(["mean", "z-score", "ridge", *methods, "default"], errors)
    worst = max(row[-1] / row[0] for row in errors.values())
    print(
        f"misordered pairs {overall['default']:.3f} of the mean's (target 0.99, and no more than "
        f"ridge's {overall['ridge']:.3f}); worst set {worst:.3f} (target 1.06)"
    )
    return overall["default"] <= min(0.99, overall["ridge"]) and worst <= 1.06


def planned(
    data: Ratings, rng: np.random.Generator, kept: np.ndarray, pool: np.ndarray, budget: int
) -> np.ndarray:
    plan = fairchair.plan(
        data.reviews(kept),
        budget=budget,
        max_reviews=MOST_REVIEWS,
        accept=int(data.size * ACCEPT_SHARE),
        **data.options,
    )
    extra = np.zeros(data.size, int)
    for row in plan.to_dict()["documents"]:
        extra[int(row["document"][1:])] = row["extra_reviews"]
    if extra.sum() > budget:
        sys.exit(f"the plan asks for {extra.sum()} reviews on a budget of {budget}")
    return with_more(data, rng, kept, pool, extra)


def check_plan(folder: Path, rng: np.random.Generator) -> bool:
    errors = {}
    for data in load(folder, RATINGS_FOR_A_FIRM_TRUTH):
        runs = []
        for _ in trials(data):
            pool = committee(data, rng, each=MOST_REVIEWS, load=24)
            deserving = accepted(ridge_offsets(data, ~pool), rng)
            two = with_more(data, rng, np.zeros_like(pool), pool, np.full(data.size, 2))
            even = [with_more(data, rng, two, pool, np.full(data.size, n)) for n in (1, 2, 3)]
            halfway = planned(data, rng, two, pool, data.size // 2)
            estimates = [mean(data, kept) for kept in even] + [
                product(data, planned(data, rng, two, pool, data.size)),
                product(data, planned(data, rng, halfway, pool, data.size - data.size // 2)),
            ]
            runs.append([(~deserving[accepted(e, rng)]).mean() for e in estimates])
        errors[data.name] = np.mean(runs, axis=0)
    overall = report(["mean of 3", "mean of 4", "mean of 5", "1 round", "2 rounds"], errors)
    print(
        f"wrong accepts at 3 reviews a document: {overall['1 round']:.3f} of the mean's "
        f"(target 0.90, and no more than the mean of 4's {overall['mean of 4']:.3f})"
    )
    return overall["1 round"] <= min(0.90, overall["mean of 4"])


def check_chance(folder: Path, rng: np.random.Generator) -> bool:
    chances, outcomes, covered = [], [], []
    for data in load(folder, RATINGS_FOR_A_FIRM_TRUTH):
        for _ in trials(data):
            kept = committee(data, rng, each=3, load=12)
            truth = ridge_offsets(data, ~kept)
            true_rank = np.argsort(np.argsort(-truth)) + 1
            rows = ranked(data, kept)
            low, high = np.array([row["rank_interval"] for row in rows]).T
            chances += [row["accept_chance"] for row in rows]
            outcomes += list(accepted(truth, rng))
            covered += list((low <= true_rank) & (true_rank <= high))
    chance, outcome = np.array(chances), np.array(outcomes, float)
    band = np.minimum((chance * 10).astype(int), 9)
    for tenth in np.unique(band):
        inside = band == tenth
        print(
            f"said {chance[inside].mean():.2f}  was {outcome[inside].mean():.2f}  n {inside.sum()}"
        )
    gap = np.abs(np.bincount(band, chance - outcome)).sum() / len(chance)
    brier, coverage = ((chance - outcome) ** 2).mean(), np.mean(covered)
    print(
        f"chances off by {gap:.3f} (target 0.03), Brier {brier:.3f} (target 0.13); "
        f"90% rank intervals hold {coverage:.1%} (target 86-95%)"
    )
    return gap <= 0.03 and brier <= 0.13 and 0.86 <= coverage <= 0.95


def check_rolling(folder: Path, rng: np.random.Generator) -> bool:
    """Start from one review each, and plan again after each of a few waves."""
    errors = {}
    for data in load(folder, RATINGS_FOR_A_FIRM_TRUTH):
        runs = []
        for _ in trials(data):
            pool = committee(data, rng, each=MOST_REVIEWS, load=24)
            deserving = accepted(ridge_offsets(data, ~pool), rng)
            first = with_more(data, rng, np.zeros_like(pool), pool, np.full(data.size, 1))
            even = (with_more(data, rng, first, pool, np.full(data.size, n)) for n in (2, 4))
            estimates = [mean(data, kept) for kept in even]
            for further in (data.size, 2 * data.size):
                kept = first
                for wave in np.array_split(np.arange(further), WAVES):
                    kept = planned(data, rng, kept, pool, len(wave))
                estimates.append(product(data, kept))
            runs.append([(~deserving[accepted(e, rng)]).mean() for e in estimates])
        errors[data.name] = np.mean(runs, axis=0)
    overall = report(["mean of 3", "mean of 5", "2 in waves", "3 in waves"], errors)
    print("targets: at most 1.00 for 2 in waves, and 0.88 for 3")
    return overall["2 in waves"] <= 1 and overall["3 in waves"] <= 0.88


def check_triage(folder: Path, rng: np.random.Generator) -> bool:
    """Reject early after two reviews, and compare the stated loss with the real one."""
    found: dict[str, list[list[float]]] = {}
    for data in load(folder, RATINGS_FOR_A_FIRM_TRUTH):
        places = int(data.size * ACCEPT_SHARE)
        for _ in trials(data):
            kept = committee(data, rng, each=2, load=12)
            deserving = accepted(ridge_offsets(data, ~kept), rng)
            triage = fairchair.triage(data.reviews(kept), accept=places, **data.options)
            lost = [deserving[int(row.document[1:])] for row in triage.documents]
            shares = [len(lost) / data.size, triage.expected_lost / places, sum(lost) / places]
            found.setdefault(data.name, []).append(shares)
    means = {name: np.mean(rows, axis=0) for name, rows in found.items()}
    means["all"] = np.mean([*means.values()], axis=0)
    print(f"{'':22}{'rejected':>9}{'said lost':>11}{'was lost':>10}")
    for name, (rejected, said, real) in means.items():
        print(f"{name:22}{rejected:9.1%}{said:11.1%}{real:10.1%}")
    print("targets: at least 30% rejected, and the loss within 2 points of what was said")
    return bool(rejected >= 0.3 and abs(said - real) <= 0.02)


if __name__ == "__main__":
    checks = {
        "order": check_order,
        "plan": check_plan,
        "chance": check_chance,
        "rolling": check_rolling,
        "triage": check_triage,
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("check", choices=checks)
    parser.add_argument("folder", type=Path, help="holds scales.json and a CSV file for each set")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not (arguments.folder / "scales.json").is_file():
        parser.error(f"{arguments.folder} has no scales.json")
    passed = checks[arguments.check](arguments.folder, np.random.default_rng(arguments.seed))
    sys.exit(0 if passed else 1)
