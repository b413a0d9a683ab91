"""Who may see what. Every read of a conference's data starts from a function here.

What a function does not return is denied. A conflict hides a document from every role, the
chair's too. To *manage* a document is to have a chair's rights over it: a chair manages them all,
a track's chair those of the track, and a handler the one that they stand in for.
docs/architecture.md has the rules as a table.
"""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from conference.models import (
    Audience,
    AuditEntry,
    Author,
    Bid,
    Clearance,
    Comment,
    Conference,
    Conflict,
    Document,
    Mail,
    Member,
    MetaReview,
    PaperFile,
    Question,
    Release,
    Review,
    Revision,
    Submission,
    Track,
    Upload,
    User,
    Version,
)
from conference.models.reviews import ReviewQuerySet
from conference.scope import Scope
from fairchair.core.errors import InputError
from fairchair.core.reviews import OUT_OF_THE_RUNNING
from fairchair.core.wording import quoted

ReviewAccess = Conference.ReviewAccess
M = TypeVar("M", bound=Model)
Keys = QuerySet[Any, Any]  # of documents

# Roles


def memberships(user: User) -> QuerySet[Member]:
    """The committee's side of a conference does not exist for anyone who is not a member."""
    return Member.objects.filter(user=user).select_related("conference")


def past_and_present_places(user: User) -> QuerySet[Member]:
    """Every row that stands for this person, including one that a file or an invitation made."""
    unclaimed = Q(user=None, former_user=None, email__in=_addresses(user))
    places = Member.objects.filter(Q(user=user) | Q(former_user=user) | unclaimed)
    return places.select_related("conference")


def _addresses(user: User) -> "QuerySet[User, Any]":
    """An address counts only once it is verified."""
    verified = User.objects.filter(pk=user.pk, emailaddress__verified=True)
    return verified.values("emailaddress__email")


def has_verified_address(user: User) -> bool:
    return _addresses(user).exists()


def invitations(user: User) -> QuerySet[Member]:
    invited = Member.objects.filter(status=Member.Status.INVITED).select_related("conference")
    return invited.filter(email__in=_addresses(user)).exclude(conference__members__user=user)


def require_chair(viewer: Member) -> None:
    if not viewer.is_chair:
        raise PermissionDenied("Only a chair of this conference can do that.")


def require_leader(viewer: Member) -> None:
    if not viewer.leads:
        raise PermissionDenied("Only a chair of this conference, or of a track, can do that.")


def manages_any(viewer: Member) -> bool:
    return viewer.leads or managed_documents(viewer).exists()


def require_manager(viewer: Member) -> None:
    if not manages_any(viewer):
        raise PermissionDenied("Only a chair can do that.")


def manages(viewer: Member, document: Document) -> bool:
    """For a document that the viewer can see."""
    return (
        viewer.is_chair
        or document.track_id in viewer.led_tracks
        or document.handler_id == viewer.pk
    )


# Documents


def _among(viewer: Member, path: str, keys: Keys | None = None) -> Q:
    """Match rows whose document, at `path`, is one of these or else any, and not in conflict.

    Keys are of the viewer's conference already. To say so again would have a database go through
    all of that conference's documents to find a referee's few.
    """
    conference = "conference" if path == "pk" else f"{path}__conference"
    inside = {conference: viewer.conference_id} if keys is None else {f"{path}__in": keys}
    hidden = Conflict.objects.filter(member=viewer).values("document")
    return Q(**inside) & ~Q(**{f"{path}__in": hidden})


def _not_in_conflict(viewer: Member) -> QuerySet[Document]:
    return Document.objects.filter(_among(viewer, "pk"))


def _managed_keys(viewer: Member) -> Keys:
    managed = Q(track__in=viewer.led_tracks) | Q(handler=viewer)
    return Document.objects.filter(managed).order_by().values("pk")


