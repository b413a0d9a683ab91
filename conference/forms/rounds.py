from typing import Any

from conference.forms.base import WithDeadlines
from conference.forms.settings import WithSettings
from conference.models import Conference, Round
from conference.models.settings import settings_of
from conference.rules import rounds


class RoundForm(WithDeadlines, WithSettings):
    def __init__(self, data: Any, conference: Conference, own: Round | None) -> None:
        unused = "" if conference.uses_responses else "response_deadline"
        self.settings = [each for each in settings_of(Round) if each.name != unused]
        super().__init__(data, conference, dict(vars(own or _next(conference))))


def _next(conference: Conference) -> Round:
    before = rounds.latest(conference) or conference
    return Round(name=f"R{conference.rounds.count() + 2}", reviews_wanted=before.reviews_wanted + 1)
