"""Template tags for the lists of papers and members: their cells, and their filters."""

from collections.abc import Callable
from typing import Any

from django import template
from django.template.defaulttags import querystring
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from conference import policy
from conference.models import Tag
from conference.reads.paper_list import PaperList, Row
from conference.reads.search import teaching
from conference.reads.search.evaluation import Keyword, Searching
from conference.rules import decision_kinds
from conference.rules.answer_kinds import as_text
from conference.rules.query_language import parts_of, term_for
from conference.web import tags
from fairchair.core import wording

register = template.Library()
LONGEST_ANSWER = 160
NUMBERS = ("count", "number", "decimal", "chance")  # the looks that stand at a cell's right


class _Writer:
    """Writes the values of one page's cells, by their column's `look`."""

    def __init__(self, context: Any, papers: PaperList) -> None:
        self._context, self._conference = context, papers.viewer.conference
        self._scale = self._conference.scale
        self._parts, self._addresses = parts_of(papers.search.text), dict[str, str]()
        has_tags = "tags" in papers.columns
        known = policy.visible_tags(papers.viewer) if has_tags else Tag.objects.none()
        self._colours = dict(known.values_list("name", "colour"))
        self._looks: dict[str, Callable[[Any], str]] = {
            "text": str,
            "recommendation": lambda text: tags.recommendation(text, self._conference),
            "answer": lambda value: Truncator(as_text(value)).chars(LONGEST_ANSWER),
            "count": "{:,}".format,
            "number": wording.number,
            "decimal": tags.decimals,
            "chance": wording.percent,
            "names": lambda names: wording.listed(names, 4),
            "scores": lambda scores: _spans("<span>{}</span>", [[self._score(s)] for s in scores]),
            "referees": self._referees,
            "decision": self._decision,
            "track": lambda name: self._filter("track", name, name),
            "topics": lambda names: _each(self._filter("topic", name, name) for name in names),
            "tags": lambda names: _each(
                self._filter("tag", name, f"#{name}", self._colours.get(name, "")) for name in names
            ),
        }

    def cell(self, look: str, label: str, value: Any) -> str:
        return format_html(
            '<td class="{}" data-label="{}">{}</td>',
            "number" if look in NUMBERS else look,
            label,
            "" if value is None else self._looks[look](value),
        )

    def _score(self, score: float | None) -> str:
        return "" if score is None else self._scale.label_of(score)

    def _referees(self, referees: list[dict[str, Any]]) -> str:
        pairs = [[each["name"], self._score(each["score"])] for each in referees]
        return _spans("<span>{} <b>{}</b></span>", pairs)

    def _decision(self, key: str) -> str:
        decision = decision_kinds.by_key(self._conference).get(key, key)
        name = decision_kinds.name_of(self._conference, decision)
        return self._filter("dec", key, name, tags.decision_tone(decision))

    def _filter(self, keyword: str, value: str, label: str, tone: str = "") -> str:
        """Write a value as a link that narrows the list to the papers that have it too."""
        if (term := term_for(keyword, value)) not in self._addresses:
            query = " ".join(dict.fromkeys([*self._parts, term]))
            self._addresses[term] = querystring(self._context, q=query, page=None)
        return format_html('<a class="tag {}" href="{}">{}</a>', tone, self._addresses[term], label)


def _spans(pattern: str, values: list[list[str]]) -> str:
    return format_html_join(" ", pattern, values)


def _each(parts: Any) -> str:
    return format_html_join(" ", "{}", ([part] for part in parts))


@register.simple_tag(takes_context=True)
def with_cells(context: Any, papers: PaperList, rows: list[Row]) -> list[tuple[Any, str]]:
    """Pair each row's paper with its cells. A template's own loops would take twice as long."""
    writer, columns = _Writer(context, papers), papers.columns.items()
    return [
        (paper, _each(writer.cell(c.look, c.label, values[name]) for name, c in columns))
        for paper, values in rows
    ]


@register.filter
def alignment(look: str) -> str:
    return "number" * (look in NUMBERS)


@register.filter
def menus(search: Searching) -> list[teaching.Menu]:
    return list(teaching.menus(search))


@register.filter
def keywords(search: Searching) -> list[Keyword]:
    return list(search.all_keywords.values())


@register.filter
def hidden_inputs(pairs: Any) -> str:
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', pairs)


@register.simple_tag(takes_context=True)
def kept(context: Any, *names: str) -> str:
    """Write hidden inputs that carry these parameters of the address through a form."""
    asked = context["request"].GET
    return hidden_inputs((name, value) for name in names for value in asked.getlist(name))
