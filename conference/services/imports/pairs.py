"""Import bids, conflicts, affinities or assignments. Papers and people that are new come along."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from conference import policy
from conference.models import Member, Review, Upload
from conference.policy import Right
from conference.reads import naming
from conference.services import checks, conflicts, digests
from conference.services.audit import Change
from conference.services.imports import creation, ledger, lists, pair_aspects
from conference.services.imports.importer import Effect, Importer, Summary
from conference.services.imports.ledger import Changes, Heirs, Key, ListAspect
from conference.services.imports.matching import Matches
from conference.services.imports.pair_aspects import (
    AFFINITIES,
    ASSIGNMENTS,
    BEGUN,
    CONFLICTS,
    FROM_FILE,
    PASSED_TO,
    WISHES,
)
from conference.services.steps import Items
from fairchair.core.assignment import CONFLICT, Bid
from fairchair.formats.pairs.reader import ROLES, examine_pairs
from fairchair.formats.reading import Skipped

State = Review.State

# Conflicts come last, as one of the actor's own hides its paper. They are the first to be undone.
ASPECTS = (WISHES, AFFINITIES, ASSIGNMENTS, CONFLICTS)
_AFTER_A_CONFLICT = {State.ASSIGNED.value: "", PASSED_TO: "", BEGUN: State.DECLINED.value}
_PLURALS = {WISHES: "bids"}
_NOUNS = {WISHES: "bid", AFFINITIES: "affinity"}


class Pairs(Importer):
    right, roles = Right.MATCH_REFEREES, ROLES

    def read(self) -> Summary:
        upload, hints = self.upload, lists.hints_from(self.choices, ROLES)
        self.listing = examine_pairs(
            bytes(upload.content), upload.name, upload.kind, hints, bytes(upload.companion) or None
        )
        fields = ("document", "referee", "bid", "affinity")
        return lists.account_of(
            self.listing, (dict(zip(fields, e, strict=False)) for e in self.listing.entries)
        )

    def compare(self, actor: Member) -> Effect:
        entries, tally = self.listing.entries, lists.Tally(list(self.listing.skipped))
        papers, people = (entry.document for entry in entries), (entry.referee for entry in entries)
        self.matches = matches = Matches(actor, self.choices, papers, people, self.listing.names)
        self.now = {aspect: aspect.read(actor) for aspect in ASPECTS}
        self.changes: dict[ListAspect, Changes] = {aspect: {} for aspect in ASPECTS}
        self.pairs: dict[Key, None] = {}
        self.ended_roles, roles = 0, pair_aspects.roles(actor)
        unfit = _Unfit(actor) if self.upload.kind == Upload.Kind.ASSIGNMENTS else None
        # A conflict first, as it outranks another row that turns out to be of the same pair.
        for entry in sorted(entries, key=lambda entry: entry.bid != CONFLICT):
            pair = matches.paper(entry.document), matches.person(entry.referee)
            why = matches.refusal(entry.document, entry.referee) or self._why_not(pair, unfit)
            if why:
                tally.skipped.append(Skipped(entry.row, why, entry.document))
                continue
            self.pairs[pair] = None
            self._note(
                pair,
                {ASSIGNMENTS: self._assigned(pair)} if unfit else self._stated(pair, entry),
                tally,
            )
            if pair in roles and pair in self.changes[CONFLICTS]:
                self.ended_roles += 1
                tally.tell(*pair, f"the conflict ends their {roles[pair]}, which no undo restores")
        new = set(matches.unknown_papers)
        self.new_documents = [
            checks.paper_identifier(d) for d in dict.fromkeys(d for d, _ in self.pairs) if d in new
        ]
        facts = {f"the {_PLURALS.get(a, a.name)}": ledger.rows_of(self.changes[a]) for a in ASPECTS}
        counts = {"bids": len(self.changes[WISHES]), "new_documents": len(self.new_documents)}
        counts |= {aspect.name: len(self.changes[aspect]) for aspect in (AFFINITIES, CONFLICTS)}
        return tally.effect(matches, facts, counts=counts)

    def _why_not(self, pair: Key, unfit: "_Unfit | None") -> str:
        if pair in self.pairs:
            return "This pair has another row, under another name."
        if unfit is None:
            return ""
        if pair in self.now[CONFLICTS] or pair in unfit.authors:
            return "The referee is in conflict with this paper."
        if (state := self.now[ASSIGNMENTS].get(pair)) == State.DECLINED:
            return "The referee has given this paper back."
        if pair[1] in unfit.members and not state:
            return "The referee has declined, or was removed."
        return "The paper is decided or withdrawn." if pair[0] in unfit.papers and not state else ""

    def _assigned(self, pair: Key) -> str:
        return str(self.now[ASSIGNMENTS].get(pair) or State.ASSIGNED.value)

    def _stated(self, pair: Key, entry: Bid) -> dict[ListAspect, Any]:
        if entry.bid != CONFLICT:
            given = {WISHES: entry.bid or None, AFFINITIES: entry.affinity}
            return {aspect: value for aspect, value in given.items() if value is not None}
        stated = {CONFLICTS: self.now[CONFLICTS].get(pair, FROM_FILE)}
        if (state := self.now[ASSIGNMENTS].get(pair)) in _AFTER_A_CONFLICT:
            stated[ASSIGNMENTS] = _AFTER_A_CONFLICT[state]
        return stated

    def _note(self, pair: Key, stated: dict[ListAspect, Any], tally: lists.Tally) -> None:
        was = {aspect: self.now[aspect].get(pair, aspect.blank) for aspect in stated}
        tally.count(
            is_new=all(was[a] == a.blank for a in stated if a in _NOUNS), differs=was != stated
        )
        for aspect, value in stated.items():
            self.changes[aspect][pair] = was[aspect], value
            if was[aspect] in (aspect.blank, value):
                continue
            ends = "the conflict ends their assignment"
            tally.tell(
                *pair, f"{_NOUNS[aspect]} {was[aspect]} → {value}" if aspect in _NOUNS else ends
            )

    def items(self, actor: Member) -> Items:
        items: dict[str, dict[str, Any]] = defaultdict(dict)
        for name in self.new_documents:
            items[name]["is_new"] = True
        for aspect in ASPECTS:
            for (paper, person), value in ledger.differing(self.changes[aspect]).items():
                # An assignment that a conflict ends, the conflict ends itself.
                if aspect is not ASSIGNMENTS or value == State.ASSIGNED:
                    items[paper].setdefault(aspect.name, []).append([paper, person, value])
        self.record = {a.name: ledger.rows_of(self.changes[a]) for a in ASPECTS if self.changes[a]}
        self.papers, self.people = {key[0] for key in self.pairs}, {key[1] for key in self.pairs}
        return items

    def is_moved_by(self, change: Change) -> bool:
        if change.action in ("review.abstained", "review.declined"):  # it may go to another referee
            return change.paper in self.papers
        return (change.paper, change.actor) in self.pairs

    def apply(self, actor: Member) -> dict[str, Any]:
        before = set(actor.conference.members.values_list("identifier", flat=True))
        creation.referee_keys(actor, self.people, self.listing.names)
        made = {"new_documents": self.new_documents, "new_members": sorted(self.people - before)}
        return self.record | made | {"ended_roles": self.ended_roles, "titles": {}}

    @classmethod
    def milliseconds(cls, item: Any) -> float:
        return 0.3 + 0.2 * sum(len(item.get(aspect.name, ())) for aspect in ASPECTS)

    @classmethod
    def take(cls, actor: Member, upload: UUID, items: Items) -> int:
        new = {name: {"track": ""} for name, item in items.items() if item.get("is_new")}
        creation.create_documents(actor.conference, new)
        for aspect in ASPECTS:
            if values := {(paper, person): v for paper, person, v in _rows(items, aspect)}:
                aspect.write(actor, values)
        _settle(actor, items)
        return 0

    @classmethod
    def items_to_undo(cls, actor: Member, upload: Upload, heirs: Heirs) -> Items:
        record = upload.undo
        items: dict[str, dict[str, Any]] = defaultdict(dict)
        spared = heirs.papers_listed
        for name in record["new_documents"]:
            items[name] = {"is_new": True, "is_spared": name in spared}
        for aspect in ASPECTS:
            for row in heirs.hand_on(aspect.name, record.get(aspect.name, ())):
                if row[2] != row[3]:
                    items[row[0]].setdefault(aspect.name, []).append(row)
        return items

    @classmethod
    def undo_some(cls, actor: Member, upload: UUID, items: Items) -> int:
        merged = naming.merged_names(actor)

        def take_back(aspect: ListAspect, rows: list[list[Any]], hidden: set[str]) -> int:
            def key_now(key: Key) -> Key | None:
                return None if key[0] in hidden else (key[0], merged.get(key[1], key[1]))

            now = aspect.read(actor, items) if rows else {}
            return ledger.take_back(actor, aspect, now, rows, key_now)

        of_conflicts = _rows(items, CONFLICTS)
        own = [row for row in of_conflicts if merged.get(row[1], row[1]) == actor.identifier]
        kept = take_back(CONFLICTS, own, set())  # first, as that opens their papers again
        hidden = policy.hidden_identifiers(actor)
        for aspect in reversed(ASPECTS):
            rows = [
                row for row in _rows(items, aspect) if aspect is not CONFLICTS or row not in own
            ]
            kept += take_back(aspect, rows, hidden)
        _settle(actor, items)
        if new := [name for name, item in items.items() if item.get("is_new")]:
            spared = {name for name in new if items[name]["is_spared"]}
            kept += creation.remove_unused_papers(actor, new, spared, dict.fromkeys(new, ""))
        return kept

    @classmethod
    def conclude_undoing(cls, actor: Member, record: dict[str, Any]) -> int:
        return creation.conflicts_of_the_listed(actor, record)


def _rows(items: Items, aspect: ListAspect) -> list[list[Any]]:
    return [row for item in items.values() for row in item.get(aspect.name, ())]


def _settle(actor: Member, items: Items) -> None:
    """Follow up on the papers that are new, or whose conflicts have changed."""
    names = [name for name, item in items.items() if item.keys() & {"is_new", CONFLICTS.name}]
    papers = actor.conference.documents.filter(identifier__in=names)
    if keys := list(papers.values_list("pk", flat=True)):
        digests.refresh_some(actor.conference, keys)
        conflicts.bar_authors(actor.conference, documents=keys)


class _Unfit:
    """The papers, members and pairs that can get no new assignment."""

    def __init__(self, actor: Member) -> None:
        papers = policy.managed_documents(actor)
        self.papers = set(
            papers.exclude(pk__in=papers.unsettled()).values_list("identifier", flat=True)
        )
        self.members = set(actor.conference.members.out().values_list("identifier", flat=True))
        self.authors = set(
            policy.managed_submissions(actor).values_list("document__identifier", "authors__email")
        )
