"""Keep documents' texts searchable. For every service that writes one, under the lock."""

from django.db.models import QuerySet

from conference.models import Document, SearchText, database
from conference.rules.folding import folded


def refresh(documents: QuerySet[Document]) -> None:
    """Fold these documents' texts again. One that has none needs no row."""
    SearchText.objects.filter(document__in=documents.values("pk")).delete()
    rows = documents.order_by().values_list("pk", *SearchText.FIELDS)
    made = [(key, *map(folded, texts)) for key, *texts in rows if any(texts)]
    database.insert(SearchText, ("document", *SearchText.FIELDS), made)


def refresh_one(document: Document) -> None:
    refresh(Document.objects.filter(pk=document.pk))
