from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from conference import letters, policy
from conference.forms.mail import MailingForm, TemplateForm
from conference.models import Mail, Member
from conference.policy import Right
from conference.reads import news, progress
from conference.reads.recipients import GROUPS_OF, Target
from conference.services import mailings
from conference.views.base import (
    in_turn,
    paged,
    people_of,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    search_of,
    show,
)
from fairchair.core.wording import counted, listed

COPIES_SHOWN = 10


@right_required(Right.SEND_MAIL)
def compose(request: HttpRequest, viewer: Member, kind: str) -> HttpResponse:
    """Write to a group, or to those of it that the address selects: by paper, or by person."""
    if kind not in GROUPS_OF:
        raise Http404
    is_of_people = request.GET.get("of") == "people"
    search = (people_of if is_of_people else search_of)(request, viewer)
    usual = letters.template(viewer.conference, kind)
    initial = vars(usual) | {"audience": request.GET.get("audience") or GROUPS_OF[kind][0]}
    form, mailing = (
        MailingForm(posted(request), kind, initial, search.is_narrow and is_of_people),
        None,
    )
    if form.is_valid():
        with refusal_in(form):
            names = search.names() if search.is_narrow else None
            group = form.cleaned_data.pop("audience")
            audience = Target(group, people=names) if is_of_people else Target(group, names)
            letter = mailings.letter_from(viewer, kind, **form.cleaned_data)
            mailing = mailings.preview(viewer, letter, audience)
            if "test" in request.POST:
                mailings.send_test(viewer, letter, audience)
                messages.success(request, f"A test is on its way to {viewer.address}.")
            if "send" in request.POST:
                sent = mailings.send(viewer, letter, audience, request.POST.get("seen", ""))
                messages.success(request, f"{counted(len(sent.recipients), 'mail')} on the way.")
                if skipped := [f"{who} ({why})" for who, why in sent.excuses]:
                    messages.warning(request, f"Not sent to {listed(skipped, 10)}.")
                return redirect("outbox", viewer.conference.slug)
    readers = Paginator(list(mailing.recipients if mailing else ()), COPIES_SHOWN)
    page = readers.get_page(request.POST.get("page"))
    untold = (
        search.among(news.untold(viewer)).count()
        if kind == Mail.Kind.AUTHORS and not is_of_people
        else 0
    )
    return show(
        request,
        viewer,
        "conference/compose.html",
        form=form,
        kind=kind,
        search=search,
        mailing=mailing,
        page=page,
        shown=mailing.copies(page) if mailing else [],
        untold=untold,
        placeholders=letters.placeholders(viewer.conference, kind),
    )


@right_required(Right.SEND_MAIL)
@in_turn
def template(request: HttpRequest, viewer: Member, kind: str) -> HttpResponse:
    if kind not in Mail.Kind.values:
        raise Http404
    form = TemplateForm(posted(request), initial=vars(letters.template(viewer.conference, kind)))
    if form.is_valid():
        with refusal_in(form):
            mailings.save_template(viewer, kind, **form.cleaned_data)
            messages.success(request, "The template is saved.")
            return redirect(request.path)
    context = {
        "form": form,
        "kind": kind,
        "kinds": Mail.Kind.choices,
        "placeholders": letters.placeholders(viewer.conference, kind),
    }
    return show(request, viewer, "conference/mail_template.html", **context)


@right_required(Right.SEND_MAIL)
def outbox(request: HttpRequest, viewer: Member) -> HttpResponse:
    if "stop" in request.POST:
        stopped = counted(mailings.stop(viewer), "mail")
        messages.success(request, f"{stopped} stopped. One that was just going may still arrive.")
        return redirect(request.path)
    if request.method == "POST":
        messages.success(
            request, f"{counted(mailings.retry_failed(viewer), 'mail')} on the way again."
        )
        return redirect(request.path)
    visible = policy.visible_mail(viewer)
    counts = dict(visible.order_by().values_list("state").annotate(Count("pk")))
    if counts:
        counts["unreached"] = progress.unreached(viewer).count()
        counts["stoppable"] = progress.unsent_messages(viewer).count()
    shown = progress.unreached(viewer) if "failed" in request.GET else visible
    return show(
        request, viewer, "conference/outbox.html", page=paged(request, shown), counts=counts
    )


@right_required(Right.SEND_MAIL)
def one_mail(request: HttpRequest, viewer: Member, mail_id: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_mail(viewer), pk=mail_id)
    if request.method == "POST":
        with refusal_as_message(request):
            mailings.retry(viewer, found)
        return redirect("outbox", viewer.conference.slug)
    return show(
        request, viewer, "conference/mail.html", mail=found, copy=letters.as_read_by(viewer, found)
    )
