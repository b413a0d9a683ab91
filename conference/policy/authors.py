"""What the public and authors may see, and what the committee sees of the authors' side."""

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from conference.models import (
    Audience,
    Author,
    Comment,
    Conference,
    Document,
    Member,
    PaperAnswer,
    PaperFile,
    Question,
    Release,
    Submission,
    User,
    Version,
)
from conference.models.decisions import accepted
from conference.policy.accounts import memberships
from conference.policy.matching import is_managed, is_open, is_visible
from conference.policy.roles import manages
from conference.rules import decision_kinds

ANSWERS_PAPER = "version__submission__document"
# The decision that a submission's authors see now, for a query of submissions.
TOLD_DECISION = Subquery(Release.objects.filter(submission=OuterRef("pk")).values("decision")[:1])


def public_conferences() -> QuerySet[Conference]:
    """Return the conferences whose call is public, as it is with their list of accepted papers.

    Anyone may read their call, topics, tracks' names and authors' deadlines.
    """
    is_public = Q(call_published=True) | Q(submissions_open=True) | Q(list_published=True)
    return Conference.objects.filter(is_public)


def with_a_public_list() -> QuerySet[Conference]:
    return Conference.objects.filter(list_published=True)


def listed_submissions(
    conference: Conference, viewer: Member | None = None
) -> QuerySet[Submission]:
    """Return the papers of the public list: those whose authors see an acceptance, and stay.

    Until it is public, it is for a chair to preview, without their conflicts.
    """
    standing = conference.submissions.filter(withdrawn_at=None).annotate(told=TOLD_DECISION)
    on_conditions = decision_kinds.asking_for_a_revision(conference)
    listed = standing.filter(accepted("told")).exclude(told__in=on_conditions)
    if conference.list_published:
        return listed
    return listed.filter(is_managed(viewer)) if viewer else listed.none()


def listable_questions(conference: Conference) -> list[Question]:
    """List the fields that a chair may make public: no file, and nothing meant for chairs."""
    fields = conference.questions.of_papers().exclude(kind=Question.Kind.FILE)
    return list(fields.exclude(audience=Audience.CHAIRS))


def known_conferences(user: User | None) -> QuerySet[Conference]:
    """Return the public conferences, and those where the user is a member or an author.

    The user may read as much of each as anyone may of a public one.
    """
    if user is None:
        return public_conferences()
    own = Q(pk__in=memberships(user).values("conference"))
    own |= Q(pk__in=own_submissions(user).values("conference"))
    return public_conferences() | Conference.objects.filter(own)


def expects_authors() -> bool:
    """Tell whether the site has a use for an account that nobody has invited."""
    return public_conferences().exists() or Author.objects.exists()


def named_committee(user: User, conference: Conference) -> QuerySet[Member]:
    """Return the members whose names and institutions authors read, to declare conflicts.

    The list tells of no paper.
    """
    if not (
        conference.submissions_open or own_submissions(user).filter(conference=conference).exists()
    ):
        return Member.objects.none()
    on_it = [Member.Status.JOINED, Member.Status.ADDED]
    return conference.members.filter(status__in=on_it, is_subreviewer=False)


def own_places(user: User) -> QuerySet[Author]:
    return Author.objects.filter(user=user)


def own_submissions(user: User) -> QuerySet[Submission]:
    """Return the submissions that the user is an author of.

    They may read the versions, files and releases too. Of a document, authors see only its
    identifier.
    """
    own = Submission.objects.filter(pk__in=own_places(user).values("submission"))
    return own.select_related("conference", "document")


def own_files(user: User) -> QuerySet[PaperFile]:
    return PaperFile.objects.filter(submission__in=own_submissions(user))


def managed_submissions(viewer: Member) -> QuerySet[Submission]:
    """Return the submissions of the documents that the viewer manages.

    They may read the authors and releases too. A draft is its authors' alone.
    """
    return Submission.objects.filter(is_managed(viewer))


def extendable_drafts(viewer: Member) -> QuerySet[Submission]:
    """Return the drafts whose deadline the viewer may extend.

    This is for a chair who has been given a draft's code, and tells nothing of the draft.
    """
    if not (viewer.is_sitting_chair and viewer.user):
        return Submission.objects.none()
    drafts = viewer.conference.submissions.filter(document=None).only("code", "document")
    return drafts.exclude(pk__in=own_places(viewer.user).values("submission"))


