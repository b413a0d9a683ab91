"""Checks that several services make of their input."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Model, QuerySet
from django.http import Http404

from conference.models import Conference, Track
from conference.rules import limits, names
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted
from fairchair.formats.cells.identifiers import identifier

M = TypeVar("M", bound=Model)
LONGEST_ADDRESS = 254
# What follows a document's identifier in the routes.
ROUTE_WORDS = frozenset(
    {"autosave", "bid", "comment", "comments", "decision", "decline", "delete", "edit"}
    | {"explanation", "meta-review", "pass", "place", "review", "subreviewer"}
    | {"file", "final", "preview", "response", "withdraw"}
)


def still_among(allowed: QuerySet[M], instance: M) -> M:
    """Read a row again through the policy. One that is hidden by now is treated as missing."""
    current = allowed.filter(pk=instance.pk).first()
    if current is None:
        raise Http404
    return current


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= LONGEST_ADDRESS


def address(text: str) -> str:
    email = text.strip().lower()
    if not is_address(email):
        raise InputError(f"{quoted(text)} is not an email address.", option="email")
    return email


def validate(instance: Model, apart_from: Collection[str] = ()) -> None:
    """Check a row's fields. Its constraints are the caller's and the database's business."""
    try:
        instance.clean_fields(exclude=apart_from)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise InputError(f"{field}: {messages[0]}", option=field) from None


def with_known_topics(conference: Conference, given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the `topics` among these values, if any, and put each under its present name."""
    if "topics" not in given:
        return dict(given)
    limits.TOPICS.check(given["topics"], conference.topics, option="topics")
    topics = dict.fromkeys(names.topic_now(conference, topic) for topic in given["topics"])
    for topic in topics:
        if topic not in conference.topics:
            raise InputError(f"The conference has no topic {quoted(topic)}.", option="topics")
    return {**given, "topics": list(topics)}


def known_track(conference: Conference, name: str | None) -> Track | None:
    """Find a track by its name, present or former. No name means no track."""
    track = conference.tracks.filter(name=names.track_now(conference, name or "")).first()
    if name and track is None:
        raise InputError(f"There is no track {quoted(name)}.", option="track")
    return track


def paper_identifier(text: str) -> str:
    """Check a paper's identifier, and return it as it is stored.

    It is one rule for every way in. With a slash, it must not read as another page's address.
    """
    name = identifier(text, "paper")
    *folders, last = name.split("/")
    if {"", ".", ".."} & {*folders, last} or (folders and last in ROUTE_WORDS):
        raise InputError(f"{quoted(name)} cannot identify a paper.", option="document")
    return name
