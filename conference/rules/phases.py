"""What authors may do, and until when. Nothing here depends on what is not yet released."""

from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from conference.models import Conference, DecisionKind, Need, Question, Release, Round, Submission
from conference.rules import arrival, deadlines, decision_kinds
from fairchair.core import decisions
from fairchair.core.errors import InputError

SUBMISSION, RESPONSE, CONFIRMATION, FINAL = "submission", "response", "confirmation", "final"
REVISION = "revision"
NAMES = {
    SUBMISSION: "Submission",
    RESPONSE: "Response",
    REVISION: "Revision",
    CONFIRMATION: "Confirmation",
    FINAL: "Final version",
}
_NOT_NOW = {
    SUBMISSION: "Submissions are closed.",
    RESPONSE: "No response is asked for now.",
    REVISION: "No revision is asked for now.",
    CONFIRMATION: "No confirmation is asked for now.",
    FINAL: "Only an accepted paper has a final version, if the conference asks for one.",
}


class Window(NamedTuple):
    conference: Conference
    phase: str
    applies: bool
    closes: datetime | None

    @property
    def is_open(self) -> bool:
        return self.applies and arrival.is_in_time(self.closes, self.conference)


def closing(usual: datetime | None, submission: Submission, phase: str) -> datetime | None:
    """Return a phase's deadline for one paper, whose extension can only make it later."""
    extension = submission.extensions.get(phase)
    return max(usual, extension) if usual and extension else usual


def deadline_holder(submission: Submission, phase: str) -> Conference | Round:
    """Return whose deadline holds for a paper: that of its released round, or the conference's."""
    own = submission.release.round if phase == RESPONSE and submission.release else None
    return own if own and own.response_deadline else submission.conference


def window(submission: Submission, phase: str) -> Window:
    conference, release = submission.conference, submission.release
    usual = getattr(deadline_holder(submission, phase), f"{phase}_deadline")
    extension, closes = submission.extensions.get(phase), closing(usual, submission, phase)
    if submission.withdrawn_by_authors:
        return Window(conference, phase, False, None)
    if phase == RESPONSE:
        return Window(
            conference, phase, bool(release and release.kind == Release.Kind.REVIEWS), closes
        )
    if phase == REVISION:
        return Window(conference, phase, _is_to_be_revised(submission), closes)
    if phase == CONFIRMATION:
        applies = bool(conference.asks_confirmation and release and release.is_accepted)
        applies = applies and not _is_to_be_revised(submission)
        if applies and usual and _accepted_since(submission) > usual:  # as from the waiting list
            closes = extension
        return Window(conference, phase, applies, closes)
    if phase == FINAL:
        applies = bool(release and asks_final_version(conference, release.decision))
        return Window(conference, phase, applies, closes)
    if conference.submissions_open and release is None:
        return Window(conference, phase, True, closes)
    # What is left is a submission that a chair has reopened for this paper.
    is_decided = bool(release and release.kind == Release.Kind.DECISIONS)
    return Window(conference, phase, bool(extension) and not is_decided, extension)


def _is_to_be_revised(submission: Submission) -> bool:
    told = submission.release.decision if submission.release else ""
    return bool(told) and told in decision_kinds.asking_for_a_revision(submission.conference)


def _accepted_since(submission: Submission) -> datetime:
    """Return when its authors were first told of the decision that they see now."""
    told = [*filter(None, [submission.release]), *submission.releases.all()]
    return [*takewhile(lambda release: release.decision == told[0].decision, told)][-1].at


class PdfTerms(NamedTuple):
    need: str
    pages: int | None


def final_pdf(conference: Conference, decision: str) -> PdfTerms:
    """Return what is asked of the final PDF of a paper with this decision."""
    kind = decision_kinds.kind_of(conference, decision) or DecisionKind()
    return PdfTerms(
        kind.final_pdf_need or conference.final_pdf_need,
        kind.final_page_limit or conference.final_page_limit,
    )


def asks_final_version(conference: Conference, decision: str) -> bool:
    """Tell whether a paper with this decision has anything to hand in: a PDF, or an answer."""
    if not decisions.is_accepted(decision) or decision in decision_kinds.asking_for_a_revision(
        conference
    ):
        return False
    fields = conference.questions.of_papers().filter(stage=Question.Stage.FINAL, retired=False)
    return final_pdf(conference, decision).need != Need.OFF or any(
        not keys or decisions.key_of(decision) in keys
        for keys in fields.values_list("decisions", flat=True)
    )


def with_final_versions(conference: Conference) -> list[str]:
    """List the decisions that ask for a final version."""
    every = decision_kinds.by_key(conference).values()
    return [decision for decision in every if asks_final_version(conference, decision)]


def for_a_new_paper(conference: Conference) -> Window:
    return Window(
        conference, SUBMISSION, conference.submissions_open, conference.submission_deadline
    )


def check_open(found: Window) -> None:
    if not found.applies:
        raise InputError(_NOT_NOW[found.phase])
    if not found.is_open:
        passed = deadlines.written(found.closes, found.conference)
        raise InputError(f"The deadline passed on {passed}. Ask a chair for an extension.")
