"""Every review that a viewer may read, as CSV."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import F
from django.http import StreamingHttpResponse

from conference import policy
from conference.downloads.responses import csv_download
from conference.models import Member, Review
from conference.reads.search import Search
from conference.rules.review_fields import fields_of
from fairchair.formats.containers.writing import Cell

BATCH = 500  # papers


def reviews_download(viewer: Member, search: Search, *, with_texts: bool) -> StreamingHttpResponse:
    """Send a row for each submitted review. What is withheld from the viewer is empty."""
    conference = viewer.conference
    fields = [field for field in fields_of(conference) if with_texts or field.scale]
    from_files = sorted({*conference.criteria} - {f.key for f in fields if f.store == "criteria"})
    columns = {"criteria", *(field.store or field.key for field in fields)}

    def cells(review: Review) -> list[Cell]:
        answers = vars(review)
        return [
            review.document.identifier,
            review.referee.identifier if policy.may_name_referee(viewer, review) else "",
            review.left_out_because if policy.manages(viewer, review.document) else "",
            *(
                field.value_in(answers) if policy.may_read_answer(viewer, review, field) else ""
                for field in fields
            ),
            *map(review.criteria.get, from_files),
        ]

    header = ["paper", "referee", "left out because", *(f.label for f in fields), *from_files]
    name = f"{conference.slug}-{'reviews' if with_texts else 'scores'}.csv"
    return csv_download(name, header, map(cells, _in_order(viewer, search, columns)))


def _in_order(viewer: Member, search: Search, columns: set[str]) -> Iterator[Review]:
    """Yield reviews by paper. Within one, their order says nothing of who wrote them, or when."""
    found_papers = search.among(policy.open_documents(viewer))
    documents = iter(found_papers.only("identifier", "track", "handler"))
    standing = ("document", "referee", "passed_by", "left_out_because")
    reviews = policy.visible_reviews(viewer).only(*standing, *columns)
    referees: dict[str, Member] = {}
    while batch := {document.pk: document for document in islice(documents, BATCH)}:
        places = {key: place for place, key in enumerate(batch)}
        found: Any = reviews.filter(document__in=batch).annotate(name=F("referee__identifier"))
        for review in sorted(found, key=lambda each: (places[each.document_id], each.pk)):
            if review.name not in referees:
                referees[review.name] = Member(pk=review.referee_id, identifier=review.name)
            review.document, review.referee = batch[review.document_id], referees[review.name]
            yield review
