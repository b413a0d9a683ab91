"""Delete an account. Its reviews, comments and submitted papers stay, as others rest on them."""

from django.db import transaction

from conference import policy
from conference.models import Member, Review, User
from conference.rules import identity, registry
from conference.rules.registry import Because, Erasure, Leaver
from conference.services import assignments, audit, digests, joining, people, submissions
from conference.services.locks import between_operations, lock_conference
from fairchair.core.errors import InputError


@between_operations
@transaction.atomic
def delete_account(user: User, confirmation: str) -> None:
    """End the account's work, and erase it from every model as the registry says.

    `confirmation` is the account's address, typed again.
    """
    if confirmation.strip().lower() != user.email.lower():
        raise InputError(f"To confirm, give your address: {user.email}.", option="email")
    people.lock(user)
    places = policy.past_and_present_places(user)
    erasure = Erasure(user, [_leave(member, user) for member in places])
    for submission in policy.own_submissions(user).filter(document=None):
        if not submission.authors.exclude(user=user).filter(has_left=False).exists():
            submissions.withdraw(user, submission)
    for each in reversed(registry.registered()):  # a row goes before the one that it links to
        for erase in () if isinstance(each.erase, Because) else each.erase:
            erase(each.model._default_manager.all(), erasure)
    for member in erasure.members:
        digests.refresh_reviewed_by(member, lock_conference(member.conference_id))
        member.refresh_from_db()
        audit.record_privately(member, "member.erased")  # for work that was being prepared


def _leave(member: Member, user: User) -> Leaver:
    conference = lock_conference(member.conference_id)
    if policy.is_the_last_chair(member):
        raise InputError(
            f"You are the only chair of {conference}. Make someone else a chair, or delete it."
        )
    for review in member.reviews.filter(state=Review.State.ASSIGNED):
        assignments.release(review)
    joining.strip_roles(member)
    names = frozenset(
        filter(
            None,
            [member.identifier, member.email, *member.aliases, *identity.proved_addresses(user)],
        )
    )
    return Leaver(member, joining.alias(joining.FORMER_MEMBER), names)
