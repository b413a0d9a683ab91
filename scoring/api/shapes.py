"""The library's JSON, described for the OpenAPI schema. These serializers serialize nothing."""

from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
    UUIDField,
)

from fairchair.core.options import METHODS
from fairchair.core.ranking import BANDS
from fairchair.core.triage import MARKS

Shape = Serializer[Any]


class Notice(Shape):
    code = CharField()
    message = CharField()


class Opinion(Shape):
    belief = FloatField()
    disbelief = FloatField()
    ignorance = FloatField()
    quality = FloatField(allow_null=True)
    expertise = FloatField(allow_null=True)


class RankedDocument(Shape):
    document = CharField()
    rank = IntegerField(allow_null=True)
    score = FloatField(allow_null=True)
    reviews = IntegerField()
    mean = FloatField(allow_null=True)
    opinion = Opinion()
    differential = FloatField(allow_null=True)
    accept_chance = FloatField(allow_null=True)
    rank_interval = ListField(child=IntegerField(), allow_null=True)
    flags = ListField(child=CharField())
    band = ChoiceField(BANDS, allow_null=True)
    ranks = DictField(child=IntegerField(allow_null=True), help_text="By each method.")


class RankedReferee(Shape):
    referee = CharField()
    reviews = IntegerField()
    leniency = FloatField(allow_null=True)
    leniency_rank = IntegerField(allow_null=True)
    offset = FloatField(help_text="In points of the scale. Positive is kind.")
    offset_interval = ListField(child=FloatField())
    tendency = ChoiceField(["harsh", "kind"], allow_null=True)


class Run(Shape):
    id = UUIDField()
    created_at = DateTimeField()
    version = CharField()


class Ranking(Shape):
    method = ChoiceField(METHODS)
    options = DictField()
    documents = RankedDocument(many=True)
    referees = RankedReferee(many=True)
    warnings = Notice(many=True)
    count = IntegerField()
    stale = BooleanField(help_text="Whether newer scores are still being ranked.")
    hidden = IntegerField(help_text="How many documents a conflict left out.")
    run = Run()


class PlannedDocument(Shape):
    document = CharField()
    extra_reviews = IntegerField()
    reason = CharField()
    rank = IntegerField(allow_null=True)
    reviews = IntegerField()
    accept_chance = FloatField(allow_null=True)
    wrong_accepts_saved = FloatField()


class Prospect(Shape):
    reviews = IntegerField()
    wrong_accepts = FloatField()


class Plan(Shape):
    budget = IntegerField()
    spent = IntegerField()
    max_reviews = IntegerField()
    accept = IntegerField()
    wrong_accepts_now = FloatField()
    wrong_accepts_saved = FloatField()
    promised = IntegerField(help_text="Reviews that are awaited. The plan goes beyond them.")
    saved_by_promised = FloatField()
    outlook = Prospect(many=True, help_text="The wrong accepts expected with more reviews in all.")
    documents = PlannedDocument(many=True)
    warnings = Notice(many=True)
    stale = BooleanField()


class TriagedDocument(Shape):
    document = CharField()
    accept_chance = FloatField()
    rank = IntegerField()
    reviews = IntegerField()
    marks = ListField(child=ChoiceField(MARKS))


class Triage(Shape):
    risk = FloatField()
    accept = IntegerField()
    expected_lost = FloatField(help_text="How many of these are expected to deserve a place.")
    lost_before = FloatField(help_text="The same of those rejected already. It uses up the risk.")
    documents = TriagedDocument(many=True)
    warnings = Notice(many=True)
    stale = BooleanField()


class Step(Shape):
    cause = ChoiceField(["leniency", "weighting", "review_count", "scale_end"])
    referee = CharField(allow_null=True)
    change = FloatField()


class Explanation(Shape):
    document = CharField()
    mean = FloatField()
    steps = Step(many=True)
    calibrated = FloatField()
    hangs_on = ListField(child=CharField())
    text = CharField()
    stale = BooleanField()


class Agreement(Shape):
    method = ChoiceField(METHODS)
    agreement = FloatField()
    missed = FloatField()
    auc = FloatField()
    tied_at_cut = IntegerField()


class Departure(Shape):
    document = CharField()
    decision = CharField()
    rank = IntegerField()
    mean = FloatField()
    against = ListField(child=CharField())


class Evaluation(Shape):
    method = ChoiceField(METHODS)
    decided = IntegerField()
    accepted = IntegerField()
    methods = Agreement(many=True)
    departures = Departure(many=True)
    warnings = Notice(many=True)
    stale = BooleanField()


class Effect(Shape):
    document = CharField()
    before = DictField()
    after = DictField()
    moved = IntegerField()
    crossing = ListField(child=DictField())


class Shift(Shape):
    document = CharField()
    rank_before = IntegerField(allow_null=True)
    rank_after = IntegerField(allow_null=True)
    scores_before = ListField(child=FloatField())
    scores_after = ListField(child=FloatField())
    side_before = CharField(help_text="Of the cut: above, tied or below.")
    side_after = CharField()


class Movement(Shape):
    since = DateTimeField(allow_null=True)
    documents = Shift(many=True)


class Desk(Shape):
    accept = IntegerField(allow_null=True)
    expected_wrong_accepts = FloatField(allow_null=True)
    lists = DictField(child=IntegerField(), help_text="The size of each list of `ranking/?list=`.")
    misplaced = DictField(
        child=ListField(child=FloatField()),
        help_text="How many are expected on the wrong side of the cut: by the model, and at worst.",
    )
    stale = BooleanField()
