"""Time affinity by words against scikit-learn's TF-IDF and one product of its two matrices.

    pip install scikit-learn
    python -m benchmarks.affinity [--papers 10000] [--referees 2000]

Each side runs in a process of its own, for its peak of memory. Exit status 1 is a missed target.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import fairchair
from benchmarks.texts import Writer

FIELDS, PUBLICATIONS_EACH, WORDS = 40, 10, 180
MOST_TIMES, MOST_MEGABYTES = 3, 1000
Entries = list[dict[str, str]]


def ours(papers: Entries, profiles: Entries) -> None:
    fairchair.affinity(papers, profiles)


def theirs(papers: Entries, profiles: Entries) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [f"{each['title']} {each['abstract']}" for each in papers + profiles]
    vectors = TfidfVectorizer(stop_words="english", dtype=np.float32).fit_transform(texts)
    vectors[: len(papers)] @ vectors[len(papers) :].T


def measured(
    work: Callable[[Entries, Entries], None], papers: int, referees: int
) -> tuple[float, float]:
    writer = Writer(FIELDS)

    def entry(key: str, number: int) -> dict[str, str]:
        title, abstract = (writer.text(number % FIELDS, words) for words in (9, WORDS))
        return {key: str(number), "title": title, "abstract": abstract}

    listed = [entry("document", number) for number in range(papers)]
    profiles = [entry("referee", n) for n in range(referees) for _ in range(PUBLICATIONS_EACH)]
    work(listed[:10], profiles[:10])  # which loads the libraries
    start = time.perf_counter()
    work(listed, profiles)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--papers", type=int, default=10_000)
    parser.add_argument("--referees", type=int, default=2000)
    sizes, figures = vars(parser.parse_args()), []
    for name, side in (("fairchair", ours), ("scikit-learn", theirs)):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            figures.append(process.submit(measured, side, **sizes).result())
        print(f"{name:<14}{figures[-1][0]:.1f} s, {figures[-1][1]:,.0f} MB")
    (taken, megabytes), (base, _) = figures
    print(f"{taken / base:.2f} times as long (target {MOST_TIMES}, in under {MOST_MEGABYTES:,} MB)")
    sys.exit(taken > MOST_TIMES * base or megabytes > MOST_MEGABYTES)
