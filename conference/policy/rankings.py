from conference.models import (
    Document,
    Member,
)
from conference.models.documents import DocumentQuerySet
from conference.policy.documents import not_in_conflict, visible_tracks
from conference.policy.matching import hidden_keys
from conference.policy.rights import Right, can, is_shown_the_ranking, require
from conference.policy.roles import (
    is_area_chair,
    manages,
)
from conference.rules import names
from conference.rules.scope import Scope
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


def decision_on(viewer: Member, document: Document) -> str:
    is_shown = manages(viewer, document) or is_shown_the_ranking(viewer)
    return document.decision if is_shown else ""


def ranked_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents of the viewer's widest ranking.

    A track's chair ranks only their tracks.
    """
    if not can(viewer, Right.RANK_ALL_TRACKS) and viewer.led_tracks:
        return not_in_conflict(viewer).filter(track__in=viewer.led_tracks)
    return not_in_conflict(viewer) if can(viewer, Right.SEE_RANKING) else Document.objects.none()


def unranked_keys(viewer: Member) -> set[int]:
    """Return the keys of the conference's documents that are not in `ranked_documents`."""
    if can(viewer, Right.RANK_ALL_TRACKS):
        return hidden_keys(viewer)
    others = viewer.conference.documents.exclude(pk__in=ranked_documents(viewer))
    return set(others.order_by().values_list("pk", flat=True))


def _scope(viewer: Member, tracks: list[str]) -> Scope:
    hidden = viewer.conflicts.order_by("document_id").values_list("document", flat=True)
    if not tracks:
        return Scope(viewer.conference, tuple(hidden))
    members = not_in_conflict(viewer).filter(track__in=tracks).order_by("pk")
    return Scope(
        viewer.conference,
        tuple(hidden.filter(document__track__in=tracks)),
        tuple(tracks),
        tuple(members.values_list("pk", flat=True)),
    )


def ranking_scope(viewer: Member, track: str = "") -> Scope:
    require(viewer, Right.SEE_RANKING)
    tracks = [] if can(viewer, Right.RANK_ALL_TRACKS) else viewer.led_tracks
    if track:
        name = names.track_now(viewer.conference, track)
        tracks = [each.pk for each in visible_tracks(viewer) if each.name == name]
        if not tracks:
            raise InputError(f"There is no track {quoted(track)}.", option="track")
    return _scope(viewer, [str(pk) for pk in tracks])


def placing_scope(viewer: Member, document: Document) -> Scope | None:
    """Return the scope from which a handler or an area chair may see this one document's place.

    It is None unless the viewer is either, and the document is outside their own ranking.
    """
    if document.handler_id != viewer.pk and not is_area_chair(viewer, document):
        return None
    return None if ranked_documents(viewer).filter(pk=document.pk).exists() else _scope(viewer, [])


def area_scope(viewer: Member) -> Scope:
    """Return the scope of which an area chair may see the rows of their own documents."""
    require(viewer, Right.FOLLOW_AN_AREA)
    return _scope(viewer, [])
