"""A person's merge of two accounts. The caller has checked that both are theirs."""

from dataclasses import dataclass, replace

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db import transaction

from conference import policy
from conference.models import AccessLink, AccountEvent, ApiToken, Member, User
from conference.rules import identity, registry, staleness
from conference.services import accounts, checks, people
from conference.services.locks import between_operations, lock_conference
from conference.services.merging import moving, preview
from conference.services.merging.preview import ACCOUNT, KEPT, Choices, Clash, Preview


@dataclass(frozen=True)
class AccountPreview:
    other: User
    addresses: list[str]
    papers: list[str]
    committees: list[str]  # that only the other account is on
    shared: list[Preview]  # one for each committee that both are on
    loses_two_factor: bool

    @property
    def known_as(self) -> str:
        is_set_aside = self.other.email.endswith(identity.NO_ADDRESS)
        return self.other.name if is_set_aside else self.other.email

    @property
    def clashes(self) -> list[Clash]:
        return [
            clash._replace(
                key=f"{each.kept.conference.slug}:{clash.key}",
                about=f"{clash.about}, at {each.kept.conference}",
            )
            for each in self.shared
            for clash in each.clashes
        ]

    @property
    def facts(self) -> staleness.Facts:
        return {
            "the other account": [self.other.pk, self.addresses],
            "its papers": self.papers,
            "its committees": self.committees,
            **{f"your places at {each.kept.conference.slug}": each.facts for each in self.shared},
        }

    @property
    def seen(self) -> str:
        return staleness.mark(self.facts)


def preview_accounts(user: User, other: User) -> AccountPreview:
    """Preview the merge of the other account into the user's."""
    ours = {member.conference_id: member for member in policy.memberships(user)}
    theirs = policy.memberships(other).order_by("conference_id")
    papers = policy.own_submissions(other)
    with_codes = set(Authenticator.objects.filter(user__in=[user, other]).values_list("user"))
    return AccountPreview(
        other,
        identity.proved_addresses(other),
        [f"{paper.latest.title or 'Untitled'}, at {paper.conference}" for paper in papers],
        [str(member.conference) for member in theirs if member.conference_id not in ours],
        [_shared(ours[m.conference_id], m) for m in theirs if m.conference_id in ours],
        loses_two_factor=with_codes == {(other.pk,)},
    )


def _shared(kept: Member, other: Member) -> Preview:
    documents = policy.documents_of_both(kept, other)
    found = preview.of(kept, other, documents)
    clashes = [clash for clash in found.clashes if clash.key != ACCOUNT]
    return replace(found, clashes=[*clashes, *preview.of_drafts(kept, other, documents)])


@between_operations
@transaction.atomic
def merge_accounts(user: User, other: User, choices: Choices, seen: str = "") -> None:
    """Give the user all that the other account has, and delete that one."""
    conferences = [lock_conference(each.pk) for each in people.lock(user, other)]
    user, other = (checks.still_among(User.objects.all(), each) for each in (user, other))
    found = preview_accounts(user, other)
    staleness.check(seen, found.facts)
    preview.check_answers(found.clashes, choices)
    for each in found.shared:
        slug = each.kept.conference.slug
        chosen = {clash.key: choices[f"{slug}:{clash.key}"] for clash in each.clashes}
        moving.merge(each.kept, each, chosen | {ACCOUNT: KEPT})
    _end_idle_twins(user, other)
    _absorb(user, other, found.addresses)
    people.bar_from_own_papers(user, conferences)


def _end_idle_twins(user: User, other: User) -> None:
    """Sign a subreviewer with no paper out of a conference that the other account is in."""
    for one, another in ((other, user), (user, other)):
        joined = Member.objects.accepted()
        idle = joined.filter(user=one).exclude(pk__in=policy.memberships(one))
        for member in idle.filter(conference__in=joined.filter(user=another).values("conference")):
            member.status = Member.Status.LISTED if member.is_subreviewer else member.status
            member.subreviewing = ""
            member.save(update_fields=["status", "subreviewing"])


def _absorb(user: User, other: User, addresses: list[str]) -> None:
    for link in registry.links_to(User):
        if link.model not in (AccessLink, ApiToken):  # which end with their account
            link.model._default_manager.filter(**{link.name: other}).update(**{link.name: user})
    if other.email_is_proved:  # or else anyone may have connected them
        SocialAccount.objects.filter(user=other).update(user=user)
    user.may_create_conferences |= other.may_create_conferences
    user.name = user.name or other.name
    user.save(update_fields=["may_create_conferences", "name"])
    main = other.email
    other.delete()
    for address in sorted(addresses, key=lambda address: address != main):
        people.prove(user, address)
    accounts.record(user, AccountEvent.Kind.MERGED)
