"""The kinds of edit."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, ClassVar, cast
from uuid import uuid4

from django.db.models import Max, Q, QuerySet
from django.utils.functional import cached_property

from conference import policy
from conference.models import (
    Audience,
    AuditEntry,
    Conflict,
    Document,
    Edit,
    Member,
    Review,
    Round,
    Submission,
    Tag,
    Tagging,
    database,
)
from conference.models.decisions import unsettled
from conference.policy import Right
from conference.reads import naming, tagging
from conference.rules import deadlines, names, phases, rounds
from conference.services import assignments, audit, checks, extensions, mail, tags
from conference.services.edits.aspect import Aspect, OfMembers, Values, Wish
from conference.services.edits.roles import AmongAreaChairs, Held
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, quoted

Kind, State = Edit.Kind, Review.State


class Tagged(Aspect):
    """A tag on a paper. Its value is the paper's position in the tag's order."""

    right, IN_ORDER = Right.TAG, 1

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        value = cls.IN_ORDER if wish.get("in_order") else Tagging.UNORDERED
        tag = tags.called(actor.conference, wish["tag"])
        return Edit(tag=tag, value=None if wish.get("remove") else value)

    @property
    def tag(self) -> Tag:
        return cast(Tag, self.edit.tag)

    @property
    def title(self) -> str:
        if self.edit.value is None:
            return f"Take {self.tag} off"
        return f"Tag {self.tag}" + ", in order" * bool(self.edit.value)

    def said(self, value: Any) -> str:
        return "Not tagged" if value is None else str(self.tag) + ", in order" * bool(value)

    @property
    def _taggings(self) -> QuerySet[Tagging]:
        return Tagging.objects.filter(tag=self.tag.pk)

    def read(self, keys: Collection[Any]) -> Values:
        found = self._taggings.filter(document__in=database.many(keys))
        return dict(found.values_list("document", "position"))

    def wanted(self, keys: Sequence[Any], now: Values) -> Values:
        if self.edit.value == self.IN_ORDER:
            order = tagging.order_of(self.actor, self.tag.pk).values_list("document", flat=True)
            if list(order)[-len(keys) :] == list(keys):
                return now
            last = self._taggings.aggregate(last=Max("position", default=0))["last"]
            return {key: position for position, key in enumerate(keys, start=last + 1)}
        if self.edit.value is None:
            return dict.fromkeys(keys)
        return {key: now.get(key, Tagging.UNORDERED) for key in keys}

    def notes(self, changes: Values) -> list[str]:
        if self.edit.value is None:
            return []
        is_open = self.tag.audience == Audience.COMMITTEE
        notes = [f"Referees see {self.tag} too." if is_open else f"Only chairs see {self.tag}."]
        if self.edit.value == self.IN_ORDER:
            new = counted(len(changes.keys() - self.read(changes).keys()), "paper")
            notes.append(f"They go to the end of its order, as listed here. It is new on {new}.")
        return notes

    def is_moved_by(self, change: audit.Change) -> bool:
        return change.action.startswith("tag.")

    def prepare(self) -> None:
        if self.tag._state.adding:
            self.tag.save(force_insert=True)

    def write(self, values: Values, before: Values) -> None:
        self._taggings.filter(document__in=list(values)).delete()
        rows = [
            (uuid4(), key, position) for key, position in values.items() if position is not None
        ]
        database.insert(Tagging, ("id", "document", "position"), rows, {"tag": self.tag.pk})
        actions = {
            key: "removed" if now is None else "added" if before[key] is None else "reordered"
            for key, now in values.items()
        }
        for action in sorted({*actions.values()}):
            entries = [(key, {"tag": self.tag.name}) for key in actions if actions[key] == action]
            audit.record_each(self.actor, f"tag.{action}", entries)


class Assigned(Aspect):
    """Whether one referee has a paper."""

    right, milliseconds = Right.ASSIGN, 0.5

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        referee, is_given = naming.named(actor, wish["referee"]), not wish.get("remove")
        if referee.is_subreviewer or referee.merged_into_id:
            raise InputError(f"{referee} is not on the committee.", option="referee")
        if is_given:
            assignments.check_is_in(referee)
        return Edit(referee=referee, value=is_given or None)

    @property
    def referee(self) -> Member:
        return cast(Member, self.edit.referee)

    @property
    def title(self) -> str:
        return f"Assign {self.referee}" if self.edit.value else f"Take {self.referee} off"

    def said(self, value: Any) -> str:
        return "Assigned" if value else "Not assigned"

    def _reviews(self, keys: Collection[Any]) -> Any:
        return Review.objects.filter(referee=self.referee, document__in=database.many(keys))

    def read(self, keys: Collection[Any]) -> Values:
        held = self._reviews(keys).exclude(state=State.DECLINED)
        return dict.fromkeys(held.values_list("document", flat=True), True)

    def obstacles(self, values: Values, *, is_an_undo: bool) -> Mapping[Any, str]:
        given = [key for key, value in values.items() if value]
        papers = Document.objects.filter(pk__in=database.many(given))
        conflicts = Conflict.objects.filter(member=self.referee, document__in=papers)
        is_out = Member.objects.out().filter(pk=self.referee.pk).exists()
        held = self._reviews(values.keys() - given)
        is_special = (
            Q(passed_by__isnull=False) | Q(despite_decision=True) | ~Q(subreviewer_email="")
        )
        given_back = AuditEntry.objects.filter(
            document__in=papers, action="review.declined", actor=self.referee, at__gt=self.edit.at
        )
        reasons: list[tuple[QuerySet[Any], str, bool]] = [
            (papers, "The referee has declined, or was removed", is_out),
            (papers.exclude(pk__in=papers.running()), "It is out of the running", True),
            (conflicts, "The referee is in conflict with it", True),
            (papers.exclude(pk__in=papers.unsettled()), "It is decided", not is_an_undo),
            (self._reviews(given), "The referee had it before; see its page", not is_an_undo),
            (given_back, "The referee has given it back since", is_an_undo),
            (held.exclude(state=State.ASSIGNED), "The referee has answered", True),
            (held.filter(is_special), "This review is a special case; see its page", True),
            (held.filter(draft__isnull=False), "The referee has begun", is_an_undo),
        ]
        return {
            key: why
            for rows, why, applies in reversed(reasons)
            if applies
            for key in rows.values_list("pk" if rows.model is Document else "document", flat=True)
        }

    def notes(self, changes: Values) -> list[str]:
        reviews = policy.visible_assignments(self.actor).filter(referee=self.referee)
        load = reviews.submitted().count() + reviews.due().count() + len(changes)
        quota = rounds.Quotas(self.actor.conference).of(self.referee)
        if not (self.edit.value and changes and load > quota):
            return []
        return [f"{self.referee} would have {counted(load, 'paper')}, for a quota of {quota:,}."]

    def is_moved_by(self, change: audit.Change) -> bool:
        return change.actor == self.referee.identifier

    def write(self, values: Values, before: Values) -> None:
        given = {key for key, value in values.items() if value}
        closed = self._reviews(given)
        rows = [(uuid4(), key) for key in given - {*closed.values_list("document", flat=True)}]
        closed.update(state=State.ASSIGNED, declined_because="", returns_at=None)
        database.insert(Review, ("id", "document"), rows, {"referee": self.referee.pk})
        assignments.end(self._reviews(taken := values.keys() - given))
        details = {"referee": self.referee.identifier}
        for action, keys in (("review.assigned", given), ("review.unassigned", taken)):
            audit.record_each(self.actor, action, [(key, details) for key in keys])


class Placed(Aspect):
    """The one track, or the one round, that a paper is in. Its value is that row's key."""

    column: ClassVar[str]

    @cached_property
    def _names(self) -> dict[str, str]:
        rows = getattr(self.actor.conference, f"{self.column}s").all()
        return {str(row.pk): row.name for row in rows}

    @abstractmethod
    def logged(self, value: Any) -> str:
        """Put a value as the log has it."""

    def read(self, keys: Collection[Any]) -> Values:
        papers = Document.objects.filter(pk__in=database.many(keys)).exclude(**{self.column: None})
        return {key: str(value) for key, value in papers.values_list("pk", self.column)}

    def obstacles(self, values: Values, *, is_an_undo: bool) -> Mapping[Any, str]:
        gone = (key for key, value in values.items() if value and value not in self._names)
        return dict.fromkeys(gone, f"Its {self.column} is gone")

    def write(self, values: Values, before: Values) -> None:
        for value in {*values.values()}:
            moving = [key for key in values if values[key] == value]
            Document.objects.filter(pk__in=moving).update(**{self.column: value})
        moves = {
            key: {"was": self.logged(before[key]), "now": self.logged(value)}
            for key, value in values.items()
        }
        entries = [(key, {"changes": {self.column: move}}) for key, move in moves.items()]
        audit.record_each(self.actor, "document.changed", entries)


