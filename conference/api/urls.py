from django.urls import include, path

from conference.api import (
    account,
    assignments,
    authors,
    bids,
    conferences,
    decision_kinds,
    discussion,
    documents,
    edits,
    form,
    imports,
    integrity,
    invitations,
    lists,
    log,
    mail,
    members,
    merging,
    operations,
    progress,
    publications,
    refereeing,
    reviews,
    roles,
    rounds,
    submissions,
    tags,
    tokens,
    tracks,
)

inside = [
    # First, as routes are tried in turn and a crowd of referees asks for this one.
    path("documents/<paper:document>/review/", reviews.OwnReview.as_view(), name="api-review"),
    path("", conferences.ConferenceDetail.as_view(), name="api-conference"),
    path("accepted/", submissions.Accepted.as_view(), name="api-accepted"),
    path("assignments/", assignments.AssignmentList.as_view(), name="api-assignments"),
    path(
        "assignments/<uuid:review>/", assignments.AssignmentDetail.as_view(), name="api-assignment"
    ),
    path(
        "assignments/download/", assignments.WholeAssignment.as_view(), name="api-whole-assignment"
    ),
    path("affinity/", publications.Affinity.as_view(), name="api-affinity"),
    path("approvals/<paper:document>/", roles.RevisionApproval.as_view(), name="api-approve"),
    path("candidates/<paper:document>/", roles.Candidates.as_view(), name="api-candidates"),
    path("hints/", integrity.Hints.as_view(), name="api-hints"),
    path("publications/", publications.PublicationList.as_view(), name="api-publications"),
    path(
        "publications/<uuid:publication>/",
        publications.PublicationDetail.as_view(),
        name="api-publication",
    ),
    path("reminders/", roles.Reminders.as_view(), name="api-reminders"),
    path("roles/", roles.RoleList.as_view(), name="api-roles"),
    path("roles/<uuid:role>/", roles.RoleDetail.as_view(), name="api-role"),
    path("separations/", integrity.Separations.as_view(), name="api-separations"),
    path("bidding/", bids.Bidding.as_view(), name="api-bidding"),
    path("bids/", bids.BidList.as_view(), name="api-bids"),
    path("bids/lacking/", bids.Lacking.as_view(), name="api-lacking-bids"),
    path("documents/<paper:document>/bid/", bids.OwnBid.as_view(), name="api-bid"),
    path("call/", authors.Call.as_view(), name="api-call"),
    path(
        "coauthor-links/<paper:document>/",
        authors.CoauthorLinks.as_view(),
        name="api-coauthor-links",
    ),
    path("comments/<uuid:comment>/", discussion.OneComment.as_view(), name="api-comment"),
    path("committee/", authors.Committee.as_view(), name="api-committee"),
    path("profile/", bids.Profile.as_view(), name="api-profile"),
    path("conflicts/suggested/", bids.Suggestions.as_view(), name="api-suggestions"),
    path("conflicts/", assignments.ConflictList.as_view(), name="api-conflicts"),
    path("conflicts/<uuid:conflict>/", assignments.ConflictDetail.as_view(), name="api-conflict"),
    path(
        "assignments/<uuid:review>/subreviewer/", refereeing.Approval.as_view(), name="api-approval"
    ),
    path(
        "documents/<paper:document>/comments/", discussion.Comments.as_view(), name="api-comments"
    ),
    path("documents/<paper:document>/decline/", refereeing.Decline.as_view(), name="api-decline"),
    path(
        "documents/<paper:document>/meta-review/",
        discussion.MetaReviewDetail.as_view(),
        name="api-meta-review",
    ),
    path(
        "documents/<paper:document>/subreviewer/", refereeing.PassOn.as_view(), name="api-pass-on"
    ),
    path("decision-kinds/", decision_kinds.DecisionKinds.as_view(), name="api-decision-kinds"),
    path(
        "decision-kinds/<slug:key>/",
        decision_kinds.DecisionKindDetail.as_view(),
        name="api-decision-kind",
    ),
    path("documents.zip", documents.DocumentZip.as_view(), name="api-documents-zip"),
    path(
        "documents/<paper:document>/file/",
        documents.DocumentFile.as_view(),
        name="api-document-file",
    ),
    path("documents/", documents.DocumentList.as_view(), name="api-documents"),
    path("documents/<paper:document>/", documents.DocumentDetail.as_view(), name="api-document"),
    path("edits/", edits.EditList.as_view(), name="api-edits"),
    path("edits/<uuid:edit>/undo/", edits.EditUndo.as_view(), name="api-undo-edit"),
    path("extensions/", submissions.Extensions.as_view(), name="api-extensions"),
    path("files/<uuid:file_id>/", authors.File.as_view(), name="api-file"),
    path("form/", form.Form.as_view(), name="api-form"),
    path("form/questions/", form.QuestionList.as_view(), name="api-questions"),
    path("form/questions/<uuid:question>/", form.QuestionDetail.as_view(), name="api-question"),
    path("handlers/", progress.Handlers.as_view(), name="api-handlers"),
    path("imports/", imports.ImportList.as_view(), name="api-imports"),
    path("imports/<uuid:upload>/", imports.ImportDetail.as_view(), name="api-import"),
    path(
        "imports/<uuid:upload>/confirm/",
        imports.ImportConfirmation.as_view(),
        name="api-import-confirm",
    ),
    path("imports/<uuid:upload>/undo/", imports.ImportUndo.as_view(), name="api-import-undo"),
    path("invitations/", invitations.Invitations.as_view(), name="api-invitations"),
    path("lists/", lists.SavedLists.as_view(), name="api-lists"),
    path("lists/<uuid:saved_list>/", lists.SavedListDetail.as_view(), name="api-list"),
    path("log/", log.Log.as_view(), name="api-log"),
    path("mail/", mail.Outbox.as_view(), name="api-mail"),
    path("mail/retry/", mail.RetryAll.as_view(), name="api-retry-all"),
    path("mail/stop/", mail.Stop.as_view(), name="api-stop-mail"),
    path("mail/<uuid:mail_id>/retry/", mail.Retry.as_view(), name="api-retry"),
    path("mail/templates/<slug:kind>/", mail.Template.as_view(), name="api-template"),
    path("members/", members.MemberList.as_view(), name="api-members"),
    path("members/<uuid:member>/", members.MemberDetail.as_view(), name="api-member"),
    path("members/<uuid:member>/invitation/", members.Invitation.as_view(), name="api-invitation"),
    path("members/<uuid:member>/merge/", merging.Merge.as_view(), name="api-merge"),
    path("offline-forms/", refereeing.OfflineForms.as_view(), name="api-offline"),
    path(
        "operations/<uuid:operation>/", operations.OperationDetail.as_view(), name="api-operation"
    ),
    path("overview/", lists.WhatIsNext.as_view(), name="api-overview"),
    path("paper-uploads/", submissions.BulkPapers.as_view(), name="api-paper-uploads"),
    path("programme/", authors.Programme.as_view(), name="api-programme"),
    path("progress/", progress.Progress.as_view(), name="api-progress"),
    path("received/", submissions.Received.as_view(), name="api-received"),
    path("releases/", submissions.Releases.as_view(), name="api-releases"),
    path("referees/", members.RefereeList.as_view(), name="api-referees"),
    path("reviews/", reviews.ReviewList.as_view(), name="api-reviews"),
    path("reviews/<uuid:review>/exclusion/", reviews.Exclusion.as_view(), name="api-exclusion"),
    path("reviews/<uuid:review>/history/", refereeing.History.as_view(), name="api-history"),
    path("reviews/<uuid:review>/reopening/", reviews.Reopening.as_view(), name="api-reopening"),
    path("submission-fields/", form.SubmissionFields.as_view(), name="api-submission-fields"),
    path(
        "submission-fields/<slug:key>/", form.SubmissionField.as_view(), name="api-submission-field"
    ),
    path(
        "confirmations/<paper:document>/", authors.Confirmation.as_view(), name="api-confirmation"
    ),
    path("answers/<paper:document>/", authors.Answer.as_view(), name="api-answer"),
    path("revisions/<paper:document>/", authors.Revision.as_view(), name="api-revision"),
    path("comparisons/<paper:document>/", discussion.Comparison.as_view(), name="api-comparison"),
    path("submissions/", authors.SubmissionList.as_view(), name="api-submissions"),
    path("submissions/<paper:document>/final/", authors.Final.as_view(), name="api-final"),
    path("submissions/<paper:document>/response/", authors.Respond.as_view(), name="api-response"),
    path(
        "submissions/<paper:document>/", authors.SubmissionDetail.as_view(), name="api-submission"
    ),
    path("tags/", tags.TagList.as_view(), name="api-tags"),
    path("tags/new/", tags.NewTag.as_view(), name="api-new-tag"),
    path("tags/<uuid:tag>/", tags.TagDetail.as_view(), name="api-tag"),
    path("rounds/", rounds.RoundList.as_view(), name="api-rounds"),
    path("rounds/<uuid:round_key>/", rounds.RoundDetail.as_view(), name="api-round"),
    path("tracks/", tracks.TrackList.as_view(), name="api-tracks"),
    path("tracks/<uuid:track>/", tracks.TrackDetail.as_view(), name="api-track"),
]

urlpatterns = [
    path("account/", account.Account.as_view(), name="api-account"),
    path("account/data/", account.OwnData.as_view(), name="api-own-data"),
    path("account/deletion/", account.Deletion.as_view(), name="api-deletion"),
    path("conferences/", conferences.ConferenceList.as_view(), name="api-conferences"),
    path("conferences/<slug:slug>/", include(inside)),
    path("invitations/", invitations.OwnInvitations.as_view(), name="api-own-invitations"),
    path(
        "invitations/<uuid:member>/", invitations.OwnInvitation.as_view(), name="api-own-invitation"
    ),
    path("tokens/", tokens.TokenList.as_view(), name="api-tokens"),
    path("tokens/<uuid:token>/", tokens.TokenDetail.as_view(), name="api-token"),
]
