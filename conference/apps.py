from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, post_save
from django.urls import register_converter

from conference.web.converters import PaperConverter


class ConferenceConfig(AppConfig):
    name = "conference"

    def ready(self) -> None:
        from allauth.account import signals

        from conference import tables  # noqa: F401 (it registers the models)
        from conference.models import database

        # Some of these declare procedures, whose steps any process may have to take.
        from conference.services import (  # noqa: F401
            accounts,
            affinities,
            edits,
            imports,
            integrity,
            invitations,
            mailings,
            moving_in,
            people,
            releases,
        )

        register_converter(PaperConverter, "paper")
        connection_created.connect(database.set_up)
        post_migrate.connect(database.advise_sqlite, sender=self)
        post_save.connect(people.on_address_saved, sender="account.EmailAddress")
        signals.password_reset.connect(accounts.on_password_reset)
        signals.user_logged_in.connect(people.on_signed_in)