class InTrack(Placed):
    right, column = Right.MANAGE_DOCUMENTS, "track"

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        name = names.track_now(actor.conference, wish.get("track") or "")
        track = policy.visible_tracks(actor).filter(name=name).first()
        if name and not track:
            raise InputError(f"There is no track {quoted(name)}.", option="track")
        return Edit(value=track and str(track.pk))

    @property
    def title(self) -> str:
        return (
            f"Move to {self.said(self.edit.value)}" if self.edit.value else "Take out of any track"
        )

    def said(self, value: Any) -> str:
        return self._names.get(value, "a track that is gone") if value else "No track"

    def logged(self, value: Any) -> str:
        return self._names.get(value, "")


class InRound(Placed):
    right, column = Right.ASSIGN, "round"

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        chosen = rounds.named(actor.conference, wish.get("round"))
        return Edit(value=chosen and str(chosen.pk))

    @property
    def title(self) -> str:
        return f"Move to {self.said(self.edit.value)}"

    def said(self, value: Any) -> str:
        return self._names.get(value, "a round that is gone") if value else Round.FIRST

    logged = said

    def obstacles(self, values: Values, *, is_an_undo: bool) -> Mapping[Any, str]:
        going_on = database.many([key for key, own in values.items() if own and not is_an_undo])
        decided = Document.objects.filter(~unsettled(), pk__in=going_on)
        reasons = dict.fromkeys(decided.values_list("pk", flat=True), "It is decided")
        return {**reasons, **super().obstacles(values, is_an_undo=is_an_undo)}

    def notes(self, changes: Values) -> list[str]:
        conference = self.actor.conference
        own = conference.rounds.filter(pk=self.edit.value).first() if self.edit.value else None
        if not (own and own.deadline):
            return ["Their reviews have the first round’s deadline. No author is told."]
        due = deadlines.written(own.deadline, conference)
        return [f"Their reviews are due by {due}. No author is told."]


