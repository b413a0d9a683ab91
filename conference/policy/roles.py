"""The roles that carry rights over papers. Each test is for one document, or else for any."""

from django.db.models import Q, QuerySet

from conference.models import Conference, Document, Member, PaperRole
from conference.models.prepared import UUID, Prepared
from conference.policy.matching import among

_HELD = Prepared(
    lambda viewer: (
        PaperRole.objects.filter(member=viewer).order_by().values_list("kind", "document")
    ),
    UUID,
)


def is_chair(viewer: Member, document: Document | None = None) -> bool:
    return viewer.is_sitting_chair


def chairs_a_track(viewer: Member, document: Document | None = None) -> bool:
    return document.track_id in viewer.led_tracks if document else bool(viewer.led_tracks)


def is_handler(viewer: Member, document: Document | None = None) -> bool:
    if document:
        return document.handler_id == viewer.pk
    return Document.objects.filter(among(viewer, "pk", viewer.handled.values("pk"))).exists()


# Those who read all about a paper. `matching.is_managed` asks the same of many papers at once.
MANAGERS = (is_chair, chairs_a_track, is_handler)


def manages(viewer: Member, document: Document | None = None) -> bool:
    """Tell whether the viewer reads all that a chair does about a document that they can see."""
    return any(holds(viewer, document) for holds in MANAGERS)


def holds_role(viewer: Member, kind: str, document: Document | None = None) -> bool:
    if (held := vars(viewer).get("_roles")) is None:  # once for each copy, as a page asks often
        held = vars(viewer)["_roles"] = set(_HELD.all(viewer))
    return (kind, document.pk) in held if document else any(kind == own for own, _ in held)


def is_area_chair(viewer: Member, document: Document | None = None) -> bool:
    return holds_role(viewer, PaperRole.Kind.AREA_CHAIR, document)


# Those who know a paper's referees, and find more. `matching.is_overseen` asks the same of many.
OVERSEERS = (*MANAGERS, is_area_chair)


def oversees(viewer: Member, document: Document | None = None) -> bool:
    return any(holds(viewer, document) for holds in OVERSEERS)


def _sitting_chairs(conference: Conference) -> QuerySet[Member]:
    return conference.members.filter(is_chair=True, status=Member.Status.JOINED)


def chairs_addresses(conference: Conference, *, without_conflicts: bool = False) -> list[str]:
    """Return the chairs' addresses, which anyone whom the conference writes to may know."""
    chairs = _sitting_chairs(conference).select_related("user")
    return [c.address for c in (chairs.filter(conflicts=None) if without_conflicts else chairs)]


def managers(conference: Conference) -> QuerySet[Member]:
    """Return the members who may manage some paper."""
    with_a_role = Q(is_chair=True) | Q(chaired_tracks__isnull=False) | Q(handled__isnull=False)
    return conference.members.filter(with_a_role, status=Member.Status.JOINED).distinct()


def is_the_last_chair(member: Member) -> bool:
    """Tell whether the conference would have no chair who has joined without this one."""
    chairs = _sitting_chairs(member.conference)
    return member.is_chair and not chairs.exclude(pk=member.pk).exists()
