"""A submission as its authors read it, and as its chairs do."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404

from conference import policy
from conference.models import (
    Audience,
    Conference,
    Document,
    Member,
    Question,
    Release,
    Submission,
    User,
    Version,
)
from conference.reads import paper_answers, reading
from conference.reads.paper_answers import Shown
from conference.rules import parts, phases
from conference.rules.paper_fields import Standing, questions_of
from fairchair.core.wording import counted, quoted
from fairchair.formats.pdf import named_in


def own(user: User, conference: Conference, name: str) -> Submission:
    """Find one of the user's submissions by its number or its code, or raise Http404.

    A draft's code goes on working once the paper has a number.
    """
    found = policy.own_submissions(user).filter(conference=conference)
    numbered = found.filter(document__identifier=name).first()
    return numbered or get_object_or_404(found, code=name)


def own_or_managed(user: User, conference: Conference, name: str) -> Submission:
    """Find a submission as `own` does, or else one that the user manages."""
    viewer = policy.memberships(user).filter(conference=conference).first()
    managed = (
        viewer and policy.managed_submissions(viewer).filter(document__identifier=name).first()
    )
    return managed or own(user, conference, name)


def unsent_mail(submission: Submission) -> list[str]:
    """Warn if the change just made could not be mailed to every author."""
    if not submission.unmailed:
        return []
    return [
        f"{counted(submission.unmailed, 'author')} got no mail about this, because your account "
        "has caused all the mail that it may in a day. Please tell them yourself."
    ]


def awaits_a_pdf(version: Version) -> bool:
    submission = version.submission
    is_wanted = parts.expects_pdfs(submission.conference)
    return version.file is None and is_wanted and not submission.has_final_version


def warnings(version: Version, answers: Sequence[Shown]) -> list[str]:
    """Tell authors what their latest version lacks, and which files give their names away."""
    submission = version.submission
    found = ["This paper has no PDF yet."] * awaits_a_pdf(version)
    if submission.document_id and not (submission.release and submission.release.decision):
        values = {each.slot: each.value for each in answers}
        questions = questions_of(submission.conference)
        standing = Standing(questions, values, submission.track_id, version.people)
        found += [
            f"The form has changed: {why}" for _, why in standing.lacking(Question.Stage.SUBMISSION)
        ]
    files = {"The PDF’s metadata": version.file}
    for each in answers:
        if each.question.readers != Audience.CHAIRS:
            files[f"The metadata of {quoted(each.question)}"] = each.file
    for what, file in files.items() if submission.conference.double_blind else ():
        named = named_in(file.metadata, version.people) if file else []
        if named and not submission.has_final_version:
            found.append(
                f"{what} names {', '.join(p.name or p.email for p in named)}, and reviewing is "
                "double-blind. Clear the author from the file’s properties, and upload it again."
            )
    return found


def page_of(submission: Submission, versions: QuerySet[Version]) -> dict[str, Any]:
    """Return what its authors' page shows of a submission, with these of its versions."""
    questions = questions_of(submission.conference).values()
    shown = paper_answers.attach(versions.select_related("file", "user"), questions)
    submission.latest = shown[0]
    is_out = submission.withdrawn_by_authors
    return {
        "submission": submission,
        "release": submission.release,
        "versions": shown,
        "warnings": [] if is_out else warnings(shown[0], shown[0].shown),
        "windows": windows(submission),
        "threads": [p for p in reading.posts_for_authors(submission) if not p.comment.parent_id],
    }


def windows(submission: Submission) -> dict[str, phases.Window]:
    return {phase: phases.window(submission, phase) for phase in phases.NAMES}


def listed(viewer: Member, documents: QuerySet[Document]) -> QuerySet[Submission]:
    """Return these documents' submissions, for their chairs, with what a list shows."""
    versions = policy.managed_versions(viewer).select_related("file")
    return (
        policy.managed_submissions(viewer)
        .filter(document__in=documents)
        .select_related("conference", "document__file")
        .prefetch_related(Prefetch("versions", versions), "releases", "authors")
        .order_by("document__sort_key")
    )


def response_to(viewer: Member, document: Document) -> dict[str, Any]:
    """Return the authors' response, and which referee each of their numbered reviews stands for."""
    answered = policy.visible_responses(viewer).filter(document=document).first()
    if answered is None:
        return {}
    by_key = {str(member.pk): name for member, name in reading.names(viewer, document).items()}
    shown = answered.releases.filter(kind=Release.Kind.REVIEWS).values_list("referees", flat=True)
    return {"text": answered.response, "referees": [by_key.get(key) for key in shown.first() or ()]}
