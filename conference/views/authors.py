"""The pages of the public and of authors, who need not be members."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.forms import Form
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from conference import policy
from conference.downloads import pdfs
from conference.forms import colleagues
from conference.forms.papers import FinalForm, RevisionForm, SubmissionForm
from conference.forms.reviews import AuthorsAnswerForm
from conference.forms.submissions import ResponseForm
from conference.models import Conference, Member, Submission
from conference.policy import Right
from conference.reads import authoring
from conference.rules import parts, phases
from conference.rules.staleness import StaleVersionError
from conference.services import coauthors, discussion, responses, submissions
from conference.views import access
from conference.views.base import View, posted, refusal_as_message, refusal_in, render_in, user_of


def _conference(request: HttpRequest, slug: str) -> Conference:
    return get_object_or_404(policy.known_conferences(user_of(request)), slug=slug)


def _author_required(view: View) -> View:
    """Call a view with one of the user's own submissions, or else say how a paper opens."""

    @login_required
    @wraps(view)
    def with_submission(request: HttpRequest, slug: str, document: str) -> HttpResponseBase:
        try:
            submission = authoring.own(user_of(request), _conference(request, slug), document)
        except Http404:
            return render(request, "conference/authors/closed.html", status=404)
        return view(request, submission)

    return with_submission


def _show(request: HttpRequest, conference: Conference, name: str, **context: Any) -> HttpResponse:
    return render_in(request, conference, f"conference/authors/{name}.html", context)


def _first_page(viewer: Member) -> str:
    if policy.can(viewer, Right.FOLLOW_PROGRESS):
        return "overview"
    has_an_area = policy.can(viewer, Right.FOLLOW_AN_AREA)
    return "area" if has_an_area and not policy.own_reviews(viewer).due().exists() else "my-reviews"


def entrance(request: HttpRequest, slug: str) -> HttpResponse:
    """Redirect a member to where their work is. Show others the call."""
    if request.user.is_authenticated:
        viewer = policy.memberships(user_of(request)).filter(conference__slug=slug).first()
        if viewer:
            return redirect(_first_page(viewer), slug)
    return call(request, slug)


def call(request: HttpRequest, slug: str) -> HttpResponse:
    user = user_of(request) if request.user.is_authenticated else None
    conference = policy.known_conferences(user).filter(slug=slug).first()
    if conference is None:
        if user:
            raise Http404
        return redirect_to_login(request.path)
    return _show(
        request,
        conference,
        "call",
        window=phases.for_a_new_paper(conference),
        has_final_versions=parts.has_final_versions(conference),
        submissions=policy.own_submissions(user).filter(conference=conference) if user else [],
        is_member=user and policy.memberships(user).filter(conference=conference).exists(),
    )


@_author_required
def overview(request: HttpRequest, submission: Submission) -> HttpResponse:
    place = policy.own_places(user_of(request)).filter(submission=submission)[0]
    context = authoring.page_of(submission, submission.versions.all())
    links = coauthors.links(place, submission)
    return _show(request, submission.conference, "submission", links=links, **context)


@require_POST
@_author_required
def confirm(request: HttpRequest, submission: Submission) -> HttpResponse:
    is_coming, seen = "decline" not in request.POST, request.POST.get("seen", "")
    with refusal_as_message(request):
        done = submissions.confirm(user_of(request), submission, is_coming=is_coming, seen=seen)
        said = "You have confirmed. Thank you." if is_coming else "You have declined the place."
        messages.success(request, said)
        _warn_of_unsent_mail(request, done)
    return redirect(submission)


@login_required
def committee(request: HttpRequest, slug: str) -> JsonResponse:
    """Search the committee for the submission form, or with `all` list it."""
    named = policy.named_committee(user_of(request), _conference(request, slug))
    if "all" in request.GET:
        return JsonResponse({"members": colleagues.labels(named)})
    members, found = colleagues.search(named, request.GET.get("q", "")[:200])
    return JsonResponse({"members": members, "found": found})


@login_required
def new(request: HttpRequest, slug: str) -> HttpResponse:
    conference = _conference(request, slug)
    return _edit(request, conference, None, phases.for_a_new_paper(conference))


@_author_required
def edit(request: HttpRequest, submission: Submission) -> HttpResponse:
    window = phases.window(submission, phases.SUBMISSION)
    return _edit(request, submission.conference, submission, window)


def _edit(
    request: HttpRequest, conference: Conference, found: Submission | None, window: phases.Window
) -> HttpResponse:
    user, draft = user_of(request), "draft" in request.POST
    form = SubmissionForm(request, user, conference, found)
    save = partial(submissions.save, user, conference, found, draft=draft)
    done = "Your draft is saved. It is not submitted yet." if draft else "Your paper is submitted."
    return _saved(request, form, save, done, found, window.phase) or _show(
        request, conference, "paper_form", form=form, submission=found, window=window
    )


