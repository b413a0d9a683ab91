import uuid
from collections import Counter
from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.crypto import salted_hmac

from conference.models import (
    Audience,
    Author,
    Comment,
    Document,
    EarlierComment,
    Member,
    MetaReview,
    PaperRole,
    Review,
    SentReview,
    database,
)
from conference.models.documents import DocumentQuerySet
from conference.models.prepared import TEXT, UUID, Prepared
from conference.models.reviews import ReviewQuerySet
from conference.policy.matching import (
    among,
    has_role,
    is_discussed,
    is_managed,
    is_managed_or,
    is_open,
    is_overseen,
    not_hidden,
)
from conference.policy.rights import Right, can, require
from conference.policy.roles import holds_role, is_area_chair, manages, oversees
from conference.rules.review_fields import ReviewField

Kind = PaperRole.Kind


def own_reviews(viewer: Member) -> ReviewQuerySet:
    return Review.objects.filter(
        not_hidden(viewer), ~Q(state=Review.State.DECLINED), referee=viewer
    )


_OWN = Prepared(
    lambda viewer, name: own_reviews(viewer).filter(document__identifier=name), UUID, TEXT
)
_OWN_LOCKED = Prepared(
    lambda viewer, key: (
        own_reviews(viewer).filter(pk=key).locked().select_related("document", "referee")
    ),
    UUID,
    UUID,
)


def own_review(viewer: Member, document: str) -> Review:
    """Return the viewer's review of the document with this identifier, or raise Http404."""
    if review := _OWN.first(viewer, document):
        return review
    raise Http404


def choosable_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents that the viewer may review without being assigned."""
    running = Document.objects.filter(among(viewer, "pk")).running()
    return running if can(viewer, Right.REVIEW_FREELY) else running.none()


def review_to_write(viewer: Member, document: str) -> Review:
    """Return the viewer's review of a document, or one on offer if they may choose it."""
    if review := _OWN.first(viewer, document):
        return review
    paper = get_object_or_404(choosable_documents(viewer), identifier=document)
    # The same key each time, as a browser keeps unsent text under it. It must not name the referee.
    key = uuid.UUID(salted_hmac(__name__, f"{viewer.pk} {paper.pk}").hexdigest()[:32])
    review = paper.reviews.filter(referee=viewer).first() or Review(pk=key)
    review.document, review.referee, paper.conference = paper, viewer, viewer.conference
    review.state, review.is_held = Review.State.ASSIGNED, False
    return review


def unasked_drafts(viewer: Member) -> ReviewQuerySet:
    """Return what the viewer has begun to write on papers that they may choose."""
    closed = Review.objects.filter(referee=viewer, state=Review.State.DECLINED)
    return closed.filter(document__in=choosable_documents(viewer), draft__isnull=False)


def reviews_held(viewer: Member, documents: Iterable[int]) -> Counter[int]:
    """Count these documents' reviews that count or are promised, to choose the viewer's next by.

    They learn only which document is chosen.
    """
    require(viewer, Right.TAKE_A_PAPER)
    reviews = Review.objects.filter(document__in=database.many(documents)).order_by()
    holding = reviews.filter(state__in=[Review.State.SUBMITTED, Review.State.ASSIGNED]).admitted()
    return Counter(dict(holding.values_list("document").annotate(held=Count("*"))))


def reviewing_has_begun(viewer: Member) -> bool:
    """Tell someone who may take a paper whether any has been assigned."""
    require(viewer, Right.TAKE_A_PAPER)
    return Review.objects.filter(document__conference=viewer.conference_id).exists()


def referees_to_preview(viewer: Member, document: Document) -> QuerySet[Member]:
    """Return the referees of a paper that the viewer manages, as whom they may see it."""
    theirs = managed_reviews(viewer).filter(document=document).outside_conflicts()
    holding = theirs.exclude(state=Review.State.DECLINED).values("referee")
    members = viewer.conference.members.filter(pk__in=holding, merged_into=None)
    return members.exclude(pk=viewer.pk)


