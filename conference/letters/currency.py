"""Tell whether a mail that has waited is still true, and still for its recipient."""

from allauth.account.models import EmailAddress

from conference import policy
from conference.models import Author, Mail

Kind = Mail.Kind


def is_current(mail: Mail) -> bool:
    """Tell whether a mail should still go. Filling it in checks that its subject is visible."""
    if mail.conference_id is None:
        theirs = EmailAddress.objects.filter(user=mail.account_id, email__iexact=mail.address)
        return mail.account_id is None or theirs.exists()
    if mail.recipient is None:
        return mail.author is not None and _holds_for(mail.author, mail)
    if mail.kind == Kind.INVITATION:
        return policy.open_invitations().filter(pk=mail.recipient.pk).exists()
    return mail.kind == Kind.NOTICE or mail.recipient.has_accepted  # one may tell of their removal


def _holds_for(author: Author, mail: Mail) -> bool:
    paper, others = author.submission, Mail.objects.exclude(pk=mail.pk)
    if mail.kind in (Kind.UPDATE, Kind.AUTHORS):
        return True
    if paper.withdrawn_by_authors != (mail.kind == Kind.WITHDRAWAL):
        return False
    is_told = others.filter(release=mail.release, address=author.address).exclude(release=None)
    return mail.release in (None, paper.release) and not is_told.exists()
