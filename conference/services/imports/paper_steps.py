"""What the steps of an import of papers, and of its undo, do to each paper. Under the lock."""

from collections.abc import Collection, Mapping
from copy import copy
from typing import Any

from django.db import transaction

from conference import policy
from conference.models import Author, Bid, Conflict, Document, Member, PaperFile, Review
from conference.rules import authorship
from conference.services import documents, versions
from conference.services.imports.new_papers import NewPapers, people_of
from conference.services.steps import Items
from fairchair.core.errors import InputError

PDF = "PDF"  # a field whose value is the file's checksum
ADD, CHANGE, REMOVE, RESTORE = "add", "change", "remove", "restore"
_MILLISECONDS = {ADD: 0.7, CHANGE: 15, REMOVE: 1.5, RESTORE: 15}
_OF_A_FILE = ("name", "size", "pages", "sha256", "metadata")


def checked(
    actor: Member, paper: Document, fields: Mapping[str, Any], file: PaperFile | None
) -> dict[str, Any]:
    """Return the item that adds an unsaved paper, or changes one. Raise InputError for a fault."""
    given = {name: value for name, value in fields.items() if name != "track"}
    texts, changed = documents.checked_texts(actor.conference, given, paper), copy(paper)
    vars(changed).update(texts, sort_key=Document.sort_key_of(paper.identifier))
    documents.check(changed)
    if "authors" in texts:
        versions.author_list(people_of(changed))
    stored = file and {"content": file.content.name} | {n: getattr(file, n) for n in _OF_A_FILE}
    return {"do": CHANGE if paper.pk else ADD, "fields": dict(fields) | texts, "file": stored}


def milliseconds(item: Mapping[str, Any]) -> float:
    return _MILLISECONDS[item["do"]]


def take(actor: Member, items: Items) -> int:
    """Save these items. Return how many things no undo can restore, or this undo could not."""
    new, kept = NewPapers(actor), 0
    for name, item in items.items():
        file = PaperFile(**item["file"]) if item.get("file") else None
        if item["do"] == ADD:
            new.add(file, name, **item["fields"])
        elif item["do"] == CHANGE:
            kept += _change(actor, name, file, item["fields"])
        elif item["do"] == RESTORE:
            kept += restore(actor, name, item["fields"])
    new.save()
    return kept + _remove(actor, [name for name, item in items.items() if item["do"] == REMOVE])


def _change(actor: Member, name: str, file: PaperFile | None, fields: Mapping[str, Any]) -> int:
    """Change a paper, and count the conflicts that its new authors bring."""
    paper = documents.named(actor, name)
    conflicts = policy.visible_conflicts(actor).filter(document=paper)
    before = list(conflicts.values_list("pk", flat=True))
    documents.change(actor, paper, file, **fields)
    return conflicts.exclude(pk__in=before).count()


def restore(actor: Member, name: str, values: Mapping[str, Any]) -> int:
    """Give a paper these earlier values. Return 1 if it cannot have them, and else 0."""
    fields, kept = dict(values), 0
    paper, checksum = documents.named(actor, name), fields.pop(PDF, None)
    file = PaperFile.objects.filter(
        submission__document=paper, sha256=checksum or "", is_final=False
    ).first()
    try:
        with transaction.atomic():
            paper = documents.change(actor, paper, file, **fields)
    except InputError:  # as for a topic that has gone
        kept = 1
    if checksum == "":
        versions.take_the_file_away(paper)
    return kept


def _remove(actor: Member, names: Collection[str]) -> int:
    """Delete papers that an import added, and count those that anyone has done anything with."""
    if not names:
        return 0
    keys = list(
        policy.managed_documents(actor).filter(identifier__in=names).values_list("pk", flat=True)
    )
    barred = Conflict.objects.filter(document__in=keys)
    authors = authorship.pairs(
        Author.objects.filter(submission__document__in=keys),
        Member.objects.filter(pk__in=barred.values("member")),
    )
    used = {document for document, _ in {*barred.values_list("document", "member")} - authors}
    for work in (Bid, Review):
        used |= {*work.objects.filter(document__in=keys).values_list("document", flat=True)}
    unused = Document.objects.filter(pk__in={*keys} - used, link="")
    return len(keys) - documents.remove_bare(actor, unused)
