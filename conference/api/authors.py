"""The routes of the public and of authors, who need not be members."""

from typing import Any
from uuid import UUID

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import PDF, View
from conference.api.submission_shapes import (
    AuthorsAnswerSerializer,
    CallSerializer,
    ConfirmationSerializer,
    FinalSerializer,
    ListedPaperSerializer,
    NamedMemberSerializer,
    ResponseSerializer,
    RevisionSerializer,
    SavingSerializer,
    SubmissionSerializer,
)
from conference.downloads import pdfs
from conference.models import Conference, Submission
from conference.reads import authoring, programme
from conference.reads.paging import pageable
from conference.services import coauthors, discussion, responses, submissions


class Call(View):
    serializer_class = CallSerializer
    permission_classes = [AllowAny]

    def get(self, request: Request, slug: str) -> Response:
        """Return the call for papers. If it is public, this needs no token."""
        known = policy.known_conferences(self.user if request.auth else None)
        return self.one(get_object_or_404(known, slug=slug))


class Programme(View):
    serializer_class = ListedPaperSerializer
    permission_classes = [AllowAny]

    @extend_schema(responses=ListedPaperSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the accepted papers, if the chairs have made that list public. It needs no token."""
        conference = get_object_or_404(policy.with_a_public_list(), slug=slug)
        page = self.paginate_queryset(pageable(programme.submissions(conference))) or []
        entries = [each.to_dict() for each in programme.entries(conference, page)]
        response = self.get_paginated_response(entries)
        response["Access-Control-Allow-Origin"] = "*"  # for the event's own web site
        return response


class AuthorView(View):
    serializer_class: Any = SubmissionSerializer

    @cached_property
    def conference(self) -> Conference:
        return get_object_or_404(policy.known_conferences(self.user), slug=self.kwargs["slug"])

    @cached_property
    def submission(self) -> Submission:
        return authoring.own(self.user, self.conference, self.kwargs["document"])


class Committee(AuthorView):
    serializer_class = NamedMemberSerializer

    @extend_schema(responses=NamedMemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the committee's members, for declaring conflicts."""
        return self.page_of(
            policy.named_committee(self.user, self.conference).order_by("name", "pk")
        )


class SubmissionList(AuthorView):
    @extend_schema(operation_id="submissions_list", responses=SubmissionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the caller's own submissions and drafts."""
        return self.page_of(policy.own_submissions(self.user).filter(conference=self.conference))

    @extend_schema(request=SavingSerializer, responses={201: SubmissionSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Submit a paper, or save a `draft`. Send it as multipart to include the `file`."""
        conference = self.conference
        return self.one(
            submissions.save(self.user, conference, **self.given(SavingSerializer)), 201
        )


class SubmissionDetail(AuthorView):
    def get(self, request: Request, slug: str, document: str) -> Response:
        """Return a submission, with its decision and reviews once they are released."""
        return self.one(self.submission)

    @extend_schema(request=SavingSerializer)
    def patch(self, request: Request, slug: str, document: str) -> Response:
        """Save a new version. A draft stays one until `draft` is false."""
        found, given = self.submission, self.given(SavingSerializer, partial=True)
        given.setdefault("draft", found.document is None)
        return self.one(submissions.save(self.user, self.conference, found, **given))

    def delete(self, request: Request, slug: str, document: str) -> Response:
        """Withdraw a paper, or delete a draft."""
        submissions.withdraw(self.user, self.submission)
        return Response(status=204)


class Final(AuthorView):
    @extend_schema(request=FinalSerializer)
    def put(self, request: Request, slug: str, document: str) -> Response:
        """Hand in an accepted paper's final version."""
        found = self.submission
        return self.one(submissions.save_final(self.user, found, **self.given(FinalSerializer)))


class Revision(AuthorView):
    @extend_schema(request=RevisionSerializer)
    def put(self, request: Request, slug: str, document: str) -> Response:
        """Hand in the revision that a decision asks for. `summary` has the required changes."""
        found, given = self.submission, self.given(RevisionSerializer)
        return self.one(submissions.save_revision(self.user, found, **given))


class Answer(AuthorView):
    @extend_schema(request=AuthorsAnswerSerializer, responses={201: SubmissionSerializer})
    def post(self, request: Request, slug: str, document: str) -> Response:
        """Answer one of a submission's `comments`."""
        found, given = self.submission, self.given(AuthorsAnswerSerializer)
        asked = get_object_or_404(policy.comments_for_authors(found), pk=given["reply_to"])
        discussion.answer(self.user, found, asked, given["text"])
        return self.one(found, 201)


class Confirmation(AuthorView):
    @extend_schema(request=ConfirmationSerializer)
    def put(self, request: Request, slug: str, document: str) -> Response:
        """Confirm or decline an accepted paper's place, if the conference asks for that."""
        found, given = self.submission, self.given(ConfirmationSerializer)
        answer = {"is_coming": given["confirmed"], "seen": given["decision"]}
        return self.one(submissions.confirm(self.user, found, **answer))


class Respond(AuthorView):
    @extend_schema(request=ResponseSerializer)
    def put(self, request: Request, slug: str, document: str) -> Response:
        """Answer the released reviews."""
        found = self.submission
        return self.one(responses.respond(self.user, found, **self.given(ResponseSerializer)))


class CoauthorLinks(AuthorView):
    def delete(self, request: Request, slug: str, document: str) -> Response:
        """End every unused link to a paper. Its authors can, and so can its chairs."""
        coauthors.revoke(self.user, authoring.own_or_managed(self.user, self.conference, document))
        return Response(status=204)


class File(AuthorView):
    @extend_schema(responses=PDF)
    def get(self, request: Request, slug: str, file_id: UUID) -> FileResponse:
        """Download any version's file, as its author or chair, or one in a field that you read."""
        return pdfs.by_key(self.user, self.conference, file_id)
