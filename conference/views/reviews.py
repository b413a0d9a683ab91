"""A referee's own pages."""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from conference import policy
from conference.downloads.responses import forms_download
from conference.forms.reviews import DeclineForm, FilledForms, ReviewForm, SubreviewerForm
from conference.models import Member, PaperRole, Review
from conference.policy import Right
from conference.reads import authoring, queue, reading, revisions
from conference.rules import deadlines, limits
from conference.rules.review_fields import fields_of
from conference.rules.review_terms import ChangedTermsError
from conference.rules.revisions import is_approved, received, to_score_again
from conference.rules.rounds import Quotas
from conference.rules.staleness import StaleVersionError
from conference.services import offline, reviews, subreviews
from conference.services.locks import after_operations
from conference.views.base import (
    back,
    first_error,
    member_required,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    show,
    user_of,
)
from fairchair.core.errors import InputError
from fairchair.core.wording import counted

State, Kind = Review.State, PaperRole.Kind
ACTIONS = {
    "submit": (reviews.submit, "Your review of paper {} is submitted. Thank you."),
    "draft": (reviews.save_draft, "Your draft for paper {} is saved. Only you can see it."),
    "discard": (reviews.discard_draft, "Your changes to paper {} are discarded."),
    "abstain": (reviews.abstain, "You have abstained on paper {}."),
}


@require_safe
@member_required
def my_reviews(request: HttpRequest, viewer: Member) -> HttpResponse:
    own = policy.own_reviews(viewer).select_related(
        "document__track", "document__round", "document__conference", "referee"
    )
    reviews = list(own.order_by("document__sort_key"))
    assigned = [review for review in reviews if review.state == State.ASSIGNED]
    awaited = set(own.due().values_list("pk", flat=True))
    due = [(review, deadlines.of(review)) for review in assigned if review.pk in awaited]
    answered = policy.visible_responses(viewer).filter(
        document__in=[r.document_id for r in reviews]
    )
    to_summarise = (
        policy.own_meta_reviews(viewer).filter(text="").select_related("document__conference")
    )
    held = policy.visible_roles(viewer).filter(member=viewer)
    shepherded = held.filter(kind=Kind.SHEPHERD).values("document")
    summarised = policy.own_meta_reviews(viewer).values("document")
    return show(
        request,
        viewer,
        "conference/my_reviews.html",
        due=sorted(due, key=lambda pair: (pair[1] is None, pair[1])),
        now=timezone.now(),
        may_ask_for_more=viewer.conference.next_review
        and policy.can(viewer, Right.TAKE_A_PAPER)
        and Quotas(viewer.conference).of(viewer),
        done=[review for review in reviews if review.state != State.ASSIGNED],
        to_score_again=to_score_again(own, viewer.conference).order_by("document__sort_key"),
        to_shepherd=received(viewer.conference)
        .exclude(is_approved())
        .filter(Q(pk__in=shepherded) | (Q(pk__in=summarised) & ~Q(roles__kind=Kind.SHEPHERD))),
        roles=held.exclude(kind=Kind.AREA_CHAIR).select_related("document__conference"),
        dropped=[review for review in assigned if review.pk not in awaited],
        begun=policy.unasked_drafts(viewer)
        .select_related("document")
        .order_by("document__sort_key"),
        left=queue.left_for(viewer).count() if due or viewer.conference.open_reviewing else 0,
        answered=set(answered.values_list("document", flat=True)),
        has_files=any(review.document.file_id for review in reviews),
        handled=policy.handled_documents(viewer),
        to_summarise=[meta.document for meta in to_summarise.order_by("document__sort_key")],
    )


