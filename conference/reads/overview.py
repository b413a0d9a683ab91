"""Where a conference stands, and what its chair should do next. Each count is that of a list."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, reduce
from typing import Any

from django.urls import reverse
from django.utils import timezone

from conference import policy
from conference.models import Conference, Member, Need
from conference.policy import Right
from conference.reads import coverage, places, progress, rounds
from conference.reads.search import PeopleSearch, Search
from conference.reads.search.evaluation import Found, keys_of
from conference.reads.search.lists import READY_MADE
from conference.rules import parts, phases
from conference.rules.decision_kinds import asking_for_a_revision, has_a_plain_accept
from fairchair.core.wording import counted


@dataclass(frozen=True)
class Task:
    text: str
    route: str  # of the page that lists what it is about, or on which it is done
    query: dict[str, Any] = field(default_factory=dict)
    count: int | None = None

    def address_in(self, conference: Conference) -> str:
        return reverse(self.route, args=[conference.slug], query=self.query)


@dataclass(frozen=True)
class Phase:
    name: str
    standing: str
    tasks: list[Task]
    has_begun: bool
    deadline: datetime | None = None


class Overview:
    def __init__(self, viewer: Member) -> None:
        policy.require(viewer, Right.FOLLOW_PROGRESS)
        self.viewer, self.conference = viewer, viewer.conference
        self._papers = policy.managed_documents(viewer)
        self._all = Found(frozenset(keys_of(self._papers)))
        self._found_by = cache(Search(viewer).of_text)  # so that lists share the work on a term
        self._size, self._debts = len(self._all.keys), progress.debts(viewer)
        self._submitted = policy.managed_reviews(viewer).submitted().count()
        self._due = sum(debt.due for debt in self._debts)
        self._decided = self._papers.running().exclude(decision="").count()
        self._is_calling = phases.for_a_new_paper(self.conference).is_open
        conference = self.conference
        used = {
            self._setting_up: True,
            self._submissions: parts.takes_papers(conference),
            self._assignment: parts.assigns(conference),
            self._open_reviewing if conference.open_reviewing else self._reviewing: True,
            self._decisions: True,
            self._accepted: parts.takes_papers(conference),
        }
        self.phases = [phase() for phase, is_used in used.items() if is_used]

    @property
    def current(self) -> Phase:
        """The latest phase that has begun."""
        return [phase for phase in self.phases if phase.has_begun][-1]

    @property
    def has_scores(self) -> bool:
        return bool(self._submitted)

    def _can(self, right: Right) -> bool:
        return policy.can(self.viewer, right)

    def _of_papers(self, query: str, words: str) -> Iterator[Task]:
        if count := len(reduce(Found.both, map(self._found_by, query.split()), self._all).keys):
            ready_made = READY_MADE.get(query.removeprefix("list:"))
            show = {"show": list(ready_made.columns)} if ready_made else {}
            yield Task(f"{counted(count, 'paper')} {words}", "papers", {"q": query, **show}, count)

    def _of_people(
        self, query: str, noun: str, words: str, count: int | None = None
    ) -> Iterator[Task]:
        """Make the task about those whom a query finds. Search unless their `count` is at hand."""
        if self._can(Right.MANAGE_COMMITTEE):
            if count is None:
                search = PeopleSearch(self.viewer, query)
                count = search.among(search.listed).count()
            if count:
                yield Task(f"{counted(count, noun)} {words}", "committee", {"q": query}, count)

    def _setting_up(self) -> Phase:
        referees = policy.visible_members(self.viewer).filter(is_referee=True).count()
        tasks = list(self._of_people("is:invited", "invitation", "still unanswered"))
        if self._can(Right.CONFIGURE):
            is_empty = not (self._size or self.conference.submissions_open)
            calls = parts.takes_papers(self.conference)
            tasks += [Task("Check the submission form", "submission-fields")] * (is_empty and calls)
            tasks += [Task("Write the call, and open submissions", "call-settings")] * (
                is_empty and calls
            )
            if is_empty and not self.conference.open_reviewing:
                tasks.append(
                    Task(
                        f"{'Or upload' if calls else 'Upload'} scores from another system",
                        "uploads",
                    )
                )
            tasks += [Task("Invite the committee", "committee")] * (
                parts.has_referees(self.conference) and not (referees or self._submitted)
            )
            route = "settings" if has_a_plain_accept(self.conference) else "decision-kinds"
            tasks += [Task("Say how many papers to accept", route)] * (
                self.conference.accept is None
            )
        if self._can(Right.SEND_MAIL) and (stuck := progress.unreached(self.viewer).count()):
            tasks.append(
                Task(f"{counted(stuck, 'mail')} not delivered", "outbox", {"failed": ""}, stuck)
            )
        return Phase("Set up", counted(referees, "referee"), tasks, has_begun=True)

    def _submissions(self) -> Phase:
        expects_files = self.conference.submissions_open or self._papers.exclude(file=None).exists()
        tasks = list(self._of_papers("lacks:any", "without an answer that is now required"))
        if expects_files and self.conference.pdf_need == Need.EXPECTED:
            tasks += self._of_papers("list:no_pdf dec:none", "with no PDF")
        return Phase(
            "Submissions",
            counted(self._size, "paper") + " so far" * self._is_calling,
            tasks,
            self._is_calling or bool(self._size),
            self.conference.submission_deadline if self._is_calling else None,
        )

    def _unhandled(self) -> list[Task]:
        if not self._can(Right.OVERSEE_CONFLICTS):
            return []
        count = policy.in_need_of_a_handler(self.viewer).filter(handler=None).count()
        words = f"{counted(count, 'paper')} in conflict with a chair, and with no handler"
        return [Task(words, "progress", count=count)] * bool(count)

    def _assignment(self) -> Phase:
        tasks = self._unhandled()
        if self.conference.bidding_open and not (self._due or self._submitted):
            tasks += self._of_people("is:joined is:referee bids:0", "referee", "yet to bid")
        wanted = counted(self.conference.reviews_wanted, "referee")
        wanted = "their round’s referees" if rounds.latest(self.viewer) else wanted
        if not self.conference.open_reviewing:
            tasks += self._of_papers("list:needs_referees", f"with fewer than {wanted}")
        standing = counted(self._submitted + self._due, "assignment")
        has_begun = bool(self._size) and not self._is_calling
        return Phase("Assignment", standing, tasks, has_begun)

    def _reviewing(self) -> Phase:
        count = sum(debt.requests for debt in self._debts)
        words = f"{counted(count, 'subreviewer')} to approve"
        tasks = [Task(words, "progress", count=count)] * bool(count)
        if self._due:
            late = sum(debt.late > 0 for debt in self._debts)
            tasks += self._of_people("is:late", "referee", "running late", late)
            tasks += self._of_people("todo:>0", "referee", "with reviews to do", len(self._debts))
            tasks += self._of_papers("list:missing_reviews", "still short of reviews")
        tasks += self._of_papers("list:unrecommended", "awaiting an area chair’s recommendation")
        return Phase(
            "Reviewing",
            f"{self._submitted:,} of {counted(self._submitted + self._due, 'review')} in",
            tasks,
            bool(self._submitted or self._due),
            rounds.deadline_now(self.viewer) if self._due else None,
        )

    def _open_reviewing(self) -> Phase:
        *short, covered = coverage.of(self.viewer)
        tasks = [] if parts.assigns(self.conference) else self._unhandled()
        tasks += self._of_papers("list:missing_reviews", "still short of reviews")
        size, wanted = sum(short) + covered, counted(len(short), "review")
        standing = (
            f"{covered:,} of {counted(size, 'paper')} {'has' if size == 1 else 'have'} {wanted}"
        )
        has_begun = bool(self._submitted or (self._size and not self._is_calling))
        return Phase(
            "Reviewing",
            standing,
            tasks,
            has_begun,
            rounds.deadline_now(self.viewer) if any(short) else None,
        )

    def _decisions(self) -> Phase:
        tasks: list[Task] = []
        if self._submitted:
            query = "dec:none -list:missing_reviews"
            tasks += self._of_papers(query, "fully reviewed, and undecided")
            tasks += [Task("See at the desk which papers to discuss", "desk")] * bool(tasks)
        tasks += self._of_papers("list:untold", "whose authors have not been told the decision")
        if asking_for_a_revision(self.conference):
            tasks += self._of_papers("list:unrevised", "yet to be revised")
            tasks += self._of_papers("list:revised", "revised, and awaiting your decision")
            tasks += self._of_papers("list:revised_late", "revised again after your decision")
        running = self._papers.running().count()
        standing = f"{self._decided:,} of {running:,} decided"
        is_reviewed = self._submitted and not self._due
        if self.conference.open_reviewing:
            is_reviewed = self._submitted and not self._found_by("list:missing_reviews").keys
        return Phase("Decisions", standing, tasks, bool(2 * self._decided > running or is_reviewed))

    def _freed_places(self) -> list[Task]:
        if not (self._can(Right.RANK_ALL_TRACKS) and places.given_up(self.viewer).exists()):
            return []
        free = sum(line.free for line in places.lines(self.viewer) if line.accepts)
        waiting = places.on_the_waiting_list(self.viewer).count()
        words = (
            f"{counted(free, 'place is', 'places are')} free, with {waiting:,} on the waiting list"
        )
        return [Task(words, "places", count=free)] * bool(free and waiting)

    def _accepted(self) -> Phase:
        accepted = self._papers.accepted()
        is_told = policy.managed_releases(self.viewer).filter(submission__document__in=accepted)
        is_asked = is_told.exclude(decision="").exists()
        tasks = self._freed_places()
        if is_asked and self.conference.asks_confirmation:
            tasks += self._of_papers("list:unconfirmed", "accepted, and not confirmed")
        if is_asked:
            tasks += self._of_papers("list:no_final", "accepted, with no final version")
        deadline = self.conference.final_deadline
        return Phase(
            "Accepted",
            counted(accepted.count(), "paper"),
            tasks,
            is_asked and not self._papers.filter(decision="").exists(),
            deadline if is_asked and deadline and deadline > timezone.now() else None,
        )
