"""Routes for an area chair's own papers, and for the chairs' view of all area chairs."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import SEARCH, DecisionKey
from conference.policy import Right
from conference.reads import areas
from scoring.api.base import OPTIONS, DetailSerializer, RankingView, from_a_ranking
from scoring.reads import specs
from scoring.reads.areas import placed
from scoring.reads.recommendations import Comparison


class AwaitedSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="For `assignments/{id}/`.")
    referee = serializers.CharField(source="referee.identifier")
    is_late = serializers.BooleanField()


class PlacedSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(source="standing.document.identifier")
    title = serializers.CharField(source="standing.document.title")
    rank = serializers.IntegerField(source="row.rank", allow_null=True)
    accept_chance = serializers.FloatField(source="row.accept_chance", allow_null=True)
    awaited = AwaitedSerializer(source="standing.awaited", many=True)
    lacking = serializers.IntegerField(source="standing.lacking", help_text="Referees.")
    comments = serializers.IntegerField(source="standing.comments")
    recommendation = serializers.CharField(source="standing.meta.recommendation", allow_null=True)


class AreaSerializer(serializers.Serializer[Any]):
    stale = serializers.BooleanField()
    documents = PlacedSerializer(many=True)


class Area(RankingView):
    def spec(self) -> specs.RunSpec:
        return specs.of_an_area(self.viewer)

    @extend_schema(
        parameters=[OPTIONS[0], SEARCH], responses={200: AreaSerializer, 202: DetailSerializer}
    )
    def get(self, request: Request, slug: str) -> Response:
        """List the caller's documents as area chair, with what each lacks and its overall place."""
        lookup = self.look_up()
        found = placed(self.viewer, self.search, lookup.ranking)
        return Response(AreaSerializer({"stale": lookup.stale, "documents": found}).data)


class GenerositySerializer(serializers.Serializer[Any]):
    papers = serializers.IntegerField()
    recommended = serializers.IntegerField(help_text="For acceptance.")
    expected = serializers.FloatField()
    excess = serializers.FloatField()
    interval = serializers.ListField(child=serializers.FloatField(), help_text="95%, of `excess`.")
    tendency = serializers.CharField(help_text="generous, strict, or empty.")


class AreaChairSerializer(serializers.Serializer[Any]):
    referee = serializers.CharField(source="member.identifier")
    papers = serializers.IntegerField()
    short = serializers.IntegerField(help_text="Documents that lack referees.")
    late_reviews = serializers.IntegerField()
    unrecommended = serializers.IntegerField()
    is_late = serializers.BooleanField()
    generosity = GenerositySerializer(allow_null=True)


class DifferenceSerializer(serializers.Serializer[Any]):
    document = serializers.CharField()
    recommended = DecisionKey()
    rank = serializers.IntegerField()


class AreaChairsSerializer(serializers.Serializer[Any]):
    stale = serializers.BooleanField()
    area_chairs = AreaChairSerializer(many=True)
    differences = DifferenceSerializer(many=True, help_text="The widest first.")


class AreaChairs(RankingView):
    @from_a_ranking(AreaChairsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Say how far each area chair is, and where recommendations and the ranking differ."""
        policy.require(self.viewer, Right.ANALYSE)
        lookup = self.look_up()
        compared = Comparison(self.viewer, lookup.spec.scope, lookup.ranking)
        generosity, ranks = compared.generosity(), lookup.ranking.columns.rank
        found = {
            "stale": lookup.stale,
            "area_chairs": [
                area._asdict() | {"generosity": generosity.get(area.member.pk)}
                for area in areas.areas(self.viewer)
            ],
            "differences": [
                d._asdict() | {"rank": ranks[d.position]} for d in compared.differences()
            ],
        }
        return Response(AreaChairsSerializer(found).data)
