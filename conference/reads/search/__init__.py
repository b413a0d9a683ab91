"""Find papers by a query. A term about something hidden from the searcher matches nothing."""

from conference.reads.search import keywords  # noqa: F401 (it registers them)
from conference.reads.search.evaluation import KEYWORDS, Search

__all__ = ["KEYWORDS", "Search"]
