from django.apps import AppConfig


class ConferenceConfig(AppConfig):
    name = "conference"

    def ready(self) -> None:
        from allauth.account.signals import email_confirmed

        from conference.services.accounts import on_email_confirmed

        email_confirmed.connect(on_email_confirmed)
