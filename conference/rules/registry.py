"""The one list of models, with what export, erasure, backup and the secrecy test need to know.

Each app fills it in its `tables.py`. A test fails for a model that is missing.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple, TypeVar

from django.db import models
from django.db.models import Exists, OuterRef, QuerySet

from conference.models import Member, User

Row = dict[str, Any]
M = TypeVar("M", bound=models.Model)


@dataclass(frozen=True)
class Because:
    """The reason why a model is left out of an export or a download, or left by an erasure."""

    reason: str


@dataclass(frozen=True)
class Export:
    """A model's table in a conference's export. Its rows may link only to earlier tables."""

    key: str
    visible: Callable[[Member], QuerySet[Any]]  # the rows, from the policy
    _: KW_ONLY
    # Columns that stay here, beside its key and any link to a conference or an account.
    omit: Sequence[str] = ()
    released_as: Mapping[str, str] = field(default_factory=dict)  # a renamed column's old key
    computed: Mapping[str, Any] = field(default_factory=dict)  # an expression, for a column
    first_by: Sequence[Any] = ()  # an order, if the model's own would put a row before its link
    objects_in: Sequence[str] = ()  # the JSON lists that hold objects, where others hold text
    withhold: Callable[[Member], Callable[[Row], Row]] | None = None  # blanks a row's secret parts
    settle: Callable[[Any, Member], models.Model] | None = None  # checks a row that is imported


class Leaver(NamedTuple):
    """A place on a committee, as it was before its holder deleted their account."""

    member: Member
    alias: str  # what it is called from now on
    names: frozenset[str]  # all that it was called


class Erasure(NamedTuple):
    user: User
    leavers: Sequence[Leaver]

    @property
    def members(self) -> list[Member]:
        return [leaver.member for leaver in self.leavers]


Eraser = Callable[[QuerySet[Any], Erasure], None]  # is given all of the model's rows


class Personal(NamedTuple):
    """A model's part in the download of a person's own data."""

    key: str
    owner: type[models.Model]  # under each of which it is listed: User, Member or Submission
    rows: Callable[[Any], Iterable[Any]]


@dataclass(frozen=True)
class Registration:
    model: type[models.Model]
    _: KW_ONLY
    export: Export | Because
    erase: Sequence[Eraser] | Because
    personal: Personal | Because | None = None  # needed if it links to a person
    of_authors: Personal | None = None  # if authors write its rows too
    is_work: bool = True  # of a person's, so no undo deletes a row that one of these links to
    route_parameters: Sequence[str] = ()  # that hold its key, for the secrecy test to fill in
    marks_a_used_site: bool = True  # so that a backup is not restored over its rows


_registered: dict[type[models.Model], Registration] = {}


def register(*registrations: Registration) -> None:
    _registered.update((each.model, each) for each in registrations)


def links_to(model: type[models.Model]) -> list["models.ForeignKey[Any, Any]"]:
    """List every column, of any registered model, that refers to a row of this one."""
    columns = (column for each in registered() for column in each.model._meta.concrete_fields)
    return [c for c in columns if isinstance(c, models.ForeignKey) and c.related_model is model]


def registered() -> list[Registration]:
    """List every model in the order of registration, in which each follows those it links to."""
    return list(_registered.values())


def without_work(rows: QuerySet[M], apart_from: Collection[type[models.Model]] = ()) -> QuerySet[M]:
    """Keep only the rows that nobody's work links to, and which can thus be deleted."""
    for link in links_to(rows.model):
        if _registered[link.model].is_work and link.model not in apart_from:
            linking = link.model._default_manager.filter(**{link.name: OuterRef("pk")})
            rows = rows.filter(~Exists(linking))
    return rows
