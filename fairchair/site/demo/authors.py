"""The demo's authors. One of them has a paper in each phase, from draft to final version."""

import io
from collections.abc import Mapping
from typing import Any

from django.core.files.base import ContentFile
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject, TextStringObject

from conference import policy
from conference.models import Conference, Document, Member, Release, Submission, User
from conference.services import documents, releases, responses, reviews, submissions
from fairchair.formats.people import Person, write_people
from scoring.services import decisions
from scoring.services.wishes import Wish

ALEX = Person("Alex Author", "alex@authors.example", "Invented University")
_OTHERS = [
    Person(name, f"{name.split()[0].lower()}@authors.example", "Institute of Examples")
    for name in ("Billie Byline", "Casey Coauthor", "Drew Drafter", "Emery Essayist", "Wren Writer")
]
CALL = """This conference is invented, and so is every paper in it.

## What we look for

Original work on learning, verifying and repairing computer systems. **Negative results are
welcome.** Each paper gets three reviews, and its authors can answer them before we decide.
"""


def invented_pdf(title: str, pages: int = 1, author: str = "") -> "ContentFile[bytes]":
    writer, font = PdfWriter(), {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    helvetica = DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})
    fonts = DictionaryObject({NameObject("/F"): helvetica})
    for _ in range(pages):
        page, text = writer.add_blank_page(595, 842), ContentStream(None, writer)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        shown = io.BytesIO()
        TextStringObject(title).write_to_stream(shown)
        text.set_data(b"BT /F 18 Tf 72 750 Td %s Tj ET" % shown.getvalue())
        page.replace_contents(text)
    writer.add_metadata({"/Author": author})
    writer.write(content := io.BytesIO())
    return ContentFile(content.getvalue(), "paper.pdf")


def add_for_others(chair: Member, number: int, **fields: Any) -> Document:
    people = [_OTHERS[(number + k) % len(_OTHERS)] for k in range(1 + number % 3)]
    file = invented_pdf(fields["title"])
    return documents.add(chair, authors=write_people(people), file=file, **fields)


def submit(author: User, conference: Conference, **fields: Any) -> Submission:
    file = invented_pdf(fields["title"], pages=8)
    return submissions.save(author, conference, authors=[ALEX, _OTHERS[0]], file=file, **fields)


def play_every_phase(
    author: User, chair: Member, referee: Member, own: Mapping[str, Submission]
) -> None:
    submit(author, chair.conference, title="An idea that is not finished", draft=True)
    releases.release(chair, Release.Kind.REVIEWS, [str(paper) for paper in own.values()])
    answer = "Thank you. The comparison that you ask for is in **Table 2**; we will say so sooner."
    responses.respond(author, own["responded"], answer)
    review = policy.own_reviews(referee).get(document__submission=own["responded"])
    reviews.submit(referee, review, {"score": min(10, (review.score or 0) + 3)})
    for word in ("accept", "reject"):
        decisions.decide(chair, None, Wish(decision=word, documents=[str(own[word])]))
    releases.release(chair, Release.Kind.DECISIONS)
    accepted = policy.own_submissions(author).get(pk=own["accept"].pk)
    final = invented_pdf(accepted.latest.title, pages=9, author=ALEX.name)
    submissions.save_final(author, accepted, file=final)
