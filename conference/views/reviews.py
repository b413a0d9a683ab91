from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from conference import policy
from conference.forms.reviews import ReviewForm
from conference.models import Member, Review
from conference.services import reviews
from conference.views.base import (
    back,
    chair_required,
    document_or_404,
    member_required,
    posted,
    refusal_in,
    show,
)

ACTIONS = {
    "submit": (reviews.submit, "Your review of paper {} is submitted. Thank you."),
    "draft": (reviews.save_draft, "Your draft for paper {} is saved. Only you can see it."),
    "abstain": (reviews.abstain, "You have abstained on paper {}."),
}


@member_required
def my_reviews(request: HttpRequest, viewer: Member) -> HttpResponse:
    own = list(policy.own_reviews(viewer).select_related("document").order_by("document__sort_key"))
    due = [r for r in own if r.state == Review.State.ASSIGNED and not r.document.withdrawn]
    done = [review for review in own if review.state != Review.State.ASSIGNED]
    return show(request, viewer, "conference/my_reviews.html", due=due, done=done)


@member_required
def review_form(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    paper = document_or_404(viewer, document)
    review = get_object_or_404(policy.own_reviews(viewer), document=paper)
    form, newer = ReviewForm(posted(request), viewer.conference, review), None
    if form.is_valid():
        save, done = ACTIONS.get(request.POST.get("action", ""), ACTIONS["submit"])
        try:
            with refusal_in(form):
                save(viewer, review, form.cleaned_data, version=form.cleaned_data["version"])
                messages.success(request, done.format(paper))
                return redirect("my-reviews", viewer.conference.slug)
        except reviews.StaleVersionError as stale:
            # Both versions are now on the page, so saving again is a choice and not an accident.
            newer, data = stale.current.latest_answers, request.POST.copy()
            data["version"] = str(stale.current.version)
            form = ReviewForm(data, viewer.conference, review)
    context = {"paper": paper, "review": review, "form": form, "newer": newer}
    return show(request, viewer, "conference/review_form.html", **context)


@require_POST
@chair_required
def count_again(request: HttpRequest, viewer: Member, review: UUID) -> HttpResponse:
    reviews.count_again(viewer, get_object_or_404(policy.visible_reviews(viewer), pk=review))
    messages.success(request, "The review counts again.")
    return back(request, viewer)
