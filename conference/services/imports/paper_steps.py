"""What the steps of an import of papers, and of its undo, do to each paper. Under the lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from typing import Any

from django.db import transaction

from conference import policy
from conference.models import Author, Bid, Conflict, Document, Member, PaperFile, Review, Upload
from conference.rules import authorship, staleness
from conference.rules.paper_fields import PREFIX, questions_of
from conference.services import documents, versions
from conference.services.imports import ledger, own_fields
from conference.services.imports.ledger import Heirs, Key, ListAspect
from conference.services.imports.new_papers import NewPapers, people_of
from conference.services.steps import Items
from fairchair.core.errors import InputError

PDF = "PDF"  # a field whose value is the file's checksum
ADD, CHANGE, REMOVE, RESTORE = "add", "change", "remove", "restore"
_MILLISECONDS = {ADD: 0.7, CHANGE: 15, REMOVE: 0.5, RESTORE: 5}
_COLUMNS = {name: name for name in ("title", "abstract", "authors", "topics")}
_COLUMNS |= {"track": "track__name", PDF: "file__sha256"}
_OF_A_FILE = ("name", "size", "pages", "sha256", "metadata")


def _details(actor: Member, papers: Collection[str] | None = None) -> dict[Key, Any]:
    chosen = policy.managed_documents(actor)
    chosen = chosen if papers is None else chosen.filter(identifier__in=papers)
    rows = chosen.values("identifier", *_COLUMNS.values())
    usual = {(row["identifier"], f): row[c] or "" for row in rows for f, c in _COLUMNS.items()}
    if not (own := [PREFIX + key for key in questions_of(actor.conference)]):
        return usual
    blanks = {(row["identifier"], name): "" for row in rows for name in own}
    return usual | blanks | own_fields.stored(actor, papers)


def by_paper(values: Mapping[Key, Any]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for (paper, field), value in values.items():
        found[paper][field] = value or ([] if field == "topics" else "")
    return found


def _restore_details(actor: Member, values: dict[Key, Any]) -> int:
    return sum(_restore(actor, *each) for each in by_paper(values).items())


DETAILS = ListAspect("papers", _details, _restore_details)


def checked(
    actor: Member,
    paper: Document,
    fields: Mapping[str, Any],
    file: PaperFile | None,
    attached: Iterable[PaperFile] = (),
) -> dict[str, Any]:
    """Return the item that adds an unsaved paper, or changes one. Raise InputError for a fault."""
    given = {name: v for name, v in own_fields.apart(fields)[0].items() if name != "track"}
    texts, changed = documents.checked_texts(actor.conference, given, paper), copy(paper)
    vars(changed).update(texts, sort_key=Document.sort_key_of(paper.identifier))
    documents.check(changed)
    if "authors" in texts:
        versions.author_list(people_of(changed))
    return {
        "do": CHANGE if paper.pk else ADD,
        "fields": dict(fields) | texts,
        "file": file and _described(file),
        "attached": list(map(_described, attached)),
    }


def _described(file: PaperFile) -> dict[str, Any]:
    return {"content": file.content.name} | {name: getattr(file, name) for name in _OF_A_FILE}


def milliseconds(item: Mapping[str, Any]) -> float:
    return _MILLISECONDS[item["do"]]


def take(actor: Member, items: Items) -> int:
    """Add and change papers. Count the conflicts that new authors bring to the changed ones."""
    new, barred = NewPapers(actor), 0
    questions = questions_of(actor.conference)
    for name, item in items.items():
        file = PaperFile(**item["file"]) if item["file"] else None
        attached = {each["sha256"]: PaperFile(**each) for each in item.get("attached", ())}
        if item["do"] == ADD:
            usual, own = own_fields.apart(item["fields"])
            new.add(file, name, fields=own_fields.as_answers(questions, own, {}, attached), **usual)
        else:
            barred += _change(
                actor, name, file, _for_a_change(actor, name, item["fields"], attached)
            )
    new.save()
    return barred


def _for_a_change(
    actor: Member, name: str, values: Mapping[str, Any], files: Mapping[str, PaperFile]
) -> dict[str, Any]:
    """Put a paper's values as `documents.change` takes them."""
    usual, own = own_fields.apart(values)
    if not own:
        return usual
    now = by_paper(own_fields.stored(actor, [name])).get(name, {})
    return usual | {
        "fields": own_fields.as_answers(questions_of(actor.conference), own, now, files)
    }


