"""Who may see tags, saved lists, and the edits of many papers at once."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from conference.models import Audience, Edit, EditedValue, Member, SavedList, Tag, Tagging
from conference.policy.committee import visible_members
from conference.policy.matching import is_managed
from conference.policy.rights import Right, can, require
from conference.policy.search import with_known_texts


def visible_taggings(viewer: Member) -> QuerySet[Tagging]:
    """Return every tag on a managed document, and the committee's on any that the viewer reads."""
    if viewer.is_sitting_chair or not viewer.is_on_committee:
        return Tagging.objects.filter(is_managed(viewer))
    readable = with_known_texts(viewer).order_by().values("pk")
    opened = Q(tag__audience=Audience.COMMITTEE, is_withheld=False, document__in=readable)
    return Tagging.objects.filter(is_managed(viewer) | opened)


def visible_tags(viewer: Member) -> QuerySet[Tag]:
    """Return the tags that the viewer may know. One that is only on hidden documents is hidden."""
    known = Q(Exists(visible_taggings(viewer).filter(tag=OuterRef("pk"))))
    if can(viewer, Right.FOLLOW_PROGRESS):
        known |= Q(is_defined=True)
    elif viewer.is_on_committee:
        known |= Q(audience=Audience.COMMITTEE)
    return viewer.conference.tags.filter(known)


def visible_lists(viewer: Member) -> QuerySet[SavedList]:
    """Return the viewer's own saved lists, and those that are shared with the committee."""
    shared = Q(is_shared=True, member__conference=viewer.conference_id)
    own = Q(member=viewer)
    return SavedList.objects.filter(own | shared if viewer.is_on_committee else own)


def changeable_lists(viewer: Member) -> QuerySet[SavedList]:
    lists = visible_lists(viewer)
    return lists if can(viewer, Right.CONFIGURE) else lists.filter(member=viewer)


def visible_edited_values(viewer: Member) -> QuerySet[EditedValue]:
    require(viewer, Right.TAG)
    known = is_managed(viewer)
    if can(viewer, Right.MANAGE_COMMITTEE):
        known |= Q(document=None, member__in=visible_members(viewer).order_by().values("pk"))
    return EditedValue.objects.filter(known)


def visible_edits(viewer: Member) -> QuerySet[Edit]:
    """Return the edits that changed something which the viewer sees."""
    parts = visible_edited_values(viewer).filter(edit=OuterRef("pk"), is_a_change=True)
    return Edit.objects.filter(Exists(parts), actor__conference=viewer.conference_id)
