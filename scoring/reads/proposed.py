"""A proposal as its chair reads it: its pairs, what they add up to, and its charts."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from conference import policy as conference_policy
from conference.models import Member
from conference.reads import affinities
from scoring import policy
from scoring.charts import bars
from scoring.models import Proposal, ProposedPair
from scoring.reads.situation import PAIR, Situation

WISH_NAMES = {"yes": "Yes", "maybe": "Maybe", "": "No bid", "no": "No"}
CHARTS = ("load", "bids")


def pairs(viewer: Member, proposal: Proposal) -> QuerySet[ProposedPair]:
    """Return a proposal's pairs, each with the referee's bid as `wish`."""
    bid = conference_policy.visible_bids(viewer).filter(
        document=OuterRef("document"), member=OuterRef("referee")
    )
    found = policy.proposed_pairs(viewer, proposal).select_related("document", "referee")
    wish = Coalesce(Subquery(bid.values("wish")), Value(""))
    return found.annotate(wish=wish).order_by("document__sort_key", "referee__identifier")


def explained(viewer: Member, some: Iterable[ProposedPair]) -> list[ProposedPair]:
    """Give a few pairs their `affinity` from text, and the title of the `closest` publication."""
    listed = {(pair.document_id, pair.referee_id): pair for pair in some}
    matches = affinities.of_pairs(viewer, listed)
    titles = affinities.titles(conference_policy.visible_publications(viewer), matches)
    for key, pair in listed.items():
        affinity = matches[key].affinity if key in matches else None
        vars(pair).update(affinity=affinity, closest=titles.get(key, ""))
    return list(listed.values())


def summary(viewer: Member, proposal: Proposal) -> dict[str, Any]:
    """Return the solver's account, with the loads and bids after any change by hand."""
    rows = list(pairs(viewer, proposal).values_list(*PAIR, "wish"))
    now = Situation.of(proposal, viewer)
    load = now.loads({row[:2] for row in rows})[1]
    loads = Counter(load[referee] for referee in now.quotas)
    wishes = Counter(row[2] for row in rows)
    return dict(proposal.outcome) | {
        "pairs": len(rows),
        "loads": {str(papers): loads[papers] for papers in sorted(loads)},
        "bids": {name: wishes[wish] for wish, name in WISH_NAMES.items()},
    }


def chart(found: dict[str, Any], name: str, holder: str) -> str:
    if name == "load":
        return bars.draw(
            found["loads"], f"Papers for one {holder}, in all", f"{holder.capitalize()}s"
        )
    return bars.draw(found["bids"], f"The {holder}’s bid", "New assignments")
