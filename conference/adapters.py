from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.http import HttpRequest

from conference.models import Member


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]  # allauth has no types
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """An account starts from a link: the first-run link, or an invitation."""
        return False


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        """A provider can start an account only for an invited address that it has verified."""
        verified = [found.email.lower() for found in sociallogin.email_addresses if found.verified]
        awaited = [Member.Status.INVITED, Member.Status.ADDED]
        return Member.objects.filter(email__in=verified, status__in=awaited).exists()
