from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from conference import policy
from conference.downloads.responses import csv_download
from conference.forms.uploads import CorrectionForm, UploadForm
from conference.models import Member, Operation, Upload
from conference.policy import Right
from conference.services import imports
from conference.services.imports.saving import Undoing
from conference.views.base import refusal_as_message, refusal_in, right_required, show
from conference.views.operations import follow, latest_of
from fairchair.core.scales import Scale
from fairchair.core.wording import number
from fairchair.formats.containers.decoding import name_of
from fairchair.formats.reading import FOR_COMMITTEE, LAYOUTS

Kind, SAVING = Upload.Kind, Operation.State.SAVING

ROWS_SHOWN = 100
_AFTERWARDS: dict[str, str] = {
    Kind.SCORES: "ranking",
    Kind.PAPERS: "papers",
    Kind.PEOPLE: "committee",
    Kind.ASSIGNMENTS: "assignment",
    Kind.PUBLICATIONS: "affinity",
}
_LONG_LISTS = ("changes", "skipped", "guesses", "unmatched_documents", "unmatched_referees")
_SAMPLE_HEADINGS = {"document": "Paper", "person": "Name", "file": "PDF"}
_SAMPLE_ORDER = (
    "document",
    "referee",
    "person",
    "title",
    "file",
    "score",
    "expertise",
    "bid",
    "affinity",
)


def _own(viewer: Member, upload: UUID) -> Upload:
    return get_object_or_404(policy.own_uploads(viewer), pk=upload)


@right_required(Right.IMPORT_SCORES)
def upload_list(request: HttpRequest, viewer: Member) -> HttpResponse:
    asked = request.GET.get("kind", "")
    return take_in(request, viewer, asked if asked in Kind.values else Kind.SCORES.value)


def take_in(request: HttpRequest, viewer: Member, kind: str) -> HttpResponse:
    """Show the form for one kind of file, and send what it brings to its preview."""
    form = UploadForm(request, kind)
    if form.is_valid():
        with refusal_in(form):
            companion = form.cleaned_data.get("companion") or request.FILES.get("referees")
            choices = {"replace": True} if "replace" in request.POST else {}
            return redirect(
                imports.receive(viewer, form.given(), choices, kind=kind, companion=companion)
            )
    return show(
        request,
        viewer,
        "conference/uploads.html",
        form=form,
        kind=kind,
        kinds=Kind.choices,
        uploads=policy.own_uploads(viewer).defer("summary")[:30],
        **latest_of(viewer, Undoing.kind),
    )


@right_required(Right.IMPORT_SCORES)
def preview(request: HttpRequest, viewer: Member, upload: UUID) -> HttpResponse:
    found = _own(viewer, upload)
    form = CorrectionForm(request, viewer.conference, found)
    if form.is_valid():
        with refusal_in(form):
            found = imports.correct(
                viewer, found, form.choices(), form.cleaned_data.get("companion")
            )
            if found.state != Upload.State.FAILED:
                messages.info(
                    request, "Nothing is imported yet. Check the new preview, then import."
                )
            return redirect(found)
    report, saving = (
        imports.report(viewer, found),
        policy.own_operations(viewer).filter(state=SAVING),
    )
    return show(
        request,
        viewer,
        "conference/upload.html",
        upload=found,
        operation=saving.first()
        if found.state == Upload.State.WORKING and found.applied_at
        else None,
        **latest_of(viewer, Undoing.kind),
        form=form,
        report=report,
        layout=LAYOUTS.get(report.get("layout", "")),
        encoding=name_of(report.get("encoding") or ""),
        undecided_texts=[
            use["column"]
            for use in report.get("uses", [])
            if use["is_guess"] and use["used_as"] == FOR_COMMITTEE
        ],
        sample=_sample(report["sample"]),
        afterwards=_afterwards(found),
        scales={n: Scale.from_dict(report[n]) for n in ("scale", "expertise_scale") if n in report},
        is_cut_short=max(len(report.get(name, [])) for name in _LONG_LISTS) > ROWS_SHOWN,
        rows_shown=f":{ROWS_SHOWN}",
    )


@right_required(Right.IMPORT_SCORES)
def details(request: HttpRequest, viewer: Member, upload: UUID) -> HttpResponseBase:
    """Send as CSV every row left out and every change, where the preview shows only the first."""
    report = imports.report(viewer, _own(viewer, upload))
    rows = [
        [r["row"], r["document"], "", f"left out: {r['reason']}"] for r in report.get("skipped", [])
    ]
    rows += [[None, r["document"], r["referee"], r["change"]] for r in report["changes"]]
    rows += [[None, name, "", "not here yet"] for name in report.get("unmatched_documents", [])]
    rows += [[None, "", r["person"], "not here yet"] for r in report.get("unmatched_referees", [])]
    rows += [
        [None, r.get("document"), r.get("referee"), f"taken for {r.get('given') or r['person']}"]
        for r in report["guesses"]
    ]
    return csv_download("import-details.csv", ["row", "document", "referee", "what"], rows)


@require_POST
@right_required(Right.IMPORT_SCORES)
def confirm(request: HttpRequest, viewer: Member, upload: UUID) -> HttpResponse:
    found = _own(viewer, upload)
    with refusal_as_message(request):
        found = imports.confirm(
            viewer,
            found,
            remove_missing="remove_missing" in request.POST,
            invite="invite" in request.POST,
            seen=request.POST.get("seen", ""),
        )
    if found.state != Upload.State.APPLIED or found.error:
        return redirect(found)
    messages.success(request, f"{found} is imported.")
    return redirect(_afterwards(found))


@require_POST
@right_required(Right.IMPORT_SCORES)
def discard(request: HttpRequest, viewer: Member, upload: UUID) -> HttpResponse:
    imports.discard(viewer, found := _own(viewer, upload))
    if found.state == Upload.State.APPLIED:
        messages.error(request, f"{found} is imported already. You can undo that here.")
        return redirect(found)
    return redirect(reverse("uploads", args=[viewer.conference.slug], query={"kind": found.kind}))


@require_POST
@right_required(Right.IMPORT_SCORES)
def undo(request: HttpRequest, viewer: Member, upload: UUID) -> HttpResponse:
    found = _own(viewer, upload)
    uploads = reverse("uploads", args=[viewer.conference.slug])
    with refusal_as_message(request):
        return follow(request, imports.start_undoing(viewer, found), uploads)
    return redirect(uploads)


def _afterwards(upload: Upload) -> str:
    """Return the address of the page that shows what an import has brought."""
    return reverse(_AFTERWARDS.get(upload.kind, "bids"), args=[upload.member.conference.slug])


def _sample(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Lay the first entries out as a table, without the columns that are empty."""
    keys = [key for key in _SAMPLE_ORDER if any(row.get(key) not in (None, "") for row in rows)]
    return {
        "headings": [_SAMPLE_HEADINGS.get(key, key.capitalize()) for key in keys],
        "rows": [
            [number(v) if isinstance(v := row[key], float) else v for key in keys] for row in rows
        ],
    }
