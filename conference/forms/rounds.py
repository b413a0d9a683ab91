from itertools import count
from typing import Any

from conference.forms.base import WithDeadlines
from conference.forms.settings import WithSettings
from conference.models import Conference, Round
from conference.models.settings import settings_of


class RoundForm(WithDeadlines, WithSettings):
    def __init__(self, data: Any, conference: Conference, own: Round | None) -> None:
        unused = "" if conference.uses_responses else "response_deadline"
        self.settings = [each for each in settings_of(Round) if each.name != unused]
        super().__init__(data, conference, dict(vars(own or _next(conference))))
        # The first round's has most likely passed, and would make every new review late.
        self.fields["deadline"].required = conference.review_deadline is not None


def _next(conference: Conference) -> Round:
    taken = {*conference.rounds.values_list("name", flat=True)}
    name = next(f"R{number}" for number in count(len(taken) + 2) if f"R{number}" not in taken)
    before = conference.rounds.last() or conference
    return Round(name=name, reviews_wanted=min(before.reviews_wanted + 1, 100))
