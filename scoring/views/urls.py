from django.urls import include, path

from scoring.views import analyses, decisions, desk, leniency, papers, places, proposals, rankings

inside = [
    path("charts/<slug:name>.svg", rankings.chart, name="chart"),
    path("compare/", analyses.compare, name="compare"),
    path("compare/decisions/", analyses.against_decisions, name="evaluation"),
    path("compare/response/", analyses.movement, name="movement"),
    path("decide/", decisions.decide, name="decide"),
    path("decide/selection/", decisions.decide_selection, name="decide-selection"),
    path("decisions/", decisions.past, name="decisions"),
    path("decisions/<uuid:batch>/undo/", decisions.undo, name="undo-decisions"),
    path("desk/", desk.desk, name="desk"),
    path("leniency/", leniency.own, name="own-leniency"),
    path("leniency/publish/", leniency.publish, name="publish-leniency"),
    path("meeting/", desk.meeting, name="meeting"),
    path("papers/<paper:document>/", papers.paper, name="paper"),
    path("places/", places.overview, name="places"),
    path("plan/", analyses.plan, name="plan"),
    path("previews/referees/<uuid:member>/", papers.as_referee, name="preview-as-referee"),
    path("proposals/", proposals.overview, name="proposals"),
    path("proposals/<uuid:proposal>/", proposals.preview, name="proposal"),
    path("proposals/<uuid:proposal>/act/", proposals.act, name="act-on-proposal"),
    path("proposals/<uuid:proposal>/download/", proposals.download, name="download-proposal"),
    path("ranking/", rankings.ranking, name="ranking"),
    path("ranking/options/", rankings.save_options, name="save-options"),
    path("ranking/refresh/", rankings.refresh, name="refresh-ranking"),
    path("ranking.<slug:form>", rankings.export, name="export"),
    path("referees/", analyses.referees, name="referees"),
    path("report/", rankings.report, name="report"),
    path("report/<uuid:run>/", rankings.kept_report, name="kept-report"),
    path("reviews/<uuid:review>/leave-out/", papers.leave_out, name="leave-out"),
]

urlpatterns = [
    path("c/<slug:slug>/", include(inside)),
    path("methods/", rankings.methods, name="methods"),
]
