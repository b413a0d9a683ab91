from django.urls import include, path

from conference.views import (
    access,
    assignments,
    committee,
    conferences,
    documents,
    reviews,
    tokens,
    uploads,
)

inside = [
    path("", conferences.entrance, name="conference"),
    path("assignments/", assignments.assign, name="assign"),
    path("assignments/<uuid:review>/remove/", assignments.unassign, name="unassign"),
    path("committee/", committee.committee, name="committee"),
    path("committee/<uuid:member>/", committee.member_page, name="member"),
    path("committee/<uuid:member>/invite/", committee.invite, name="invite"),
    path("committee/<uuid:member>/remove/", committee.remove, name="remove-member"),
    path("conflicts/", assignments.declare_conflict, name="declare-conflict"),
    path("conflicts/<uuid:conflict>/lift/", assignments.lift_conflict, name="lift-conflict"),
    path("log/", conferences.log, name="log"),
    path("new-paper/", documents.add, name="add-paper"),
    path("papers/", documents.paper_list, name="papers"),
    path("papers/<paper:document>/delete/", documents.remove, name="delete-paper"),
    path("papers/<paper:document>/edit/", documents.edit, name="edit-paper"),
    path("papers/<paper:document>/review/", reviews.review_form, name="review"),
    path("reviews/", reviews.my_reviews, name="my-reviews"),
    path("reviews/<uuid:review>/count/", reviews.count_again, name="count-again"),
    path("settings/", conferences.settings, name="settings"),
    path("uploads/", uploads.upload_list, name="uploads"),
    path("uploads/<uuid:upload>/", uploads.preview, name="upload"),
    path("uploads/<uuid:upload>/confirm/", uploads.confirm, name="confirm-upload"),
    path("uploads/<uuid:upload>/details.csv", uploads.details, name="upload-details"),
    path("uploads/<uuid:upload>/discard/", uploads.discard, name="discard-upload"),
    path("uploads/<uuid:upload>/undo/", uploads.undo, name="undo-upload"),
]

urlpatterns = [
    path("", conferences.home, name="home"),
    path("c/<slug:slug>/", include(inside)),
    path("enter/<str:secret>/", access.enter, name="enter"),
    path("new/", conferences.create, name="new-conference"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<uuid:token>/revoke/", tokens.revoke, name="revoke-token"),
]
