"""Usual review forms, which a chair can start from."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from conference import policy
from conference.models import Audience, Member, Question
from conference.policy import Right
from conference.services import audit, conferences, questions
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.scales import Scale


class Preset(NamedTuple):
    label: str
    scale: str
    expertise_scale: str
    criteria: tuple[str, ...] = ()


PRESETS = {
    "ten": Preset("1 to 10, with expertise 1 to 5", "1..10", "1..5"),
    "five": Preset(
        "Five steps, from reject to strong accept",
        "reject, weak reject, weak accept, accept, strong accept",
        "none, some, knowledgeable, expert",
    ),
    "seven": Preset(
        "−3 to 3, with borderline at 0",
        "-3: strong reject, -2: reject, -1: weak reject, 0: borderline, 1: weak accept, "
        "2: accept, 3: strong accept",
        "none, low, medium, high, expert",
    ),
    "champion": Preset("Nierstrasz’s letters: A to D, with X to Z", "A-D", "X-Z"),
    "criteria": Preset(
        "1 to 5, with originality, soundness and clarity",
        "1..5",
        "1..5",
        ("Originality", "Soundness", "Clarity"),
    ),
}


@transaction.atomic
def apply(actor: Member, name: str) -> None:
    actor, preset = lock(actor, Right.CONFIGURE), PRESETS[name]
    if conferences.may_have_scores(actor):
        raise InputError(
            "A preset would change the meaning of the scores given. Edit the scales instead."
        )
    conferences.update(
        actor, scale=Scale.of(preset.scale), expertise_scale=Scale.of(preset.expertise_scale)
    )
    earlier = actor.conference.questions.of_reviews().filter(from_preset=True)
    for label in preset.criteria:
        if not actor.conference.questions.of_reviews().filter(key__iexact=label).exists():
            questions.add(
                actor,
                kind=Question.Kind.CRITERION,
                label=label,
                audience=Audience.AUTHORS,
                from_preset=True,
            )
    for question in earlier.filter(key__in=preset.criteria, retired=True):
        questions.update(actor, question, retired=False)
    _take_away(lock(actor), list(earlier.exclude(key__in=preset.criteria)))


def _take_away(actor: Member, criteria: list[Question]) -> None:
    """Take a preset's criteria off the form. They are only retired if a draft may answer them."""
    conference, keys = actor.conference, {question.key for question in criteria}
    begun = Q(draft__isnull=False) | Q(revisions__isnull=False)
    taken = conference.questions.of_reviews().filter(key__in=keys)
    (reviews := policy.managed_reviews(actor)).hold_drafts()
    if reviews.filter(begun).exists():
        taken.update(retired=True)
    elif keys:
        taken.delete()
        conferences.update(actor, criteria=sorted({*conference.criteria} - keys))
    for key in sorted(keys):
        audit.record(actor, "form.field_removed", key=key)
    if keys & conference.ranking_options.get("weights", {}).keys():
        questions.rank_on_criteria(actor, questions.weighing(conference).exists())
