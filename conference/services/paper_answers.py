"""Check a paper's answers to the chair's own fields, and keep them with each version.

For other services. What is `Given` has a value for each key, None to take one away, and for a
field about each author a mapping of such values by address.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.files import File

from conference.models import Conference, PaperAnswer, PaperFile, Question, Version
from conference.rules import answer_kinds
from conference.rules.paper_fields import Slot, Standing, conditions_of, handle_of, questions_of
from conference.services import files
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted
from fairchair.formats import attachments
from fairchair.formats.containers.limits import MOST_BYTES
from fairchair.formats.people import Person

Given = Mapping[str, Any]
Staged = Mapping[Slot, Any]  # the same by slots, with each file stored and as its unsaved row
Answers = dict[Slot, PaperAnswer]


def slots_in(questions: Mapping[str, Question], given: Given) -> dict[Slot, Any]:
    found = {}
    for key, value in given.items():
        if key not in questions:
            known = f" It has {listed([*questions], 20)}." * bool(questions)
            raise InputError(f"The form has no field {quoted(key)}.{known}", option="fields")
        if not questions[key].each_author:
            found[Slot(key)] = value
        elif isinstance(value, Mapping):
            found |= {Slot(key, author): own for author, own in value.items()}
        else:
            cause = f"{quoted(questions[key])} is about each author. Give it by their addresses."
            raise InputError(cause, option=Slot(key).option)
    return found


def bytes_in(given: Given) -> int:
    inner = (
        value for each in given.values() if isinstance(each, Mapping) for value in each.values()
    )
    return sum(value.size for value in [*given.values(), *inner] if isinstance(value, File))


@contextmanager
def staged(conference: Conference, given: Given, *, by_a_chair: bool = False) -> Iterator[Staged]:
    """Check and store the files among the answers, outside any lock.

    A field's size does not bind a chair.
    """
    questions = questions_of(conference) if given else {}
    slots, read = slots_in(questions, given), {}
    for slot, value in slots.items():
        if isinstance(value, File):
            question = _of_a_file(questions[slot.key], slot)
            megabytes = MOST_BYTES // 10**6 if by_a_chair else question.file_megabytes
            read[slot] = files.attached(value, question.file_types, megabytes, option=slot.option)
    with files.stored(read.values()) as stored:
        yield slots | dict(zip(read, stored, strict=True))


def _of_a_file(question: Question, slot: Slot) -> Question:
    if question.kind != Question.Kind.FILE:
        raise InputError(f"{quoted(question)} takes no file.", option=slot.option)
    return question


def of(version: Version) -> Answers:
    rows = version.answers.select_related("question", "file") if version.number else ()
    return {Slot(row.question.key, row.author): row for row in rows}


def merged(
    questions: Mapping[str, Question], before: Version, people: Sequence[Person], given: Staged
) -> Answers:
    """Lay new answers over a version's, for a version with these authors."""
    answers = _following(of(before), before.people, people)
    for slot, value in given.items():
        if (question := questions.get(slot.key)) is None:
            raise InputError(f"The form has no field {quoted(slot.key)}.", option="fields")
        if value is None and slot.author not in ("", *map(handle_of, people)):
            continue  # it has gone with its author
        own = Slot(slot.key, _author_named(slot, people) if question.each_author else "")
        if answer := _answer(question, own, value, answers.pop(own, None)):
            answers[own] = answer
    return answers


def _following(answers: Answers, before: Sequence[Person], now: Sequence[Person]) -> Answers:
    """Keep each author's answers through a change of their address, or of their name."""
    staying = {"": ""} | {handle: handle for handle in map(handle_of, now)}
    new = [person for person in now if handle_of(person) not in map(handle_of, before)]
    gone = [person for person in before if handle_of(person) not in staying]
    likes = {handle_of(was): [p for p in new if _is_named_alike(was, p)] for was in gone}
    moved = {was: handle_of(found[0]) for was, found in likes.items() if len(found) == 1}
    handles = moved | staying
    return {Slot(key, handles[who]): row for (key, who), row in answers.items() if who in handles}


