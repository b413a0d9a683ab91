"""The columns of the list of papers. `scoring` adds those about the ranking.

A column has no value where the viewer may not know one, so hiding needs no other care.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.functional import cached_property

from conference import policy
from conference.models import Conference, Member, PaperRole, Question, Review, Round, Tag
from conference.policy import Right
from conference.reads import paper_answers, tagging
from conference.reads.search import Search
from conference.reads.search.evaluation import Rows, keys_of
from conference.rules import decision_kinds, revisions
from conference.rules.answer_kinds import as_text
from conference.rules.folding import folded
from conference.rules.paper_fields import PREFIX, questions_of
from conference.rules.review_fields import fields_of
from fairchair.core.decisions import key_of
from fairchair.core.scales import Scale
from fairchair.formats.people import read_people

Values = Mapping[int, Any]  # by a document's key


class Papers:
    """The papers that columns are read for: some by their keys, or else all that a search finds."""

    def __init__(self, search: Search, keys: Collection[int] | None = None) -> None:
        self.search, self.viewer, self._keys = search, search.viewer, keys

    def among(self, rows: Rows, path: str = "pk") -> Rows:
        if self._keys is None:
            return self.search.among(rows, path).order_by()
        return rows.filter(**{f"{path}__in": self.search.bound(self._keys)}).order_by()

    def field(self, documents: QuerySet[Any], name: str, path: str = "pk") -> Values:
        """Read one field of these papers, where it is not empty."""
        return {
            k: value for k, value in self.among(documents, path).values_list(path, name) if value
        }

    def answers(self, name: str) -> dict[int, list[Any]]:
        """Gather one answer from the reviews that count, as far as the viewer can tell."""
        reviews = self.among(policy.telling_reviews(self.viewer), "document")
        return _gathered(reviews.values_list("document", name))

    @cached_property
    def scores(self) -> dict[int, list[float]]:
        """Each paper's scores from best to worst, which says nothing of who gave them."""
        falling = not self.viewer.conference.scale.lower_is_better
        return {key: sorted(own, reverse=falling) for key, own in self.answers("score").items()}

    @cached_property
    def criteria(self) -> dict[int, list[dict[str, float]]]:
        return self.answers("criteria")


def _gathered(pairs: Iterable[tuple[int, Any]]) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for key, value in pairs:
        if value is not None:
            found[key].append(value)
    return dict(found)


class Column(NamedTuple):
    label: str
    read: Callable[[Papers], Values]  # which are fit for JSON
    look: str  # how a page writes a value; see conference.web.cells
    order: Callable[[Any], Any]  # a value's sort key, by which the most telling comes first
    right: Right | None = None  # without which it would be empty, so it is not offered


def falling(value: float) -> float:
    return -value


def best_first(scale: Scale) -> Callable[[float], float]:
    return float if scale.lower_is_better else falling


def _by_words(names: list[str]) -> list[str]:
    return [*map(folded, names)]


def _authors(papers: Papers) -> Values:
    lists = papers.field(policy.with_known_authors(papers.viewer), "authors")
    return {key: [p.name or p.email for p in read_people(text)] for key, text in lists.items()}


def _decisions(papers: Papers) -> Values:
    found = papers.field(policy.with_known_decisions(papers.viewer), "decision")
    return {key: key_of(decision) for key, decision in found.items()}


def _by_decision(conference: Conference, key: str) -> str:
    return decision_kinds.name_of(conference, decision_kinds.by_key(conference).get(key, key))


def _rounds(papers: Papers) -> Values:
    rows = papers.among(policy.with_known_decisions(papers.viewer)).values_list("pk", "round__name")
    return {key: name or Round.FIRST for key, name in rows}


def _tags(papers: Papers) -> Values:
    found = tagging.on(papers.among(policy.visible_taggings(papers.viewer), "document"))
    return {key: [tag.name for tag in tags] for key, tags in found.items()}


def _counts(papers: Papers, documents: QuerySet[Any], reviews: QuerySet[Review]) -> Values:
    counts = Counter(keys_of(papers.among(reviews, "document"), "document"))
    return {key: counts[key] for key in keys_of(papers.among(documents))}


def _reviews(papers: Papers) -> Values:
    viewer = papers.viewer
    return _counts(papers, policy.open_documents(viewer), policy.visible_reviews(viewer))


def _awaited(papers: Papers) -> Values:
    viewer = papers.viewer
    return _counts(papers, policy.managed_documents(viewer), policy.managed_reviews(viewer).due())


def _referees(papers: Papers) -> Values:
    viewer = papers.viewer
    known = papers.among(policy.with_known_referees(viewer), "document")
    scores = dict(
        papers.among(policy.telling_reviews(viewer), "document").values_list("pk", "score")
    )
    rows = known.exclude(state=Review.State.DECLINED).values_list(
        "pk", "document", "referee__identifier", "referee__name"
    )
    return _gathered(
        (document, {"referee": identifier, "name": name or identifier, "score": scores.get(key)})
        for key, document, identifier, name in sorted(rows, key=lambda row: row[3] or row[2])
    )


def _means(values: Mapping[int, list[float]]) -> Values:
    return {key: fmean(own) for key, own in values.items() if own}


