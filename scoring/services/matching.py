"""Turn a conference into an assignment problem, and solve it. This is the work of a Celery task."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sized
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction

from conference import policy
from conference.models import Member, Track, database
from conference.reads import integrity
from fairchair.core.assignment import BID_VALUES, Assignment, Pair, Problem, solve_without_cycles
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed
from scoring.models import Proposal, ProposedPair
from scoring.reads import pair_values
from scoring.reads.situation import PAIR, Situation

Origin, Purpose, State = ProposedPair.Origin, Proposal.Purpose, Proposal.State
SOLVED = 0.9  # of the progress; the rest is storing
BATCH = 1000


class _OvertakenError(Exception):
    """Raised when the chair has cancelled the work, or asked for it afresh."""


def work_out(proposal_id: str, attempt: int) -> None:
    this = Proposal.objects.filter(pk=proposal_id, attempt=attempt, state=State.WORKING)

    def report(share: float) -> None:
        if not this.update(progress=share):
            raise _OvertakenError

    if (proposal := this.first()) is None:
        return
    try:
        now = Situation.of(proposal, proposal.member)
        problem = problem_of(proposal, now)
        is_one_way = proposal.member.conference.no_mutual_reviews and not proposal.role
        written = integrity.written_by(proposal.member) if is_one_way else {}
        found = solve_without_cycles(problem, written, lambda share: report(SOLVED * share))
        _store(proposal, set(map(tuple, found.assignments)) - set(problem.locked), report)
        outcome = {name: value for name, value in found.to_dict().items() if name != "assignments"}
        outcome["advice"] = _of_a_role(proposal, found) if proposal.role else _advice(found, now)
        this.update(state=State.READY, progress=1, outcome=outcome, needs=now.needs)
    except (InputError, PermissionDenied) as error:
        give_up(proposal_id, attempt, str(error))
    except _OvertakenError:
        pass


def give_up(proposal_id: str, attempt: int, error: str) -> None:
    this = Proposal.objects.filter(pk=proposal_id, attempt=attempt, state=State.WORKING)
    this.update(state=State.FAILED, outcome={"advice": [error]})


def _store(
    proposal: Proposal, pairs: Iterable[tuple[str, ...]], report: Callable[[float], None]
) -> None:
    """Replace the solver's pairs, a few at a time. They count only once the progress is whole."""
    conference = proposal.member.conference
    documents = dict(conference.documents.values_list("identifier", "pk"))
    members = dict(conference.members.values_list("identifier", "pk"))
    earlier = list(proposal.pairs.filter(origin=Origin.SOLVER).values_list("pk", flat=True))
    rows = [(uuid4(), documents[paper], members[referee]) for paper, referee in sorted(pairs)]

    def starts(of: Sized) -> Iterator[int]:
        for start in range(0, len(of), BATCH):
            database.give_way()
            yield start

    for start in starts(earlier):
        with transaction.atomic():
            report(SOLVED)  # which ends work that is overtaken
            ProposedPair.objects.filter(pk__in=earlier[start : start + BATCH]).delete()
    for start in starts(rows):
        with transaction.atomic():
            report(SOLVED + (1 - SOLVED) * start / len(rows))
            batch, same = rows[start : start + BATCH], {"proposal": proposal.pk}
            database.insert(ProposedPair, ("id", "document", "referee"), batch, same)


def problem_of(proposal: Proposal, now: Situation) -> Problem:
    """Build the assignment problem for a proposal."""
    chair, needs, quotas = proposal.member, now.needs, now.quotas
    added, removed = (
        set(proposal.pairs.filter(origin=origin).values_list(*PAIR))
        for origin in (Origin.ADDED, Origin.REMOVED)
    )
    held = now.held | (added - now.conflicts)

    def concerns(pair: Pair) -> bool:
        return pair[0] in needs and pair[1] in quotas

    able = [member for member in now.referees if quotas[member.identifier]]
    values = pair_values.of(
        chair,
        list(needs),
        able,
        seeks_experts=proposal.purpose != Purpose.FILL and not proposal.role,
    )
    return Problem(
        documents=needs,
        referees=quotas,
        values={pair: value for pair, value in values.items() if concerns(pair)},
        default=BID_VALUES[""],
        forbidden=set(filter(concerns, (now.conflicts | now.barred | removed | now.had) - held)),
        locked=held,  # on every paper, so that advice speaks of whole quotas
        tracks={name: track for name in needs if (track := now.tracks[name])},
        referee_tracks=_referee_tracks(chair, quotas),
        objective=proposal.objective,
        only=now.only,
    )


def _advice(found: Assignment, now: Situation) -> list[str]:
    """Return the solver's advice, with its quotas put as the settings that a chair can change."""
    if not found.quotas:
        return found.advice
    raised = [(m, found.quotas[m.identifier]) for m in now.referees if m.identifier in found.quotas]
    steps = [f"the quota of {m} to {quota:,}" for m, quota in raised if m.quota is not None]
    if usual := [quota for member, quota in raised if member.quota is None]:
        steps.insert(0, f"“Most papers for a referee”, in Settings, to {max(usual):,}")
    remedy = f"To fill the places that quotas leave empty, raise {listed(steps, len(steps))}."
    return [*found.advice[:-1], f"{remedy} Or add referees, or ask for fewer reviews."]


def _of_a_role(proposal: Proposal, found: Assignment) -> list[str]:
    """Say what would fill the role on the papers that are left without."""
    if not found.unfilled:
        return []
    if proposal.role == Purpose.AREA_CHAIR:
        more = "make more members area chairs, under Committee"
    else:
        more = f"name a {proposal.holder} who is not one of the paper’s referees, on its page"
    lacking = f"No {proposal.holder} was found for {counted(len(found.unfilled), 'paper')}."
    return [f"{lacking} Raise “Most papers for each”, in Settings, or {more}."]


def _referee_tracks(chair: Member, referees: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    places = Track.referees.through.objects.filter(track__in=policy.visible_tracks(chair))
    for referee, track in places.values_list("member__identifier", "track__name"):
        found[referee].append(track)
    return {referee: found[referee] for referee in referees if referee in found}