def own_review_locked(viewer: Member, review: Review) -> Review | None:
    """Lock the viewer's review, and read it again with its document and with the viewer.

    It is None if the review is no longer theirs, or their place no longer this account's.
    """
    current = _OWN_LOCKED.first(viewer, review)
    is_in = current and current.referee.has_accepted and current.referee.user_id == viewer.user_id
    return current if is_in else None


def second_reviews(viewer: Member) -> ReviewQuerySet:
    """Return what the viewer's account wrote, and a merge has set aside."""
    theirs = Q(referee__merged_into=viewer, referee__user=viewer.user_id)
    return Review.objects.filter(not_hidden(viewer), theirs)


def managed_reviews(viewer: Member) -> ReviewQuerySet:
    """Return the reviews, in any state, of the documents that the viewer manages.

    A draft is still its writer's own.
    """
    return Review.objects.filter(is_managed(viewer))


def overseen_reviews(viewer: Member) -> ReviewQuerySet:
    """Return those, and the standing reviews of the viewer's area.

    Why a referee gave a paper back is for chairs, as it may name its authors.
    """
    if viewer.is_sitting_chair or not is_area_chair(viewer):
        return managed_reviews(viewer)
    is_standing = ~Q(state=Review.State.DECLINED)
    return Review.objects.filter(is_overseen(viewer), is_standing | is_managed(viewer))


def visible_assignments(viewer: Member) -> ReviewQuerySet:
    """Return the reviews that the viewer may know of. One that they gave up is no longer theirs."""
    own = Q(referee=viewer)
    if not viewer.is_sitting_chair and is_area_chair(viewer):
        own |= has_role(viewer, Kind.AREA_CHAIR)
    standing = own & ~Q(state=Review.State.DECLINED)
    return Review.objects.filter(is_managed_or(viewer, standing | Q(passed_by=viewer)))


def visible_reviews(viewer: Member) -> ReviewQuerySet:
    """Return the submitted reviews that the viewer may read."""
    return Review.objects.filter(is_open(viewer)).submitted()


def visible_revisions(viewer: Member) -> QuerySet[SentReview]:
    if viewer.is_sitting_chair:
        return SentReview.objects.filter(is_managed(viewer, "review__document"))
    return SentReview.objects.filter(
        Q(review__in=own_reviews(viewer)) | is_managed(viewer, "review__document")
    )


def may_name(viewer: Member, document: Document, writer: Member) -> bool:
    """Tell whether the viewer may know who wrote a review or a comment that they can read."""
    return writer == viewer or viewer.conference.show_referee_names or oversees(viewer, document)


def may_name_referee(viewer: Member, review: Review) -> bool:
    return review.passed_by_id == viewer.pk or may_name(viewer, review.document, review.referee)


def may_read_answer(viewer: Member, review: Review, field: ReviewField) -> bool:
    is_own = review.referee_id == viewer.pk
    return field.audience != Audience.CHAIRS or is_own or manages(viewer, review.document)


def visible_comments(viewer: Member) -> QuerySet[Comment]:
    """Return the comments that the viewer may read. A thread for chairs is open to its starter.

    A mere shepherd reads only what is exchanged with the authors.
    """
    comments = Comment.objects.filter(is_open(viewer))
    if viewer.is_sitting_chair:
        return comments
    is_theirs = Q(author=viewer, parent=None) | Q(parent__author=viewer)
    for_chairs = Q(audience=Audience.CHAIRS) & (is_theirs | is_managed(viewer))
    for_the_committee = Q(audience=Audience.COMMITTEE) & is_discussed(viewer)
    return comments.filter(Q(audience=Audience.AUTHORS) | for_the_committee | for_chairs)


