"""Import a file of scores."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from conference.models import Member, Upload
from conference.policy import Right
from conference.reads import naming
from conference.services import conferences
from conference.services.audit import Change
from conference.services.imports import creation, summary, unwriting, writing
from conference.services.imports.choices import hints_from, settle_scales
from conference.services.imports.difference import compare
from conference.services.imports.importer import Effect, Importer, Summary
from conference.services.imports.ledger import Heirs
from conference.services.imports.matching import UNKNOWN_PAPER, UNKNOWN_PERSON, Matches
from conference.services.steps import Items
from fairchair.core.errors import InputError
from fairchair.core.scales import Scale
from fairchair.formats.reading import ROLES, Reading, Skipped
from fairchair.formats.scores.reader import examine


class Scores(Importer):
    right, roles = Right.IMPORT_SCORES, ROLES

    def read(self) -> Summary:
        upload = self.upload
        hints = hints_from(upload.member, self.choices, bytes(upload.companion))
        self.reading = examine(bytes(upload.content), upload.name, hints)
        return summary.of_reading(self.reading)

    def compare(self, actor: Member) -> Effect:
        reviews, merged = self.reading.reviews, naming.merged_names(actor)
        # A merged member's former name is left for `compare`, which knows their second entries.
        referees = (review.referee for review in reviews if review.referee not in merged)
        papers = (*reviews.documents, *(review.document for review in reviews))
        matches = Matches(actor, self.choices, papers, referees, self.reading.referee_names)
        self.scales = settle_scales(actor, self.choices, self.reading)
        self.matched = _matched(self.reading, matches)
        self.difference = compare(actor, self.matched)
        return Effect(
            summary.of_difference(self.matched, self.scales, self.difference) | matches.summary,
            summary.facts(self.scales, self.difference),
        )

    def items(self, actor: Member) -> Items:
        difference, remove = self.difference, bool(self.choices.get("remove_missing"))
        self.record = writing.record_of(actor, difference, remove_missing=remove)
        self.pairs = {*difference.new_reviews, *difference.changed_reviews}
        self.pairs |= {*difference.unchanged_reviews, *difference.missing_reviews}
        chosen = self.scales.chosen.items()
        self.rescales = any(getattr(actor.conference, name) != scale for name, scale in chosen)
        return writing.items_of(difference, remove_missing=remove)

    def is_moved_by(self, change: Change) -> bool:
        is_ours = self.rescales or (change.paper, change.actor) in self.pairs
        return is_ours and change.action.startswith("review.")

    def apply(self, actor: Member) -> dict[str, Any]:
        conference = actor.conference
        earlier_scales = {
            name: [
                getattr(conference, name).to_dict(),
                getattr(conference, f"{name}_stated"),
                scale.to_dict(),
            ]
            for name, scale in self.scales.chosen.items()
        }
        settings: dict[str, Any] = {
            "criteria": sorted({*conference.criteria, *self.account["criteria"]})
        }
        settings.update(self.scales.chosen)
        actor.conference = conferences.update(actor, reinterpret=True, **settings)
        referees = {referee for _, referee in self.difference.new_reviews}
        creation.referee_keys(actor, referees, self.matched.referee_names)
        return self.record | {"scales": earlier_scales}

    @classmethod
    def milliseconds(cls, item: Any) -> float:
        one_by_one = ("changed" in item) + len(item.get("changed_reviews", item.get("reviews", ())))
        return 0.05 + 0.04 * len(item.get("new_reviews", ())) + 0.6 * one_by_one

    @classmethod
    def take(cls, actor: Member, upload: UUID, items: Items) -> int:
        writing.take(actor, upload, items)
        return 0

    @classmethod
    def items_to_undo(cls, actor: Member, upload: Upload, heirs: Heirs) -> Items:
        own = actor.uploads.filter(kind=upload.kind, state=Upload.State.APPLIED)
        if later := own.filter(applied_at__gt=upload.applied_at).values_list("name", flat=True)[:1]:
            raise InputError(f"Undo your later import of {later[0]} first.")
        return unwriting.items_of(actor, upload, heirs)

    @classmethod
    def undo_some(cls, actor: Member, upload: UUID, items: Items) -> int:
        return unwriting.take(actor, upload, items)

    @classmethod
    def conclude_undoing(cls, actor: Member, record: dict[str, Any]) -> int:
        kept = creation.conflicts_of_the_listed(actor, record)
        for name, (before, stated, after) in record["scales"].items():
            if getattr(actor.conference, name).to_dict() == after:
                kept += not _restore_scale(actor, name, Scale.from_dict(before), stated)
        return kept


def _matched(reading: Reading, matches: Matches) -> Reading:
    """Put a reading under the conference's names, without what the chair wants left out."""
    if not matches.changes_anything:
        return reading
    items, skipped, paper, person = [], list(reading.skipped), matches.paper, matches.person
    for review in reading.reviews:
        if (why := matches.refusal(review.document, review.referee)) in (
            UNKNOWN_PAPER,
            UNKNOWN_PERSON,
        ):
            skipped.append(Skipped(review.row, why, review.document))
        else:
            items.append(
                review._replace(document=paper(review.document), referee=person(review.referee))
            )
    documents = {
        paper(name): known
        for name, known in reading.reviews.documents.items()
        if matches.refusal(name) != UNKNOWN_PAPER
    }
    return replace(
        reading,
        reviews=replace(reading.reviews, items=items, documents=documents),
        skipped=skipped,
        confidential={(paper(d), person(r)): text for (d, r), text in reading.confidential.items()},
        wordings={paper(name): wording for name, wording in reading.wordings.items()},
    )


def _restore_scale(actor: Member, name: str, scale: Scale, stated: bool) -> bool:
    settings: dict[str, Any] = {name: scale, f"{name}_stated": stated}
    try:
        conferences.update(actor, reinterpret=True, **settings)
    except InputError:  # scores given since then need the newer scale
        return False
    return True
