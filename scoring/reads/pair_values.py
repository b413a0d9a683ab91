"""What it is worth to give a paper to a referee: their bid, topics, affinity and expertise."""

from collections import defaultdict
from typing import Any

import numpy as np

from conference import policy
from conference.models import Member
from conference.reads import affinities
from fairchair.core.arrays import Floats
from fairchair.core.assignment import BID_VALUES, Pair

# In the units of a bid, where maybe is 1 above none, and yes 2.
TOPICS_WITHOUT_A_BID = 0.9  # so that nobody's topics outweigh another's maybe
TOPIC_WORTH = EXPERTISE_WORTH = 2.0  # when experts are sought, either can
MOST_CANDIDATES = 300  # for each paper


def of(
    chair: Member, papers: list[str], referees: list[Member], *, seeks_experts: bool
) -> dict[Pair, float]:
    """Value each pair of which something is known. Topics count where there is no bid.

    Affinity from text counts beside any bid but no. So do topics and a record of expertise, when
    experts are sought.
    """
    columns = ("document__identifier", "member__identifier", "wish", "affinity")
    bids = {(d, r): rest for d, r, *rest in policy.visible_bids(chair).values_list(*columns)}
    values: dict[Pair, float] = {
        pair: BID_VALUES[wish] + (affinity or 0) for pair, (wish, affinity) in bids.items()
    }
    topics = chair.conference.topics
    knows = np.array([[topic in m.topics for m in referees] for topic in topics], float)
    knows = knows.reshape(len(topics), len(referees))
    record = EXPERTISE_WORTH * _expertise(chair, referees) if seeks_experts else 0
    weight = TOPIC_WORTH if seeks_experts else TOPICS_WITHOUT_A_BID
    about = dict(policy.managed_documents(chair).values_list("identifier", "topics"))
    lots = np.random.default_rng(0)  # or the same few of many equals would always be the candidates
    for paper in papers if seeks_experts or knows.any() else ():
        wanted = np.array([topic in about[paper] for topic in topics], float)
        worth = np.round(record + weight * wanted @ knows / max(wanted.sum(), 1), 3)
        best = np.lexsort((lots.random(len(worth)), -worth))[:MOST_CANDIDATES]
        for index in best[worth[best] > 0].tolist():
            pair = paper, referees[index].identifier
            wish = bids.get(pair, [""])[0]
            if not wish or (seeks_experts and wish != "no"):
                values[pair] = round(values.get(pair, BID_VALUES[""]) + float(worth[index]), 3)
    if weight := chair.conference.affinity_weight:
        known = {member.identifier for member in referees}
        for paper, referee, strength in affinities.strengths(chair, set(papers)):
            if referee in known and bids.get(pair := (paper, referee), [""])[0] != "no":
                values[pair] = round(values.get(pair, BID_VALUES[""]) + weight * strength, 3)
    return values


def _expertise(chair: Member, referees: list[Member]) -> Floats:
    """Return how expert each referee has been, from 0 to 1. One middling review is assumed."""
    stated: defaultdict[Any, list[float]] = defaultdict(list)
    reviews = policy.managed_reviews(chair).submitted().exclude(expertise=None)
    for referee, expertise in reviews.values_list("referee", "expertise"):
        stated[referee].append(expertise or 0)
    position = chair.conference.expertise_scale.position
    return np.array([np.append(position(np.array(stated[m.pk])), 0.5).mean() for m in referees])
