"""Keep a list of papers under a name."""

import re
from collections.abc import Sequence

from django.db import transaction

from conference import policy
from conference.models import Member, SavedList, Tag
from conference.policy import Right
from conference.reads.search.lists import READY_MADE, key_of
from conference.rules import limits
from conference.rules.folding import folded
from conference.services import audit, checks
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

_TAG = re.compile(r'(?<![^\s(-])(?:#|tag:)([^\s()"]+)')


@transaction.atomic
def save(
    actor: Member,
    *,
    name: str,
    query: str = "",
    columns: Sequence[str] = (),
    sort: str = "",
    is_shared: bool = False,
) -> SavedList:
    """Save a list, in place of the actor's own of that name."""
    actor = lock(actor, Right.SHARE_LISTS if is_shared else None, about=[])
    name, key = " ".join(name.split()), key_of(name)
    limits.SEARCH.check(query, option="q")
    limits.SETTING.check("".join(columns), option="show")
    if re.search('["“”„]', name) or not key:
        raise InputError("Give the list a name, without quotes.", option="name")
    if key in READY_MADE:
        raise InputError(
            f"{quoted(name)} is a ready-made list. Choose another name.", option="name"
        )
    if re.search(rf'list:"?{re.escape(key)}(?![^_")])', key_of(query)):
        raise InputError("A list cannot search for itself. Choose another name.", option="name")
    known = list(policy.visible_lists(actor))
    namesakes = [each for each in known if key_of(each.name) == key]
    if is_shared and any(each.is_shared and each.member_id != actor.pk for each in namesakes):
        raise InputError(f"Someone else has shared a list {quoted(name)}.", option="name")
    saved = next((each for each in namesakes if each.member_id == actor.pk), None)
    if saved is None:
        saved = SavedList(member=actor)
        limits.LISTS.check([saved, *(e for e in known if e.member_id == actor.pk)], option="name")
    was_shared, saved.is_shared = saved.is_shared, is_shared
    saved.name, saved.query, saved.columns, saved.sort = name, query, [*filter(None, columns)], sort
    checks.validate(saved)
    saved.save()
    if is_shared or was_shared:
        audit.record(actor, "list.shared" if is_shared else "list.removed", name=name)
    return saved


@transaction.atomic
def remove(actor: Member, saved: SavedList) -> None:
    actor = lock(actor, about=[])
    saved = checks.still_among(policy.changeable_lists(actor), saved)
    if saved.is_shared:
        audit.record(actor, "list.removed", name=saved.name, query=saved.query)
    saved.delete()


def follow_tag(tag: Tag, former: str) -> None:
    """Write a tag's new name into the lists of those who may know it. For other services."""

    def renamed(text: str) -> str:
        return _TAG.sub(lambda found: str(tag) if folded(found[1]) == former else found[0], text)

    for saved in SavedList.objects.filter(member__conference=tag.conference_id):
        now = renamed(saved.query), [*map(renamed, saved.columns)], renamed(saved.sort)
        is_affected = now != (saved.query, saved.columns, saved.sort)
        if is_affected and policy.visible_tags(saved.member).filter(pk=tag.pk).exists():
            saved.query, saved.columns, saved.sort = now
            saved.save()