def _criterion(name: str, papers: Papers) -> Values:
    given = papers.criteria.items()
    return _means({key: [each[name] for each in own if name in each] for key, own in given})


def _places(tag: Tag, papers: Papers) -> Values:
    ordered = tagging.order_of(papers.viewer, tag).values_list("document", flat=True)
    return {key: place for place, key in enumerate(ordered, start=1)}


def _of_papers(viewer: Member) -> dict[str, Column]:
    def field(known: Callable[[Member], QuerySet[Any]], *path: str) -> Callable[[Papers], Values]:
        return lambda papers: papers.field(known(viewer), *path)

    return {
        "title": Column("Title", field(policy.visible_documents, "title"), "text", folded),
        "authors": Column("Authors", _authors, "names", _by_words),
        "track": Column("Track", field(policy.visible_documents, "track__name"), "track", folded),
        "topics": Column("Topics", field(policy.with_known_texts, "topics"), "topics", _by_words),
        "tags": Column("Tags", _tags, "tags", _by_words),
        "pages": Column("Pages", field(policy.visible_documents, "file__pages"), "count", falling),
        "recommendation": Column(
            "Recommendation",
            field(policy.visible_meta_reviews, "recommendation", "document"),
            "recommendation",
            folded,
        ),
        "decision": Column(
            "Decision",
            _decisions,
            "decision",
            partial(_by_decision, viewer.conference),
            Right.SEE_RANKING,
        ),
    }


def _of_reviews(viewer: Member) -> dict[str, Column]:
    conference = viewer.conference
    better, has_rounds = best_first(conference.scale), policy.known_rounds(viewer).exists()
    criteria = {key: key for key in conference.criteria}
    criteria |= {f.key: f.label for f in fields_of(conference) if f.store == "criteria"}
    return {
        "reviews": Column("Reviews in", _reviews, "count", falling),
        **({"round": Column("Round", _rounds, "text", folded)} if has_rounds else {}),
        "awaited": Column("Awaited", _awaited, "count", falling, Right.FOLLOW_PROGRESS),
        "referees": Column(
            "Referees", _referees, "referees", lambda own: [folded(r["name"]) for r in own]
        ),
        "scores": Column("Scores", lambda p: p.scores, "scores", lambda own: better(fmean(own))),
        "mean": Column("Mean", lambda p: _means(p.scores), "decimal", better),
        "spread": Column(
            "Spread",
            lambda p: {key: abs(own[0] - own[-1]) for key, own in p.scores.items() if own[1:]},
            "number",
            falling,
        ),
        "expertise": Column(
            "Expertise",
            lambda p: _means(p.answers("expertise")),
            "decimal",
            best_first(conference.expertise_scale),
        ),
        **{
            f"criterion:{key}": Column(label, partial(_criterion, key), "decimal", better)
            for key, label in criteria.items()
        },
    }


def _holders(kind: str, papers: Papers) -> Values:
    held = papers.among(policy.visible_roles(papers.viewer).filter(kind=kind), "document")
    rows = held.values_list("document", "member__name", "member__identifier")
    return {key: name or identifier for key, name, identifier in rows}


def _approved(papers: Papers) -> Values:
    approved = policy.open_documents(papers.viewer).filter(revisions.is_approved())
    return dict.fromkeys(keys_of(papers.among(approved)), "Approved")


def _of_roles(viewer: Member) -> dict[str, Column]:
    right = Right.FIND_REFEREES
    holders = {
        kind.value: Column(kind.label, partial(_holders, kind), "text", folded, right)
        for kind in PaperRole.Kind
    }
    return holders | {"approved": Column("Revision", _approved, "text", folded, right)}


def _of_tags(viewer: Member) -> dict[str, Column]:
    ordered = tagging.with_an_order(viewer)
    return {
        str(tag): Column(f"Order in {tag}", partial(_places, tag), "count", int) for tag in ordered
    }


def _answers(question: Question, papers: Papers) -> Values:
    rows = papers.among(policy.visible_answers(papers.viewer), policy.ANSWERS_PAPER)
    found = paper_answers.among(papers.viewer, rows, [question]).items()
    if question.each_author:
        return {key: [each.line for each in own] for key, own in found}
    return {key: own[0].value for key, own in found}


def _of_fields(viewer: Member) -> dict[str, Column]:
    found = {}
    for key, question in questions_of(viewer.conference).items():
        if policy.may_read_field(viewer, question):
            is_a_number = question.kind == Question.Kind.NUMBER and not question.each_author
            look, order = ("number", falling) if is_a_number else ("answer", _in_order(question))
            found[PREFIX + key] = Column(question.label, partial(_answers, question), look, order)
    return found


def _in_order(question: Question) -> Callable[[Any], Any]:
    """Sort choices as the form lists them, and anything else by its words."""
    places = {choice: place for place, choice in enumerate(question.choices)}
    return lambda value: (places.get(text := as_text(value), len(places)), folded(text))


GROUPS: list[Callable[[Member], dict[str, Column]]] = [
    _of_papers,
    _of_fields,
    _of_reviews,
    _of_roles,
    _of_tags,
]


def columns_for(viewer: Member) -> dict[str, Column]:
    found = {name: column for group in GROUPS for name, column in group(viewer).items()}
    return {n: c for n, c in found.items() if c.right is None or policy.can(viewer, c.right)}
