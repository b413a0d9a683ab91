from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from conference.api.base import CSV, SEARCH
from conference.api.protocol import Pagination
from conference.downloads.responses import XLSX
from conference.rules import staleness
from fairchair.core.ranking import ORDERS
from scoring.api import shapes
from scoring.api.base import OPTIONS, DetailSerializer, RankingView
from scoring.charts import named
from scoring.downloads import exports
from scoring.models import Run
from scoring.reads import listing
from scoring.services import runs

LISTING = [
    SEARCH,
    OpenApiParameter("list", enum=listing.LISTS),
    OpenApiParameter("discuss", int, description="How many documents the agenda has."),
    OpenApiParameter("decision", description="Such as accept, or undecided."),
    OpenApiParameter("sort", description=f"{', '.join(listing.SORTS)}; a leading - reverses."),
    OpenApiParameter("limit", int, description="Default 100 for JSON, and all for a file."),
    OpenApiParameter("offset", int),
    OpenApiParameter("format", enum=exports.FORMATS),
]
LISTED: dict[Any, Any] = {200: shapes.Ranking, 304: None, **CSV, (200, XLSX): OpenApiTypes.BINARY}


class ListingView(RankingView):
    def listing_of(self, run: Run, *, stale: bool) -> HttpResponseBase:
        parameters, ranking = self.request.query_params, runs.ranking_of(run)
        found = listing.select(self.viewer, ranking, listing.Filters.of(parameters))
        form, paging = parameters.get("format") or "json", Pagination()
        chosen = found[paging.get_offset(self.request) :]
        if form == "json" or "limit" in parameters:
            chosen = chosen[: paging.get_limit(self.request)]
        if form != "json":
            response = exports.download(self.viewer, ranking, chosen, form, excel=False)
            response["Stale"] = str(stale).lower()
            return response
        about = {
            "count": len(found),
            "stale": stale,
            "hidden": run.hidden,
            "run": {"id": run.pk, "created_at": run.created_at, "version": run.version},
        }
        body = exports.as_json(self.viewer, ranking, chosen) | about
        # Of the page itself, as `stale` and what a search finds change without a new run.
        tag = quote_etag(staleness.digest(body, 22))
        unchanged = get_conditional_response(self.request, etag=tag)
        response = unchanged or Response(body)
        response["ETag"] = tag
        return response


class Ranking(ListingView):
    @extend_schema(parameters=[*OPTIONS, *LISTING], responses={202: DetailSerializer, **LISTED})
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Return a page of the ranking, computed only from the reviews that the caller may see."""
        lookup = self.look_up()
        return self.listing_of(lookup.found, stale=lookup.stale)


class KeptRun(ListingView):
    @extend_schema(parameters=LISTING, responses=LISTED)
    def get(self, request: Request, slug: str, run: UUID) -> HttpResponseBase:
        """Return an earlier ranking, such as the one that a decision was made on."""
        found = runs.open_run(self.viewer, run)
        return self.listing_of(found, stale=not runs.is_current(self.viewer, found))


class Chart(RankingView):
    @extend_schema(
        parameters=[
            *OPTIONS,
            OpenApiParameter("name", location="path", enum=named.NAMES),
            OpenApiParameter("document", description="For `square` and `opinions`."),
            *(OpenApiParameter(axis, enum=ORDERS, description="For `scatter`.") for axis in "xy"),
        ],
        responses={(200, "image/svg+xml"): OpenApiTypes.STR, 202: DetailSerializer},
    )
    def get(self, request: Request, slug: str, name: str) -> Any:
        """Draw a chart of the ranking as SVG."""
        chart = named.draw(self.viewer, self.look_up().ranking, name, request.query_params)
        return HttpResponse(chart, content_type=named.CONTENT_TYPE)
