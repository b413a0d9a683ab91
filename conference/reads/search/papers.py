"""The search for papers. Its keywords are in `keywords` and `lists`, and in `scoring`."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Func, Q, QuerySet, Value

from conference import policy
from conference.models import Document, Member, SearchText, database
from conference.reads.search.evaluation import Found, Keys, Searching, keys_of
from conference.rules import query_language
from conference.rules.folding import folded
from conference.rules.query_language import NUMBERS
from fairchair.core.ranking import Ranking


class Search(Searching):
    """A search for papers. Terms about the ranking use `ranking`, or else the usual one."""

    keywords, more_keywords = {}, []
    noun, ticks = "paper", "documents"

    def __init__(
        self,
        viewer: Member,
        text: str = "",
        ticked: Sequence[str] | None = None,
        *,
        ranking: Ranking | None = None,
    ) -> None:
        self.ranking = ranking
        self.of_saved_lists: dict[Any, Found | None] = {}  # None while one is being worked out
        super().__init__(viewer, text, ticked)

    @property
    def listed(self) -> QuerySet[Document]:
        return policy.visible_documents(self.viewer)

    def bound(self, keys: Collection[Any]) -> Any:
        return database.many(keys)

    def of_text(self, text: str) -> Found:
        found = super().of_text(text)
        if " " not in text or query_language.parse(text) == query_language.as_words(text):
            return found
        # A pasted title finds its paper, even if it can be read as a query.
        titled = texts_of(policy.with_known_texts(self.viewer)).filter(title=folded(text))
        return found.either(Found(frozenset(keys_of(titled))))

    def numbered(self, values: Collection[str]) -> Keys:
        ends = (found.groups() for found in map(NUMBERS.fullmatch, values) if found)
        ranges = [(int(low), int(high)) for low, high in ends if high]
        papers, wanted = policy.not_in_conflict(self.viewer).order_by(), set(values)
        papers = papers if ranges else papers.filter(identifier__in=wanted)
        for key, name in papers.values_list("pk", "identifier"):
            is_a_number = name.isascii() and name.isdigit()
            if name in wanted or (is_a_number and any(a <= int(name) <= b for a, b in ranges)):
                yield key

    def with_words(self, words: str) -> Keys:
        viewer, texts = self.viewer, texts_of(policy.with_known_texts(self.viewer))
        is_said = Q(title__contains=words) | Q(abstract__contains=words)
        by_authors = Q(authors__contains=words)
        if policy.knows_authors_with_texts(viewer):  # so one pass will do
            found = {*keys_of(texts.filter(is_said | by_authors))}
        else:
            found = {*keys_of(texts.filter(is_said))}
            found |= {*keys_of(texts_of(policy.with_known_authors(viewer)).filter(by_authors))}
        beyond_digits = Func("identifier", Value("0123456789"), function="LTRIM")
        coded = policy.not_in_conflict(viewer).alias(rest=beyond_digits).exclude(rest="")
        names = coded.order_by().values_list("pk", "identifier")
        return found | {key for key, name in names if words in folded(name)}


def texts_of(documents: QuerySet[Document]) -> QuerySet[SearchText]:
    return SearchText.objects.filter(document__in=documents.order_by().values("pk"))


keyword = Search.keyword
