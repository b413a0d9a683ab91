"""Import a list of people. They can then be assigned, and get access only if they are invited."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any
from uuid import UUID

from conference import policy
from conference.models import Author, Member, Upload
from conference.policy import Right
from conference.reads import naming
from conference.rules import authorship
from conference.services import audit, checks, invitations, mail, members
from conference.services.imports import creation, ledger, lists
from conference.services.imports.importer import Effect, Importer, Summary
from conference.services.imports.ledger import Changes, Key, ListAspect
from conference.services.imports.matching import Matches
from conference.services.steps import Items
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted
from fairchair.formats.committee import ROLES, Candidate, examine_people
from fairchair.formats.reading import Skipped

Status = Member.Status

_PLAIN: dict[str, Any] = {
    "name": "",
    "institution": "",
    "quota": None,
    "topics": [],
    "is_on_a_list": False,
}
_ADDRESSES_JOIN = (
    "Someone who gets an address also gets whatever is here under it. "
    "An undo does not part the two again."
)
_BLANKS = _PLAIN | {"email": "", "status": Status.LISTED.value}


def _details(actor: Member, people: Collection[str]) -> dict[Key, Any]:
    rows = (
        policy.visible_members(actor).filter(identifier__in=people).values("identifier", *_BLANKS)
    )
    return {(field, row["identifier"]): row[field] for row in rows for field in _BLANKS}


def _set_details(actor: Member, values: dict[Key, Any]) -> int:
    given: dict[str, dict[str, Any]] = defaultdict(dict)
    for (field, person), value in values.items():
        given[person][field] = value
    invited, kept = [], 0
    for member in actor.conference.members.filter(identifier__in=given):
        own = given[member.identifier]
        this = Member.objects.filter(pk=member.pk)
        if own.get("status") == Status.LISTED:
            kept += not members.uninvite(member)
        this.update(**{field: own[field] for field in _PLAIN if field in own})
        if own.get("email"):
            members.update(actor, member, email=own["email"])
        elif "email" in own:
            authors = Author.objects.filter(submission__in=policy.managed_submissions(actor))
            # The conflicts that it has shown up stay.
            kept += len(authorship.pairs(authors, this, few=True))
            kept += not this.filter(status=Status.LISTED, has_joined=False).update(
                email="", user=None
            )
        if own.get("status") == Status.INVITED:
            invited.append(own.get("email") or member.email)
        audit.record_about(
            member, actor, "member.changed", member=member.identifier, fields=sorted(own)
        )
    if invited:
        invitations.ask(actor, dict.fromkeys(invited, ""))
    return kept


DETAILS = ListAspect("people", _details, _set_details)


class People(Importer):
    right, roles, is_by_paper = Right.MANAGE_COMMITTEE, ROLES, False

    def read(self) -> Summary:
        hints = lists.hints_from(self.choices, ROLES)
        self.listing = examine_people(bytes(self.upload.content), self.upload.name, hints)
        sample = (
            {"referee": p.identifier, "person": p.fields.get("name", "")}
            for p in self.listing.entries
        )
        return lists.account_of(self.listing, sample)

    def compare(self, actor: Member) -> Effect:
        entries, tally = self.listing.entries, lists.Tally(list(self.listing.skipped))
        people = (entry.identifier for entry in entries)
        matches = Matches(actor, self.choices, people=people, names=self.listing.names)
        known = {member.identifier: member for member in policy.visible_members(actor)}
        out = set(policy.visible_members(actor).out().values_list("identifier", flat=True))
        self.changes: Changes = {}
        self.uninvited: list[str] = []
        self.strangers, seen = [], set()
        for entry in entries:
            member = known.get(person := matches.person(entry.identifier))
            why = matches.refusal(person=entry.identifier)
            if not why and person in seen:
                why = "This person has another row, under another name."
            if not why and person in out:
                why = "They have declined, or were removed. Invite them by hand."
            if why:
                tally.skipped.append(Skipped(entry.row, why))
                continue
            seen.add(person)
            stated = self._stated(actor, entry, member)
            was = {field: getattr(member, field, _BLANKS[field]) for field in stated}
            self.changes |= {(field, person): (was[field], stated[field]) for field in stated}
            self.strangers += [person] * (member is None)
            differing = [f for f in stated if was[f] != stated[f] and f != "is_on_a_list"]
            tally.count(is_new=member is None, differs=member is None or bool(differing))
            if member and differing:
                tally.tell("", person, f"{listed(differing)} from the list")
            has_address = "email" in entry.fields or (member and member.email)
            self.uninvited += [person] * bool(has_address and "is_on_a_list" in stated)
        facts = {"the people": ledger.rows_of(self.changes), "who is not invited": self.uninvited}
        notes = list(self.listing.notes)
        if any(field == "email" for field, _ in self.changes):
            notes.append(_ADDRESSES_JOIN)
        return tally.effect(matches, facts, uninvited=len(self.uninvited), notes=notes)

    def _stated(self, actor: Member, entry: Candidate, member: Member | None) -> dict[str, Any]:
        """Return what an entry sets. Someone who has joined keeps what they said themselves."""
        try:
            stated = checks.with_known_topics(actor.conference, entry.fields)
            if (email := stated.pop("email", "")) and not checks.is_address(email):
                raise InputError(f"{quoted(email)} is not an email address.")
        except InputError as error:
            raise InputError(error.cause, source=self.upload.name, row=entry.row) from None
        if member and member.has_been_in:
            return {
                f: value for f, value in stated.items() if f == "quota" or not getattr(member, f)
            }
        if member and email and not member.email:
            stated["email"] = email
        is_listed = member is None or (member.status == Status.LISTED and not member.is_subreviewer)
        return stated | ({"is_on_a_list": True} if is_listed else {})

    def items(self, actor: Member) -> Items:
        if self.choices.get("invite") and not mail.can_send():
            raise InputError(
                "This site sends no mail. Invite people on the Committee page.", option="invite"
            )
        self._check_new_addresses(actor)
        invited = self.uninvited if self.choices.get("invite") else []
        self.changes |= {
            ("status", person): (Status.LISTED.value, Status.INVITED.value) for person in invited
        }
        return _by_person(ledger.rows_of(self.changes))

    def _check_new_addresses(self, actor: Member) -> None:
        known = policy.visible_members(actor).values_list("identifier", "email")
        holders = {name: person for person, email in known for name in (person, email)}
        holders |= {person: person for person in self.strangers}
        for (field, person), email in ledger.differing(self.changes).items():
            if field == "email" and holders.setdefault(email, person) != person:
                cause = f"{quoted(person)} cannot get {email}, as another member has this address."
                raise InputError(cause, source=self.upload.name)

    def is_moved_by(self, change: audit.Change) -> bool:
        return False

    @classmethod
    def milliseconds(cls, item: Any) -> float:
        return 1 + 8 * sum(field in ("email", "status") for field, *_ in item)

    @classmethod
    def take(cls, actor: Member, upload: UUID, items: Items) -> int:
        rows = (row for item in items.values() for row in item)
        DETAILS.write(actor, {(field, person): after for field, person, _, after in rows})
        return 0

    def apply(self, actor: Member) -> dict[str, Any]:
        before = {
            r["identifier"]: r for r in actor.conference.members.values("identifier", *_PLAIN)
        }
        unseen = [before[person] for person in self.strangers if person in before]
        creation.referee_keys(actor, self.strangers, names={})  # which the steps give
        # One who was known only on papers hidden from the actor must look like any stranger.
        for batch in creation.batches([row["identifier"] for row in unseen]):
            actor.conference.members.filter(identifier__in=batch).update(**_PLAIN, is_referee=True)
        made = {"new_documents": [], "new_members": sorted({*self.strangers} - before.keys())}
        hidden = [[f, row["identifier"], row[f], _PLAIN[f]] for row in unseen for f in _PLAIN]
        return made | {DETAILS.name: ledger.rows_of(self.changes), "hidden_people": hidden}

    @classmethod
    def items_to_undo(cls, actor: Member, upload: Upload, heirs: ledger.Heirs) -> Items:
        rows = upload.undo[DETAILS.name]
        joined = actor.conference.members.filter(status=Status.JOINED)
        have_come = {person for field, person, *_ in rows if field == "is_on_a_list"}
        have_come &= set(joined.values_list("identifier", flat=True))
        own = heirs.hand_on(DETAILS.name, (row for row in rows if row[1] not in have_come))
        return {**_by_person(own), **{person: [] for person in have_come}}

    @classmethod
    def undo_some(cls, actor: Member, upload: UUID, items: Items) -> int:
        """Leave alone those who have joined, even since the undoing began."""
        joined = actor.conference.members.filter(identifier__in=items, status=Status.JOINED)
        have_come = {
            person
            for person in joined.values_list("identifier", flat=True)
            if not items[person] or any(field == "is_on_a_list" for field, *_ in items[person])
        }
        rows = [row for person in items.keys() - have_come for row in items[person]]
        merged, now = naming.merged_names(actor), DETAILS.read(actor, items)
        return len(have_come) + ledger.take_back(
            actor, DETAILS, now, rows, lambda key: None if key[1] in merged else key
        )

    @classmethod
    def conclude_undoing(cls, actor: Member, record: dict[str, Any]) -> int:
        out_of_view = actor.conference.members.exclude(pk__in=policy.visible_members(actor))
        for field, person, earlier, blank in record["hidden_people"]:
            out_of_view.filter(identifier=person, **{field: blank}).update(**{field: earlier})
        return creation.conflicts_of_the_listed(actor, record)


def _by_person(rows: list[list[Any]]) -> Items:
    """Share out those of a record's rows that change something."""
    items = defaultdict(list)
    for row in rows:
        if row[2] != row[3]:
            items[row[1]].append(row)
    return items
