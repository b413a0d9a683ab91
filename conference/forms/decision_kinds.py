from typing import Any

from conference import letters
from conference.forms.editing import Editing
from conference.forms.settings import WithSettings
from conference.models import Conference, DecisionKind
from conference.models.settings import Section, settings_of


class NewKindForm(WithSettings):
    settings = [
        each
        for each in settings_of(DecisionKind)
        if each.name in ("label", "outcome", "places", "asks_revision")
    ]


class KindForm(Editing, WithSettings):
    def __init__(self, data: Any, conference: Conference, kind: DecisionKind) -> None:
        has_final = kind.outcome == DecisionKind.Outcome.ACCEPT
        sections = [Section.GENERAL, Section.LETTER, *[Section.FINAL_VERSIONS] * has_final]
        self.settings = [s for s in settings_of(DecisionKind, *sections) if s.name != "outcome"]
        self._usual = letters.for_decision(
            conference, kind.decision, DecisionKind(asks_revision=kind.asks_revision)
        )
        letter = letters.for_decision(conference, kind.decision, kind)
        super().__init__(
            data, initial=vars(kind) | {"subject": letter.subject, "body": letter.body}
        )

    def clean(self) -> dict[str, Any]:
        """Store no words that are the usual ones, so that they follow a change of those."""
        given = self.cleaned_data
        usual = [p for p in ("subject", "body") if given.get(p) == getattr(self._usual, p).strip()]
        return given | dict.fromkeys(usual, "")
