from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from conference.models import Member
from conference.views.base import member_required, refusal_as_message
from scoring.services import next_review


@require_POST
@member_required
def take(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        paper = next_review.take(viewer).document
        messages.success(request, f"Paper {paper} is yours. If it does not suit you, hand it back.")
        return redirect("review", viewer.conference.slug, paper.identifier)
    return redirect("my-reviews", viewer.conference.slug)
