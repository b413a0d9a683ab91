"""Hints on integrity, from the papers that one chair may see. The worker finds them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum, auto
from itertools import permutations
from typing import Any, NamedTuple

from conference import policy
from conference.models import Author, Bid, Document, Member, database
from conference.models.reviews import BUILT_IN
from conference.policy import Right
from conference.rules import authorship
from fairchair.core import texts
from fairchair.core.integrity import bidding, brevity
from fairchair.core.wording import counted

MOST_OF_A_KIND, MOST_IN_A_GROUP = 200, 20


class Kind(StrEnum):
    DUPLICATE_PAPERS = auto()
    MUTUAL_BIDS = auto()
    FEW_BIDS = auto()
    COPIED_REVIEWS = auto()
    SHORT_REVIEW = auto()


class Part(NamedTuple):
    """A paper, a member, or both: their review of it or their bid on it. Each goes by its name."""

    document: str | None = None
    referee: str | None = None


class Hint(NamedTuple):
    kind: str
    evidence: str
    parts: list[Part]
    passage: str = ""


def hints(viewer: Member) -> Iterator[Hint]:
    policy.require(viewer, Right.CHECK_INTEGRITY)
    yield from _of_papers(viewer)
    yield from _of_bids(viewer)
    yield from _of_reviews(viewer)


def _alike(kind: Kind, what: str, written: Mapping[Part, str]) -> Iterator[Hint]:
    from fairchair.core.integrity import likeness  # SciPy is slow to load

    parts, own = list(written), list(written.values())
    for found, share in likeness.groups(own)[:MOST_OF_A_KIND]:
        two = "They" if len(found) == 2 else f"The first two of these {len(found):,}"
        evidence = f"{two} have {share:.0%} of the shorter {what} in common."
        passage = likeness.shared_passage(own[found[0]], own[found[1]])
        yield Hint(kind, evidence, [parts[at] for at in found[:MOST_IN_A_GROUP]], passage)


def _of_papers(viewer: Member) -> Iterator[Hint]:
    rows = policy.managed_documents(viewer).running().values_list("identifier", "title", "abstract")
    written = {Part(name): texts.joined(*own) for name, *own in rows}
    return _alike(Kind.DUPLICATE_PAPERS, "abstract", written)


def written_by(viewer: Member) -> dict[str, list[str]]:
    """Return the running papers that each member is an author of, as far as the viewer sees."""
    papers = policy.managed_documents(viewer).running()
    names = dict(papers.values_list("pk", "identifier"))
    members = policy.visible_members(viewer).filter(is_subreviewer=False)
    people = dict(members.values_list("pk", "identifier"))
    authors = Author.objects.filter(submission__document__in=papers.order_by().values("pk"))
    pairs = authorship.pairs(authors, Member.objects.filter(pk__in=members.order_by().values("pk")))
    return _gathered(sorted((people[member], names[paper]) for paper, member in pairs))


def _gathered(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for referee, paper in pairs:
        found[referee].append(paper)
    return dict(found)


def _of_bids(viewer: Member) -> Iterator[Hint]:
    papers = policy.managed_documents(viewer).running()
    bids = policy.visible_bids(viewer).filter(document__in=papers.order_by().values("pk"))
    pair = ("member__identifier", "document__identifier")
    eager, willing = (
        _gathered(bids.filter(wish__in=wishes).order_by("document__sort_key").values_list(*pair))
        for wishes in ([Bid.Wish.YES], [Bid.Wish.YES, Bid.Wish.MAYBE])
    )
    written = written_by(viewer)
    for one, other, *wanted, chance in bidding.mutual(eager, written, papers.count())[
        :MOST_OF_A_KIND
    ]:
        sides = list(zip((one, other), (other, one), wanted, strict=True))
        shares = [f"{len(own):,} of the other’s {len(written[whose]):,}" for _, whose, own in sides]
        evidence = (
            f"The first bid yes on {shares[0]}, and the second on {shares[1]}. "
            f"Going by their other bids, 1 pair in {_rounded(1 / max(chance, 1e-9))} would."
        )
        yield Hint(Kind.MUTUAL_BIDS, evidence, [Part(p, who) for who, _, own in sides for p in own])
    few, usual = bidding.narrow(eager, willing)
    for referee in few[:MOST_OF_A_KIND]:
        own = counted(len(willing[referee]), "paper")
        evidence = f"They bid yes or maybe on {own}, where {usual:,.0f} is usual."
        yield Hint(Kind.FEW_BIDS, evidence, [Part(paper, referee) for paper in eager[referee]])


def _rounded(number: float) -> str:
    return f"{float(f'{number:.1g}'):,.0f}"


def _of_reviews(viewer: Member) -> Iterator[Hint]:
    reviews = (
        policy.managed_reviews(viewer)
        .counted()
        .order_by("document__sort_key", "referee__identifier")
    )
    prose = [name for name, asked in BUILT_IN.items() if not asked.scale]
    rows = reviews.values_list(
        "document__identifier", "referee__identifier", "imported", *prose, "texts"
    )
    written = {
        Part(paper, referee): text
        for paper, referee, is_from_a_file, *own, more in database.streamed(rows)
        if (text := "\n".join(filter(None, [*own, *more.values()]))) or not is_from_a_file
    }
    yield from _alike(Kind.COPIED_REVIEWS, "review", written)
    parts, (short, usual) = list(written), brevity.very_short(list(written.values()))
    for at, words in list(short.items())[:MOST_OF_A_KIND]:
        evidence = f"It has {counted(words, 'word')}, where {usual:,.0f} is usual."
        yield Hint(Kind.SHORT_REVIEW, evidence, [parts[at]], written[parts[at]][:500])


class Shown(NamedTuple):
    hint: Hint
    parts: list[tuple[Document | None, Member | None]]
    people: list[Member]
    are_apart: bool


def stored(outcome: Mapping[str, Any]) -> list[Hint]:
    """Read the hints of an operation that its maker may still see."""
    found = (Hint(*each) for each in outcome.get("hints", ()))
    return [hint._replace(parts=[Part(*part) for part in hint.parts]) for hint in found]


def shown(viewer: Member, some: Iterable[Hint]) -> list[Shown]:
    """Give a few hints their papers and members, as far as those are still there."""
    some = list(some)
    parts = [part for hint in some for part in hint.parts]
    documents = policy.managed_documents(viewer).only("identifier", "title")
    papers = {d.identifier: d for d in documents.filter(identifier__in={p.document for p in parts})}
    named = policy.visible_members(viewer).filter(identifier__in={p.referee for p in parts})
    members = {member.identifier: member for member in named}
    apart = set(policy.visible_separations(viewer).values_list("member", "author"))
    found = []
    for hint in some:
        own = [(papers.get(p.document or ""), members.get(p.referee or "")) for p in hint.parts]
        people = list(dict.fromkeys(member for _, member in own if member))
        are_apart = not apart.isdisjoint(permutations(each.pk for each in people[:2]))
        found.append(Shown(hint, own, people, are_apart))
    return found


def kept_apart(viewer: Member) -> list[tuple[Member, Member]]:
    """List each two who are kept from each other's papers."""
    rows = policy.visible_separations(viewer).select_related("member", "author")
    pairs = {tuple(sorted((r.member, r.author), key=lambda m: m.identifier)) for r in rows}
    return sorted(((one, other) for one, other in pairs), key=lambda pair: [*map(str, pair)])
