"""The addresses of lists."""

from collections.abc import Sequence

from django.urls import reverse

from conference.models import Conference


def list_address(
    conference: Conference, query: str, columns: Sequence[str] = (), sort: str = ""
) -> str:
    asked = {"q": query.strip(), "show": [*filter(None, columns)], "sort": sort}
    return reverse("papers", args=[conference.slug], query={n: v for n, v in asked.items() if v})
