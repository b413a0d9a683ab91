"""Which papers' authors a release would tell something new."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, cast

from django.db.models import Count, Exists, Max, OuterRef, Prefetch, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from conference import policy
from conference.models import Author, Mail, Member, Release, Round, Submission, Version
from conference.models.documents import DocumentQuerySet
from conference.reads import results
from conference.rules import arrival, decision_kinds, identity, phases, revisions
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

Kind = Release.Kind
BATCH = 500


class News(NamedTuple):
    """A release that is due, without its words."""

    document: int
    decision: str
    addressees: int
    version: int
    basis: str


@dataclass
class Survey:
    """The papers that are ready for a release, by their identifiers."""

    news: dict[str, News] = field(default_factory=dict)
    unchanged: set[str] = field(default_factory=set)  # their authors have been told just that
    without_authors: set[str] = field(default_factory=set)

    def __contains__(self, name: str) -> bool:
        return name in self.news or name in self.unchanged or name in self.without_authors


def survey(viewer: Member, kind: str, documents: DocumentQuerySet) -> Survey:
    """Sort those of the documents that are ready. Only one that was released before is read."""
    due = ready(viewer, documents, kind)
    keys, found = due.order_by().values("pk"), Survey()
    of_theirs = {"submission__document__in": keys}
    authors = Author.objects.filter(**of_theirs).order_by().values_list("submission__document")
    reached = Count(identity.authors_address(), distinct=True, filter=Q(has_left=False))
    addressees = dict(authors.annotate(reached=reached))
    versions = Version.objects.filter(**of_theirs).order_by().values_list("submission__document")
    latest, bases = dict(versions.annotate(Max("number"))), results.bases(viewer, keys, kind)
    told = _told(viewer, kind, keys, bases)
    for key, name, decision in due.values_list("pk", "identifier", "decision"):
        if key not in addressees:
            found.without_authors.add(name)
        elif key in told:
            found.unchanged.add(name)
        else:
            decision *= kind == Kind.DECISIONS
            found.news[name] = News(key, decision, addressees[key], latest[key], bases[key])
    return found


def ready(viewer: Member, documents: DocumentQuerySet, kind: str) -> DocumentQuerySet:
    submissions = policy.managed_submissions(viewer).filter(document=OuterRef("pk"))
    was_told = Exists(submissions.filter(releases__kind=Kind.DECISIONS))
    if kind == Kind.DECISIONS:
        is_withdrawn = Exists(submissions.filter(withdrawn_at__isnull=False))
        # A decision that was told, and has been taken back, is news too.
        return documents.filter(~Q(decision="") | was_told, ~is_withdrawn)
    reviews = policy.managed_reviews(viewer).counted().filter(document=OuterRef("pk"))
    return documents.running().filter(Exists(reviews), ~was_told)


def untold(viewer: Member) -> DocumentQuerySet:
    """Return the documents whose authors see another decision than the one that stands."""
    authors = Author.objects.filter(submission__document=OuterRef("pk"))
    due = ready(viewer, policy.managed_documents(viewer), Kind.DECISIONS)
    return due.filter(Exists(authors)).exclude(decision=_told_decision(viewer))


def _told_decision(viewer: Member) -> Coalesce:
    releases = policy.managed_releases(viewer).filter(submission__document=OuterRef("pk"))
    return Coalesce(Subquery(releases.order_by("-at").values("decision")[:1]), Value(""))


def with_a_revision_in(viewer: Member) -> DocumentQuerySet:
    """Return the documents whose revision is in, and whose release would ask for another."""
    asked = revisions.asked(policy.managed_documents(viewer), viewer.conference)
    return asked.filter(revisions.is_in()).order_by()


def revised(viewer: Member) -> DocumentQuerySet:
    """Return those of them that have no new decision, which a release takes only by name."""
    return with_a_revision_in(viewer).filter(decision=_told_decision(viewer))


class Closed(NamedTuple):
    phase: str
    deadline: datetime
    round: Round | None = None


def closed_phases(viewer: Member, kind: str, due: Collection[News]) -> list[Closed]:
    """List what this news would ask of authors, although its deadline has passed."""
    conference, decided = viewer.conference, {each.decision for each in due}
    asked: list[tuple[str, Round | None]] = []
    if kind == Kind.REVIEWS:
        keys, rounds = {each.document for each in due}, conference.rounds.in_bulk()
        of_all = policy.managed_documents(viewer).order_by().values_list("pk", "round")
        present = {rounds.get(own) for key, own in of_all if key in keys}
        holders = {own if own and own.response_deadline else None for own in present}
        asked += [(phases.RESPONSE, own) for own in sorted(holders, key=str)]
    if decided.intersection(decision_kinds.asking_for_a_revision(conference)):
        asked.append((phases.REVISION, None))
    if any(phases.asks_final_version(conference, decision) for decision in decided):
        asked.append((phases.FINAL, None))
    found = (Closed(p, getattr(own or conference, f"{p}_deadline"), own) for p, own in asked)
    return [each for each in found if not arrival.is_in_time(each.deadline, conference)]


def _told(viewer: Member, kind: str, keys: QuerySet[Any, Any], bases: dict[int, str]) -> set[int]:
    """Find the documents whose authors have seen just what they would see now.

    A release does not count if all its mails were dropped, as by a withdrawal that has ended.
    """
    mails = Mail.objects.filter(release=OuterRef("pk"))
    was_mailed = ~Exists(mails) | Exists(mails.exclude(state=Mail.State.DROPPED))
    releases = policy.managed_releases(viewer).filter(submission__document__in=keys).order_by("at")
    rows = releases.annotate(counts=was_mailed).values_list(
        "submission__document", "basis", "kind", "counts"
    )
    last = {key: rest for key, *rest in rows if key in bases}
    alike = {key: basis for key, (basis, was, counts) in last.items() if counts and was == kind}
    told = {key for key, basis in alike.items() if basis == bases[key]}
    for release in releases_of(viewer, kind, sorted(alike.keys() - told)):
        if (earlier := release.submission.release) and earlier.content == release.content:
            told.add(cast(int, release.submission.document_id))
    return told


def check_ready(viewer: Member, kind: str, names: Collection[str], found: Survey) -> None:
    """Refuse, and say why, if one of these papers is not ready."""
    unready = [name for name in names if name not in found]
    if not unready:
        return
    if not policy.managed_documents(viewer).filter(identifier=unready[0]).exists():
        raise InputError(f"There is no paper {quoted(unready[0])}.", option="documents")
    why = "has no review, is out of the running, or has had its decision"
    if kind == Kind.DECISIONS:
        why = "has no such decision to release, or its authors withdrew it"
    raise InputError(f"Paper {quoted(unready[0])} {why}.", option="documents")


def releases_of(viewer: Member, kind: str, documents: Sequence[int]) -> Iterator[Release]:
    """Build the unsaved release of each of these documents, with all that its mail needs."""
    submissions = (
        policy.managed_submissions(viewer)
        .select_related("document")
        .defer("response", "document__abstract", "document__authors", "document__topics")
        .prefetch_related(
            "authors__user",
            "releases",
            Prefetch("versions", Version.objects.only("submission", "number", "title")),
        )
        .order_by("document__sort_key")
    )
    for start in range(0, len(documents), BATCH):
        batch: list[Submission] = [
            *submissions.filter(document__in=documents[start : start + BATCH])
        ]
        for submission in batch:
            submission.conference = viewer.conference
        yield from results.as_of_now(viewer, batch, kind)
