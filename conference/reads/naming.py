"""Find the member whom a name or an address stands for."""

from collections.abc import Callable

from conference import policy
from conference.models import Member
from conference.models.committee import MemberQuerySet
from conference.rules import identity
from conference.rules.registry import Row
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

Status = Member.Status


def named(viewer: Member, text: str, option: str = "referee") -> Member:
    """Find a member by identifier, by an address that is listed or proved, or by a former name."""
    return _among(viewer, policy.visible_members(viewer), text, option)


def askable(viewer: Member, text: str) -> Member:
    """Find in the same way someone whom the viewer may make a referee."""
    return _among(viewer, policy.askable_members(viewer), text, "referee")


def _among(viewer: Member, members: MemberQuerySet, text: str, option: str) -> Member:
    text = text.strip()
    found = text and (members.filter(identifier=text).first() or by_address(viewer, members, text))
    if not found:
        raise InputError(f"{quoted(text)} is not on the committee.", option=option)
    return found


def by_address(viewer: Member, members: MemberQuerySet, text: str) -> Member | None:
    if found := members.filter(email=text.lower()).first():
        return found
    holder = identity.holder_of(text)
    if holder and (found := members.accepted().filter(user=holder).first()):
        return found
    names, known = {text, text.lower()}, policy.known_aliases(viewer)
    return members.filter(identifier__in=[own for own in known if names & {*known[own]}]).first()


def on_committee(viewer: Member, text: str, option: str = "referee") -> Member:
    """Find a member who can take on a role: not a name from a file, and not a subreviewer."""
    member = named(viewer, text, option)
    if member.is_subreviewer or member.status in (Status.LISTED, Status.DECLINED):
        raise InputError(f"Invite {member} to the committee first.", option=option)
    return member


def merged_names(viewer: Member) -> dict[str, str]:
    """Map each name that a merged member went by to the identifier that stands for them now."""
    known = policy.known_aliases(viewer)
    names = {alias: identifier for identifier, aliases in known.items() for alias in aliases}
    # A chair from whom a name is hidden may have given it to a new member.
    new = viewer.conference.members.filter(identifier__in=names)
    taken = set(new.values_list("identifier", flat=True))
    return {alias: identifier for alias, identifier in names.items() if alias not in taken}


def merged_on_papers(viewer: Member) -> dict[tuple[str, str], str]:
    """Map a paper and a name that came with it to the merged member, whoever has that name now."""
    return {
        (paper, alias): identifier
        for identifier, aliases in policy.known_aliases(viewer).items()
        for alias, papers in aliases.items()
        for paper in papers
    }


def other_names(viewer: Member, member: Member) -> list[str]:
    """List the names that a member went by before a merge, as far as the viewer may know them."""
    return sorted(policy.known_aliases(viewer).get(member.identifier, ()))


def without_hidden_aliases(viewer: Member) -> Callable[[Row], Row]:
    """Return a function that strips an exported member of names and papers that are hidden."""
    known = policy.known_aliases(viewer)

    def stripped(row: Row) -> Row:
        if (aliases := known.get(row["identifier"])) is None:
            return row
        alias_papers = {alias: papers for alias, papers in aliases.items() if papers}
        return row | {"aliases": list(aliases), "alias_papers": alias_papers}

    return stripped
