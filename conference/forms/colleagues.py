"""The field in which authors tick their conflicts. A large committee is searched, not listed."""

from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.urls import reverse

from conference.models import Conference, Member
from conference.rules.folding import folded
from fairchair.formats.people import Person

MOST_LISTED, MOST_FOUND = 150, 30


def labels(members: QuerySet[Member]) -> list[tuple[str, str]]:
    rows = members.order_by("name", "pk").only("conference", "name", "identifier", "institution")
    return [(str(each.pk), str(Person(each.public_name, "", each.institution))) for each in rows]


def search(members: QuerySet[Member], text: str) -> tuple[list[tuple[str, str]], int]:
    """Return the labels of the first members who have all these words, and how many have them."""
    words = _plain(text).split()
    rows = members.order_by("name", "pk").values_list("identifier", "name", "institution")
    # Of the identifier, only what `public_name` shows.
    said = ((key, _plain(f"{name or key.partition('@')[0]} {place}")) for key, name, place in rows)
    found = [key for key, label in said if all(word in label for word in words)]
    return labels(members.filter(identifier__in=found[:MOST_FOUND])), len(found)


def _plain(text: str) -> str:
    return folded(text).replace("'", "").replace("þ", "th")


class SearchedBoxes(forms.CheckboxSelectMultiple):
    template_name = "forms/colleagues.html"

    def __init__(self, address: str, size: int) -> None:
        super().__init__({"class": "names"})
        self._about = {"address": address, "size": size}

    def get_context(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        return super().get_context(*arguments, **options) | self._about


def conflicts_field(
    conference: Conference, committee: QuerySet[Member], ticked: list[str], *, whole: bool
) -> forms.MultipleChoiceField:
    """Offer the whole committee or, if it is large, those who are ticked and a search."""
    widget = forms.CheckboxSelectMultiple({"class": "names"})
    if not whole and (size := committee.count()) > MOST_LISTED:
        widget = SearchedBoxes(reverse("named-committee", args=[conference.slug]), size)
        committee = committee.filter(pk__in=filter(_is_a_key, ticked))
    return forms.MultipleChoiceField(
        label="Conflicts: tick any colleague, recent co-author, adviser, student or relative",
        help_text="These members of the committee will see nothing of this paper.",
        required=False,
        widget=widget,
        choices=labels(committee),
        error_messages={
            "invalid_choice": "Someone whom you ticked has left the committee. Save again."
        },
    )


def _is_a_key(text: str) -> bool:
    try:
        return str(UUID(text)) == text
    except ValueError:
        return False
