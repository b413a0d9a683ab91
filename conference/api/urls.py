from django.urls import include, path

from conference.api import (
    assignments,
    conferences,
    documents,
    imports,
    log,
    members,
    reviews,
    tokens,
)

inside = [
    path("", conferences.ConferenceDetail.as_view(), name="api-conference"),
    path("assignments/", assignments.AssignmentList.as_view(), name="api-assignments"),
    path(
        "assignments/<uuid:review>/", assignments.AssignmentDetail.as_view(), name="api-assignment"
    ),
    path("conflicts/", assignments.ConflictList.as_view(), name="api-conflicts"),
    path("conflicts/<uuid:conflict>/", assignments.ConflictDetail.as_view(), name="api-conflict"),
    path("documents/", documents.DocumentList.as_view(), name="api-documents"),
    path("documents/<paper:document>/review/", reviews.OwnReview.as_view(), name="api-review"),
    path("documents/<paper:document>/", documents.DocumentDetail.as_view(), name="api-document"),
    path("imports/", imports.ImportList.as_view(), name="api-imports"),
    path("imports/<uuid:upload>/", imports.ImportDetail.as_view(), name="api-import"),
    path(
        "imports/<uuid:upload>/confirm/",
        imports.ImportConfirmation.as_view(),
        name="api-import-confirm",
    ),
    path("imports/<uuid:upload>/undo/", imports.ImportUndo.as_view(), name="api-import-undo"),
    path("log/", log.Log.as_view(), name="api-log"),
    path("members/", members.MemberList.as_view(), name="api-members"),
    path("members/<uuid:member>/", members.MemberDetail.as_view(), name="api-member"),
    path("members/<uuid:member>/invitation/", members.Invitation.as_view(), name="api-invitation"),
    path("referees/", members.RefereeList.as_view(), name="api-referees"),
    path("reviews/", reviews.ReviewList.as_view(), name="api-reviews"),
    path("reviews/<uuid:review>/exclusion/", reviews.Exclusion.as_view(), name="api-exclusion"),
]

urlpatterns = [
    path("conferences/", conferences.ConferenceList.as_view(), name="api-conferences"),
    path("conferences/<slug:slug>/", include(inside)),
    path("tokens/", tokens.TokenList.as_view(), name="api-tokens"),
    path("tokens/<uuid:token>/", tokens.TokenDetail.as_view(), name="api-token"),
]