def _is_named_alike(one: Person, other: Person) -> bool:
    """Tell whether one name is the other, or a part of it, as Noa is of Noa Smith."""
    shorter, longer = sorted(({*p.name.casefold().split()} for p in (one, other)), key=len)
    return bool(shorter) and shorter <= longer


def _author_named(slot: Slot, people: Sequence[Person]) -> str:
    wanted = slot.author.strip().casefold()
    found = {handle_of(p) for p in people if wanted and wanted in (p.email, p.name.casefold())}
    if len(found) != 1:
        cause = f"{quoted(slot.author)} is not the address of an author, or the name of just one."
        raise InputError(cause, option=slot.option)
    return found.pop()


def _answer(
    question: Question, slot: Slot, given: Any, earlier: PaperAnswer | None
) -> PaperAnswer | None:
    if question.kind != Question.Kind.FILE:
        value = answer_kinds.read(question, given, earlier and earlier.value, option=slot.option)
        return None if value is None else PaperAnswer(question=question, value=value)
    if isinstance(given, PaperFile):
        ending = attachments.ending_of(given.name, question.file_types, option=slot.option)
        return PaperAnswer(question=question, value=ending, file=given)
    if earlier and isinstance(given, Mapping) and given.get("id") == str(earlier.file_id):
        return earlier  # as it was read
    if not answer_kinds.is_blank(given):
        cause = f"{quoted(question)} takes a file. Send it as the part {slot.option}."
        raise InputError(cause, option=slot.option)
    return None


def values_of(answers: Answers) -> dict[Slot, Any]:
    return {slot: answer.value for slot, answer in answers.items()}


def are_those_of(answers: Answers, version: Version) -> bool:
    new, old = ({s: (a.value, a.file) for s, a in each.items()} for each in (answers, of(version)))
    return new == old


def as_asked(
    answers: Answers, earlier: Answers, was: Standing, now: Standing, stage: str
) -> Answers:
    """Return what stays of an author's answers. Refuse a new one that the form does not ask for.

    An answer goes when the author's own change makes its field moot, and never by the chair's.
    """
    kept = {}
    for slot in dict.fromkeys([*earlier, *answers]):
        question, answer = now.questions[slot.key], answers.get(slot)
        is_asked = now.is_asked(question)
        if question.stage != stage and _differ(answer, earlier.get(slot), slot, now):
            cause = f"{quoted(question)} is asked {question.get_stage_display().lower()}."
            raise InputError(cause, option=slot.option)
        is_moot = not (is_asked or question.retired)  # a page may be older than the retirement
        if answer and is_moot and _differ(answer, earlier.get(slot), slot, now):
            when = conditions_of(question, now.questions) or "only with another decision"
            raise InputError(f"{quoted(question)} is asked {when}.", option=slot.option)
        if answer and not (is_moot and was.is_asked(question)):
            kept[slot] = answer
    return kept


def _differ(new: PaperAnswer | None, old: PaperAnswer | None, slot: Slot, now: Standing) -> bool:
    if new is None:
        return old is not None and slot.author in ("", *map(handle_of, now.people))
    if new.version_id:  # it is carried over
        return False
    return old is None or (new.value, new.file) != (old.value, old.file)


def save(version: Version, answers: Answers) -> None:
    """Make these the answers of a paper's new version."""
    submission = version.submission
    if version.number > 1:
        PaperAnswer.objects.filter(version__submission=submission).update(is_current=False)
    for file in (answer.file for answer in answers.values()):
        if file and file.submission_id is None:
            file.submission = submission
            file.save(force_insert=True)
    PaperAnswer.objects.bulk_create(rows_of(version, answers))


def rows_of(version: Version, answers: Answers) -> list[PaperAnswer]:
    return [
        PaperAnswer(version=version, question=a.question, author=who, value=a.value, file=a.file)
        for (_, who), a in answers.items()
    ]
