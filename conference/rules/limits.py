"""How long each kind of text may be. Every limit lies well above real use.

The services check them, and the models do not, so that whatever is stored or exported still loads.
A short text, such as a name, has its limit as its column's `max_length`.
"""

from collections.abc import Sized
from dataclasses import dataclass

from conference.rules import query_language
from fairchair.core.errors import InputError


@dataclass(frozen=True)
class Limit:
    what: str  # how a refusal starts
    most: int
    unit: str = "characters"

    def beside(self, *stored: Sized) -> int:
        """Return the length that is allowed. What is stored already may stay, but not grow."""
        return max([self.most, *map(len, stored)])

    def check(self, given: Sized, *stored: Sized, option: str) -> None:
        if len(given) > self.beside(*stored):
            cause = f"{self.what} has {len(given):,} {self.unit}; the limit is {self.most:,}."
            raise InputError(cause, option=option)


TITLE = Limit("The title", 500)
ABSTRACT = Limit("The abstract", 20_000)
AUTHORS = Limit("The list of authors", 100_000)  # as a chair types it
PEOPLE = Limit("The paper", 100, "authors")  # as an author lists them, since each gets mail
OF_A_PAPER = {"title": TITLE, "abstract": ABSTRACT, "authors": AUTHORS}

ANSWER = Limit("The answer", 100_000)  # each text field of a review or a submission
LINE = Limit("The answer", 1_000)
CHOICE = Limit("A choice", 200)
CHOICES = Limit("The list", 500, "entries")
DECISIONS = Limit("With this one, the conference", 200, "named decisions")
COMMENT = Limit("The comment", 50_000)
ANSWERS = Limit("With this one, the thread", 100, "answers of yours")  # since each one is mailed
LETTER = Limit("The letter", 50_000)
META_REVIEW = Limit("The summary", 50_000)
RESPONSE = Limit("The response", 200_000)  # however many words the conference allows
REASON = Limit("The reason", 5_000)
COLLABORATORS = Limit("The list of collaborators", 50_000)
PUBLICATIONS = Limit("With these, the list", 200, "publications")

CALL = Limit("The call", 100_000)
MAIL = Limit("The text", 50_000)
TOPIC = Limit("A topic", 200)
TOPICS = Limit("The list", 1_000, "topics")
QUESTIONS = Limit("With this one, the form", 200, "added fields")
SEARCH = Limit("The search", query_language.LONGEST)
LISTS = Limit("With this one, your collection", 100, "saved lists")
SETTING = Limit("This setting", 20_000)  # a scale, the ranking's options, or how to read a file
