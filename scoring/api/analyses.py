"""Routes that analyse a ranking: the plan, the triage, explanations, and what-ifs."""

from uuid import UUID

import numpy as np
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView
from conference.policy import Right
from fairchair.core import evaluation, explanation
from fairchair.core.lists import sizes_of
from fairchair.core.triage import DEFAULT_RISK
from scoring.api import shapes
from scoring.api.base import NotReady, RankingView, from_a_ranking
from scoring.policy import own_leniency
from scoring.reads import listing, plans, specs
from scoring.services import leniency, runs


class AnalysisView(RankingView):
    def look_up(self) -> runs.Lookup:
        policy.require(self.viewer, Right.ANALYSE)
        return super().look_up()


class Plan(AnalysisView):
    @from_a_ranking(
        shapes.Plan,
        OpenApiParameter("budget", int, required=True, description="Extra reviews to spend."),
        OpenApiParameter("max_reviews", int, description="The most for one document. Default 6."),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Plan where extra reviews would prevent the most wrong decisions."""
        lookup, asked = self.look_up(), request.query_params
        budget, most = asked.get("budget", ""), asked.get("max_reviews")
        plan = plans.plan_for(self.viewer, lookup.spec.scope, lookup.ranking, budget, most)
        return Response(plan.to_dict() | {"stale": lookup.stale})


class Triage(AnalysisView):
    @from_a_ranking(
        shapes.Triage,
        OpenApiParameter("risk", float, description="The share that may be lost. Default 0.05."),
    )
    def get(self, request: Request, slug: str) -> Response:
        """List the undecided documents that can be rejected now. This decides nothing."""
        lookup, risk = self.look_up(), request.query_params.get("risk") or DEFAULT_RISK
        field = plans.at_the_cut_of(lookup.spec.scope, lookup.ranking)
        found = plans.triage_of(field, plans.settled(self.viewer), risk)
        return Response(found.to_dict() | {"stale": lookup.stale})


class Desk(AnalysisView):
    @from_a_ranking(
        shapes.Desk, OpenApiParameter("discuss", int, description="How many there is time for.")
    )
    def get(self, request: Request, slug: str) -> Response:
        """Return the size of each list, and what is at stake on and off the agenda."""
        lookup = self.look_up()
        agenda = listing.Filters.of(request.query_params).agenda(self.viewer, lookup.ranking)
        groups = {name: getattr(agenda, part) for name, (part, _) in listing.OF_THE_AGENDA.items()}
        return Response(
            {
                "accept": lookup.ranking.options.accept,
                "expected_wrong_accepts": lookup.ranking.expected_wrong_accepts,
                "lists": sizes_of(lookup.ranking) | {n: group.size for n, group in groups.items()},
                "misplaced": {n: [g.misplaced, g.misplaced_at_worst] for n, g in groups.items()},
                "stale": lookup.stale,
            }
        )


class Explanation(AnalysisView):
    @from_a_ranking(shapes.Explanation)
    def get(self, request: Request, slug: str, document: str) -> Response:
        """Explain how a document's mean becomes its calibrated score. 404 until it has a review."""
        name, lookup = self.document.identifier, self.look_up()
        position = lookup.ranking.board.index_of.get(name)
        found = None if position is None else explanation.explain(lookup.ranking, [position])[0]
        if found is None:
            raise Http404
        return Response(found.to_dict() | {"stale": lookup.stale})


class Place(RankingView):
    def spec(self) -> specs.RunSpec:
        spec = specs.placing(self.viewer, self.document, self.request.query_params)
        if spec is None:
            raise Http404
        return spec

    @from_a_ranking(shapes.RankedDocument)
    def get(self, request: Request, slug: str, document: str) -> Response:
        """Return one document's row of the ranking. Its handler or area chair may see just this."""
        ranking = self.look_up().ranking
        chosen = np.flatnonzero(ranking.board.mask_of([document]))
        if not len(chosen):
            raise Http404
        return Response(ranking.to_dict(chosen)["documents"][0])


class Leniency(ConferenceView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> Response:
        """Return the caller's own leniency, as a chair last published it. 404 until then."""
        own = own_leniency(self.viewer)
        if own is None:
            raise Http404
        return Response(own.row | {"at": own.at})

    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, slug: str) -> Response:
        """Show each referee their own leniency, as it is now."""
        leniency.publish(self.viewer)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        leniency.withdraw(self.viewer)
        return Response(status=204)


class Evaluation(AnalysisView):
    @from_a_ranking(shapes.Evaluation)
    def get(self, request: Request, slug: str) -> Response:
        """Report how well each method matches the decisions made, and where they part."""
        lookup = self.look_up()
        decisions = dict(policy.ranked_documents(self.viewer).values_list("identifier", "decision"))
        return Response(
            evaluation.compare(lookup.ranking, decisions).to_dict() | {"stale": lookup.stale}
        )


class EffectOfExclusion(RankingView):
    @from_a_ranking(shapes.Effect)
    def get(self, request: Request, slug: str, review: UUID) -> Response:
        """Report what would change if this review were left out."""
        found = get_object_or_404(policy.managed_reviews(self.viewer).submitted(), pk=review)
        effect = runs.effect_of_leaving_out(self.viewer, found, request.query_params, self.wait)
        if effect is None:
            raise NotReady
        return Response(effect.to_dict())


class Movement(AnalysisView):
    @from_a_ranking(shapes.Movement)
    def get(self, request: Request, slug: str) -> Response:
        """List the ranks that have moved since reviews first went to authors, for a response."""
        since, shifts = runs.movement(self.viewer, self.spec(), self.wait)
        if shifts is None:
            raise NotReady
        return Response({"since": since, "documents": [shift._asdict() for shift in shifts]})
