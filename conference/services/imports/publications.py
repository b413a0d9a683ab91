"""Import the committee's publications. It only adds, and brings in nobody new."""

from collections import defaultdict
from typing import Any
from uuid import UUID, uuid4

from conference import policy
from conference.models import Member, Publication, Upload, database
from conference.policy import Right
from conference.rules import limits
from conference.services import triggers
from conference.services.audit import Change
from conference.services.imports import lists
from conference.services.imports.importer import Effect, Importer, Summary
from conference.services.imports.ledger import Heirs
from conference.services.imports.matching import Matches
from conference.services.steps import Items
from fairchair.formats.publications import ROLES, examine_publications, key_of
from fairchair.formats.reading import Skipped

RECORD = "publications"  # a ledger's rows: a key, nothing, and whether it was there and is now


class Publications(Importer):
    right, roles, is_by_paper = Right.MATCH_REFEREES, ROLES, False

    def read(self) -> Summary:
        upload, hints = self.upload, lists.hints_from(self.choices, ROLES)
        self.listing = examine_publications([(upload.name, bytes(upload.content))], hints)
        sample = ({"referee": e.referee, "title": e.title} for e in self.listing.entries)
        return lists.account_of(self.listing, sample)

    def compare(self, actor: Member) -> Effect:
        entries, tally = self.listing.entries, lists.Tally(list(self.listing.skipped))
        people = (entry.referee for entry in entries)
        matches = Matches(actor, self.choices | {"only_known": True}, people=people)
        known: defaultdict[str, dict[str, str]] = defaultdict(dict)
        stored = policy.visible_publications(actor).order_by()
        for pk, person, title in stored.values_list("pk", "member__identifier", "title"):
            known[person][key_of(title)] = str(pk)
        self.new: defaultdict[str, list[list[str]]] = defaultdict(list)
        self.record: dict[str, list[Any]] = {}
        for entry in entries:
            own = known[person := matches.person(entry.referee)]
            why, is_new = matches.refusal(person=entry.referee), entry.key not in own
            if not why and is_new and len(own) >= limits.PUBLICATIONS.most:
                why = f"They have {limits.PUBLICATIONS.most} publications, which is the limit."
            if why:
                tally.skipped.append(Skipped(entry.row, f"{entry.referee}: {why}"))
                continue
            key = own.setdefault(entry.key, str(uuid4()))
            self.record.setdefault(key, [key, "", not is_new, True])
            self.new[person] += [[key, entry.title, entry.abstract]] * is_new
            tally.count(is_new=is_new, differs=is_new)
        facts = {f"what {who} gets": [row[1] for row in rows] for who, rows in self.new.items()}
        return tally.effect(matches, facts)

    def items(self, actor: Member) -> Items:
        return {person: rows for person, rows in self.new.items() if rows}

    def is_moved_by(self, change: Change) -> bool:
        return False

    def apply(self, actor: Member) -> dict[str, Any]:
        return {RECORD: list(self.record.values())}

    @classmethod
    def milliseconds(cls, item: Any) -> float:
        return 0.2 + 0.1 * len(item)

    @classmethod
    def take(cls, actor: Member, upload: UUID, items: Items) -> int:
        members = actor.conference.members.filter(identifier__in=items)
        keys = members.values_list("identifier", "pk")
        rows = ([*row, key] for person, key in keys for row in items[person])
        database.insert(
            Publication, ("id", "title", "abstract", "member"), rows, {"from_file": True}
        )
        triggers.match_texts(actor.conference_id)
        return 0

    @classmethod
    def items_to_undo(cls, actor: Member, upload: Upload, heirs: Heirs) -> Items:
        rows = heirs.hand_on(RECORD, upload.undo[RECORD])
        return {key: [] for key, _, was_there, _ in rows if not was_there}

    @classmethod
    def undo_some(cls, actor: Member, upload: UUID, items: Items) -> int:
        added = Publication.objects.filter(pk__in=list(items))
        added.filter(from_file=True).only("pk").delete()
        triggers.match_texts(actor.conference_id, even_if_none=True)
        return added.count()
