"""What each kind of question takes for an answer, on the review form and the submission form."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from conference.models import Question
from conference.rules import limits
from fairchair.core.errors import InputError
from fairchair.core.numbers import finite, plain
from fairchair.core.wording import counted, listed, quoted
from fairchair.formats.containers.decoding import storable

Kind = Question.Kind
KINDS: dict[str, list[Kind]] = {
    Question.Form.REVIEW.value: [Kind.CRITERION, Kind.TEXT, Kind.LINE, Kind.CHOICE, Kind.LINK],
    Question.Form.SUBMISSION.value: [kind for kind in Kind if kind != Kind.CRITERION],
}
WITH_CHOICES = (Kind.CHOICE, Kind.CHOICES)
WITH_WORDS = (Kind.LINE, Kind.TEXT)
# The settings that only some kinds have a use for.
ONLY_FOR = {
    "choices": WITH_CHOICES,
    "word_limit": WITH_WORDS,
    "weight": (Kind.CRITERION,),
    "file_types": (Kind.FILE,),
    "file_megabytes": (Kind.FILE,),
}
_TICKS = dict.fromkeys(["yes", "y", "true", "1", "x"], True)
_TICKS |= dict.fromkeys(["no", "n", "false", "0"], False)


def is_blank(value: Any) -> bool:
    """Tell whether a value is no answer. A box that is not ticked is none, and 0 is one."""
    return value is None or value is False or value in ("", [])


def read(question: Question, given: Any, *earlier: Any, option: str) -> Any:
    """Check an answer other than a file or a criterion, and return it as it is stored, or None.

    An `earlier` answer may stay, although the question has changed since.
    """
    if isinstance(given, str):
        given = storable(given).replace("\r\n", "\n").strip()
    if is_blank(given):
        return None
    known = [now(question, each) for each in earlier if not is_blank(each)]
    try:
        value = _READERS[question.kind](question, now(question, given), known)
    except InputError as error:
        raise InputError(error.cause, option=option) from None
    return None if is_blank(value) else value


def now(question: Question, value: Any) -> Any:
    """Return an answer with each choice under its present name."""
    if question.kind not in WITH_CHOICES or not question.former_choices:
        return value
    if isinstance(value, list):
        return [now(question, each) for each in value]
    return question.former_choices.get(value, value) if isinstance(value, str) else value


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(value)
    if isinstance(value, bool):
        return "Yes"
    return str(plain(value) if isinstance(value, float) else value)


def _refusal(question: Question, wanted: str, given: Any) -> InputError:
    return InputError(f"{quoted(question)} takes {wanted}, and not {quoted(given)}.")


def _words(question: Question, given: Any, earlier: list[Any]) -> str:
    if not isinstance(given, str):
        raise _refusal(question, "text", given)
    is_a_line = question.kind == Kind.LINE
    text = " ".join(given.split()) if is_a_line else given
    limit = replace(limits.LINE if is_a_line else limits.ANSWER, what=quoted(question))
    limit.check(text, *earlier, option="")
    words, most = len(text.split()), question.word_limit
    if most and words > most and text not in earlier:
        raise InputError(f"{quoted(question)} has {counted(words, 'word')}; the limit is {most:,}.")
    return text


def _choice(question: Question, given: Any, earlier: list[Any]) -> str:
    """Find a choice however it is capitalised. One that is a number may come as one."""
    typed = " ".join(as_text(given).split()) if isinstance(given, str | int | float) else ""
    known = {choice.casefold(): choice for choice in [*earlier, *question.choices]}
    if isinstance(given, bool) or typed.casefold() not in known:
        raise _refusal(question, f"one of {listed([*map(quoted, question.choices)], 12)}", given)
    return str(known[typed.casefold()])


def _choices(question: Question, given: Any, earlier: list[Any]) -> list[str]:
    kept = [choice for each in earlier for choice in each]
    if isinstance(given, str) and given not in question.choices:  # as a table's cell has them
        given = [now(question, each.strip()) for each in given.replace("\n", ";").split(";")]
    given = given if isinstance(given, list) else [given]
    chosen = {_choice(question, each, kept) for each in given if each != ""}
    return [choice for choice in dict.fromkeys([*question.choices, *kept]) if choice in chosen]


def _tick(question: Question, given: Any, earlier: list[Any]) -> bool:
    if (is_ticked := _TICKS.get(str(given).casefold())) is None:
        raise _refusal(question, "yes or no", given)
    return is_ticked


def _number(question: Question, given: Any, earlier: list[Any]) -> float:
    is_plain = isinstance(given, str | int | float) and not isinstance(given, bool)
    if (value := finite(given) if is_plain else None) is None or abs(value) >= 10**10:
        raise _refusal(question, "a number of up to ten digits", given)
    return plain(value)


def _link(question: Question, given: Any, earlier: list[Any]) -> str:
    try:
        URLValidator(["https", "http"])(given)
    except ValidationError:
        raise _refusal(question, "a link that starts with https:// or http://", given) from None
    return str(given)


_READERS: dict[str, Callable[[Question, Any, list[Any]], Any]] = {
    Kind.LINE: _words,
    Kind.TEXT: _words,
    Kind.CHOICE: _choice,
    Kind.CHOICES: _choices,
    Kind.CHECKBOX: _tick,
    Kind.NUMBER: _number,
    Kind.LINK: _link,
}
