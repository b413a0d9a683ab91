"""Past edits, as far as one viewer may see them."""

from collections.abc import Iterable
from typing import Any

from conference import policy
from conference.models import Edit, Member
from conference.services.edits.kinds import aspect_of

NAMED = 20


def described(viewer: Member, edits: Iterable[Edit]) -> list[dict[str, Any]]:
    """Describe edits by what they changed of the papers and members that the viewer sees."""
    found = []
    for edit in edits:
        aspect = aspect_of(viewer, edit)
        own = policy.visible_edited_values(viewer).filter(edit=edit, is_a_change=True)
        order = "document__sort_key" if aspect.target == "document" else "member__identifier"
        names = own.order_by(order).values_list(f"{aspect.target}__identifier", flat=True)
        found.append(
            {
                "id": edit.pk,
                "at": edit.at,
                "actor": str(edit.actor),
                "kind": edit.kind,
                "title": aspect.title,
                "noun": aspect.noun,
                "count": own.count(),
                "names": list(names[:NAMED]),
                "undone": not own.filter(is_undone=False).exists(),
                "may_undo": policy.can(viewer, aspect.right),
            }
        )
    return found