def _keys_with_a_part(viewer: Member, part: Q) -> Keys | None:
    is_open = viewer.conference.review_access == ReviewAccess.ALL
    if viewer.is_chair or (is_open and not viewer.is_subreviewer):
        return None
    own = Review.objects.filter(part, ~Q(state=Review.State.DECLINED), referee=viewer)
    summarised = MetaReview.objects.filter(author=viewer).values("document")
    return own.values("document").union(summarised, _managed_keys(viewer), all=True)


def _managed(viewer: Member, path: str = "document") -> Q:
    return _among(viewer, path, None if viewer.is_chair else _managed_keys(viewer))


def _not_hidden(viewer: Member) -> Q:
    return ~Q(document__in=Conflict.objects.filter(member=viewer).values("document"))


def _managed_or(viewer: Member, own: Q) -> Q:
    return _managed(viewer) if viewer.is_chair else _managed(viewer) | (own & _not_hidden(viewer))


def _visible(viewer: Member, path: str = "document") -> Q:
    return _among(viewer, path, _keys_with_a_part(viewer, Q()))


def _open(viewer: Member, path: str = "document") -> Q:
    if viewer.is_chair or viewer.conference.review_access != ReviewAccess.AFTER_OWN:
        return _visible(viewer, path)
    # Other scores open only once the viewer's own is in, so they cannot anchor it.
    by_subreviewer = Review.objects.submitted().filter(passed_by=viewer).values("document")
    is_in = Q(state=Review.State.SUBMITTED) | Q(document__in=by_subreviewer)
    return _among(viewer, path, _keys_with_a_part(viewer, is_in))


def managed_documents(viewer: Member) -> QuerySet[Document]:
    return Document.objects.filter(_managed(viewer, "pk"))


def about_managed_documents(viewer: Member, rows: QuerySet[M]) -> QuerySet[M]:
    """For another app's rows, which each have a `document`."""
    return rows.filter(_managed(viewer))


def visible_documents(viewer: Member) -> QuerySet[Document]:
    """The documents whose title and abstract the viewer may read."""
    return Document.objects.filter(_visible(viewer, "pk"))


def handled_documents(viewer: Member) -> QuerySet[Document]:
    handled = _among(viewer, "pk", viewer.handled.values("pk"))
    return Document.objects.filter(handled).select_related("conference")


def open_documents(viewer: Member) -> QuerySet[Document]:
    """The documents whose reviews and discussion the viewer may read."""
    return Document.objects.filter(_open(viewer, "pk"))


def declarable_documents(viewer: Member) -> QuerySet[Document]:
    """A member can declare a conflict with any document. This tells them only its identifier."""
    return viewer.conference.documents.only("identifier", "conference")


def hidden_identifiers(viewer: Member) -> set[str]:
    return set(viewer.conflicts.values_list("document__identifier", flat=True))


def in_need_of_a_handler(viewer: Member) -> QuerySet[Document]:
    """Those in a chair's conflict, or still handled. This tells only identifier and handler."""
    require_chair(viewer)
    conflicts = Conflict.objects.filter(document=OuterRef("pk"))
    of_a_chair = Q(member__is_chair=True) | Q(member__chaired_tracks=OuterRef("track"))
    documents = viewer.conference.documents.filter(
        Exists(conflicts.filter(of_a_chair)) | Q(handler__isnull=False)
    )
    return documents.only("identifier", "conference", "handler")


def authors_of(viewer: Member, document: Document) -> str:
    is_shown = manages(viewer, document) or not viewer.conference.double_blind
    return document.authors if is_shown else ""


def decision_on(viewer: Member, document: Document) -> str:
    is_shown = manages(viewer, document) or _ranking_is_open_to(viewer)
    return document.decision if is_shown else ""


def visible_tracks(viewer: Member) -> QuerySet[Track]:
    """The tracks whose ranking, quota and chairs the viewer may see."""
    tracks = viewer.conference.tracks.all()
    return tracks if viewer.is_chair else tracks.filter(pk__in=viewer.led_tracks)


# Authors and the public


def public_conferences() -> QuerySet[Conference]:
    """Anyone may read these conferences' call, topics, tracks' names and authors' deadlines."""
    return Conference.objects.filter(Q(call_published=True) | Q(submissions_open=True))


