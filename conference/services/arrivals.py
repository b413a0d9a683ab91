"""Check the rows of an imported conference for what a field alone cannot, and complete them.

Each function takes an unsaved row and the importing chair, and returns the row to keep.
"""

from collections.abc import Mapping
from typing import Any

from conference.models import (
    Document,
    Member,
    MetaReview,
    PaperAnswer,
    PaperFile,
    Question,
    Release,
    Review,
    SentReview,
    Version,
)
from conference.models.reviews import BUILT_IN
from conference.reads import results
from conference.rules import answer_kinds, keys, question_rules
from conference.rules.review_fields import on_scale
from conference.services import checks, versions
from fairchair.core.numbers import finite


def member(row: Member, chair: Member) -> Member:
    """Merge the importing chair with their own row. Everyone else must join this site anew."""
    if chair.email in (row.email, row.identifier):
        chair.aliases, chair.alias_papers = row.aliases, row.alias_papers
        chair.identifier, chair.name, chair.is_referee = row.identifier, row.name, row.is_referee
        return chair
    if row.status == Member.Status.JOINED:
        row.status = Member.Status.ADDED
    return row


def meta_review(row: MetaReview, chair: Member) -> MetaReview:
    """Take the paper from a chair whom an older release named only for having written this."""
    if row.author and row.author is row.written_by and row.author.role == "chair":
        row.author = None
    return row


def document(row: Document, chair: Member) -> Document:
    row.identifier = checks.paper_identifier(row.identifier)
    row.sort_key = Document.sort_key_of(row.identifier)
    return row


def review(row: Review, chair: Member) -> Review:
    for name, asked in BUILT_IN.items():
        if asked.scale:
            scale = getattr(chair.conference, asked.scale)
            setattr(row, name, on_scale(name, getattr(row, name), scale))
    _check_answers(row.answers)
    return row


def revision(row: SentReview, chair: Member) -> SentReview:
    row.answers = Review().answers | row.answers  # an older release may have asked for less
    _check_answers(row.answers)
    return row


def _check_answers(given: Mapping[str, Any]) -> None:
    numbers = [
        *given["criteria"].values(),
        *(given[n] or 0 for n, a in BUILT_IN.items() if a.scale),
    ]
    texts = [*given["texts"].values(), *(given[n] for n, a in BUILT_IN.items() if not a.scale)]
    if any(isinstance(value, str) or finite(value) is None for value in numbers):
        raise ValueError("a score is not a number")
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("an answer is not text")


def version(row: Version, chair: Member) -> Version:
    row.authors = versions.author_list(row.people)
    _hold(row.file, row)
    if row.file:
        row.file.is_final |= row.kind == Version.Kind.FINAL
    return row


def _hold(file: PaperFile | None, version: Version) -> None:
    if file:
        if file.submission_id not in (None, version.submission_id):
            raise ValueError("a paper has another's PDF")
        file.submission = version.submission


def question(row: Question, chair: Member) -> Question:
    if row.kind not in answer_kinds.KINDS[row.form]:
        raise ValueError("a field is of a kind that its form lacks")
    if not all(isinstance(name, str) for name in row.former_choices.values()):
        raise ValueError("a choice is not text")
    if row.is_of_papers:
        keys.chosen(row.key or "?", "", ())
    return row


def answer(row: PaperAnswer, chair: Member) -> PaperAnswer:
    _hold(row.file, row.version)
    if row.question.kind == Question.Kind.FILE:
        if not (isinstance(row.value, str) and question_rules.ENDING.fullmatch(row.value)):
            raise ValueError("a file has no ending")
        return row
    if row.file or not row.question.is_of_papers:
        raise ValueError("an answer does not fit its field")
    answer_kinds.read(row.question, row.value, row.value, option="")
    return row


def release(row: Release, chair: Member) -> Release:
    results.as_text(row)  # which fails on a damaged one
    return row
