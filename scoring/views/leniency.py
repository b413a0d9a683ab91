from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from conference.models import Member
from conference.policy import Right
from conference.views.base import back, member_required, refusal_as_message, right_required, show
from scoring import policy
from scoring.services import leniency


@require_safe
@member_required
def own(request: HttpRequest, viewer: Member) -> HttpResponse:
    return show(request, viewer, "scoring/own_leniency.html", own=policy.own_leniency(viewer))


@require_POST
@right_required(Right.PUBLISH_LENIENCY)
def publish(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        if "withdraw" in request.POST:
            leniency.withdraw(viewer)
        else:
            leniency.publish(viewer)
            messages.success(
                request, "Each referee can now see their own leniency, as it is today."
            )
    return back(request, viewer)
