from django.urls import include, path

from scoring.api import analyses, areas, decisions, meetings, next_review, proposals, rankings

inside = [
    path("area/", areas.Area.as_view(), name="api-area"),
    path("area-chairs/", areas.AreaChairs.as_view(), name="api-area-chairs"),
    path("charts/<slug:name>.svg", rankings.Chart.as_view(), name="api-chart"),
    path("decisions/", decisions.BatchList.as_view(), name="api-decisions"),
    # A batch goes by round_id in the released schema.
    path("decisions/<uuid:round_id>/undo/", decisions.BatchUndo.as_view(), name="api-undo"),
    path("desk/", analyses.Desk.as_view(), name="api-desk"),
    path(
        "documents/<paper:document>/decision/", decisions.OneDecision.as_view(), name="api-decision"
    ),
    path(
        "documents/<paper:document>/explanation/",
        analyses.Explanation.as_view(),
        name="api-explanation",
    ),
    path("documents/<paper:document>/place/", analyses.Place.as_view(), name="api-place"),
    path("leniency/", analyses.Leniency.as_view(), name="api-leniency"),
    path("evaluation/", analyses.Evaluation.as_view(), name="api-evaluation"),
    path("meeting/", meetings.LiveMeeting.as_view(), name="api-meeting"),
    path("meeting/vote/", meetings.OwnVote.as_view(), name="api-vote"),
    path("movement/", analyses.Movement.as_view(), name="api-movement"),
    path("next-review/", next_review.NextReview.as_view(), name="api-next-review"),
    path("places/", decisions.Places.as_view(), name="api-places"),
    path("plan/", analyses.Plan.as_view(), name="api-plan"),
    path("proposals/", proposals.ProposalList.as_view(), name="api-proposals"),
    path("proposals/<uuid:proposal>/", proposals.ProposalDetail.as_view(), name="api-proposal"),
    path(
        "proposals/<uuid:proposal>/download/",
        proposals.Download.as_view(),
        name="api-proposal-download",
    ),
    path("proposals/<uuid:proposal>/pairs/", proposals.Pairs.as_view(), name="api-proposed-pairs"),
    path("ranking/", rankings.Ranking.as_view(), name="api-ranking"),
    path("reviews/<uuid:review>/effect/", analyses.EffectOfExclusion.as_view(), name="api-effect"),
    path("runs/<uuid:run>/", rankings.KeptRun.as_view(), name="api-run"),
    path("triage/", analyses.Triage.as_view(), name="api-triage"),
]

urlpatterns = [
    path("conferences/<slug:slug>/", include(inside)),
]
