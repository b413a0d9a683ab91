"""Import papers, from a table, PDFs or both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any
from uuid import UUID

from conference import policy
from conference.models import Document, Member, PaperFile, Review, Upload, Version
from conference.policy import Right
from conference.rules import names
from conference.rules.paper_fields import PREFIX, questions_of
from conference.services import checks, files, versions
from conference.services.audit import Change
from conference.services.imports import ledger, lists, own_fields, paper_steps
from conference.services.imports.importer import Effect, Importer, Summary
from conference.services.imports.ledger import Changes, Heirs
from conference.services.imports.matching import Matches
from conference.services.imports.new_papers import people_of
from conference.services.imports.paper_steps import DETAILS, PDF, by_paper, digest_of
from conference.services.steps import Items
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted
from fairchair.formats.papers import ROLES, Paper, examine_papers
from fairchair.formats.pdf import named_in
from fairchair.formats.people import read_people
from fairchair.formats.reading import Skipped


class Papers(Importer):
    right, roles = Right.MANAGE_DOCUMENTS, ROLES

    def read(self) -> Summary:
        upload, hints = self.upload, lists.hints_from(self.choices, ROLES)
        known = set(policy.declarable_documents(upload.member).values_list("identifier", flat=True))
        self.questions = questions_of(upload.member.conference)
        own = own_fields.columns_of(self.questions)
        self.listing = examine_papers([(upload.name, bytes(upload.content))], known, hints, own)
        self.attached = {}
        for entry in self.listing.entries:
            with _naming_the_place(entry):
                self.attached[id(entry)] = own_fields.files_of(entry, self.questions)
        sample = (
            {
                "document": p.identifier,
                "title": p.fields.get("title", ""),
                "file": p.pdf.name if p.pdf else "",
            }
            for p in self.listing.entries
        )
        labels = {PREFIX + key: f"the field {quoted(q)}" for key, q in self.questions.items()}
        self.listing.uses = [
            use._replace(used_as=labels.get(use.used_as, use.used_as)) for use in self.listing.uses
        ]
        return lists.account_of(self.listing, sample)

    def _answers(self, entry: Paper, authors: str, now: Mapping[str, Any]) -> dict[str, Any]:
        """Return the values of the own fields that a row fills in. `now` has the paper's."""
        people, files = people_of(Document(authors=authors)), self.attached[id(entry)]
        return {
            name: own_fields.stated(
                self.questions[name.removeprefix(PREFIX)], cell, people, now.get(name) or {}, files
            )
            or ""
            for name, cell in entry.answers.items()
        }

    def compare(self, actor: Member) -> Effect:
        entries, tally = self.listing.entries, lists.Tally(list(self.listing.skipped))
        matches = Matches(actor, self.choices, map(_name, entries))
        now = DETAILS.read(actor)
        taken = {
            *policy.declarable_documents(actor).values_list("identifier", flat=True),
            *map(_name, entries),
        }
        free = (
            name
            for name in map(str, count(actor.conference.documents.count() + 1))
            if name not in taken
        )
        by_authors = policy.managed_versions(actor).exclude(kind=Version.Kind.BY_CHAIR)
        submitted = set(by_authors.values_list("submission__document__identifier", flat=True))
        self.papers: dict[str, Paper] = {}
        self.changes: Changes = {}
        self.added: list[str] = []
        revealing, unknown = [], set(matches.unknown_papers)
        titled = {title: name for (name, field), title in now.items() if field == "title"}
        still_open = policy.managed_reviews(actor).filter(state=Review.State.ASSIGNED)
        assigned = set(still_open.values_list("document__identifier", "referee__email"))
        for entry in entries:
            with _naming_the_place(entry):
                stated = _stated(actor, entry)
                is_new = _name(entry) in unknown or not (entry.identifier or matches.by_name)
                twin = "" if entry.identifier else titled.get(stated["title"], "")
                if twin and all(now[twin, field] == value for field, value in stated.items()):
                    is_new, name = False, twin  # the same list again
                elif is_new:
                    name = checks.paper_identifier(entry.identifier or next(free))
                else:
                    name = matches.paper(_name(entry))
                if name in matches.hidden:
                    raise InputError(f"You are in conflict with paper {quoted(name)}.")
                if (why := matches.refusal(_name(entry))) or name in self.papers:
                    why = why or "This paper has another row."
                    tally.skipped.append(Skipped(entry.row, why, entry.identifier))
                    continue
                byline = stated.get("authors") or now.get((name, "authors"), "")
                stated |= self._answers(
                    entry, byline, {f: now.get((name, f)) for f in entry.answers}
                )
                differing = [
                    field for field in stated if now.get((name, field), "") != stated[field]
                ]
                if differing and name in submitted and not self.choices.get("replace"):
                    cause = (
                        f"Its authors submitted paper {quoted(name)}. Confirm that it may change."
                    )
                    raise InputError(cause, option="replace")
            self.papers[name] = entry
            self.added += [name] * is_new
            self.changes |= {
                (name, f): (now.get((name, f), ""), value) for f, value in stated.items()
            }
            tally.count(is_new=is_new, differs=is_new or bool(differing))
            if differing and not is_new:
                tally.tell(name, "", f"{listed(differing, 6)} changed")
            authors = read_people(byline)
            for email in (p.email for p in authors if p.email and (name, p.email) in assigned):
                tally.tell(name, email, "as an author, they lose their assignment for good")
            if (
                entry.pdf
                and actor.conference.double_blind
                and named_in(entry.pdf.metadata, authors)
            ):
                revealing.append(name)
        facts = {
            f"the {field} of paper {name}": change for (name, field), change in self.changes.items()
        }
        notes = [f"The PDF’s metadata names an author of paper {listed(revealing, 30)}."] * bool(
            revealing
        )
        updated = [name for name in self.papers if (name, "title") in now]
        named = {"added": self.added, "updated": updated, "revealing": revealing}
        return tally.effect(matches, facts, notes=[*notes, *self.listing.notes], **named)

    @contextmanager
    def staged(self) -> Iterator[None]:
        attached = [(key, each) for key, own in self.attached.items() for each in own.values()]
        with (
            files.stored([entry.pdf for entry in self.listing.entries]) as stored,
            files.stored([each for _, each in attached]) as stored_too,
        ):
            self.stored = dict(zip(map(id, self.listing.entries), stored, strict=True))
            self.stored_too: dict[int, dict[str, PaperFile]] = defaultdict(dict)  # by checksum
            for (key, _), file in zip(attached, filter(None, stored_too), strict=True):
                self.stored_too[key][file.sha256] = file
            yield

    def items(self, actor: Member) -> Items:
        changed, added, items = by_paper(ledger.differing(self.changes)), set(self.added), {}
        differing = changed.keys() - added
        stored = policy.managed_documents(actor).iterator() if differing else ()
        papers = {paper.identifier: paper for paper in stored if paper.identifier in differing}
        for name, entry in self.papers.items():
            fields = changed.get(name, {})
            file = self.stored[id(entry)] if fields.pop(PDF, None) else None
            with _naming_the_place(entry):
                if name in added or fields or file:
                    paper = papers.get(name) or Document(identifier=name)
                    wanted = {
                        v
                        for own in own_fields.apart(fields)[1].values()
                        for v in map(str, dict(own).values())
                    }
                    attached = [f for key, f in self.stored_too[id(entry)].items() if key in wanted]
                    items[name] = paper_steps.checked(actor, paper, fields, file, attached)
        self.rows = [
            [name, field, before, digest_of(after) if name in added else after]
            for name, field, before, after in ledger.rows_of(self.changes)
        ]
        return items

    @classmethod
    def milliseconds(cls, item: Any) -> float:
        return paper_steps.milliseconds(item)

    @classmethod
    def files(cls, item: Any) -> Iterable[str]:
        return [each["content"] for each in [item.get("file"), *item.get("attached", ())] if each]

    def is_moved_by(self, change: Change) -> bool:
        return False

    def apply(self, actor: Member) -> dict[str, Any]:
        return {DETAILS.name: self.rows, "added": self.added}

    @classmethod
    def take(cls, actor: Member, upload: UUID, items: Items) -> int:
        return paper_steps.take(actor, items)

    @classmethod
    def items_to_undo(cls, actor: Member, upload: Upload, heirs: Heirs) -> Items:
        record = upload.undo
        rows, listed_since = record[DETAILS.name], heirs.papers_listed
        items: dict[str, Any] = {
            name: {"do": paper_steps.REMOVE, "rows": [], "is_spared": name in listed_since}
            for name in record["added"]
        }
        of_added = [row for row in rows if row[0] in items]
        others = heirs.hand_on(DETAILS.name, (row for row in rows if row[0] not in items))
        paper_steps.hand_on(of_added, heirs)
        for row in [*of_added, *(row for row in others if row[2] != row[3])]:
            items.setdefault(row[0], {"do": paper_steps.RESTORE, "rows": []})["rows"].append(row)
        return items

    @classmethod
    def undo_some(cls, actor: Member, upload: UUID, items: Items) -> int:
        return paper_steps.undo(actor, items)


def _name(entry: Paper) -> str:
    return entry.identifier or str(entry.fields["title"])


@contextmanager
def _naming_the_place(entry: Paper) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        option = error.option if error.option == "replace" else ""
        raise InputError(
            f"{error if error.source else error.cause} Nothing was saved.",
            source=entry.source,
            row=entry.row,
            option=option,
        ) from None


def _stated(actor: Member, entry: Paper) -> dict[str, Any]:
    """Check what an entry says of its paper, and return it as it would be stored."""
    stated = checks.with_known_topics(actor.conference, entry.fields)
    versions.author_list(read_people(stated.get("authors", "")))
    if "track" in stated:
        stated["track"] = names.track_now(actor.conference, stated["track"].strip()[:200])
    return {field: value for field, value in stated.items() if value} | (
        {PDF: entry.pdf.sha256} if entry.pdf else {}
    )
