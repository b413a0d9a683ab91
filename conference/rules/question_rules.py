"""What makes a question a sound one, by itself and beside the others of its form."""

import re
from dataclasses import replace

from conference.models import Audience, Question
from conference.models.settings import Section, Setting, settings_of
from conference.rules import decision_kinds, limits
from conference.rules.answer_kinds import ONLY_FOR, WITH_CHOICES
from conference.rules.paper_fields import questions_of
from fairchair.core.decisions import is_accepted
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

Kind, Stage = Question.Kind, Question.Stage
DECIDING = (*WITH_CHOICES, Kind.CHECKBOX)  # the kinds that another field can depend on
USUAL_FILE_TYPES = ["pdf", "zip"]
ENDING = re.compile(r"[a-z0-9]{1,12}(\.[a-z0-9]{1,8})?")


def settings_for(form: str) -> list[Setting]:
    """List the settings of a question on this form."""
    own = Section.OF_A_REVIEW if form == Question.Form.REVIEW else Section.OF_A_PAPER
    return settings_of(Question, Section.GENERAL, own)


def tidy(question: Question) -> None:
    """Put a question's settings as they are stored. One that it has no use for is reset."""
    for name, kinds in ONLY_FOR.items():
        if question.kind not in kinds and name != "weight":
            setattr(question, name, getattr(Question(), name))
    question.label = " ".join(question.label.split())
    choices = (" ".join(choice.split()) for choice in question.choices)
    question.choices = list(dict.fromkeys(filter(None, choices)))
    endings = re.split(r"[\s,;]+", " ".join(question.file_types).casefold())
    question.file_types = list(dict.fromkeys(filter(None, (e.lstrip("*.") for e in endings))))
    if question.kind == Kind.FILE:
        question.file_types = question.file_types or USUAL_FILE_TYPES
    if question.is_of_papers and question.audience == Audience.AUTHORS:
        question.audience = Audience.COMMITTEE  # as authors read their own answers anyway
    if not question.if_field:
        question.if_answer = ""


def check(question: Question) -> None:
    """Refuse a question that could not be asked or answered as it is."""
    if question.kind == Kind.CRITERION:
        _check_criterion(question)
    if question.kind in WITH_CHOICES:
        _check_choices(question)
    limits.CHOICES.check(question.file_types, option="file_types")
    for ending in question.file_types:
        if not ENDING.fullmatch(ending):
            cause = f"{quoted(ending)} is not the ending of a file’s name, such as pdf or tar.gz."
            raise InputError(cause, option="file_types")
    if question.is_of_papers:
        _check_decisions(question)
        _check_conditions(question)


def _check_criterion(question: Question) -> None:
    if set(question.label) & set(",="):
        cause = "A criterion’s name cannot hold a comma or an equals sign."
        raise InputError(cause, option="label")
    if question.audience == Audience.CHAIRS:
        cause = "A criterion can move the ranking, so the committee must see it."
        raise InputError(cause, option="audience")


def _check_choices(question: Question) -> None:
    if not question.choices:
        raise InputError("Give the choices.", option="choices")
    limits.CHOICES.check(question.choices, option="choices")
    for choice in question.choices:
        replace(limits.CHOICE, what=quoted(choice, 20)).check(choice, option="choices")
    if len({choice.casefold() for choice in question.choices}) < len(question.choices):
        raise InputError("Two choices differ only in their capitals.", option="choices")


def _check_decisions(question: Question) -> None:
    if question.decisions and question.stage != Stage.FINAL:
        cause = "Only a field of the final version can be limited to some decisions."
        raise InputError(cause, option="decisions")
    known = decision_kinds.by_key(question.conference)
    for key in question.decisions:
        if not is_accepted(known.get(key, "")):
            raise InputError(f"{quoted(key)} is no decision that accepts.", option="decisions")


def _check_conditions(changed: Question) -> None:
    """Check the changed question's condition, and those that rest on it."""
    questions = questions_of(changed.conference) | {changed.key: changed}
    for question in questions.values():
        is_affected = changed.key in (question.key, question.if_field) and not question.retired
        if is_affected and question.if_field:
            cause = _fault_in(question, questions.get(question.if_field))
            if cause and question is changed:
                raise InputError(f"It can depend only on {cause}.", option="if_field")
            if cause:
                raise InputError(f"{quoted(question)} depends on this field. Change that first.")


def can_decide(other: Question, question: Question) -> bool:
    """Tell whether one field is of a kind that another can depend on."""
    is_plain = not (other.each_author or other.if_field or other.retired)
    return other.kind in DECIDING and is_plain and other.key != question.key


def _fault_in(question: Question, other: Question | None) -> str:
    if other is None or other is question or other.retired:
        return "another field that is on the form"
    if not can_decide(other, question):
        return "a choice or a box that is about the paper, and depends on no field itself"
    if (other.stage, question.stage) == (Stage.FINAL, Stage.SUBMISSION):
        return "a field that is asked no later"
    if question.if_answer not in (other.choices or [""]):
        return f"one of the choices of {quoted(other)}" if other.choices else "the tick of that box"
    # Or its readers could tell the other's answer from its being there.
    if other.readers == Audience.CHAIRS != question.readers:
        return "a field that its own readers see too"
    return ""
