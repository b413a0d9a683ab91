"""Combine two members' own columns: their account, status, roles and settings."""

from conference import policy
from conference.models import Member
from conference.rules import identity
from conference.services import joining
from conference.services.merging.preview import ACCOUNT, OTHER, Choices, further_in, single_valued
from fairchair.core.errors import InputError

Status = Member.Status
_FROM_FURTHEST_OUT = [
    "",
    Status.LISTED,
    Status.DECLINED,
    Status.INVITED,
    Status.ADDED,
    Status.JOINED,
]


Names = dict[str, list[str] | None]  # and the papers through which each is known, if it takes any


def names_of(kept: Member, other: Member) -> Names:
    """Collect the names that the two go by. Ask before anything of theirs has moved."""
    names: Names = {}
    for member in (kept, other):
        if member.merged_into_id:  # a second entry's names are those of the member it belongs to
            continue
        own = dict.fromkeys([member.identifier, member.email], policy.papers_that_tell_of(member))
        former = {alias: member.alias_papers.get(alias) for alias in member.aliases}
        for name, papers in (former | own).items():
            earlier = names.get(name, [])
            names[name] = None if papers is None or earlier is None else sorted({*earlier, *papers})
    return names


def combine(kept: Member, other: Member, choices: Choices, names: Names) -> None:
    """Give the kept member what the other had, whose row is gone by now."""
    _take_account(kept, other, choices)
    _take_status(kept, other)
    _take_settings(kept, other, choices)
    kept.aliases = sorted({*names} - {"", kept.identifier, kept.email})
    kept.alias_papers = {a: names[a] for a in kept.aliases if names[a] is not None}
    if kept.user and kept.has_accepted and joining.is_in_elsewhere(kept, kept.user):
        raise InputError(f"{kept.address} is on the committee as a third member. Merge that first.")
    kept.save()
    if kept.status == Status.JOINED:
        kept.links.all().delete()
    elif kept.status == Status.ADDED:
        joining.let_in(kept)


def _take_account(kept: Member, other: Member, choices: Choices) -> None:
    if ACCOUNT in choices:
        holder = other if choices[ACCOUNT] == OTHER else kept
    else:
        holder = further_in(kept, other)
    account = holder if holder.has_been_in else max(holder, kept, other, key=_has_accepted)
    kept.has_joined = account.has_joined
    is_listed_as_proved = account is holder and not holder.is_provisional
    kept.email, kept.user = holder.email, account.user
    kept.is_provisional = not is_listed_as_proved and identity.holder_of(kept.email) != kept.user


def _has_accepted(member: Member) -> bool:
    return member.has_accepted


def _take_status(kept: Member, other: Member) -> None:
    on_committee = [Status.LISTED if m.is_subreviewer else m.status for m in (kept, other)]
    for_papers = [m.status if m.is_subreviewer else m.subreviewing for m in (kept, other)]
    status, subreviewing = (
        max(s, key=_FROM_FURTHEST_OUT.index) for s in (on_committee, for_papers)
    )
    kept.is_subreviewer &= other.is_subreviewer or bool(other.merged_into_id)
    kept.status = subreviewing if kept.is_subreviewer else status
    is_apart = not kept.is_subreviewer and status != Status.JOINED
    is_asked = subreviewing in (Status.INVITED, Status.JOINED)
    kept.subreviewing = subreviewing if is_apart and is_asked else ""
    kept.has_joined |= kept.is_on_committee
    kept.is_chair |= other.is_chair
    kept.is_referee |= other.is_referee
    kept.is_area_chair |= other.is_area_chair
    kept.takes_emergencies |= other.takes_emergencies


def _take_settings(kept: Member, other: Member, choices: Choices) -> None:
    for name in (field.name for field in single_valued()):
        if choices.get(name) == OTHER or getattr(kept, name) in (None, ""):
            setattr(kept, name, getattr(other, name))
    kept.name = kept.name or other.name
    kept.topics = list(dict.fromkeys([*kept.topics, *other.topics]))
    lines = [*kept.collaborators.splitlines(), *other.collaborators.splitlines()]
    kept.collaborators = "\n".join(dict.fromkeys(lines))
