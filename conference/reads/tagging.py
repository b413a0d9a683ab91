"""Tags as one viewer knows them."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When, Window
from django.db.models.functions import Rank

from conference import policy
from conference.models import Member, Tag, Tagging, database
from conference.reads.queries import count_of

# A tagging's position among a query's own rows, with no gap for a hidden one.
PLACE = Case(
    When(position=Tagging.UNORDERED, then=Tagging.UNORDERED),
    default=Window(Rank(), partition_by="tag", order_by="position"),
)


def by_name(viewer: Member) -> dict[str, Tag]:
    """Return the viewer's tags, under their names and their former names."""
    tags = list(policy.visible_tags(viewer))
    former = {name: tag for tag in tags for name in tag.former_names}
    return former | {tag.name: tag for tag in tags}


def with_counts(viewer: Member) -> QuerySet[Tag]:
    """Return the viewer's tags with how many `papers` have each, and how many are `ordered`."""
    taggings = policy.visible_taggings(viewer)
    return policy.visible_tags(viewer).annotate(
        papers=count_of(taggings, "tag"),
        ordered=count_of(taggings.filter(~Q(position=Tagging.UNORDERED)), "tag"),
    )


def with_an_order(viewer: Member) -> QuerySet[Tag]:
    placed = policy.visible_taggings(viewer).exclude(position=Tagging.UNORDERED)
    return viewer.conference.tags.filter(Exists(placed.filter(tag=OuterRef("pk"))))


def on(taggings: QuerySet[Tagging]) -> dict[int, list[Tag]]:
    """Gather taggings by their document's key."""
    pairs = list(taggings.order_by().values_list("document", "tag"))
    tags, found = Tag.objects.in_bulk({tag for _, tag in pairs}), defaultdict(list)
    for document, tag in sorted(pairs, key=lambda pair: tags[pair[1]].name):
        found[document].append(tags[tag])
    return dict(found)


def on_papers(viewer: Member, keys: Iterable[int]) -> dict[int, list[Tag]]:
    return on(policy.visible_taggings(viewer).filter(document__in=database.many(keys)))


def order_of(viewer: Member, tag: Tag | UUID) -> QuerySet[Tagging]:
    """Return those of a tag's taggings that have a place in its order, first to last."""
    placed = policy.visible_taggings(viewer).filter(tag=tag).exclude(position=Tagging.UNORDERED)
    return placed.order_by("position", "document__sort_key")


def papers_of(viewer: Member, tag: Tag) -> QuerySet[Tagging]:
    """Return a tag's taggings in its order, followed by those that have no place in it."""
    taggings = policy.visible_taggings(viewer).filter(tag=tag).select_related("document")
    is_unordered = Q(position=Tagging.UNORDERED)
    return taggings.alias(last=is_unordered).order_by("last", "position", "document__sort_key")


def places(viewer: Member, name: str) -> dict[str, int]:
    """Number the papers in the order that the tag of this name holds, by their identifiers."""
    tag = by_name(viewer).get(name)
    papers = order_of(viewer, tag).values_list("document__identifier", flat=True) if tag else ()
    return {paper: place for place, paper in enumerate(papers, start=1)}