def comment_audiences(viewer: Member, document: Document) -> list[str]:
    """List whom the viewer may write to, in the discussion of a document that is open to them."""
    is_shepherd = holds_role(viewer, Kind.SHEPHERD, document)
    asks = is_shepherd or viewer.conference.referees_ask_authors
    asks = asks or may_write_meta_review(viewer, document)
    has_authors = asks and Author.objects.filter(submission__document=document).exists()
    discussed = Document.objects.filter(is_discussed(viewer, "pk"), pk=document.pk)
    discusses = not is_shepherd or discussed.exists()
    return [*[Audience.COMMITTEE] * discusses, Audience.CHAIRS, *[Audience.AUTHORS] * has_authors]


def signs_for_authors(viewer: Member, document: Document) -> bool:
    """Tell whether what the viewer writes to a paper's authors now would bear their name."""
    return viewer.conference.shepherds_sign and holds_role(viewer, Kind.SHEPHERD, document)


def own_comments(viewer: Member) -> QuerySet[Comment]:
    return visible_comments(viewer).filter(author=viewer)


def earlier_comments(viewer: Member) -> QuerySet[EarlierComment]:
    """Return what comments once said, which only their writer and the paper's chairs may read."""
    own = Q(comment__in=own_comments(viewer))
    return EarlierComment.objects.filter(own | is_managed(viewer, "comment__document"))


def own_meta_reviews(viewer: Member) -> QuerySet[MetaReview]:
    return MetaReview.objects.filter(not_hidden(viewer), author=viewer)


def visible_meta_reviews(viewer: Member) -> QuerySet[MetaReview]:
    return MetaReview.objects.filter(is_open(viewer))


def may_recommend(viewer: Member, document: Document) -> bool:
    """Tell whether a writer of the meta-review may set its recommendation.

    A lead leaves that to the area chair, if there is one.
    """
    return (
        not holds_role(viewer, Kind.LEAD, document)
        or _is_asked_to_summarise(viewer, document)
        or not document.roles.filter(kind=Kind.AREA_CHAIR).exists()
    )


def is_concluded() -> Q:
    """Match the meta-reviews whose recommendation is by someone who still oversees the paper."""
    paper, by = OuterRef("document"), OuterRef("recommended_by")
    of_its_area = PaperRole.objects.filter(document=paper, member=by, kind=Kind.AREA_CHAIR)
    managed = Document.objects.filter(Q(handler=by) | Q(track__chairs=by), pk=paper)
    return Q(recommended_by__is_chair=True) | Q(Exists(of_its_area)) | Q(Exists(managed))


def _is_asked_to_summarise(viewer: Member, document: Document) -> bool:
    if can(viewer, Right.MODERATE_REVIEWS, document) or is_area_chair(viewer, document):
        return True
    return visible_meta_reviews(viewer).filter(document=document, author=viewer).exists()


def may_write_meta_review(viewer: Member, document: Document) -> bool:
    """Tell whether the viewer oversees the document, or is asked to and can read its reviews."""
    discussed = Document.objects.filter(is_discussed(viewer, "pk"), pk=document.pk)
    return _is_asked_to_summarise(viewer, document) or (
        holds_role(viewer, Kind.LEAD, document)
        and discussed.exists()
        and not _area_chair_has_recommended(document)
    )


def _area_chair_has_recommended(document: Document) -> bool:
    theirs = {"member": F("document__meta_review__recommended_by")}
    return document.roles.filter(kind=Kind.AREA_CHAIR, **theirs).exists()


def require_meta_writer(viewer: Member, document: Document) -> None:
    if may_write_meta_review(viewer, document):
        return
    if own_meta_reviews(viewer).filter(document=document).exists():
        raise PermissionDenied("Submit your own review first, or ask a chair to take it off you.")
    if holds_role(viewer, Kind.LEAD, document):
        raise PermissionDenied(
            "A lead writes the summary once their own review is in, and until the area chair "
            "has made a recommendation."
        )
    raise PermissionDenied("A chair writes the meta-review, or names who does.")
