"""Keep a conference that is being imported out of everyone's reach, and then open it.

Until it opens it has no settings and a short name that no address can hold, and none of its places
has an account or an address. So no page, sign-in or erasure finds it, and no query has to leave it
out. It opens in one short transaction, and its places get their people in the steps that follow.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any

from django.db import transaction
from django.db.models import EmailField, QuerySet, Value
from django.db.models.functions import Replace

from conference.models import Author, Conference, Member, Review, User
from conference.models.participants import Participant
from conference.policy import Right
from conference.rules import fingerprint, identity
from conference.services import audit, conferences, conflicts, joining, triggers
from conference.services.signals import scores_changed
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError

_UNOPENED = "~"
# It stands for the @, and no address has it. So two veiled addresses clash only if the real do.
_VEIL = "\n"


def unopened() -> QuerySet[Conference]:
    """Return the conferences that are being imported, or whose import was cut short."""
    return Conference.objects.filter(slug__startswith=_UNOPENED)


@transaction.atomic
def create(user: User, **settings: Any) -> Member:
    """Make an unopened conference. Return its chair, and with them it, as they are to be."""
    chair = conferences.create(user, is_moved=True, **settings | {"series": None})
    key = chair.conference_id
    Conference(pk=key, slug=f"{_UNOPENED}{key}").save(force_update=True)
    Member(pk=chair.pk, conference_id=key, identifier=chair.identifier).save(force_update=True)
    return chair


def abandon(key: int) -> bool:
    """See to it that a conference never opens. Return False if it has already."""
    return bool(unopened().filter(pk=key).update(slug=f"{_UNOPENED}{key}{_UNOPENED}"))


def veiled(place: Participant) -> Participant:
    """Return a copy of an unsaved place that no account or address leads to."""
    place = copy(place)
    for name in _addresses_of(type(place)):
        setattr(place, name, getattr(place, name).replace("@", _VEIL))
    place.user = None
    return place


def _addresses_of(model: type[Participant]) -> list[str]:
    return [field.name for field in model._meta.concrete_fields if isinstance(field, EmailField)]


def _unveil(places: QuerySet[Any]) -> None:
    names = _addresses_of(places.model)
    places.update(**{name: Replace(name, Value(_VEIL), Value("@")) for name in names})


def _tie(places: QuerySet[Any]) -> list[Any]:
    """Give each of these places to the account that has proved its address, and return them."""
    found = list(places.order_by())
    holders = identity.holders_of(place.address.lower() for place in found)
    for place in found:
        if holder := holders.get(place.address.lower()):
            place.user_id = holder
            place.save(update_fields=["user"])
    return found


class Opening(Procedure):
    """Open a conference whose rows are all in. Its members come last, once all authors are known.

    The actor is the chair that `create` returned.
    """

    kind, title, right = "open", "Importing the conference", Right.CONFIGURE

    def __init__(self, actor: Member, *, without: Sequence[str]) -> None:
        conference, self._without = actor.conference, without
        digests = conference.documents.order_by().values_list("digest", flat=True)
        conference.fingerprint = fingerprint.total(digests)
        submitted = conference.documents.filter(submission__isnull=False)
        self.items, self.outcome = dict.fromkeys(submitted.values_list("identifier", flat=True)), {}
        others = conference.members.exclude(pk=actor.pk).order_by("pk")
        self.loose_ends = [str(key) for key in others.values_list("pk", flat=True)]
        added = others.filter(status=Member.Status.ADDED).values_list("email", flat=True)
        joining_now = identity.holders_of(email.replace(_VEIL, "@") for email in added)
        self.milliseconds_a_loose_end = 0.5 + 5 * len(joining_now) / (len(self.loose_ends) or 1)

    def milliseconds(self, item: Any) -> float:
        return 0.5

    def begin(self, actor: Member) -> None:
        if not unopened().filter(slug=f"{_UNOPENED}{actor.conference_id}").exists():
            raise InputError("The import took over a day, and was given up.")
        conferences.save_new(actor.conference)
        actor.save()
        details = {"without": self._without} if self._without else {}
        audit.record(actor, "conference.imported", None, **details)

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        papers = actor.conference.documents.filter(identifier__in=items).order_by()
        keys = list(papers.values_list("pk", flat=True))
        _unveil(authors := Author.objects.filter(submission__document__in=keys))
        _tie(authors.filter(has_left=False))
        conflicts.bar_authors(actor.conference, documents=keys)

    @classmethod
    def tie_up(cls, actor: Member, loose_ends: Sequence[Any]) -> None:
        """Let in those who have an account here, and ask again the subreviewers who were known."""
        _unveil(members := Member.objects.filter(pk__in=loose_ends))
        tied = _tie(members)
        conflicts.bar_among(actor.conference, tied)
        for member in members.filter(status=Member.Status.ADDED, user__isnull=False):
            member.conference = actor.conference
            joining.let_in(member, is_barred=True)
        passed_on = Review.objects.filter(referee__in=members).exclude(passed_by=None)
        known = members.filter(status=Member.Status.LISTED, is_subreviewer=False, has_joined=False)
        known.filter(pk__in=passed_on.values("referee")).update(subreviewing=Member.Status.INVITED)
        owing = passed_on.filter(state=Review.State.ASSIGNED).values("referee")
        members.out().filter(pk__in=owing).update(subreviewing=Member.Status.INVITED)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        if actor.conference.fingerprint:
            scores_changed.send(Conference, conference=actor.conference)
        triggers.match_texts(actor.conference_id)
        return f"{actor.conference} is imported."
