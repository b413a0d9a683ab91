from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, DecisionKey, Strict
from conference.models import Document
from conference.policy import Right
from conference.reads import places
from conference.reads.search import Search
from fairchair.core.options import LARGEST_SEED
from scoring.api.base import OPTIONS
from scoring.models import Run
from scoring.reads import cuts, history, specs
from scoring.services import decisions, runs, undoing, wishes

PATIENCE_SECONDS = 10  # for a ranking to record the decision against
_KEY = "Such as accept, or another key from `decision-kinds/`. Null takes it back."


class DecisionSerializer(Strict):
    decision = serializers.CharField(allow_null=True, allow_blank=True, help_text=_KEY)
    reason = serializers.CharField(default="", allow_blank=True)

    def validate_decision(self, decision: str | None) -> str:
        return decision or ""


class WishSerializer(DecisionSerializer):
    decision = serializers.CharField(required=False, allow_null=True, help_text=_KEY)
    documents = serializers.ListField(child=serializers.CharField(), required=False)
    q = serializers.CharField(required=False, help_text="A search, in place of `documents`.")
    top = serializers.IntegerField(
        required=False, min_value=0, max_value=10**9, help_text="Accept this many from the top."
    )
    fill = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=10**9),
        required=False,
        allow_empty=False,
        help_text="So many places of each decision, by its key, from the top.",
    )
    recommended = serializers.BooleanField(
        required=False,
        help_text="For `decision`: what each one's meta-review recommends.",
    )
    reject_rest = serializers.BooleanField(default=False)
    spares_tracks = serializers.BooleanField(
        default=False,
        help_text="With `top` or `fill`: leave out the tracks with their own number to accept.",
    )
    tie = serializers.ChoiceField(list(wishes.TIE_BREAKS), required=False)
    tie_winners = serializers.ListField(child=serializers.CharField(), required=False)
    tie_choices = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="With `fill` and a `tie` by hand: a decision's key for each tied document.",
    )
    seed = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_SEED)
    run = serializers.UUIDField(required=False, help_text="The one you saw. Default: the latest.")
    dry_run = serializers.BooleanField(default=False)
    seen = serializers.CharField(default="", help_text="A dry run's, to decide only just that.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        ways = [{"top"}, {"fill"}]
        ways += (
            {what, which} for what in ("decision", "recommended") for which in ("documents", "q")
        )
        if not attrs.get("recommended"):
            attrs.pop("recommended", None)
        if attrs.keys() & set().union(*ways) not in ways:
            raise serializers.ValidationError(
                "Give top, or fill, or decision and documents or q. Or recommended."
            )
        return attrs


class PastDecisionSerializer(serializers.Serializer[Any]):
    document = serializers.CharField()
    before = DecisionKey()
    after = DecisionKey()
    rank = serializers.IntegerField(allow_null=True)
    is_override = serializers.BooleanField(allow_null=True)
    reason = serializers.CharField(required=False)
    undone = serializers.BooleanField(required=False)
    replaced = serializers.BooleanField(required=False, help_text="By a later action.")


@extend_schema_serializer(component_name="Round")  # its released name
class BatchSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    at = serializers.DateTimeField()
    actor = serializers.CharField()
    run = serializers.UUIDField(allow_null=True)
    top = serializers.IntegerField(allow_null=True)
    draw = serializers.DictField(allow_null=True)
    decisions = PastDecisionSerializer(many=True)


class DecisionPreviewSerializer(serializers.Serializer[Any]):
    run = serializers.UUIDField(allow_null=True)
    decisions = PastDecisionSerializer(many=True)
    unchanged = serializers.IntegerField()
    tied = serializers.ListField(child=serializers.CharField())
    places = serializers.IntegerField(help_text="How many of the tied documents fit.")
    unrecommended = serializers.ListField(child=serializers.CharField())
    seen = serializers.CharField()


class DecidingView(ConferenceView):
    def latest_run(self, document: Document | None = None) -> Run | None:
        asked = self.request.query_params
        spec = (
            specs.placing(self.viewer, document, asked)
            if document
            else specs.asked_by(self.viewer, asked)
        )
        run = runs.look_up(spec, PATIENCE_SECONDS).run if spec else None
        return None if run and run.error else run


class OneDecision(DecidingView):
    serializer_class = DecisionSerializer

    def put(self, request: Request, slug: str, document: str) -> Response:
        """Decide one document. A decision against the cut is recorded as an override."""
        name = self.document.identifier
        policy.require(self.viewer, Right.DECIDE)
        given = self.given()
        wish = wishes.Wish(documents=[name], **given)
        decisions.decide(self.viewer, self.latest_run(self.document), wish, need_reason=False)
        return Response(given | {"document": name, "decision": given["decision"] or None})


class BatchList(DecidingView):
    serializer_class = BatchSerializer

    @extend_schema(responses=BatchSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the batches of decisions, one for each action that made some, the latest first."""
        page = self.paginate_queryset(history.batches(self.viewer)) or []
        past = history.described(self.viewer, page)
        return self.get_paginated_response(BatchSerializer(past, many=True).data)

    @extend_schema(
        parameters=OPTIONS[1:],
        request=WishSerializer,
        responses={200: DecisionPreviewSerializer, 201: BatchSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Accept the top places, or decide a selection. 200 means that nothing was changed."""
        policy.require(self.viewer, Right.DECIDE_IN_BULK)
        given = self.given(WishSerializer)
        if "q" in given:
            given["documents"] = Search(self.viewer, given.pop("q")).names()
        run = runs.open_run(self.viewer, given.pop("run")) if "run" in given else self.latest_run()
        dry_run, seen, wish = given.pop("dry_run"), given.pop("seen"), wishes.Wish(**given)
        if not dry_run and (made := decisions.decide(self.viewer, run, wish, seen=seen)):
            return self.one(history.described(self.viewer, [made])[0], 201)
        preview = wishes.preview_of(self.viewer, run, wish)
        changes = [
            change._asdict() | {"before": change.document.decision} for change in preview.changes
        ]
        shown = {
            name: getattr(preview, name)
            for name in ("unchanged", "tied", "places", "unrecommended", "seen")
        }
        shown |= {"run": run and run.pk, "decisions": changes}
        return Response(DecisionPreviewSerializer(shown).data)


class UndoneDecisionsSerializer(serializers.Serializer[Any]):
    undone = serializers.IntegerField()
    replaced = serializers.IntegerField(help_text="Decided again since, and so left alone.")


class BatchUndo(ConferenceView):
    @extend_schema(request=None, responses=UndoneDecisionsSerializer)
    def post(self, request: Request, slug: str, round_id: UUID) -> Response:
        made = get_object_or_404(history.batches(self.viewer), pk=round_id)
        undone, replaced = undoing.undo(self.viewer, made)
        return Response({"undone": undone, "replaced": replaced})


class PlacesOfAKindSerializer(serializers.Serializer[Any]):
    decision = serializers.CharField(source="kind.key")
    places = serializers.IntegerField(allow_null=True)
    taken = serializers.IntegerField()
    confirmed = serializers.IntegerField()
    free = serializers.IntegerField(help_text="A document in conflict with the caller may hold it.")


class PlacesSerializer(serializers.Serializer[Any]):
    decisions = PlacesOfAKindSerializer(many=True)
    waiting = serializers.ListField(child=serializers.CharField(), help_text="The best first.")


class Places(DecidingView):
    serializer_class = PlacesSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Count each decision's places, and list the waiting list in the order of the ranking."""
        lines = places.lines(self.viewer)
        names = list(places.on_the_waiting_list(self.viewer).values_list("identifier", flat=True))
        if names and (run := self.latest_run()):
            ranking = runs.ranking_of(run)
            ranked = [ranking.board.documents[at] for at in cuts.waiting(self.viewer, ranking)]
            names = list(dict.fromkeys([*ranked, *names]))
        return self.one({"decisions": lines, "waiting": names})