def known_conferences(user: User | None) -> QuerySet[Conference]:
    """The conferences of which someone may read as much as the public may of those."""
    if user is None:
        return public_conferences()
    own = Q(pk__in=memberships(user).values("conference"))
    own |= Q(pk__in=own_submissions(user).values("conference"))
    return public_conferences() | Conference.objects.filter(own)


def expects_authors() -> bool:
    """Whether the site has a use for an account that nobody has invited."""
    return public_conferences().exists() or Author.objects.exists()


def named_committee(user: User, conference: Conference) -> QuerySet[Member]:
    """Whose names and institutions authors read, to declare conflicts. It tells of no paper."""
    if not (
        conference.submissions_open or own_submissions(user).filter(conference=conference).exists()
    ):
        return Member.objects.none()
    on_it = [Member.Status.JOINED, Member.Status.ADDED]
    return conference.members.filter(status__in=on_it, is_subreviewer=False)


def own_places(user: User) -> QuerySet[Author]:
    return Author.objects.filter(Q(user=user) | Q(email__in=_addresses(user)))


def own_submissions(user: User) -> QuerySet[Submission]:
    """With their versions, files and releases. Of a document, authors see only its identifier."""
    own = Submission.objects.filter(pk__in=own_places(user).values("submission"))
    return own.select_related("conference", "document")


def own_files(user: User) -> QuerySet[PaperFile]:
    return PaperFile.objects.filter(submission__in=own_submissions(user))


def managed_submissions(viewer: Member) -> QuerySet[Submission]:
    """With their authors and releases. A draft is its authors' alone."""
    return Submission.objects.filter(_managed(viewer))


def extendable_drafts(viewer: Member) -> QuerySet[Submission]:
    """For a chair who has been given a draft's code. This tells nothing of the draft."""
    if not (viewer.is_chair and viewer.user):
        return Submission.objects.none()
    drafts = viewer.conference.submissions.filter(document=None).only("code", "document")
    return drafts.exclude(pk__in=own_places(viewer.user).values("submission"))


def managed_versions(viewer: Member) -> QuerySet[Version]:
    versions = Version.objects.filter(_managed(viewer, "submission__document"))
    return versions.exclude(kind=Version.Kind.DRAFT)


def managed_files(viewer: Member) -> QuerySet[PaperFile]:
    """A referee reads only `Document.file`, of their visible documents."""
    return PaperFile.objects.filter(Exists(managed_versions(viewer).filter(file=OuterRef("pk"))))


def managed_releases(viewer: Member) -> QuerySet[Release]:
    return Release.objects.filter(_managed(viewer, "submission__document"))


def visible_responses(viewer: Member) -> QuerySet[Submission]:
    """The authors' response, and nothing else of theirs, goes with the reviews."""
    answered = Submission.objects.filter(_open(viewer)).exclude(response="")
    return answered.only("document", "response")


# Bids


def may_bid(viewer: Member) -> bool:
    return viewer.conference.bidding_open and not viewer.is_subreviewer


def biddable_documents(viewer: Member) -> QuerySet[Document]:
    """While bidding is open: every title, abstract and topic, and nothing else of the document."""
    if not may_bid(viewer):
        raise PermissionDenied("Bidding is not open.")
    running = _not_in_conflict(viewer).exclude(decision__in=OUT_OF_THE_RUNNING)
    return running.only("identifier", "conference", "title", "abstract", "topics")


def visible_bids(viewer: Member) -> QuerySet[Bid]:
    return Bid.objects.filter(_managed_or(viewer, Q(member=viewer)))


def visible_clearances(viewer: Member) -> QuerySet[Clearance]:
    return Clearance.objects.filter(_managed(viewer))


# Reviews and discussion


def own_reviews(viewer: Member) -> ReviewQuerySet:
    return Review.objects.filter(
        _not_hidden(viewer), ~Q(state=Review.State.DECLINED), referee=viewer
    )