@member_required
def review_form(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    review = policy.review_to_write(viewer, document)
    form, is_stale = ReviewForm(posted(request), viewer.conference, review), False
    if form.is_valid():
        save, done = ACTIONS.get(request.POST.get("action", ""), ACTIONS["submit"])
        try:
            version, seen = form.cleaned_data["version"], form.cleaned_data["seen"]
            save(viewer, review, form.answers(), version=version, seen=seen)
        except InputError as error:
            form.refuse(error)
        except StaleVersionError:
            # Both versions are now on the page, so saving again is a choice and not an accident.
            review, is_stale = policy.review_to_write(viewer, document), True
            form = ReviewForm(
                request.POST.dict() | {"version": review.version}, viewer.conference, review
            )
        else:
            messages.success(request, done.format(review.document))
            return redirect("my-reviews", viewer.conference.slug)
    return show(
        request,
        viewer,
        "conference/review_form.html",
        form=form,
        **_beside(viewer, review, is_stale),
    )


def _beside(viewer: Member, review: Review, is_stale: bool) -> dict[str, Any]:
    version = partial(reading.version, viewer, review, fields_of(viewer.conference))
    earlier = policy.visible_revisions(viewer).filter(review=review)
    return {
        "paper": review.document,
        "review": review,
        "response": authoring.response_to(viewer, review.document),
        "revision": revisions.of(viewer, review.document),
        "newer": version(review.latest_answers) if is_stale else None,
        "history": [(revision.at, version(revision.answers)) for revision in earlier],
        "deadline": deadlines.of(review),
        "is_closed": deadlines.is_closed(review),
        "longest_reason": limits.REASON.most,
    }


@require_POST
@member_required
def autosave(request: HttpRequest, viewer: Member, document: str) -> JsonResponse:
    """Save the fields that are valid so far, and say which are not.

    Half a number must not cost a page of text.
    """
    review = policy.review_to_write(viewer, document)
    form = ReviewForm(request.POST, viewer.conference, review)
    form.is_valid()
    try:
        version, seen = form.cleaned_data.get("version", -1), form.cleaned_data.get("seen", "")
        saved = reviews.save_draft(viewer, review, form.answers(), version=version, seen=seen)
    except (StaleVersionError, ChangedTermsError) as error:
        return JsonResponse({"detail": str(error)}, status=409)
    except InputError as error:
        return JsonResponse({"detail": str(error)}, status=400)
    refused = {name: errors[0] for name, errors in form.errors.items()}
    return JsonResponse({"version": saved.version, "refused": refused})


@require_POST
@member_required
def decline(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    review, form = policy.own_review(viewer, document), DeclineForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise first_error(form)
        reviews.decline(viewer, review, **form.cleaned_data)
        messages.success(
            request,
            f"You have {'handed back' if review.will_return else 'declined'} paper {document}.",
        )
    is_still_in = policy.memberships(user_of(request)).filter(pk=viewer.pk).exists()
    return redirect("my-reviews", viewer.conference.slug) if is_still_in else redirect("home")


@require_POST
@member_required
def pass_on(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    review, form = policy.own_review(viewer, document), SubreviewerForm(request.POST)
    with refusal_as_message(request):
        if "take_back" in request.POST:
            subreviews.take_back(viewer, review)
            messages.success(request, f"Paper {document} is yours to review again.")
        elif form.is_valid():
            subreviews.request(viewer, review, **form.cleaned_data)
            messages.success(request, "A chair will be asked to approve your subreviewer.")
        else:
            raise first_error(form)
    return redirect("my-reviews", viewer.conference.slug)


@member_required
def offline_forms(request: HttpRequest, viewer: Member) -> HttpResponse:
    if "download" in request.GET:
        return forms_download(viewer.conference.slug, offline.download(viewer))
    form = FilledForms(posted(request), request.FILES or None)
    if form.is_valid():
        with refusal_in(form):
            done = offline.upload(after_operations(viewer), **form.cleaned_data)
            submitted, drafts = (
                counted(len(done["submitted"]), "review"),
                counted(len(done["drafts"]), "draft"),
            )
            messages.success(request, f"{submitted} submitted, and {drafts} saved.")
            return redirect("my-reviews", viewer.conference.slug)
    return show(request, viewer, "conference/offline.html", form=form)


@require_POST
@right_required(Right.MODERATE_REVIEWS)
def count_again(request: HttpRequest, viewer: Member, review: UUID) -> HttpResponse:
    reviews.count_again(viewer, get_object_or_404(policy.managed_reviews(viewer), pk=review))
    messages.success(request, "The review counts again.")
    return back(request, viewer)


@require_POST
@right_required(Right.MODERATE_REVIEWS)
def reopen(request: HttpRequest, viewer: Member, review: UUID) -> HttpResponse:
    found = get_object_or_404(policy.managed_reviews(viewer), pk=review)
    with refusal_as_message(request):
        is_open = "lock" not in request.POST
        reviews.reopen(viewer, found, is_open, request.POST.get("seen"))
        can = "can submit this review once more" if is_open else "is bound by the deadline again"
        messages.success(request, f"{found.referee} {can}.")
    return back(request, viewer)