class Extended(Aspect):
    """A paper's own deadline for one of its authors' phases."""

    right, milliseconds = Right.TELL_AUTHORS, 3

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        until = wish.get("until") and datetime.fromisoformat(wish["until"]).astimezone(UTC)
        return Edit(phase=wish["phase"], value=until.isoformat() if until else None)

    @property
    def title(self) -> str:
        deadline = f"the {phases.NAMES[self.edit.phase].lower()} deadline"
        if self.edit.value is None:
            return f"End any extension of {deadline}"
        return f"Extend {deadline} to {self.said(self.edit.value)}"

    def said(self, value: Any) -> str:
        if value is None:
            return "No extension"
        return deadlines.written(datetime.fromisoformat(value), self.actor.conference)

    def _submissions(self, keys: Collection[Any]) -> QuerySet[Submission]:
        return Submission.objects.filter(document__in=database.many(keys))

    def read(self, keys: Collection[Any]) -> Values:
        rows = self._submissions(keys).values_list("document", f"{self.edit.phase}_extension")
        return {key: until.isoformat() for key, until in rows if until}

    def obstacles(self, values: Values, *, is_an_undo: bool) -> Mapping[Any, str]:
        conference, phase = self.actor.conference, self.edit.phase
        usual = getattr(conference, f"{phase}_deadline")
        reopens = phase == phases.SUBMISSION and not conference.submissions_open
        until = self.edit.value and datetime.fromisoformat(self.edit.value)
        is_idle = until and usual and until <= usual and not (is_an_undo or reopens)
        without_authors = values.keys() - {
            *self._submissions(values).values_list("document", flat=True)
        }
        reasons = dict.fromkeys(values if is_idle else (), "The usual deadline is no earlier")
        return reasons | dict.fromkeys(without_authors, "It has no authors here")

    def notes(self, changes: Values) -> list[str]:
        is_mailed = mail.can_send() and self.actor.conference.mail_changes
        return ["Their authors get a mail." if is_mailed else "Tell their authors yourself."]

    def write(self, values: Values, before: Values) -> None:
        for submission in self._submissions(values).select_related("conference", "document"):
            until = values[submission.document_id]
            until = until and datetime.fromisoformat(until)
            extensions.set_until(self.actor, submission, self.edit.phase, until)


class Quota(OfMembers):
    column = "quota"

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        checks.validate(Member(quota=wish.get("quota")), apart_from=["conference", "identifier"])
        return Edit(value=wish.get("quota"))

    @property
    def title(self) -> str:
        return f"Set the quota to {self.said(self.edit.value).lower()}"

    def said(self, value: Any) -> str:
        return "The conference’s" if value is None else counted(value, "paper")


ASPECTS: dict[str, type[Aspect]] = {
    Kind.TAG: Tagged,
    Kind.ASSIGNMENT: Assigned,
    Kind.TRACK: InTrack,
    Kind.ROUND: InRound,
    Kind.EXTENSION: Extended,
    Kind.QUOTA: Quota,
    Kind.ROLE: Held,
    Kind.AREA_CHAIR: AmongAreaChairs,
}


def aspect_of(actor: Member, edit: Edit) -> Aspect:
    return ASPECTS[edit.kind](actor, edit)
