"""Take decisions back, in any order. A paper then has that of the latest action that stands."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from conference import policy as conference_policy
from conference.models import Member
from conference.policy import Right
from conference.services import checks, documents, operations
from conference.services.steps import Items, Outcome, Procedure
from scoring import policy
from scoring.models import Decision, DecisionBatch

BATCH = 2000
_BEFORE = ("before", "before_decided_here", "before_withdrawn_at")


def undo(actor: Member, made: DecisionBatch) -> tuple[int, int]:
    """Take a batch back. Return how many decisions were undone, and how many since replaced."""
    outcome = operations.carry_out(actor, Undeciding, batch=made.pk).operation.outcome
    return outcome["undone"], outcome["replaced"]


class Undeciding(Procedure):
    kind, title, right = "undo decisions", "Undoing decisions", Right.DECIDE

    def __init__(self, actor: Member, *, batch: UUID) -> None:
        made = checks.still_among(policy.visible_batches(actor), DecisionBatch(pk=batch))
        own = policy.visible_decisions(actor).filter(batch=made, undone_at=None)
        self.items = dict(own.values_list("document__identifier", "document"))
        self.outcome = {"batch": str(batch), "undone": 0, "replaced": 0}
        self.outcome["at"] = timezone.now().isoformat()

    def milliseconds(self, item: Any) -> float:
        return 0.3

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        made = DecisionBatch.objects.get(pk=outcome["batch"])
        undone, replaced = _undo(actor, made, list(items.values()), outcome["at"])
        outcome["undone"] += undone
        outcome["replaced"] += replaced

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        return "The decisions are undone."


def _undo(
    actor: Member, made: DecisionBatch, papers: Sequence[int], at: datetime | str
) -> tuple[int, int]:
    """Take back a batch's decisions on the documents with these keys."""
    standing = policy.visible_decisions(actor).filter(document__in=papers, undone_at=None)
    own = standing.filter(batch=made)
    later = standing.filter(batch__at__gt=made.at)
    following = {each.document_id: each for each in later.order_by("-batch__at")}
    withdrawn = conference_policy.managed_submissions(actor).filter(
        document__in=papers, withdrawn_at__isnull=False
    )
    by_authors = set(withdrawn.values_list("document", flat=True))
    undone, heirs = [], []
    for decision in own.select_related("document").defer("document__abstract"):
        if heir := following.get(decision.document_id):
            if heir.before == decision.after and not heir.before_withdrawn_at:
                vars(heir).update({name: getattr(decision, name) for name in _BEFORE})
                heirs.append(heir)
        elif (
            decision.document.decision == decision.after and decision.document_id not in by_authors
        ):
            undone.append(decision)
    Decision.objects.bulk_update(heirs, _BEFORE, BATCH)
    for here in (True, False):
        earlier = {
            d.document_id: d.before
            for d in undone
            if d.before_decided_here == here
            and (d.before, here) != (d.after, d.document.decided_here)
        }
        documents.set_decisions(actor, earlier, decided_here=here, reason="Undone")
    for decision in undone:
        if decision.before_withdrawn_at:
            documents.withdraw_again(decision.document, decision.before_withdrawn_at)
    return len(undone), own.update(undone_at=at) - len(undone)


def on_file_deciding(
    actor: Member, upload: UUID, decisions: Mapping[int, str], **kwargs: Any
) -> None:
    """Record the decisions that a file is about to change, so that they are undone in turn."""
    made = {"actor": actor, "from_file": True}
    batch, _ = actor.conference.decision_batches.get_or_create(pk=upload, defaults=made)
    now = actor.conference.documents.filter(pk__in=decisions).values_list(
        "pk", "decision", "decided_here"
    )
    rows = (
        Decision(
            batch=batch, document_id=pk, before=was, before_decided_here=here, after=decisions[pk]
        )
        for pk, was, here in now
    )
    Decision.objects.bulk_create(rows, BATCH)


def on_file_undone(actor: Member, upload: UUID, documents: Sequence[int], **kwargs: Any) -> int:
    """Take a file's decisions on these documents back. Count those that were replaced since."""
    batch = actor.conference.decision_batches.filter(pk=upload).first()
    return _undo(actor, batch, documents, timezone.now())[1] if batch else 0
