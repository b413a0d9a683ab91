from django.apps import AppConfig
from django.urls import register_converter

from conference.converters import PaperConverter


class ConferenceConfig(AppConfig):
    name = "conference"

    def ready(self) -> None:
        from allauth.account.signals import email_confirmed

        from conference.services.accounts import on_email_confirmed

        register_converter(PaperConverter, "paper")
        email_confirmed.connect(on_email_confirmed)
