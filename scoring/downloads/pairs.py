"""A proposal as a file: its pairs for another system, or a chart."""

from django.core.files import File
from django.http import HttpResponse

from conference.downloads import assignment
from conference.downloads.responses import attachment
from conference.models import Member
from fairchair.core.errors import InputError
from fairchair.core.wording import listed
from fairchair.formats import assignments
from scoring.charts import named
from scoring.models import Proposal
from scoring.reads.proposed import CHARTS, chart, pairs, summary


def download(
    viewer: Member, proposal: Proposal, form: str, referees: "File[bytes] | None" = None
) -> HttpResponse:
    """Send a proposal's pairs for another system, or a chart.

    EasyChair's needs its file of referees.
    """
    slug = viewer.conference.slug
    if form in CHARTS:
        drawn = chart(summary(viewer, proposal), form, proposal.holder)
        response = HttpResponse(drawn, named.CONTENT_TYPE)
        return attachment(response, f"{slug}-{form}.svg")
    if form not in assignments.SYSTEMS:
        raise InputError(
            f"The formats are {listed([*assignments.SYSTEMS, *CHARTS], most=10)}.", option="format"
        )
    found = ((pair.document, pair.referee) for pair in pairs(viewer, proposal))
    return assignment.download(viewer, found, form, referees)