def managed_reviews(viewer: Member) -> ReviewQuerySet:
    """In any state. A draft is still its writer's own."""
    return Review.objects.filter(_managed(viewer))


def visible_assignments(viewer: Member) -> ReviewQuerySet:
    """The reviews, in any state, that the viewer may know of."""
    return Review.objects.filter(_managed_or(viewer, Q(referee=viewer) | Q(passed_by=viewer)))


def visible_reviews(viewer: Member) -> ReviewQuerySet:
    """The submitted reviews that the viewer may read."""
    return Review.objects.filter(_open(viewer)).submitted()


def visible_revisions(viewer: Member) -> QuerySet[Revision]:
    if viewer.is_chair:
        return Revision.objects.filter(_managed(viewer, "review__document"))
    return Revision.objects.filter(
        Q(review__in=own_reviews(viewer)) | _managed(viewer, "review__document")
    )


def may_name(viewer: Member, document: Document, writer: Member) -> bool:
    """Whether the viewer may know who wrote a review or a comment that they can read."""
    return writer == viewer or viewer.conference.show_referee_names or manages(viewer, document)


def may_name_referee(viewer: Member, review: Review) -> bool:
    return review.passed_by_id == viewer.pk or may_name(viewer, review.document, review.referee)


def may_read_answer(viewer: Member, review: Review, question: Question) -> bool:
    is_own = review.referee_id == viewer.pk
    return question.audience != Audience.CHAIRS or is_own or manages(viewer, review.document)


def visible_comments(viewer: Member) -> QuerySet[Comment]:
    return Comment.objects.filter(_open(viewer))


def own_meta_reviews(viewer: Member) -> QuerySet[MetaReview]:
    return MetaReview.objects.filter(_not_hidden(viewer), author=viewer)


def visible_meta_reviews(viewer: Member) -> QuerySet[MetaReview]:
    return MetaReview.objects.filter(_open(viewer))


# The committee and its records


def visible_members(viewer: Member) -> QuerySet[Member]:
    """The committee, for those who assign. A name that came only with hidden reviews is hidden."""
    members = viewer.conference.members.all()
    if not manages_any(viewer):
        return members.filter(pk=viewer.pk)
    reviewing = visible_assignments(viewer).filter(referee=OuterRef("pk"))
    for_one_paper = Q(status=Member.Status.LISTED, former_user=None) | Q(is_subreviewer=True)
    commenting = visible_comments(viewer).filter(author=OuterRef("pk"))
    return members.filter(
        ~for_one_paper | Exists(reviewing) | Exists(commenting) | _has_bid(viewer)
    )


def _has_bid(viewer: Member) -> Q:
    bids, conflicts = (
        rows.filter(member=OuterRef("pk"))
        for rows in (visible_bids(viewer), visible_conflicts(viewer))
    )
    return Q(is_subreviewer=False) & (Q(Exists(bids)) | Q(Exists(conflicts)))


def invited_members(viewer: Member) -> QuerySet[Member]:
    """The part of `visible_members` that no hidden paper bears on, and that is quick to find."""
    require_manager(viewer)
    asked = [Member.Status.INVITED, Member.Status.ADDED, Member.Status.JOINED]
    return viewer.conference.members.filter(status__in=asked, is_subreviewer=False)


def assignable_members(viewer: Member) -> QuerySet[Member]:
    """Whom a proposal may use: the committee's referees, and those whose bids came in a file."""
    require_chair(viewer)
    referees = viewer.conference.members.filter(is_referee=True, is_subreviewer=False)
    return referees.exclude(status=Member.Status.DECLINED).filter(
        ~Q(status=Member.Status.LISTED) | _has_bid(viewer)
    )


def visible_referees(viewer: Member) -> QuerySet[Member]:
    """The members who review, as opposed to chairs who only chair."""
    reviewing = visible_assignments(viewer).filter(referee=OuterRef("pk"))
    return visible_members(viewer).filter(Q(is_referee=True) | Exists(reviewing))


