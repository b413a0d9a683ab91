"""Give a referee the paper where their review matters most, and take back one that they leave.

Like a chair's assignment, the choice rests on reviews that the referee cannot see. They learn only
which paper it is.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, Sum
from django.utils import timezone

from conference import policy
from conference.models import Member, PaperRole, Review, database
from conference.models.documents import DocumentQuerySet
from conference.policy import Right
from conference.reads import affinities
from conference.rules import deadlines, decision_kinds, phases, rounds
from conference.rules.scope import Scope
from conference.services import audit, jobs
from conference.services.locks import lock, lock_conference
from fairchair.core.errors import InputError
from fairchair.core.next_review import Candidate, Prospects, fit_of, share_of
from fairchair.core.planning import DEFAULT_MAX_REVIEWS
from fairchair.core.ranking import Ranking
from fairchair.core.wording import counted
from scoring.reads import plans, specs
from scoring.services import runs

LEADING = (150, 1500)  # how many papers are looked at first, and then, before all are
NEWEST = 50  # are always looked at, as no ranking may know them yet
SHORTLIST = 100  # that is looked at again under the lock, as others may have asked meanwhile
FIRST_RANKING_SECONDS = 5
FREE_RETURNS = 3  # or asking and handing back would list the papers at the cut
UNUSED = "It returned unused."
State = Review.State
Affinity = dict[int, float]  # the actor's from text, weighted, by document


def take(actor: Member) -> Review:
    """Assign the actor their next review."""
    _check_may_ask(actor)
    prospects, seed, weight = _prospects(actor), actor.pk.int, actor.conference.affinity_weight
    affinity = {k: weight * m.strength for k, m in affinities.own(actor).items() if m.strength}
    shortlist = _shortlist(actor, affinity, prospects, seed)
    with transaction.atomic():
        actor = lock(actor)
        _check_may_ask(actor)
        papers = _open_to(actor).filter(identifier__in=[each.document for each in shortlist])
        if not (best := prospects.best(_candidates(actor, affinity, papers), 1, seed)):
            raise InputError("No paper needs a review from you now. Thank you for asking.")
        days = timedelta(days=actor.conference.next_review_days)
        review = Review.objects.create(
            document=papers.get(identifier=best[0].document),
            referee=actor,
            returns_at=timezone.now() + days,
        )
        audit.record(actor, "review.taken", review.document)
        key = str(review.pk)
        jobs.enqueue("scoring.take_back", key, delay=days.total_seconds(), review_id=key)
    return review


def _check_may_ask(actor: Member) -> None:
    policy.require(actor, Right.TAKE_A_PAPER)
    conference = actor.conference
    is_early = conference.bidding_open or phases.for_a_new_paper(conference).is_open
    # Until then, conflicts are still coming in.
    if is_early and not (conference.open_reviewing or policy.reviewing_has_begun(actor)):
        raise InputError("Reviewing has not begun. Ask once submissions and bidding have closed.")
    own, quota = policy.own_reviews(actor), rounds.Quotas(conference).of(actor)
    if own.submitted().count() + own.due().count() >= quota:
        raise InputError(f"You have your quota of {counted(quota, 'paper')}. A chair can raise it.")
    taken = Counter(actor.reviews.exclude(returns_at=None).values_list("state", flat=True))
    if taken[State.DECLINED] >= FREE_RETURNS + taken[State.SUBMITTED]:
        raise InputError("Too many papers have come back from you. Finish one, or ask a chair.")


def _prospects(actor: Member) -> Prospects:
    """Read the latest ranking of the whole conference. Only the very first is waited for."""
    spec = specs.about(Scope(actor.conference), {})
    run = runs.look_up(spec).run or runs.look_up(spec, FIRST_RANKING_SECONDS).run
    if not run or run.error:
        return Prospects(None)
    tracks = actor.conference.tracks.exclude(accept=None)
    marks = tracks.values_list("pk", "accept").annotate(Count("documents"), Sum("documents"))
    return runs.derived(run, _AtEachCut(spec.scope, tuple(marks.order_by("pk"))))


@dataclass(frozen=True)
class _AtEachCut:
    """Weighs the papers of a track that has its own places against that track's cut."""

    scope: Scope
    marks: tuple[object, ...]  # of the tracks' places and papers, so that a change is seen

    def __call__(self, ranking: Ranking) -> Prospects:
        return Prospects(ranking, plans.contests(self.scope))


def _shortlist(
    actor: Member, affinity: Affinity, prospects: Prospects, seed: int
) -> list[Candidate]:
    """Find the best papers among the leading ones and the actor's own, or else among all."""
    papers = _open_to(actor)
    newest = [
        *actor.conference.documents.order_by("-pk").values_list("identifier", flat=True)[:NEWEST]
    ]
    for count in LEADING:
        names, worth_of_the_rest = prospects.leading(count)
        likely = Q(identifier__in=[*names, *newest]) | Q(pk__in=actor.bids.values("document"))
        likely |= Q(pk__in=database.many(affinity))
        best = prospects.best(_candidates(actor, affinity, papers.filter(likely)), SHORTLIST, seed)
        if prospects.worth(best[:1]).sum() >= worth_of_the_rest * fit_of("", 0) > 0:
            return best
    return prospects.best(_candidates(actor, affinity, papers), SHORTLIST, seed)


def _open_to(actor: Member) -> DocumentQuerySet:
    """Return the papers that the actor could be given: none that they have had, or have refused."""
    papers = policy.offerable_documents(actor).unsettled().order_by()
    papers = papers.exclude(
        pk__in=policy.documents_as(actor, PaperRole.Kind.AREA_CHAIR).values("pk")
    )
    papers = papers.exclude(decision__in=decision_kinds.asking_for_a_revision(actor.conference))
    papers = papers.exclude(pk__in=actor.reviews.values("document"))
    papers = papers.exclude(pk__in=actor.bids.filter(wish="no").values("document"))
    if tracks := list(actor.conference.tracks.filter(referees=actor)):
        papers = papers.filter(Q(track=None) | Q(track__in=tracks))
    if not actor.conference.late_reviews and not (
        actor.extension and actor.extension > timezone.now()
    ):
        timed = papers.alias(due=deadlines.of_a_document())
        papers = timed.filter(Q(due=None) | Q(due__gt=timezone.now()))
    return papers


def _candidates(actor: Member, affinity: Affinity, papers: DocumentQuerySet) -> list[Candidate]:
    wishes, known = dict(actor.bids.values_list("document", "wish")), {*actor.topics}
    wanted = rounds.reviews_wanted(actor.conference)
    rows = list(papers.values_list("pk", "identifier", wanted, *["topics"] * bool(known)))
    held = policy.reviews_held(actor, [key for key, *_ in rows])
    return [
        Candidate(
            name,
            held[key],
            fit_of(wishes.get(key, ""), share_of(known, *topics), affinity.get(key, 0)),
        )
        for key, name, own, *topics in rows
        if held[key] < max(own, DEFAULT_MAX_REVIEWS)
    ]


@transaction.atomic
def take_back(review_id: str) -> None:
    """End an assignment that its referee took, if its time is up and they have not touched it."""
    this = Review.objects.filter(pk=review_id)
    if (conference := this.values_list("document__conference", flat=True).first()) is None:
        return
    lock_conference(conference)
    this.hold_drafts()
    if (review := this.filter(returns_at__lte=timezone.now()).first()) and review.will_return:
        audit.record(review.referee, "review.returned", review.document)
        review.state, review.declined_because = State.DECLINED, UNUSED
        review.save(update_fields=["state", "declined_because"])
