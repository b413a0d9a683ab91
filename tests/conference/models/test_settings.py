"""Each test runs over the declared settings, so that a new one is tested unasked."""

import json
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.validators import MaxValueValidator
from django.db import models

from conference.models import Conference, Review, SentReview
from conference.models.settings import Section, settings_of
from tests.support.world import body_of

ON_PAGES = [each for each in settings_of(Conference) if each.section != Section.REST_ONLY]


@pytest.fixture
def world(world):
    """Without stated expertise, whose audience could not widen."""
    Review.objects.update(expertise=None)
    SentReview.objects.all().delete()
    return world


def most(field):
    return min(v.limit_value for v in field.validators if isinstance(v, MaxValueValidator))


def another_value(setting, now):
    """Return a value that the setting does not have: as stored, as typed, and as JSON."""
    field = setting.field
    if isinstance(field, models.BooleanField):
        return not now, "" if now else "on", not now
    if isinstance(field, models.DateTimeField):
        return datetime(2040, 5, 2, 11, tzinfo=UTC), "2040-05-01T23:00", "2040-05-02T11:00:00Z"
    if field.name == "listed_fields":
        return (["track", "topics"],) * 3
    if isinstance(field, models.JSONField):
        return ["One", "Two"], "One\r\nTwo", ["One", "Two"]
    if isinstance(field, models.EmailField):
        return ("desk@example.org",) * 3
    if isinstance(field, models.IntegerField | models.FloatField):
        return (most(field),) * 3
    choices = setting.offered() if setting.offered else dict(field.choices or {"Other words": ""})
    return (next(choice for choice in choices if choice != now),) * 3


def page_with(world, name):
    """Return the page that shows a setting, and what its form would send untouched."""
    for route in (
        "settings",
        "call-settings",
        "programme-settings",
        "submission-fields",
        "affinity",
    ):
        page = world.chair.page(route)
        if f'name="{name}"' in body_of(page):
            form = "parts" if route == "submission-fields" else "form"  # which its button names
            values = {form: ""} | {field.name: field.value() for field in page.context[form]}
            return route, {n: v for n, v in values.items() if v is not None and v is not False}
    pytest.fail(f"no page shows {name}")


@pytest.mark.parametrize("setting", ON_PAGES, ids=lambda setting: setting.name)
def test_a_setting_goes_from_its_page_to_rest_and_back_and_the_call_tells_only_public_ones(
    world, setting
):
    name, before = setting.name, world.chair.rest("get", "").json()
    stored, typed, as_json = another_value(setting, getattr(world.conference, name))
    route, untouched = page_with(world, name)
    world.chair.post(route, **untouched | {name: typed})
    assert getattr(world.conference, name) == stored
    assert world.chair.rest("get", "").json() == before | {name: as_json}
    assert (name in world.chair.rest("get", "call/").json()) == setting.public
    assert world.chair.rest("patch", "", {name: before[name]}).json() == before


def test_every_setting_moves_with_an_export(world):
    changed = {s.name: another_value(s, getattr(world.conference, s.name))[0] for s in ON_PAGES}
    world.configure(**changed)
    file = SimpleUploadedFile("c.json", world.chair.rest("get", "export/").getvalue())
    world.chair.api.post("/api/v1/restorations/", {"file": file, "slug": "copy"})
    assert Conference.objects.filter(slug="copy").values(*changed).get() == changed


def test_a_limit_holds_on_the_page_over_rest_and_in_an_import(world):
    export = json.loads(world.chair.rest("get", "export/").getvalue())
    for setting in (each for each in ON_PAGES if isinstance(each.field, models.IntegerField)):
        name, beyond = setting.name, {setting.name: most(setting.field) + 1}
        route, untouched = page_with(world, name)
        assert name in world.chair.post(route, **untouched | beyond).context["form"].errors
        assert name in world.chair.rest("patch", "", beyond).json()["fields"]
        damaged = json.dumps(export | {"conference": export["conference"] | beyond})
        sent = {"file": SimpleUploadedFile("c.json", damaged.encode()), "slug": "copy"}
        assert name in world.chair.api.post("/api/v1/restorations/", sent).json()["detail"]
