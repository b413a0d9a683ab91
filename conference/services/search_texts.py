"""Keep documents' texts searchable and matched. For services that write one, under the lock."""

from django.db.models import QuerySet

from conference.models import Document, SearchText, database
from conference.rules.folding import folded
from conference.services import triggers


def refresh(documents: QuerySet[Document]) -> None:
    """Fold these documents' texts again. One that has none needs no row."""
    SearchText.objects.filter(document__in=documents.values("pk")).delete()
    rows = list(documents.order_by().values_list("conference", "pk", *SearchText.FIELDS))
    made = [(key, *map(folded, texts)) for _, key, *texts in rows if any(texts)]
    database.insert(SearchText, ("document", *SearchText.FIELDS), made)
    if made:
        triggers.match_texts(rows[0][0])


def refresh_one(document: Document) -> None:
    refresh(Document.objects.filter(pk=document.pk))
