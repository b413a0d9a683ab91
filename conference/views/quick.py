"""Quick reviewing: one paper after another, each scored, skipped or marked as a conflict."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from conference import policy
from conference.forms.reviews import QuickForm
from conference.models import Member, Review
from conference.reads import queue
from conference.rules import deadlines
from conference.rules.staleness import StaleVersionError
from conference.services import conflicts, reviews
from conference.views.base import member_required, posted, show
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

MOST_SKIPPED = 2000


@member_required
def quick(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Show the paper that the address names, or else the next that was not skipped."""
    skips = f"skipped in {viewer.conference_id}"
    skipped, here = request.session.get(skips, []), reverse("quick", args=[viewer.conference.slug])
    if "back" in request.POST and "paper" not in request.POST:  # from the end of the sitting
        return redirect(f"{here}?{urlencode({'paper': request.POST['back']})}")
    if "again" in request.POST:
        request.session[skips] = []
        return redirect(here)
    coming = queue.in_order(viewer, set(skipped))
    name = request.POST.get("paper") or request.GET.get("paper") or next(iter(coming), "")
    name = name.replace("\0", "")
    context: dict[str, Any] = {}
    if name:
        try:
            review = policy.review_to_write(viewer, name)
        except Http404:  # as it may have been withdrawn meanwhile, and the sitting should go on
            messages.warning(request, f"Paper {quoted(name)} is not one for you to review now.")
            return redirect(here)
        form = QuickForm(posted(request), viewer.conference, review)
        if request.method == "POST" and _act(request, viewer, review, form):
            if "skip" in request.POST:
                request.session[skips] = [*skipped, name][-MOST_SKIPPED:]
            query = {"paper": back} if (back := request.POST.get("back")) else {"after": name}
            return redirect(reverse("quick", args=[viewer.conference.slug], query=query))
        context = {"form": form, "review": review, "paper": review.document}
        context |= {"deadline": deadlines.of(review), "is_closed": deadlines.is_closed(review)}
    left, own = queue.left_for(viewer).count(), policy.own_reviews(viewer).submitted()
    last = own.filter(document__identifier=request.GET.get("after", "").replace("\0", ""))
    context |= {"left": left, "skipped": left - len(coming), "done": own.count()}
    return show(request, viewer, "conference/quick.html", last=last.first(), **context)


def _act(request: HttpRequest, viewer: Member, review: Review, form: QuickForm) -> bool:
    """Do what the button says. Return False if the form has to be shown again."""
    if "conflict" in request.POST:
        conflicts.declare_conflict(viewer, review.document.identifier, viewer)
        return True
    if not form.is_valid():
        return False
    is_a_skip, terms = bool({"skip", "back"} & request.POST.keys()), form.cleaned_data
    if is_a_skip and not form.has_changed():
        return True
    save = reviews.save_draft if is_a_skip else reviews.submit
    try:
        save(viewer, review, form.answers(), version=terms["version"], seen=terms["seen"])
    except InputError as error:
        form.refuse(error)
    except StaleVersionError:
        form.data = request.POST.dict() | {"version": review.version}
        form.add_error(
            None, "You have changed this review in another tab. Score it again to replace that."
        )
    return not form.errors
