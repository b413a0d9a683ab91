from allauth.account import views as allauth_views
from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from conference.downloads import personal_data
from conference.forms.accounts import DeletionForm, NameForm
from conference.services import accounts, erasure
from conference.views.base import posted, refusal_as_message, refusal_in, user_of


@login_required
def profile(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = NameForm(posted(request), initial={"name": user.name})
    if form.is_valid():
        with refusal_in(form):
            accounts.rename(user, form.cleaned_data["name"])
            messages.success(request, "Your name is saved.")
            return redirect("account")
    return render(request, "conference/account.html", {"form": form, "events": user.events.all()})


@login_required
def addresses(request: HttpRequest) -> HttpResponse:
    """Show allauth's page of addresses, on which only a proved one can become the primary."""
    with refusal_as_message(request):
        if "action_primary" in request.POST:
            accounts.check_can_lead(user_of(request), request.POST.get("email", ""))
        page: HttpResponse = allauth_views.email(request)
        return page
    return redirect("account_email")


@require_safe
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    return render(request, "conference/my_data.html")


@require_safe
@login_required
def download(request: HttpRequest) -> StreamingHttpResponse:
    return personal_data.download(user_of(request))


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]  # allauth has no types
def delete(request: HttpRequest) -> HttpResponse:
    form = DeletionForm(posted(request))
    if form.is_valid():
        with refusal_in(form):
            erasure.delete_account(user_of(request), form.cleaned_data["email"])
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("account_login")
    return render(request, "conference/delete_account.html", {"form": form})