def visible_conflicts(viewer: Member) -> QuerySet[Conflict]:
    """A member's own conflicts, and those of the documents that they manage."""
    return Conflict.objects.filter(Q(member=viewer) | _managed(viewer))


def visible_log(viewer: Member) -> QuerySet[AuditEntry]:
    require_leader(viewer)
    entries = AuditEntry.objects.filter(
        Q(private=False) | Q(actor=viewer), conference=viewer.conference
    )
    if not viewer.is_chair:
        return entries.filter(_managed(viewer))
    # Declaring a conflict for a chair must hide neither who did so, nor a conflict lifted.
    always = Q(action="conflict.lifted_own") | Q(
        action="conflict.declared", details__member=viewer.identifier
    )
    return entries.filter(always | ~Q(document__in=viewer.conflicts.values("document")))


def visible_mail(viewer: Member) -> QuerySet[Mail]:
    """Mail about no document, or about one that the viewer sees. They read it without the rest."""
    require_chair(viewer)
    about = Mail.documents.through.objects.filter(mail=OuterRef("pk"))
    about_visible = about.exclude(document__in=viewer.conflicts.values("document"))
    return Mail.objects.filter(
        ~Exists(about) | Exists(about_visible),
        Q(recipient=None) | Q(recipient__in=visible_members(viewer)),
        conference=viewer.conference,
    )


def own_uploads(viewer: Member) -> QuerySet[Upload]:
    """A file may hold what another chair is in conflict with, so it stays with its sender."""
    require_chair(viewer)
    return viewer.uploads.defer("content", "undo")


# Rankings


def _ranking_is_open_to(viewer: Member) -> bool:
    return viewer.conference.ranking_open and not viewer.is_subreviewer


def may_see_ranking(viewer: Member) -> bool:
    """A ranking brings its documents' scores and decisions with it, but no title or name."""
    return viewer.leads or _ranking_is_open_to(viewer)


def may_see_leniency(viewer: Member) -> bool:
    return viewer.leads


def ranked_documents(viewer: Member) -> QuerySet[Document]:
    """The documents of the viewer's widest ranking. A track's chair ranks only their tracks."""
    if viewer.leads and not viewer.is_chair:
        return _not_in_conflict(viewer).filter(track__in=viewer.led_tracks)
    return _not_in_conflict(viewer) if may_see_ranking(viewer) else Document.objects.none()


def unranked_keys(viewer: Member) -> set[int]:
    """The keys of all the other documents."""
    if viewer.is_chair:
        return set(viewer.conflicts.order_by().values_list("document", flat=True))
    others = viewer.conference.documents.exclude(pk__in=ranked_documents(viewer))
    return set(others.order_by().values_list("pk", flat=True))


def _scope(viewer: Member, tracks: list[str]) -> Scope:
    hidden = viewer.conflicts.order_by("document_id").values_list("document", flat=True)
    if not tracks:
        return Scope(viewer.conference, tuple(hidden))
    members = _not_in_conflict(viewer).filter(track__in=tracks).order_by("pk")
    return Scope(
        viewer.conference,
        tuple(hidden.filter(document__track__in=tracks)),
        tuple(tracks),
        tuple(members.values_list("pk", flat=True)),
    )


def ranking_scope(viewer: Member, track: str = "") -> Scope:
    if not may_see_ranking(viewer):
        raise PermissionDenied("The chairs have not opened the ranking to referees.")
    tracks = [] if viewer.is_chair else viewer.led_tracks
    if track:
        tracks = [each.pk for each in visible_tracks(viewer) if each.name == track]
        if not tracks:
            raise InputError(f"There is no track {quoted(track)}.", option="track")
    return _scope(viewer, [str(pk) for pk in tracks])


def handlers_scope(viewer: Member, document: Document) -> Scope | None:
    """For a handler outside the ranking: the scope from which they may see this one place."""
    is_ranked = ranked_documents(viewer).filter(pk=document.pk).exists()
    return _scope(viewer, []) if document.handler_id == viewer.pk and not is_ranked else None
