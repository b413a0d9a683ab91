"""Import bids, conflicts, affinities or assignments. Papers and people that are new come along."""

from typing import Any

from conference import policy
from conference.models import Member, Review, Upload
from conference.policy import Right
from conference.reads import naming
from conference.services import assignments, checks, digests
from conference.services.imports import creation, ledger, lists, pair_aspects
from conference.services.imports.importer import Effect, Importer, Summary, Undone
from conference.services.imports.ledger import Aspect, Changes, Key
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
        self.changes: dict[Aspect, Changes] = {aspect: {} for aspect in ASPECTS}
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

    def _stated(self, pair: Key, entry: Bid) -> dict[Aspect, Any]:
        if entry.bid != CONFLICT:
            given = {WISHES: entry.bid or None, AFFINITIES: entry.affinity}
            return {aspect: value for aspect, value in given.items() if value is not None}
        stated = {CONFLICTS: self.now[CONFLICTS].get(pair, FROM_FILE)}
        if (state := self.now[ASSIGNMENTS].get(pair)) in _AFTER_A_CONFLICT:
            stated[ASSIGNMENTS] = _AFTER_A_CONFLICT[state]
        return stated

    def _note(self, pair: Key, stated: dict[Aspect, Any], tally: lists.Tally) -> None:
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

    def apply(self, actor: Member) -> dict[str, Any]:
        conference = actor.conference
        before = set(conference.members.values_list("identifier", flat=True))
        people = {person for _, person in self.pairs}
        creation.create_documents(conference, {name: {"track": ""} for name in self.new_documents})
        creation.referee_keys(actor, people, self.listing.names)
        for aspect in ASPECTS:
            values = ledger.differing(self.changes[aspect])
            if aspect is ASSIGNMENTS:  # those that a conflict ends, it ends itself
                values = {pair: v for pair, v in values.items() if v == State.ASSIGNED}
            if values:
                aspect.write(actor, values)
        _settle(actor)
        record: dict[str, Any] = {
            a.name: ledger.rows_of(self.changes[a]) for a in ASPECTS if self.changes[a]
        }
        made = {"new_documents": self.new_documents, "new_members": sorted(people - before)}
        return record | made | {"ended_roles": self.ended_roles, "titles": {}}

    @classmethod
    def take_back(cls, actor: Member, upload: Upload) -> Undone:
        record, kept = upload.undo, upload.undo["ended_roles"]
        merged = naming.merged_names(actor)
        conflicts = record.get(CONFLICTS.name, [])
        own = [row for row in conflicts if merged.get(row[1], row[1]) == actor.identifier]
        kept += ledger.take_back(
            actor, upload, CONFLICTS, own, lambda key: (key[0], actor.identifier)
        )
        record[CONFLICTS.name] = [
            row for row in conflicts if merged.get(row[1], row[1]) != actor.identifier
        ]
        hidden = policy.hidden_identifiers(actor)

        def key_now(key: Key) -> Key | None:
            return None if key[0] in hidden else (key[0], merged.get(key[1], key[1]))

        for aspect in reversed(ASPECTS):
            if rows := record.get(aspect.name):
                kept += ledger.take_back(actor, upload, aspect, rows, key_now)
        _settle(actor)
        kept += creation.remove_unused(actor, upload)
        digests.refresh_all(actor.conference)
        return Undone(kept)


def _settle(actor: Member) -> None:
    digests.refresh_all(actor.conference)
    assignments.bar_authors(actor.conference)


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
