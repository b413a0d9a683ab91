"""What must hold of a conference after any sequence of actions. This is for the site's operator.

A breach names papers and people, but no score and no text.
"""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from conference.models import (
    AuditEntry,
    Author,
    Conference,
    Mail,
    Member,
    PaperAnswer,
    PaperFile,
    PaperRole,
    Release,
    Review,
    SearchText,
    SentReview,
    Version,
)
from conference.rules import authorship, fingerprint
from conference.rules.folding import folded
from fairchair.core.decisions import WITHDRAWN


class Breach(NamedTuple):
    fault: str
    remedy: str


def true_fingerprint(conference: Conference) -> Iterator[Breach]:
    fresh = {pk: e.digest for pk, e in fingerprint.entries(conference.documents.all()).items()}
    is_true = fresh == dict(conference.documents.values_list("pk", "digest"))
    if not is_true or conference.fingerprint != fingerprint.total(fresh.values()):
        yield Breach(
            "The stored fingerprint is not that of the scores, so a ranking may be out of date.",
            "Import any file of scores, and undo that. Both work it out afresh.",
        )


def searchable(conference: Conference) -> Iterator[Breach]:
    stored = SearchText.objects.filter(document__conference=conference)
    found = {key: texts for key, *texts in stored.values_list("pk", *SearchText.FIELDS)}
    for key, name, *texts in conference.documents.values_list(
        "pk", "identifier", *SearchText.FIELDS
    ):
        if found.get(key, [""] * len(texts)) != list(map(folded, texts)):
            yield Breach(
                f"A search does not find paper {name} by its present words.",
                "Open Edit on its page, and save.",
            )


def withdrawals_hold(conference: Conference) -> Iterator[Breach]:
    withdrawn = conference.documents.filter(submission__withdrawn_at__isnull=False)
    for paper in withdrawn.exclude(decision=WITHDRAWN):
        yield Breach(
            f"The authors of paper {paper} have withdrawn it, and it has another decision.",
            "Record the decision Withdrawn on its page.",
        )


def assignments_can_be_done(conference: Conference) -> Iterator[Breach]:
    reviews = Review.objects.filter(document__conference=conference)
    for review in reviews.impossible().select_related("document", "referee"):
        yield Breach(
            f"{review.referee} is assigned to paper {review.document}, but is in conflict with it, "
            "has declined or was removed.",
            "Remove the assignment on the paper's page.",
        )


def roles_can_be_held(conference: Conference) -> Iterator[Breach]:
    in_conflict = Q(member__conflicts__document=F("document"))
    is_out = Q(member__status__in=[Member.Status.LISTED, Member.Status.DECLINED])
    roles = PaperRole.objects.filter(document__conference=conference)
    for role in roles.filter(in_conflict | is_out | Q(member__is_subreviewer=True)).distinct():
        yield Breach(
            f"{role.member} is the {role.name_of(role.kind)} of paper {role.document}, but is in "
            "conflict with it or not on the committee.",
            "Take the role away on the paper's page.",
        )


def authors_are_in_conflict(conference: Conference) -> Iterator[Breach]:
    authors = Author.objects.filter(submission__conference=conference)
    members = conference.members.filter(is_subreviewer=False, merged_into=None)
    barred = set(conference.documents.values_list("pk", "conflicts__member"))
    for paper, member in sorted(authorship.pairs(authors, members) - barred):
        yield Breach(
            f"{members.get(pk=member)} is an author of paper {conference.documents.get(pk=paper)}, "
            "and is not in conflict with it.",
            "Record the conflict on the paper's page.",
        )


def reviews_match_their_history(conference: Conference) -> Iterator[Breach]:
    written = Review.objects.filter(document__conference=conference, imported=False)
    latest = SentReview.objects.filter(review=OuterRef("pk")).values("answers")[:1]
    reviews: QuerySet[Any] = written.submitted().annotate(latest=Subquery(latest))
    for review in reviews.iterator(2000):
        if review.latest is None or review.answers != Review().answers | review.latest:
            yield Breach(
                f"The review by {review.referee} of paper {review.document} is not its "
                "latest revision.",
                "Reopen it, and have its referee submit it again.",
            )
    entries = AuditEntry.objects.filter(
        conference=conference, action__in=["review.submitted", "review.abstained"]
    )
    logged = dict(entries.order_by().values_list("document").annotate(Count("pk")))
    revised = written.filter(revisions__isnull=False).order_by()
    for paper, count in revised.values_list("document").annotate(Count("pk", distinct=True)):
        if logged.get(paper, 0) < count:
            yield Breach(
                f"A review of paper {conference.documents.get(pk=paper)} has no entry in the log.",
                "Look for the entry in a backup. The review itself is whole.",
            )


def authors_see_the_latest_release(conference: Conference) -> Iterator[Breach]:
    logged = AuditEntry.objects.filter(
        document=OuterRef("submission__document"), action__startswith="release."
    )
    later = Release.objects.filter(submission=OuterRef("submission"), at__gt=OuterRef("at"))
    shown = Release.objects.filter(~Exists(later), submission__conference=conference)
    for release in shown.annotate(entry=Subquery(logged.values("details")[:1])).only(
        "submission", "decision"
    ):
        if (release.entry or {}).get("decision") != release.decision_key:
            yield Breach(
                f"The authors of paper {release.submission} do not see what was last released.",
                "Release it again, under Tell authors.",
            )
    waiting = Mail.objects.filter(conference=conference, state=Mail.State.WAITING)
    for mail in waiting.exclude(release=None).exclude(author=None):
        paper = mail.author and mail.author.submission
        if paper and (paper.withdrawn_by_authors or mail.release != paper.release):
            yield Breach(
                f"A mail to {mail.address} is waiting, and a later release or a "
                "withdrawal contradicts it.",
                "Start the site. Such a mail is dropped when its turn comes, and is never sent.",
            )


def answers_are_the_latest(conference: Conference) -> Iterator[Breach]:
    own = OuterRef("version__submission")
    later = Version.objects.filter(submission=own, number__gt=OuterRef("version__number"))
    answers = PaperAnswer.objects.filter(question__conference=conference)
    wrong = answers.filter(is_current=Exists(later)).values("version__submission")
    for paper in conference.submissions.filter(pk__in=wrong):
        yield Breach(
            f"The committee does not read the answers of the latest version of paper {paper}.",
            "Open Edit on its page, change the title, and save.",
        )


def files_are_whole(conference: Conference) -> Iterator[Breach]:
    for file in PaperFile.objects.filter(submission__conference=conference).defer("metadata"):
        try:
            is_whole = hashlib.sha256(b"".join(file.chunks())).hexdigest() == file.sha256
        except FileNotFoundError:
            is_whole = False
        if not is_whole:
            yield Breach(
                f"A PDF of paper {file.submission}, {file.content.name}, is missing or damaged.",
                "Copy that file from a backup, or upload it again.",
            )


CHECKS = (
    true_fingerprint,
    searchable,
    withdrawals_hold,
    assignments_can_be_done,
    roles_can_be_held,
    authors_are_in_conflict,
    reviews_match_their_history,
    authors_see_the_latest_release,
    answers_are_the_latest,
    files_are_whole,
)