def managed_versions(viewer: Member) -> QuerySet[Version]:
    versions = Version.objects.filter(is_managed(viewer, "submission__document"))
    return versions.exclude(kind=Version.Kind.DRAFT)


def managed_files(viewer: Member) -> QuerySet[PaperFile]:
    """Return the files of the versions that the viewer manages.

    A referee reads only their visible documents' `file`, and those of `visible_answers`.
    """
    holders = (managed_versions(viewer), managed_answers(viewer))
    is_the_pdf, is_an_answer = (Exists(rows.filter(file=OuterRef("pk"))) for rows in holders)
    return PaperFile.objects.filter(is_the_pdf | is_an_answer)


def managed_answers(viewer: Member) -> QuerySet[PaperAnswer]:
    """Return the answers in every version that the viewer manages."""
    answers = PaperAnswer.objects.filter(is_managed(viewer, ANSWERS_PAPER))
    return answers.exclude(version__kind=Version.Kind.DRAFT)


def visible_answers(viewer: Member) -> QuerySet[PaperAnswer]:
    """Return the present answers that the viewer may read, on the submission form's own fields."""
    is_readable = is_managed(viewer, ANSWERS_PAPER)
    if not viewer.is_sitting_chair:
        fields = viewer.conference.questions.of_papers()
        for_all = [question for question in fields if question.readers != Audience.CHAIRS]
        is_readable |= is_visible(viewer, ANSWERS_PAPER) & Q(question__in=for_all)
    return PaperAnswer.objects.filter(is_readable, is_current=True)


def may_read_field(viewer: Member, question: Question) -> bool:
    """Tell whether the viewer reads a field's answers on any paper."""
    return question.readers != Audience.CHAIRS or manages(viewer)


def with_known_answers(viewer: Member, question: Question) -> QuerySet[Document]:
    """Return the documents of which the viewer may know how they answer a field, or that not."""
    is_known = is_managed if question.readers == Audience.CHAIRS else is_visible
    return Document.objects.filter(is_known(viewer, "pk"))


def managed_releases(viewer: Member) -> QuerySet[Release]:
    return Release.objects.filter(is_managed(viewer, "submission__document"))


def visible_responses(viewer: Member) -> QuerySet[Submission]:
    """Return the submissions whose response the viewer may read.

    The authors' response, and nothing else of theirs, goes with the reviews.
    """
    answered = Submission.objects.filter(is_open(viewer)).exclude(response="")
    return answered.only("document", "response")


def comments_for_authors(submission: Submission) -> QuerySet[Comment]:
    """Return the comments that a submission's authors may read.

    They learn who wrote one only if it `is_signed`.
    """
    of_the_paper = Comment.objects.filter(document__submission=submission)
    return of_the_paper.filter(audience=Audience.AUTHORS)


def revised_versions(viewer: Member, document: Document) -> tuple[Version, Version] | None:
    """Return the version that was to be revised and its latest revision, if there is one.

    Their titles, abstracts and PDFs, and the authors' letter, go with the reviews.
    """
    versions = Version.objects.filter(is_open(viewer, "submission__document"))
    own = versions.filter(submission__document=document).select_related("file")
    if (new := own.filter(kind=Version.Kind.REVISION).first()) is None:
        return None
    asked = Release.objects.filter(submission=new.submission_id, at__lte=new.at).values("at")[:1]
    unseen = Q(kind__in=[Version.Kind.DRAFT, Version.Kind.FINAL]) | Q(file__is_final=True)
    earlier = own.filter(number__lt=new.number).exclude(unseen)
    return earlier.filter(at__lte=Subquery(asked)).first() or earlier[0], new


def may_let_authors_in(user: User, submission: Submission) -> bool:
    """Tell whether the user can hand out and end a paper's links, as its author or chair."""
    if own_submissions(user).filter(pk=submission.pk).exists():
        return True
    viewer = memberships(user).filter(conference=submission.conference_id).first()
    return bool(viewer and managed_submissions(viewer).filter(pk=submission.pk).exists())
