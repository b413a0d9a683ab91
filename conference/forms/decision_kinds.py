from typing import Any

from conference.forms.editing import Editing
from conference.forms.settings import WithSettings
from conference.models import DecisionKind
from conference.models.settings import Section, settings_of


class NewKindForm(WithSettings):
    settings = [s for s in settings_of(DecisionKind) if s.name in ("label", "outcome", "places")]


class KindForm(Editing, WithSettings):
    def __init__(self, data: Any, kind: DecisionKind) -> None:
        has_final = kind.outcome == DecisionKind.Outcome.ACCEPT
        sections = [Section.GENERAL, Section.LETTER, *[Section.FINAL_VERSIONS] * has_final]
        self.settings = [s for s in settings_of(DecisionKind, *sections) if s.name != "outcome"]
        super().__init__(data, initial=vars(kind))
