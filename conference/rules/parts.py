"""Which parts of the work a conference has a use for. Pages leave the others out."""

from conference.models import Conference, Need
from conference.rules import phases


def takes_papers(conference: Conference) -> bool:
    return conference.uses_submissions or conference.submissions_open


def expects_pdfs(conference: Conference) -> bool:
    return takes_papers(conference) and conference.pdf_need in (Need.EXPECTED, Need.REQUIRED)


def assigns(conference: Conference) -> bool:
    return conference.uses_assignment or conference.bidding_open


def has_referees(conference: Conference) -> bool:
    """Tell whether reviews are written here, and do not only come in files."""
    return assigns(conference) or conference.open_reviewing


def has_final_versions(conference: Conference) -> bool:
    return takes_papers(conference) and bool(phases.with_final_versions(conference))
