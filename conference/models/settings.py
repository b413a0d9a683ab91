"""Mark a model's field as a setting, which its form, its serializer and its export then follow.

The field's own `verbose_name`, `help_text`, choices and validators give the label and the limits.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, TypeVar

from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models

F = TypeVar("F", bound="models.Field[Any, Any]")


class Section(StrEnum):
    """The part of a page that asks for a setting."""

    GENERAL = auto()
    PARTS = auto()
    BIDDING = auto()
    REVIEWING = auto()
    ROLES = auto()
    SCALES = auto()
    READERS = auto()
    ACCESS = auto()

    CALL = auto()
    SUBMISSIONS = auto()
    RESPONSES = auto()
    REVISIONS = auto()
    CONFIRMATION = auto()
    FINAL_VERSIONS = auto()

    AFFINITY = auto()

    PAPER = auto()  # the fields that every submission form has
    PUBLIC_LIST = auto()

    OF_A_REVIEW = auto()  # what only a question on the review form has
    OF_A_PAPER = auto()  # and only one on the submission form
    LETTER = auto()  # a decision's own

    PROFILE = auto()  # what a member says of themselves
    REST_ONLY = auto()


@dataclass(frozen=True)
class Setting:
    field: "models.Field[Any, Any]"
    section: Section
    public: bool  # the call for papers tells it
    reranks: bool  # the ranking changes with it
    yearly: bool  # next year's conference starts without it, as without any date
    narrow: bool  # it shares a line with a narrow neighbour
    rows: int  # of a box for text
    as_buttons: bool  # its choices stand side by side, and not in a menu
    offered: Callable[[], Mapping[str, str]] | None  # a menu too long to be part of the schema

    @property
    def name(self) -> str:
        return self.field.name


def setting(
    field: F,
    section: Section = Section.GENERAL,
    *,
    public: bool = False,
    reranks: bool = False,
    yearly: bool = False,
    narrow: bool = False,
    rows: int = 4,
    as_buttons: bool = False,
    offered: Callable[[], Mapping[str, str]] | None = None,
) -> F:
    """Return the field, marked as a setting. A page shows a section's settings in their order."""
    declared = Setting(field, section, public, reranks, yearly, narrow, rows, as_buttons, offered)
    vars(field)["setting"] = declared
    return field


def settings_of(model: type[models.Model], *sections: Section) -> list[Setting]:
    """List a model's settings in these sections, or else in all."""
    found = (field.setting for field in model._meta.fields if hasattr(field, "setting"))
    return [each for each in found if not sections or each.section in sections]


def between(least: int, most: int) -> list[BaseValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]