@_author_required
def final(request: HttpRequest, submission: Submission) -> HttpResponse:
    told = submission.release
    form = FinalForm(request, submission.conference, submission, told.decision if told else "")
    done = "Your final version is in. Thank you."
    return _hand_in(request, submission, phases.FINAL, form, submissions.save_final, done)


@_author_required
def revise(request: HttpRequest, submission: Submission) -> HttpResponse:
    form = RevisionForm(request, submission)
    done = "Your revision is in. The referees are asked to look at it."
    return _hand_in(request, submission, phases.REVISION, form, submissions.save_revision, done)


def _hand_in(
    request: HttpRequest,
    submission: Submission,
    phase: str,
    form: Form,
    service: Callable[..., Submission],
    done: str,
) -> HttpResponse:
    save, window = partial(service, user_of(request), submission), phases.window(submission, phase)
    return _saved(request, form, save, done, submission, phase) or _show(
        request,
        submission.conference,
        "paper_form",
        form=form,
        submission=submission,
        window=window,
    )


@require_POST
@_author_required
def answer(request: HttpRequest, submission: Submission) -> HttpResponse:
    """Take the authors' answer to a question. Only a refusal needs a page, which keeps the text."""
    if (form := AuthorsAnswerForm(request.POST)).is_valid():
        comments = policy.comments_for_authors(submission)
        asked = get_object_or_404(comments, pk=form.cleaned_data["reply_to"])
        with refusal_in(form):
            discussion.answer(user_of(request), submission, asked, form.cleaned_data["text"])
            messages.success(request, "Your answer is sent.")
            return redirect(submission)
    return _show(request, submission.conference, "answer_form", form=form, submission=submission)


@_author_required
def respond(request: HttpRequest, submission: Submission) -> HttpResponse:
    saved = {"text": submission.response, "version": submission.response_version}
    form = ResponseForm(posted(request), initial=saved)
    save = partial(responses.respond, user_of(request), submission)
    done = "Your response is sent. You can change it until the deadline."
    return _saved(request, form, save, done, submission, phases.RESPONSE) or _show(
        request,
        submission.conference,
        "response_form",
        form=form,
        submission=submission,
        release=submission.release,
        window=phases.window(submission, phases.RESPONSE),
    )


def _saved(
    request: HttpRequest,
    form: Form,
    save: Callable[..., Submission],
    done: str,
    before: Submission | None,
    phase: str,
) -> HttpResponse | None:
    """Save a valid form and return a redirect.

    Otherwise return None, and leave the refusal in the form, with all that was typed.
    """
    if not form.is_valid():
        return None
    try:
        with refusal_in(form):
            saved = save(**form.cleaned_data)
            address = saved.get_absolute_url()
            messages.success(request, done)
            _warn_of_unsent_mail(request, saved)
            is_scripted = "HX-Request" in request.headers
            return HttpResponseClientRedirect(address) if is_scripted else redirect(address)
    except StaleVersionError:
        form.add_error(
            None,
            "Another version was saved since you opened this page. Look at it in a new tab. "
            "Saving again replaces it with what you see here.",
        )
        if before:
            form.data = request.POST.copy()
            is_response = phase == phases.RESPONSE
            latest = before.response_version if is_response else before.latest.number
            form.data["version"] = str(latest)
    return None


def _warn_of_unsent_mail(request: HttpRequest, submission: Submission) -> None:
    for warning in authoring.unsent_mail(submission):
        messages.warning(request, warning)


@require_POST
@_author_required
def withdraw(request: HttpRequest, submission: Submission) -> HttpResponse:
    _warn_of_unsent_mail(request, submissions.withdraw(user_of(request), submission))
    if submission.document_id:
        return redirect(submission)
    messages.success(request, "The draft is deleted.")
    return redirect("home")


@login_required
def file(request: HttpRequest, slug: str, file_id: UUID) -> FileResponse:
    return pdfs.by_key(user_of(request), _conference(request, slug), file_id)


def join(request: HttpRequest, secret: str) -> HttpResponse:
    if (author := coauthors.find(secret)) is None:
        return access.spent(request)
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    if request.method == "POST":
        return redirect(coauthors.join(user_of(request), secret))
    return render(request, "conference/authors/join.html", {"author": author})


@require_POST
@login_required
def revoke_links(request: HttpRequest, slug: str, document: str) -> HttpResponse:
    user = user_of(request)
    submission = authoring.own_or_managed(user, _conference(request, slug), document)
    coauthors.revoke(user, submission)
    messages.success(request, "The earlier links no longer work. Those below are new.")
    is_own = policy.own_submissions(user).filter(pk=submission.pk).exists()
    return redirect("submission" if is_own else "preview", slug, str(submission))
