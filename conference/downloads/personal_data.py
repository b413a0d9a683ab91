"""All that the site holds about one person and that they may see, as a zip."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model
from django.http import StreamingHttpResponse

from conference import policy
from conference.downloads import pdfs
from conference.models import Member, Submission, User
from conference.rules import registry
from conference.rules.registry import Personal


def download(user: User) -> StreamingHttpResponse:
    def files() -> Iterator[tuple[str, Iterable[bytes]]]:
        text = json.dumps(_data(user), cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
        yield "data.json", [text.encode()]
        for file in policy.own_files(user).order_by("pk"):
            yield f"files/{file.pk}{'.pdf' * bool(file.pages)}", file.chunks()

    return pdfs.zipped("fairchair-my-data.zip", files())


def _data(user: User) -> dict[str, Any]:
    account = User.objects.filter(pk=user.pk)
    return {
        "account": account.values("email", "name", "joined_at", "may_create_conferences").get(),
        "addresses": list(account.values_list("emailaddress__email", flat=True)),
        **_registered_under(user),
        "committees": [_as_member(member) for member in policy.memberships(user).order_by("pk")],
        "submissions": [_as_author(submission) for submission in policy.own_submissions(user)],
    }


def _as_member(member: Member) -> dict[str, Any]:
    profile = ("name", "email", "is_chair", "institution", "collaborators", "topics")
    return {
        "conference": member.conference.name,
        **{name: getattr(member, name) for name in profile},
        **_registered_under(member),
    }


def _as_author(submission: Submission) -> dict[str, Any]:
    return {
        "conference": submission.conference.name,
        "paper": str(submission),
        "state": submission.state,
        "response": submission.response,
        **_registered_under(submission),
    }


def _registered_under(owner: Model) -> dict[str, list[Any]]:
    every = (part for each in registry.registered() for part in (each.personal, each.of_authors))
    parts = (part for part in every if isinstance(part, Personal))
    return {part.key: list(part.rows(owner)) for part in parts if isinstance(owner, part.owner)}
