"""Every deadline of a conference, for a chair."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from django.db.models import DateTimeField
from django.utils.text import capfirst

from conference import policy
from conference.models import Conference, Member
from conference.models.settings import settings_of


def deadlines_after(
    viewer: Member, changes: Mapping[str, Any]
) -> Iterator[tuple[str, datetime | None, datetime | None]]:
    """Yield each deadline's name, its moment now, and its moment after these changes."""
    for setting in settings_of(Conference):
        now = getattr(viewer.conference, setting.name)
        if isinstance(setting.field, DateTimeField) and (now or changes.get(setting.name)):
            yield capfirst(str(setting.field.verbose_name)), now, changes.get(setting.name, now)
    for track in policy.visible_tracks(viewer).exclude(review_deadline=None):
        yield f"Review deadline in {track}", track.review_deadline, track.review_deadline
    for each in policy.known_rounds(viewer):
        moments = {"Review": each.deadline, "Response": each.response_deadline}
        yield from ((f"{what} deadline in {each}", at, at) for what, at in moments.items() if at)
