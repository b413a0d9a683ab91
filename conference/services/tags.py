"""A tag's name, colour and audience. Putting it on papers is an edit."""

import re
from typing import Any

from django.db import transaction

from conference import policy
from conference.models import Conference, Edit, Member, Tag
from conference.policy import Right
from conference.rules.folding import folded
from conference.services import audit, checks, saved_lists
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

LONGEST_NAME = 40
_NAME = re.compile(r'[^\s#:,()"„]+')
_DETAILS = ("name", "colour", "audience")


def name_in(text: str, option: str = "tag") -> str:
    """Return a tag's name as it is stored: folded, without its #, and with dashes for spaces."""
    name = folded(text).removeprefix("#").strip().replace(" ", "-")
    if not (_NAME.fullmatch(name) and name.isprintable() and len(name) <= LONGEST_NAME):
        raise InputError(
            f"{quoted(text)} cannot be a tag. Use up to {LONGEST_NAME} characters, "
            "with no comma, colon, bracket or quote.",
            option=option,
        )
    return name


def called(conference: Conference, text: str) -> Tag:
    """Return the tag of this name, or else a new one, unsaved. For other services.

    It may be hidden from the actor. Such a tag has the look of a new one, so it tells nothing.
    """
    name = name_in(text)
    return conference.tags.filter(name=name).first() or Tag(conference=conference, name=name)


@transaction.atomic
def save(actor: Member, tag: Tag | None = None, **details: Any) -> Tag:
    """Set a tag up, or change its `name`, `colour` or `audience`."""
    actor = lock(actor, Right.CONFIGURE)
    visible = policy.visible_tags(actor)
    tag = checks.still_among(visible, tag) if tag else Tag(conference=actor.conference)
    before = {name: getattr(tag, name) for name in _DETAILS}
    for name, value in details.items():
        setattr(tag, name, value)
    tag.name, tag.is_defined = name_in(tag.name, "name"), True
    checks.validate(tag)
    if visible.exclude(pk=tag.pk).filter(name=tag.name).exists():
        raise InputError(f"There is a tag {tag} already.", option="name")
    if tag.name != before["name"]:
        _take_the_name(tag, before["name"])
    tag.save()
    seen = policy.visible_taggings(actor).filter(tag=tag)
    seen.update(is_withheld=False)
    if tag.audience != before["audience"]:
        tag.taggings.exclude(pk__in=seen).update(is_withheld=True)
    changes = audit.changes(before, {name: getattr(tag, name) for name in _DETAILS})
    audit.record(actor, "tag.saved", tag=tag.name, changes=changes)
    return tag


def _take_the_name(tag: Tag, former: str) -> None:
    """Give a tag its new name, with the papers of any hidden tag that has it."""
    others = tag.conference.tags.exclude(pk=tag.pk)
    tag.former_names = sorted({*tag.former_names, former} - {tag.name, ""})
    if former:
        saved_lists.follow_tag(tag, former)
    if hidden := others.filter(name=tag.name).first():
        hidden.name = hidden.pk.hex
        hidden.save()
        tag.save()
        theirs = hidden.taggings.exclude(document__in=tag.taggings.values("document"))
        theirs.update(tag=tag, is_withheld=True)
        Edit.objects.filter(tag=hidden).update(tag=tag)
        hidden.delete()


@transaction.atomic
def forget(actor: Member, tag: Tag) -> None:
    """Drop a tag that is on no paper. It stays on any that the actor cannot see, for chairs."""
    actor = lock(actor, Right.CONFIGURE)
    tag = checks.still_among(policy.visible_tags(actor), tag)
    if policy.visible_taggings(actor).filter(tag=tag).exists():
        raise InputError(f"Take {tag} off its papers first.")
    Tag(pk=tag.pk, conference=actor.conference, name=tag.name).save(force_update=True)
    audit.record(actor, "tag.deleted", tag=tag.name)
