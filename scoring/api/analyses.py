"""What a chair can learn from a ranking: the plan, explanations, and what-ifs."""

from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from fairchair.core import evaluation, explanation, planning
from fairchair.core.lists import sizes_of
from scoring.api import shapes
from scoring.api.base import NotReady, RankingView, from_a_ranking
from scoring.services import runs


class ChairsRankingView(RankingView):
    def answer(self) -> runs.Answer:
        policy.require_chair(self.viewer)
        return super().answer()


class Plan(ChairsRankingView):
    @from_a_ranking(
        shapes.Plan,
        OpenApiParameter("budget", int, required=True, description="Extra reviews to spend."),
        OpenApiParameter("max_reviews", int, description="The most for one document. Default 6."),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Where extra reviews would prevent the most wrong decisions."""
        answer, asked = self.answer(), request.query_params
        most = asked.get("max_reviews") or planning.DEFAULT_MAX_REVIEWS
        plan = planning.plan_for(answer.ranking, asked.get("budget", ""), most)
        return Response(plan.to_dict() | {"stale": answer.stale})


class Desk(ChairsRankingView):
    @from_a_ranking(shapes.Desk)
    def get(self, request: Request, slug: str) -> Response:
        """The size of each band and of each ready-made list."""
        answer = self.answer()
        return Response(
            {
                "accept": answer.ranking.options.accept,
                "expected_wrong_accepts": answer.ranking.expected_wrong_accepts,
                "lists": sizes_of(answer.ranking),
                "stale": answer.stale,
            }
        )


class Explanation(ChairsRankingView):
    @from_a_ranking(shapes.Explanation)
    def get(self, request: Request, slug: str, document: str) -> Response:
        """How a document's mean becomes its calibrated score. 404 until it has a review."""
        name, answer = self.document.identifier, self.answer()
        position = answer.ranking.board.index_of.get(name)
        found = None if position is None else explanation.explain(answer.ranking, [position])[0]
        if found is None:
            raise Http404
        return Response(found.to_dict() | {"stale": answer.stale})


class Evaluation(ChairsRankingView):
    @from_a_ranking(shapes.Evaluation)
    def get(self, request: Request, slug: str) -> Response:
        """How well each method matches the decisions made, and where they part."""
        answer = self.answer()
        decisions = dict(policy.ranked_documents(self.viewer).values_list("identifier", "decision"))
        return Response(
            evaluation.compare(answer.ranking, decisions).to_dict() | {"stale": answer.stale}
        )


class EffectOfExclusion(RankingView):
    @from_a_ranking(shapes.Effect)
    def get(self, request: Request, slug: str, review: UUID) -> Response:
        """What would change if this review were left out."""
        found = get_object_or_404(policy.visible_reviews(self.viewer), pk=review)
        effect = runs.effect_of_leaving_out(self.viewer, found, request.query_params, self.wait)
        if effect is None:
            raise NotReady
        return Response(effect.to_dict())
