"""The keywords that a conference has for its own fields, such as `level:hard`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from conference import policy
from conference.models import Member, Question
from conference.policy import ANSWERS_PAPER, Right
from conference.reads import lacking
from conference.reads.search import keywords
from conference.reads.search.evaluation import (
    Keys,
    Keyword,
    chosen,
    comparison,
    keys_of,
    matching,
    themselves,
)
from conference.reads.search.papers import Search, keyword
from conference.rules import answer_kinds
from conference.rules.folding import folded
from conference.rules.paper_fields import questions_of
from conference.rules.query_language import term_for

Kind = Question.Kind
_THERE_OR_NOT = {"yes": "any", "no": "none", "any": "any", "none": "none"}
_YES_OR_NO = [("yes", "Yes"), ("no", "No")]


def reserved_words() -> set[str]:
    """Return what no field can have as its key, because the search has a use for it."""
    names = {name for key, each in Search.keywords.items() for name in (key, *each.aliases)}
    return names | {*keywords.THINGS, lacking.ABSTRACT, lacking.PDF, "any"}


def _of_fields(viewer: Member) -> dict[str, Keyword]:
    return {
        key: _keyword(question)
        for key, question in questions_of(viewer.conference).items()
        if key not in Search.keywords
    }


Search.more_keywords.append(_of_fields)


def _keyword(question: Question) -> Keyword:
    offers = themselves(question.choices) or _YES_OR_NO * (
        question.kind in (Kind.CHECKBOX, Kind.FILE)
    )
    example = offers[0][0] if offers else ">3" if question.kind == Kind.NUMBER else "any"

    def offered(viewer: Member) -> Iterable[tuple[str, str]]:
        return offers if policy.may_read_field(viewer, question) else ()

    menu = question.label * (question.kind in answer_kinds.WITH_CHOICES and not question.retired)
    meaning = f"by the answer to “{question}”; also any and none"
    return Keyword(
        partial(_find, question), term_for(question.key, example), meaning, (), offered, menu
    )


def _find(question: Question, search: Search, words: str) -> Keys:
    answers = policy.visible_answers(search.viewer).filter(question=question)
    is_a_choice = words in map(folded, question.choices)
    has_no_words = question.kind in (Kind.CHECKBOX, Kind.FILE)
    if has_no_words:
        words = _THERE_OR_NOT[chosen(words, _THERE_OR_NOT, "answer")]
    if words == "any" and not is_a_choice:
        return keys_of(answers, ANSWERS_PAPER)
    if words == "none" and not is_a_choice:
        known = policy.with_known_answers(search.viewer, question)
        return {*keys_of(known)} - {*keys_of(answers, ANSWERS_PAPER)}
    stored = answers.order_by().values_list(ANSWERS_PAPER, "value")
    rows = [(paper, answer_kinds.now(question, value)) for paper, value in stored]
    holds = _test(question, words, [value for _, value in rows])
    return (paper for paper, value in rows if holds(value))


def _test(question: Question, words: str, given: list[Any]) -> Callable[[Any], bool]:
    if question.kind == Kind.NUMBER:
        return comparison(words)
    if question.kind not in answer_kinds.WITH_CHOICES:
        return lambda text: words in folded(text)
    former = {folded(old): new for old, new in question.former_choices.items()}
    names = dict.fromkeys([*question.choices, *(c for value in given for c in _each(value))])
    wanted = {former[words]} if words in former else matching(words, names, "choice")
    return lambda value: not wanted.isdisjoint(_each(value))


def _each(value: Any) -> list[str]:
    return value if isinstance(value, list) else [value]


def _required(viewer: Member) -> Iterable[tuple[str, str]]:
    if policy.can(viewer, Right.FOLLOW_PROGRESS):
        yield "any", "Any required answer"
        yield from ((k, q.label) for k, q in questions_of(viewer.conference).items() if q.required)


@keyword("lacks:any", "without a required answer; also by a field’s key", offers=_required)
def lacks(search: Search, key: str) -> Keys:
    known = ["any", lacking.ABSTRACT, lacking.PDF, *questions_of(search.viewer.conference)]
    chosen(key, known, "field")
    found = lacking.by_field(search.viewer)
    return {paper for own, papers in found.items() if key in ("any", own) for paper in papers}
