from django.apps import apps
from django.db.migrations.loader import MigrationLoader

from conference.models import Member
from conference.rules import registry
from conference.services.merging.moving import unique_with
from fairchair.site.backup.tables import models_after
from fairchair.site.transfer.tables import exported_tables
from tests.site.routes import routes
from tests.support.rows import links_to_a_person


def test_every_model_is_registered():
    ours = [app for app in apps.get_app_configs() if app.name.startswith(("conference", "scoring"))]
    every = {model for app in ours for model in app.get_models(include_auto_created=True)}
    assert every - {each.model for each in registry.registered()} == set(), "add it to tables.py"


def test_an_exported_row_links_only_to_its_own_table_or_an_earlier_one():
    earlier = set()
    for key, table in exported_tables().items():
        earlier.add(table.model)
        assert {link.related_model for link in table.links} <= earlier, key


def test_a_registration_names_only_columns_that_its_model_has_and_a_key_of_its_own():
    exports = [each for each in registry.registered() if isinstance(each.export, registry.Export)]
    assert len(exports) == len(exported_tables())
    for each in exports:
        named = {*each.export.omit, *each.export.released_as, *each.export.objects_in}
        assert named <= {field.name for field in each.model._meta.concrete_fields}, each.model


def test_a_backup_holds_every_registered_table():
    loader = MigrationLoader(None)
    backed_up = {model._meta.db_table for model in models_after(loader, list(loader.graph.nodes))}
    assert {each.model._meta.db_table for each in registry.registered()} <= backed_up


def test_every_registered_parameter_is_one_that_a_route_has():
    used = {parameter for _, parameters in routes() for parameter in parameters}
    assert {name for each in registry.registered() for name in each.route_parameters} <= used


def test_a_model_that_links_to_a_person_says_what_they_download_and_what_erases_them():
    for each in registry.registered():
        assert each.erase, each.model
        assert each.personal or not links_to_a_person(each.model), each.model


def test_a_merge_drops_no_row_that_nobody_has_thought_about():
    """Of two rows that only their member tells apart, a merge keeps one."""
    settled_first = {"Review", "Bid"}
    say_the_same = {"Conflict", "Clearance", "Separation", "Submission_conflicts"}
    say_the_same |= {"Track_chairs", "Track_referees"}
    one_is_enough = {"Affinities", "Briefing", "PublishedLeniency", "ProposedPair", "Vote"}
    clashing = {link.model.__name__ for link in registry.links_to(Member) if unique_with(link)}
    assert clashing == settled_first | say_the_same | one_is_enough, "see merging/moving.py"
