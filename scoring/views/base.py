"""What every page of a ranking shares: waiting for a run, and keeping itself up to date."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property
from django.views.decorators.http import require_safe

from conference import policy
from conference.models import Document, Member
from conference.policy import Right
from conference.reads import queries
from conference.reads.search import Search
from conference.rules import decision_kinds
from conference.views.base import View, member_required, paged, right_required, show, walk_from
from fairchair.core.agenda import Agenda
from fairchair.core.arrays import Ints
from fairchair.core.contests import OwnCut
from fairchair.core.errors import InputError
from fairchair.core.lists import SHORTLISTS, sizes_of
from fairchair.core.ranking import Ranking
from scoring.forms.rankings import OptionsForm
from scoring.reads import cuts, listing, plans, specs
from scoring.services import runs

OLDEST_SHOWN_UNASKED = timedelta(minutes=15)


def _shows_a_run(request: HttpRequest) -> bool:
    """Tell whether this is the poll of a page that has a ranking on it."""
    return not request.headers.get("X-Seen", "None").startswith("None")


def own_cuts(viewer: Member, lookup: runs.Lookup, papers: Iterable[Document]) -> dict[str, OwnCut]:
    """Say how papers stand at their own cuts, where tracks have places of their own.

    A referee is shown only the one cut, as the others would tell which papers each track has.
    """
    names = [paper.identifier for paper in papers if policy.oversees(viewer, paper)]
    if not (names and (contests := plans.contests(lookup.spec.scope))):
        return {}
    found = runs.derived(lookup.found, plans.OwnCuts(contests))
    return {name: found[name] for name in names if name in found}


@dataclass(frozen=True)
class Screen:
    """A request for a page, with the run that the page is drawn from."""

    request: HttpRequest
    viewer: Member
    lookup: runs.Lookup

    @classmethod
    def of(cls, request: HttpRequest, viewer: Member, spec: specs.RunSpec) -> "Screen":
        """Look for a page's run. A referee's is made again for an old one, but not for a poll."""
        since = runs.EVER if _shows_a_run(request) else timezone.now() - OLDEST_SHOWN_UNASKED
        return cls(request, viewer, runs.look_up(spec, since=since))

    @property
    def ranking(self) -> Ranking:
        return self.lookup.ranking

    @property
    def state(self) -> str:
        lookup = self.lookup
        flags = f"{lookup.stale:d}{bool(lookup.failure):d}{lookup.is_coming:d}"
        return f"{lookup.run}-{flags}-{self._scope_mark}"

    @property
    def _scope_mark(self) -> str:
        """The mark of which papers the ranking may hold, salted so that their keys stay unknown."""
        return salted_hmac("scope", str(self.lookup.spec.scope.parts)).hexdigest()[:12]

    @property
    def is_unchanged(self) -> bool:
        """Whether this is a page's own poll, and nothing has happened since it was drawn."""
        lookup = self.lookup
        has_no_other = not (lookup.run or lookup.is_coming or lookup.failure)  # to draw
        seen = self.request.headers.get("X-Seen", "")
        is_evicted = has_no_other and _shows_a_run(self.request)
        # After a new conflict, the page must not go on showing that paper.
        return seen == self.state or (is_evicted and seen.endswith(self._scope_mark))

    @property
    def pauses(self) -> tuple[float, float]:
        """The seconds before the page's first poll, and the most that they grow to."""
        if policy.can(self.viewer, Right.ANALYSE):
            return (0.5, 3) if self.lookup.is_coming else (3, 6)
        return (1, 10) if self.lookup.is_coming else (30, 300)

    @property
    def context(self) -> dict[str, Any]:
        asked = {k: v for k, v in self.request.GET.items() if k in (*specs.PARAMETERS, "discuss")}
        return {
            "lookup": self.lookup,
            "state": self.state,
            "pauses": self.pauses,
            "hidden": len(self.lookup.spec.scope.hidden),
            "asked": asked,
            "carried": f"?{urlencode(asked)}" if asked else "",
        }

    def show(self, template: str, **context: Any) -> HttpResponse:
        tracks = policy.visible_tracks(self.viewer)
        around = self.context | {"ranking": self.ranking, "default_sort": "rank", "tracks": tracks}
        return show(self.request, self.viewer, template, **around | context)

    def filters(self) -> dict[str, Any]:
        """Return the template context of the controls above a list."""
        viewer, filters = self.viewer, listing.Filters.of(self.request.GET)
        options, sizes = self.lookup.spec.options, runs.derived(self.lookup.found, sizes_of)
        is_usual = filters.discuss in ("", str(viewer.conference.discuss))
        lists = [
            (n, SHORTLISTS[n].label, size) for n, size in sizes.items() if size or n == filters.list
        ]
        if options.accept is not None and policy.can(viewer, Right.ANALYSE):
            groups = listing.OF_THE_AGENDA.items()
            lists[:0] = [(n, label, getattr(self.agenda, part).size) for n, (part, label) in groups]
        return {
            "filters": filters,
            "walk": walk_from(self.request, self.route),
            "search": self.search,
            "options": OptionsForm(viewer.conference, options),
            "is_default": is_usual and options == specs.about(self.lookup.spec.scope, {}).options,
            "sizes": sizes,
            "lists": lists,
            "decisions": queries.decisions_among(policy.ranked_documents(viewer)),
            "choices": decision_kinds.offered(viewer.conference),
        }

    @property
    def route(self) -> str:
        return str(self.request.resolver_match and self.request.resolver_match.url_name)

    @cached_property
    def agenda(self) -> Agenda:
        return listing.Filters.of(self.request.GET).agenda(self.viewer, self.ranking)

    @cached_property
    def search(self) -> Search:
        return Search(self.viewer, self.request.GET.get("q", ""), ranking=self.ranking)

    @cached_property
    def cut_lines(self) -> dict[int, list[cuts.Cut]]:
        """The lines of the named decisions, if the list is in the order of rank."""
        is_by_rank = self.request.GET.get("sort", "") in ("", "rank")
        return cuts.before_rows(self.lookup.spec.scope, self.ranking) if is_by_rank else {}

    def selection(self) -> Ints:
        filters = listing.Filters.of(self.request.GET)
        return listing.select(self.viewer, self.ranking, filters, self.search)

    def rows(self, chosen: Any) -> list[listing.Row]:
        return list(listing.rows(self.viewer, self.ranking, np.asarray(chosen, np.int64)))

    def page(self, chosen: Ints) -> dict[str, Any]:
        page = paged(self.request, chosen)
        return {"page": page, "rows": self.rows(page.object_list)}


def _with_run(view: View) -> View:
    """Call a view with a Screen, once there is a run to draw."""

    @wraps(view)
    def page(request: HttpRequest, viewer: Member, **arguments: Any) -> HttpResponseBase:
        try:
            screen = Screen.of(request, viewer, specs.asked_by(viewer, request.GET))
            if screen.is_unchanged:
                return HttpResponse(status=204)
            if screen.lookup.run is None:
                return show(request, viewer, "scoring/waiting.html", **screen.context)
            return view(screen, **arguments)
        except InputError as error:
            response = show(request, viewer, "scoring/refused.html", error=error)
            response.status_code = 400
            return response

    return page


def ranking_page(view: View) -> View:
    return require_safe(member_required(_with_run(view)))


def analysis_page(view: View) -> View:
    return require_safe(right_required(Right.ANALYSE)(_with_run(view)))
