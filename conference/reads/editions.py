"""Name the state that a conference or a document is in, so that a change can say which it saw."""

from typing import Any

from conference import policy
from conference.models import Conference, Document, Member
from conference.models.settings import settings_of
from conference.reads import paper_answers
from conference.rules import staleness
from conference.rules.paper_fields import PREFIX


def of_conference(conference: Conference) -> str:
    settings = [getattr(conference, each.name) for each in settings_of(Conference)]
    return staleness.digest([settings, conference.scale_data, conference.expertise_scale_data])


def facts_of(viewer: Member, document: Document) -> dict[str, Any]:
    """Return what can be edited in a document, as far as the viewer sees it."""
    answers = {
        " ".join(filter(None, [PREFIX + each.question.key, each.slot.author])): (
            each.file.sha256[:12] if each.file else each.value
        )
        for each in paper_answers.of_paper(viewer, document)
    }
    return answers | {
        **{name: getattr(document, name) for name in ("title", "abstract", "topics", "link")},
        "authors": policy.authors_of(viewer, document),
        "track": str(document.track or ""),
        "file": document.file.sha256[:12] if document.file else "",
    }


def of_document(viewer: Member, document: Document) -> str:
    return staleness.digest(facts_of(viewer, document))
