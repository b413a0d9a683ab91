"""What a file would change in a conference. Nothing here writes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Q

from conference import policy
from conference.models import Member, Review
from conference.models.decisions import LONGEST_DECISION
from conference.reads import naming
from conference.rules import limits, names
from conference.services import checks, second_entries
from conference.services.imports.matching import IN_CONFLICT
from fairchair.core import reviews as core
from fairchair.core.wording import counted, listed, quoted
from fairchair.formats.reading import Reading, Skipped

Pair = tuple[str, str]  # a document's identifier and a referee's
Values = dict[str, Any]
IMPORTED_FIELDS = ("state", "imported", *Review.ANSWERS)
_BLANK = Review().answers


class Change(NamedTuple):
    pk: Any
    before: Values
    after: Values


@dataclass
class Difference:
    new_documents: dict[str, Values] = field(default_factory=dict)
    changed_documents: dict[str, Change] = field(default_factory=dict)
    new_referees: set[str] = field(default_factory=set)
    new_reviews: dict[Pair, Values] = field(default_factory=dict)
    changed_reviews: dict[Pair, Change] = field(default_factory=dict)
    missing_reviews: dict[Pair, Change] = field(default_factory=dict)  # imported, and now absent
    unchanged_reviews: list[Pair] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    shortened: set[str] = field(default_factory=set)  # the documents with a text that was cut

    def fitted(self, document: str, limit: limits.Limit, text: str, stored: str) -> str:
        """Cut a text to its limit, and note that. One long text must not cost a file its scores."""
        if len(text) > (most := limit.beside(stored)):
            self.shortened.add(document)
        return text[:most]


def compare(member: Member, reading: Reading) -> Difference:
    difference = Difference(skipped=list(reading.skipped))
    hidden = policy.hidden_identifiers(member)
    _compare_documents(member, reading, hidden, difference)
    _compare_reviews(member, reading, hidden, difference)
    if papers := [quoted(name) for name in sorted(difference.shortened)]:
        difference.notes.append(
            f"Titles are cut at {limits.TITLE.most:,} characters, and reviews at "
            f"{limits.ANSWER.most:,}. That shortens {counted(len(papers), 'paper')}: "
            f"{listed(papers)}."
        )
    known = set(policy.visible_members(member).values_list("identifier", flat=True))
    difference.new_referees = {referee for _, referee in difference.new_reviews} - known
    difference.skipped.sort(key=lambda skipped: skipped.row or 0)
    return difference


def document_values(
    member: Member, papers: Collection[str] | None = None
) -> dict[str, tuple[int, Values]]:
    fields = ("title", "decision", "decided_here", "decision_wording", "worded_decision")
    rows = (
        policy.visible_documents(member)
        .filter(Q() if papers is None else Q(identifier__in=papers))
        .order_by()
        .values_list("identifier", "pk", "track__name", *fields)
    )
    return {
        name: (pk, dict(zip(fields, values, strict=True), track=track or ""))
        for name, pk, track, *values in rows
    }


def review_values(
    member: Member, keys: Collection[int] | None = None
) -> dict[Pair, tuple[Any, Values]]:
    """Read the reviews of every document, or of those with these keys."""
    rows = policy.visible_assignments(member).filter(Q() if keys is None else Q(document__in=keys))
    columns = ("document__identifier", "referee__identifier", "pk", *IMPORTED_FIELDS)
    return {
        (document, referee): (pk, dict(zip(IMPORTED_FIELDS, values, strict=True)))
        for document, referee, pk, *values in rows.values_list(*columns)
    }


def following_merges(
    actor: Member, known_entries: Collection[str] = ()
) -> Callable[[str, str], Pair]:
    """Return a function that finds where a file's paper and referee are now, after any merge.

    The merges that made `known_entries` have been followed already.
    """
    merged, entries = naming.merged_names(actor), second_entries.by_former_pair(actor.conference)
    set_aside = {pair: entry for pair, entry in entries.items() if entry not in known_entries}
    moved = naming.merged_on_papers(actor) | set_aside
    return lambda paper, name: (paper, moved.get((paper, name)) or merged.get(name, name))


def _compare_documents(
    member: Member, reading: Reading, hidden: set[str], difference: Difference
) -> None:
    stored, kept = document_values(member), 0
    named = dict.fromkeys((review.document for review in reading.reviews), core.Document())
    for identifier, read in (named | dict(reading.reviews.documents)).items():
        if identifier in hidden:
            continue
        title = stored[identifier][1]["title"] if identifier in stored else ""
        given = {
            "title": difference.fitted(identifier, limits.TITLE, read.title, title),
            "track": names.track_now(member.conference, read.track[:200].strip()),
            "decision": read.decision[:LONGEST_DECISION],
        }
        if read.decision and (wording := reading.wordings.get(identifier)):
            given |= {"decision_wording": wording[:200], "worded_decision": given["decision"]}
        if identifier not in stored:
            difference.new_documents[checks.paper_identifier(identifier)] = given
            continue
        pk, now = stored[identifier]
        after = {name: value for name, value in given.items() if value and value != now[name]}
        if now["decided_here"] and "decision" in after and not read.withdrawn:
            after = {name: value for name, value in after.items() if "decision" not in name}
            kept += 1
        if after:
            before = {name: now[name] for name in after}
            difference.changed_documents[identifier] = Change(pk, before, after)
    if kept:
        difference.notes.append(
            f"On {counted(kept, 'paper')} the file differs from a decision made here, which stays."
        )


def _compare_reviews(
    member: Member, reading: Reading, hidden: set[str], difference: Difference
) -> None:
    stored = review_values(member)
    conflicts = set(
        policy.visible_conflicts(member).values_list("document__identifier", "member__identifier")
    )
    pair_now, seen = following_merges(member), set()
    for read in reading.reviews:
        given = (read.document, read.referee)
        pair = pair_now(*given)
        pk, before = stored.pop(pair, (None, None))
        after = _values(read, reading.confidential.get(given, ""), before or {})
        for name in ("text", "confidential") if read.document not in hidden else ():
            was = (before or _BLANK)[name]
            after[name] = difference.fitted(read.document, limits.ANSWER, after[name], was)
        refusal = ""
        if read.document in hidden:
            refusal = IN_CONFLICT
        elif pair in conflicts:
            refusal = "The referee is in conflict with this paper."
        elif pair in seen:
            refusal = "This referee has another row for this paper, under another name."
        elif before is None:
            difference.new_reviews[pair] = after
        elif before | {"imported": True} == after:
            difference.unchanged_reviews.append(pair)
        elif before["imported"] or before["state"] == Review.State.ASSIGNED:
            difference.changed_reviews[pair] = Change(pk, before, after)
        else:
            refusal = "The referee has answered here, and their own answer stays."
        seen.add(pair)
        if refusal:
            difference.skipped.append(Skipped(read.row, refusal, read.document))
    difference.missing_reviews = {
        pair: Change(pk, before, {}) for pair, (pk, before) in stored.items() if before["imported"]
    }


def _values(read: core.Review, confidential: str, before: Values) -> Values:
    """Return a review's values with those from the file laid over them.

    An export of scores alone must not wipe the text that a fuller export brought.
    """
    before = _BLANK | before
    lines = {*read.text.splitlines(), *confidential.splitlines()}

    def earlier(name: str) -> str:
        """Keep a stored text, but for what this file has given to the other audience."""
        return "\n\n".join(p for p in before[name].split("\n\n") if not _is_among(p, lines))

    return before | {
        "state": Review.State.SUBMITTED.value,
        "imported": True,
        "score": read.score,
        "expertise": before["expertise"] if read.expertise is None else read.expertise,
        "criteria": dict(read.criteria) or before["criteria"],
        "text": read.text or earlier("text"),
        "confidential": confidential or earlier("confidential"),
    }


def _is_among(paragraph: str, lines: set[str]) -> bool:
    """Tell whether these lines include all of a paragraph's, apart from a heading."""
    first, *rest = paragraph.split("\n")
    is_headed = rest and not first.endswith(".")
    return bool(paragraph) and lines.issuperset(rest if is_headed else [first, *rest])
