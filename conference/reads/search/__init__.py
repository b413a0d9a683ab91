"""Find papers or members by a query. A term about something hidden matches nothing."""

from conference.reads.search import fields, keywords, lists  # noqa: F401 (they register keywords)
from conference.reads.search.papers import Search
from conference.reads.search.people import PeopleSearch

__all__ = ["PeopleSearch", "Search"]
