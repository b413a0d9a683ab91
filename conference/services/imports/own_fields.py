"""The conference's own fields, in an import of papers.

In an import's record, a field's value is a mapping by author, with "" for the paper itself. A file
stands there as its checksum.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from conference import policy
from conference.models import Member, PaperFile, Question
from conference.policy import ANSWERS_PAPER
from conference.rules import answer_kinds
from conference.rules.paper_fields import PREFIX, Slot, handle_of
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted
from fairchair.formats.attachments import read_attachment
from fairchair.formats.papers import OwnField, Paper
from fairchair.formats.pdf import Pdf
from fairchair.formats.people import Person

Questions = Mapping[str, Question]
Value = dict[str, Any]


def columns_of(questions: Questions) -> list[OwnField]:
    """List the columns that a table may have. A retired field gives way to one of the same name."""
    ordered = sorted(questions.values(), key=lambda question: question.retired)
    return [
        OwnField(PREFIX + q.key, [q.label, q.key, PREFIX + q.key], q.file_types) for q in ordered
    ]


def files_of(entry: Paper, questions: Questions) -> dict[tuple[str, str], Pdf]:
    """Read the files that a row names, by the role of their column and their name in it."""
    return {
        (role, name): read_attachment(content, sent_as, types, option="")
        for role, cell in entry.answers.items()
        if (types := questions[role.removeprefix(PREFIX)].file_types)
        for name, (sent_as, content) in entry.attached.items()
        if any(line.rpartition(": ")[2].strip() == name for line in cell.splitlines())
    }


def stored(actor: Member, papers: Collection[str] | None = None) -> dict[tuple[str, str], Value]:
    """Read the present answers, by paper and field."""
    rows = policy.visible_answers(actor).filter(
        **{f"{ANSWERS_PAPER}__in": policy.managed_documents(actor).values("pk")}
    )
    if papers is not None:
        rows = rows.filter(**{f"{ANSWERS_PAPER}__identifier__in": papers})
    found: dict[tuple[str, str], Value] = defaultdict(dict)
    columns = (f"{ANSWERS_PAPER}__identifier", "question__key", "author", "value", "file__sha256")
    for paper, key, author, value, checksum in rows.order_by().values_list(*columns):
        found[paper, PREFIX + key][author] = checksum or value
    return dict(found)


def stated(
    question: Question,
    cell: str,
    people: Sequence[Person],
    now: Value,
    files: Mapping[tuple[str, str], Pdf],
) -> Value:
    """Check a cell, and return its field's value with that laid over what it has now."""
    value = {
        author: each for author, each in now.items() if author in ("", *map(handle_of, people))
    }
    for author, text in _by_author(question, cell, people).items():
        if question.kind == Question.Kind.FILE:
            if (file := files.get((PREFIX + question.key, text))) is None:
                raise InputError(f"{quoted(question)} takes one file’s name, not {quoted(text)}.")
            value[author] = file.sha256
        else:
            value[author] = answer_kinds.read(question, text, now.get(author), option="")
    return {author: each for author, each in value.items() if each is not None}


def _by_author(question: Question, cell: str, people: Sequence[Person]) -> dict[str, str]:
    """Split a cell at each line that starts with an author's address or name, and a colon."""
    if not question.each_author:
        return {"": cell}
    names = [person.name.casefold() for person in people]
    handles = {
        name: handle_of(p) for name, p in zip(names, people, strict=True) if names.count(name) == 1
    }
    handles |= {person.email: person.email for person in people}
    for address in re.findall(r"(?m)^(\S+@\S+):", cell):
        if address.casefold() not in handles:
            raise InputError(f"In {quoted(question)}, {quoted(address)} is no author’s address.")
    starts = "|".join(re.escape(name) for name in handles if name) or "(?!)"
    first, *parts = re.split(rf"(?im)^({starts}):", cell)
    if first.strip() and (parts or len(people) != 1):
        cause = (
            f"{quoted(question)} is about each author. Start a line with an address and a colon."
        )
        raise InputError(cause)
    named = zip(parts[::2], parts[1::2], strict=True)
    found = {handles[name.casefold()]: text.strip() for name, text in named}
    return found or {handle_of(people[0]): cell}


def as_answers(
    questions: Questions,
    values: Mapping[str, Any],
    now: Mapping[str, Any],
    files: Mapping[str, PaperFile],
) -> dict[Slot, Any]:
    """Put one paper's values as the services take them. `files` are by their checksums."""
    answers: dict[Slot, Any] = {}
    for name, value in values.items():
        key = name.removeprefix(PREFIX)
        is_a_file = questions[key].kind == Question.Kind.FILE
        for author, each in (dict.fromkeys(now.get(name) or ()) | dict(value or ())).items():
            if each != dict(now.get(name) or ()).get(author):
                answers[Slot(key, author)] = files.get(each or "") if is_a_file else each
    return answers


def apart(fields: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Part a paper's values into the usual ones, and those of the conference's own fields."""
    own = {name: value for name, value in fields.items() if name.startswith(PREFIX)}
    return {name: value for name, value in fields.items() if name not in own}, own
