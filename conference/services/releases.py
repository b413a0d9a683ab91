"""Release decisions and reviews to authors.

Until a release, nothing that they can observe changes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import F
from django.utils.functional import cached_property

from conference import letters, policy
from conference.models import (
    Audience,
    Comment,
    Mail,
    MailTemplate,
    Member,
    Operation,
    Release,
    Submission,
    database,
)
from conference.models.decisions import known_as
from conference.policy import Right
from conference.reads import news
from conference.reads.news import News, Survey
from conference.reads.search import Search
from conference.rules import deadlines, phases, staleness
from conference.services import audit, mail, operations
from conference.services.operations import MANY_PAPERS
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.decisions import JOINT, key_of
from fairchair.core.wording import counted, listed

Kind = Release.Kind
FEW_NAMES = 2000  # that a query is given, where more are picked from its result


@dataclass
class Preview:
    """What a release would tell authors. Nothing of it is saved."""

    actor: Member
    kind: str = Kind.DECISIONS
    found: Survey = field(default_factory=Survey)

    @property
    def papers(self) -> list[str]:
        """The papers whose authors would learn something new."""
        return list(self.found.news)

    @property
    def unchanged(self) -> int:
        return len(self.found.unchanged)

    @property
    def without_authors(self) -> int:
        return len(self.found.without_authors)

    @property
    def addressees(self) -> int:
        return sum(each.addressees for each in self.found.news.values())

    @cached_property
    def asked_again(self) -> list[str]:
        """The papers whose revision is in, and that this would ask for another."""
        names = news.with_a_revision_in(self.actor).values_list("identifier", flat=True)
        return sorted(self.found.news.keys() & names)

    @property
    def warnings(self) -> list[str]:
        """A sentence for each thing that a chair may not mean to ask of authors."""
        again = (
            f"This asks for another revision of {listed(self.asked_again)}. The one that has come "
            "in then no longer awaits scores or a decision."
        )
        return [again] * bool(self.asked_again) + [
            f"The deadline for the {phases.NAMES[phase].lower()}{f' in {own}' if own else ''} "
            f"passed on {deadlines.written(deadline, self.actor.conference)}. Move it first, or "
            "these authors are asked for what they cannot send without an extension."
            for phase, deadline, own in news.closed_phases(
                self.actor, self.kind, self.found.news.values()
            )
        ]

    def releases(self, papers: Iterable[str] | None = None) -> list[Release]:
        """Build the releases of these papers, or of all."""
        keys = [
            self.found.news[name].document for name in (self.papers if papers is None else papers)
        ]
        return list(news.releases_of(self.actor, self.kind, keys))

    @cached_property
    def templates(self) -> dict[str, MailTemplate]:
        decisions = {each.decision for each in self.found.news.values()}
        return _templates(self.actor, [Release(kind=self.kind, decision=d) for d in decisions])

    def copies(self, release: Release) -> list[letters.Rendered]:
        mails = mail.to_authors(release.submission, self.templates[release.decision], release)
        return list(filter(None, map(letters.render, mails)))

    @cached_property
    def facts(self) -> staleness.Facts:
        """All that any author would see or receive."""
        words = {
            f"the {key_of(d) if JOINT in d else t.kind} letter": [t.subject, t.body]
            for d, t in self.templates.items()
        }
        return words | {f"paper {name}": _fact(each) for name, each in self.found.news.items()}

    @property
    def seen(self) -> str:
        return staleness.mark(self.facts)


def _fact(due: News | None) -> Any:
    return due and f"{due.version} {due.basis}"


def _templates(actor: Member, releases: Iterable[Release]) -> dict[str, MailTemplate]:
    """Return the letter of each of these releases, by its decision."""
    return {
        decision: letters.template(actor.conference, Mail.Kind.REVIEWS)
        if kind == Kind.REVIEWS
        else letters.for_decision(actor.conference, decision)
        for kind, decision in sorted({(each.kind, each.decision) for each in releases})
    }


def preview_of(
    actor: Member, kind: str, names: Sequence[str] | None = None, decision: str = ""
) -> Preview:
    """Preview a release of the named documents, or of all that are ready with this `decision`."""
    policy.require(actor, Right.TELL_AUTHORS)
    found = _survey(actor, kind, names, decision)
    news.check_ready(actor, kind, names or (), found)
    return Preview(actor, kind, found)


def found_by(
    search: Search, kind: str, decision: str = "", names: Sequence[str] | None = None
) -> list[str]:
    """Name the papers that a search finds, among those named, and that are ready for a release."""
    actor, found = search.viewer, {*search.names()}
    documents = search.among(policy.managed_documents(actor))
    ready = news.ready(actor, documents.filter(known_as(decision)) if decision else documents, kind)
    if names is None:
        ready = ready.exclude(pk__in=news.revised(actor))
    found.intersection_update(ready.values_list("identifier", flat=True))
    return sorted(found if names is None else found.intersection(names))


def _survey(actor: Member, kind: str, names: Sequence[str] | None, decision: str) -> Survey:
    documents = policy.managed_documents(actor)
    if decision:
        documents = documents.filter(known_as(decision))
    if names is None:
        documents = documents.exclude(pk__in=news.revised(actor))
    elif len(names) <= FEW_NAMES:
        return news.survey(actor, kind, documents.filter(identifier__in=names))
    found = news.survey(actor, kind, documents)
    if names is not None:
        wanted = set(names)
        due = {name: each for name, each in found.news.items() if name in wanted}
        return Survey(due, found.unchanged & wanted, found.without_authors & wanted)
    return found


def _revised(actor: Member) -> set[str]:
    return set(news.revised(actor).values_list("identifier", flat=True))


class Releasing(Procedure):
    """Show decisions or reviews to the authors, and queue their mail."""

    kind, title, right = "release", "Telling authors", Right.TELL_AUTHORS

    def __init__(
        self,
        actor: Member,
        *,
        what: str,
        names: Sequence[str] | None,
        decision: str,
        seen: str,
        is_found: bool = False,
    ) -> None:
        self._spares_revised = names is None or is_found
        if names and is_found:  # and a revision may have come since the search
            names = sorted({*names} - _revised(actor))
        self.preview = preview_of(actor, what, names, decision)
        self._names, self._decision, self._was_seen = names, decision, bool(seen)
        if self.preview.papers:
            staleness.check(seen, self.preview.facts)
        self.items = {name: each.document for name, each in self.preview.found.news.items()}
        self.outcome = {"what": what, "papers": 0, "mails": 0}

    def milliseconds(self, item: Any) -> float:
        return 2 if mail.can_send() else 0.8

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        """Look again at the papers that have changed. With no preview, their words may differ."""
        if any(change.paper is None for change in changes):
            return False
        names = {str(change.paper) for change in changes}
        if self._names is not None:
            names.intersection_update(self._names)
        if not names:
            return True
        before = self.preview.found.news
        now = _survey(actor, self.preview.kind, sorted(names), self._decision).news
        for name in _revised(actor) if self._spares_revised else ():
            now.pop(name, None)
        if self._was_seen:
            return all(_fact(before.get(name)) == _fact(now.get(name)) for name in names)
        return now.keys() == names & before.keys()

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        made = list(news.releases_of(actor, outcome["what"], list(items.values())))
        overtaken = Mail.objects.filter(
            release__in=[earlier for each in made for earlier in each.submission.releases.all()],
            state__in=[Mail.State.WAITING, Mail.State.FAILED],
        )
        overtaken.update(state=Mail.State.DROPPED, error="")
        _file_earlier_responses(made)
        database.insert_objects(made)
        changed = [
            r.submission_id for r in made if r.submission.confirmed_decision not in ("", r.decision)
        ]
        Submission.objects.filter(pk__in=changed).update(confirmed_decision="")
        entries = [(each.submission.document_id, {"decision": each.decision_key}) for each in made]
        audit.record_each(actor, f"release.{outcome['what']}", entries)
        outcome["papers"] += len(made)
        if mail.can_send():
            words = _templates(actor, made)
            mails = [m for r in made for m in mail.to_authors(r.submission, words[r.decision], r)]
            mail.post(mails)
            outcome["mails"] += len(mails)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        if not outcome["papers"]:
            return "These authors have been told already, so nothing more was released or sent."
        told = f"The authors of {counted(outcome['papers'], 'paper')} can now see it."
        return told + f" {counted(outcome['mails'], 'mail')} on the way." * mail.can_send()


def _file_earlier_responses(made: Sequence[Release]) -> None:
    """Move a response into the discussion when a later round's reviews ask for another."""
    later = [
        each.submission_id
        for each in made
        if each.kind == Kind.REVIEWS
        and (before := each.submission.release)
        and before.round_id != each.round_id
    ]
    answered = Submission.objects.filter(pk__in=later).exclude(response="")
    Comment.objects.bulk_create(
        Comment(document_id=paper, text=text, audience=Audience.AUTHORS)
        for paper, text in answered.values_list("document", "response")
    )
    answered.update(response="", response_version=F("response_version") + 1)


def release(
    actor: Member,
    kind: str,
    names: Sequence[str] | None = None,
    decision: str = "",
    seen: str = "",
    *,
    is_found: bool = False,
) -> Preview:
    """Make a release now, and return what it told. Doing so twice changes nothing.

    With `is_found`, the names are a search's, and do not ask a revised paper for another revision.
    """
    choice: dict[str, Any] = {"what": kind, "names": names, "decision": decision, "seen": seen}
    return operations.carry_out(actor, Releasing, is_found=is_found, **choice).procedure.preview


def start(
    actor: Member,
    kind: str,
    names: Sequence[str] | None = None,
    decision: str = "",
    seen: str = "",
    *,
    is_left: bool = False,
    is_found: bool = False,
) -> Operation:
    """Make a release, or leave it to the worker if it is a long one or `is_left`."""
    choice: dict[str, Any] = {"what": kind, "names": names, "decision": decision, "seen": seen}
    choice["is_found"] = is_found
    size = len(names) if names is not None else policy.managed_documents(actor).count()
    return operations.start_or_do(actor, Releasing, is_left or size > MANY_PAPERS, **choice)
