"""Build the review form and the submission form. No change here drops an answer."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from conference import policy
from conference.models import Audience, Conference, Member, Question
from conference.policy import Right
from conference.reads.search.fields import reserved_words
from conference.rules import answer_kinds, keys, limits, names, question_rules, rounds
from conference.rules.answer_kinds import ONLY_FOR
from conference.rules.paper_fields import PREFIX, conditions_of, questions_of
from conference.rules.question_rules import settings_for
from conference.rules.review_fields import field_of
from conference.services import audiences, audit, checks, conferences
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

Form, Kind = Question.Form, Question.Kind
_FOR_GOOD = {"kind": "its kind", "key": "its key", "each_author": "whom it is about"}


def weighing(conference: Conference) -> QuerySet[Question]:
    return conference.questions.filter(kind=Kind.CRITERION, retired=False, weight__gt=0)


@transaction.atomic
def add(
    actor: Member, *, kind: str, label: str, form: str = Form.REVIEW, key: str = "", **settings: Any
) -> Question:
    """Add a field to a form. On the review form, its key is its first label."""
    actor = lock(actor, Right.CONFIGURE)
    conference, label = actor.conference, " ".join(label.split())
    others = list(conference.questions.filter(form=form))
    limits.QUESTIONS.check([*others, label], option="label")
    if kind not in answer_kinds.KINDS[form]:
        raise InputError(f"The {form} form has no field of the kind {quoted(kind)}.", option="kind")
    if form == Form.REVIEW:
        key = _key_in_reviews(conference, key or label, others)
    else:
        key = _key(key, label, others)
    position = max((other.position for other in others), default=0)
    question = Question(conference=conference, form=form, kind=kind, key=key, label=label)
    _set(question, {"position": min(position + 1, 1000)} | settings)
    if kind == Kind.CRITERION and key in conference.criteria:
        from_file = replace(field_of(conference, question), audience=Audience.COMMITTEE)
        audiences.check_change(actor, from_file, question.audience)
    return _saved(actor, question)


def _key_in_reviews(conference: Conference, label: str, others: list[Question]) -> str:
    # A criterion that came with a file keeps its answers when the form takes it up.
    key = next((name for name in conference.criteria if name.casefold() == label.casefold()), label)
    if any(key.casefold() == other.key.casefold() for other in others):
        raise InputError(f"The form has, or once had, a field {quoted(label)}.", option="label")
    return key


def _key(given: str, label: str, others: list[Question]) -> str:
    """Check or make a key. It is a keyword of the search too, and a value of its `has:`."""
    if not given and any(label.casefold() == o.label.casefold() and not o.retired for o in others):
        raise InputError(f"The form has a field {quoted(label)} already.", option="label")
    return keys.chosen(given, label, {*reserved_words(), *(other.key for other in others)})


@transaction.atomic
def update(
    actor: Member,
    question: Question,
    *,
    renamed_choices: Mapping[str, str] | None = None,
    **settings: Any,
) -> Question:
    """Change a field. Answers follow `renamed_choices`, which has each old name's new one."""
    actor = lock(actor, Right.CONFIGURE)
    question = checks.still_among(actor.conference.questions.all(), question)
    for name, what in _FOR_GOOD.items():
        if settings.pop(name, getattr(question, name)) != getattr(question, name):
            raise InputError(f"A field keeps {what}. Retire it, and add another.", option=name)
    before = copy(question)
    _set(question, settings)
    _rename_choices(question, before.choices, renamed_choices or {})
    if question.is_of_papers:
        audiences.check_change_for_authors(actor, before, question)
    else:
        audiences.check_change(actor, field_of(actor.conference, before), question.audience)
    return _saved(actor, question)


def _set(question: Question, settings: Mapping[str, Any]) -> None:
    if "track" in settings:
        settings = {**settings, "track": checks.known_track(question.conference, settings["track"])}
    if "round" in settings:
        settings = {**settings, "round": rounds.named(question.conference, settings["round"])}
    for name, value in settings.items():
        setattr(question, name, value)
    question_rules.tidy(question)


def _rename_choices(question: Question, earlier: list[str], renamed: Mapping[str, str]) -> None:
    renamed = {old: " ".join(new.split()) for old, new in renamed.items()}
    for old, new in renamed.items():
        if old not in earlier and question.former_choices.get(old) != new:
            raise InputError(f"There is no choice {quoted(old)}.", option="renamed_choices")
        if not new:
            raise InputError(f"Give {quoted(old)} its new name.", option="renamed_choices")
        same_form = question.conference.questions.filter(form=question.form)
        same_form.filter(if_field=question.key, if_answer=old).update(if_answer=new)
    question.choices = list(dict.fromkeys(renamed.get(each, each) for each in question.choices))
    _check_no_name_is_reused(question, renamed)
    # An answer that is no longer offered is still in use, and keeps its latest name.
    known = {*question.choices, *question.former_choices.values(), *renamed.values()} - {*renamed}
    question.former_choices = names.following(question.former_choices, renamed, known)


def _check_no_name_is_reused(question: Question, renamed: Mapping[str, str]) -> None:
    """Refuse a choice's former name for another choice, as answers are stored under it."""
    meant = {old: renamed.get(new, new) for old, new in question.former_choices.items()} | {
        **renamed
    }
    reused = [choice for choice in question.choices if meant.get(choice, choice) != choice]
    conference = question.conference
    if reused and (conference.documents.exists() or conference.submissions.exists()):
        raise InputError(
            f"Answers that were given as {quoted(reused[0])} now mean {quoted(meant[reused[0]])}"
            ", so no other choice can have that name. Word it a little differently.",
            option="choices",
        )


def _saved(actor: Member, question: Question) -> Question:
    checks.validate(question)
    question_rules.check(question)
    question.save()
    shown = {each.name: getattr(question, each.name) for each in settings_for(question.form)}
    shown = {name: v for name, v in shown.items() if question.kind in ONLY_FOR.get(name, Kind)}
    if question.is_of_papers:
        shown |= {"form": question.form, "readers": question.readers}
        shown |= {"asked": conditions_of(question, questions_of(actor.conference))}
        _keep_from_the_public(actor, question)
    elif question.round:
        shown["round"] = question.round.name
    audit.record(actor, "form.field_saved", key=question.key, **shown)
    if question.kind == Kind.CRITERION:
        conference = conferences.update(
            actor, criteria=sorted({*actor.conference.criteria, question.key})
        )
        if "weights" in conference.ranking_options:
            rank_on_criteria(actor, True)
    return question


def _keep_from_the_public(actor: Member, question: Question) -> None:
    listed, name = actor.conference.listed_fields, PREFIX + question.key
    if name in listed and question not in policy.listable_questions(actor.conference):
        conferences.update(actor, listed_fields=[each for each in listed if each != name])


@transaction.atomic
def rank_on_criteria(actor: Member, wanted: bool) -> None:
    """Order the ranking by the form's weighted criteria, or else by the overall score."""
    actor = lock(actor, Right.CONFIGURE)
    conference = actor.conference
    options = {
        k: v for k, v in conference.ranking_options.items() if k not in ("weights", "criterion")
    }
    if wanted:
        options["weights"] = dict(weighing(conference).values_list("key", "weight"))
        if not options["weights"]:
            raise InputError(
                "Ranking on criteria needs one with a weight above 0.", option="weight"
            )
    conferences.update(actor, ranking_options=options)