def _change(actor: Member, name: str, file: PaperFile | None, fields: Mapping[str, Any]) -> int:
    """Change a paper, and count the conflicts that its new authors bring."""
    paper = documents.named(actor, name)
    conflicts = policy.visible_conflicts(actor).filter(document=paper)
    before = list(conflicts.values_list("pk", flat=True))
    documents.change(actor, paper, file, **fields)
    return conflicts.exclude(pk__in=before).count()


def undo(actor: Member, items: Items) -> int:
    """Delete the papers that an import added, and restore the others. Count what stays."""
    now = DETAILS.read(actor, items)
    added = {name: item for name, item in items.items() if item["do"] == REMOVE}
    here = [name for name in added if (name, "title") in now]
    values: dict[str, dict[str, Any]] = defaultdict(dict)
    for (name, field), value in now.items():
        values[name][field] = value
    bare = [name for name in here if _is_as_left(added[name], values[name])]
    kept = len(added.keys() & policy.hidden_identifiers(actor)) + len(here) - _remove(actor, bare)
    rows = (row for name, item in items.items() if name not in added for row in item["rows"])
    return kept + ledger.take_back(
        actor, DETAILS, now, rows, lambda key: key if key in now else None
    )


def hand_on(rows: Iterable[list[Any]], heirs: Heirs) -> None:
    """Have each paper that an undone import added go with the next import that lists it.

    Not so one that was edited between the two. `rows` are the undone import's, for those papers.
    """
    left = _rows_by_paper(rows)
    for heir in heirs.of_kind(Upload.Kind.PAPERS):
        for name, theirs in _rows_by_paper(heir.undo[DETAILS.name]).items():
            if (own := left.pop(name, None)) is None or name in heir.undo["added"]:
                continue
            if all(_is_same(row[2], own[f][3] if f in own else "") for f, row in theirs.items()):
                heir.undo["added"].append(name)
                heir.undo[DETAILS.name] += [row for f, row in own.items() if f not in theirs]
                for row in theirs.values():
                    row[2] = ""


def _rows_by_paper(rows: Iterable[list[Any]]) -> dict[str, dict[str, list[Any]]]:
    found: dict[str, dict[str, list[Any]]] = defaultdict(dict)
    for row in rows:
        found[row[0]][row[1]] = row
    return found


def _is_same(value: Any, recorded: Any) -> bool:
    return recorded in (value, digest_of(value))


def digest_of(value: Any) -> dict[str, str]:
    """Stand for a new paper's value in a record, as an undo only asks whether it has changed."""
    return {"digest": staleness.digest(value)}


def _is_as_left(item: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
    left = {field: after for _, field, _, after in item["rows"]}
    values = ((value, left.get(field, "")) for field, value in now.items())
    return not item["is_spared"] and all(_is_same(*each) for each in values)


def _restore(actor: Member, name: str, values: Mapping[str, Any]) -> int:
    """Give a paper these earlier values. Return 1 if it cannot have them, and else 0."""
    fields, kept = dict(values), 0
    paper, checksum = documents.named(actor, name), fields.pop(PDF, None)
    kept_files = PaperFile.objects.filter(submission__document=paper, is_final=False)
    files = {file.sha256: file for file in kept_files.defer("metadata")}
    try:
        with transaction.atomic():
            changes = _for_a_change(actor, name, fields, files)
            paper = documents.change(actor, paper, files.get(checksum or ""), **changes)
    except InputError:  # as for a topic that has gone
        kept = 1
    if checksum == "":
        versions.take_the_file_away(paper)
    return kept


def _remove(actor: Member, names: Collection[str]) -> int:
    """Delete papers that an import added, unless anyone has done anything with them. Count them."""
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
    return documents.remove_bare(actor, unused)
