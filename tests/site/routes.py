"""Request every route that the URL configuration has, so that a new one cannot escape a test."""

import re
from contextlib import contextmanager
from functools import cache, partial, partialmethod
from itertools import product
from unittest.mock import patch

from django.db import transaction
from django.http import QueryDict
from django.urls import URLResolver, get_resolver, resolve, reverse

from conference.api.base import Strict
from conference.models import Member, Review
from scoring.models import Run
from tests.support import rows
from tests.support.world import body_of, files_in, run_jobs

LISTINGS = [
    {},
    {"q": "Secret"},
    {"q": "3", "sort": "-mean", "method": "combined", "decision": "undecided"},
    {"list": "borderline", "paper": "3", "document": "3", "budget": 3, "format": "csv"},
    {"format": "zip", "all": "true", "kind": "reviews"},
    {"paper": "1", "document": "1", "budget": 3, "track": "Theory", "download": ""},
    {"other": "cy@example.org"},
    {"among": "ticked", "documents": "3", "tag": "secret", "how": "add", "preview": ""},
    {"from": "papers"},
]
WRITES = [
    {"document": "3", "referee": "bob@example.org"},
    {"documents": ["3"], "decision": "accept"},
    {"document": "1", "referee": "cochair@example.org", "role": "lead", "other": "bob@example.org"},
    {"top": 2, "dry_run": True},
    {"scale": "2..10"},
    {"reason": "Why not"},
    {"kind": "reminder", "audience": "due", "dry_run": True},
    {"email": "bob@example.org"},
    {"title": "Another", "text": "An answer"},
    {"dry_run": True},
    {"tag": "secret", "q": "", "in_order": True, "dry_run": True},
    {"other": "cy@example.org", "dry_run": True},
]
METHODS = ["get", "post", "put", "patch", "delete"]
_CHANGING = re.compile(
    r'name="(csrfmiddlewaretoken|form_key)" value="[\w-]+"|"last_used_at":[^,}]+'
)


def routes(patterns=None, parameters=()):
    """Yield each route's name and parameters, except for allauth's, which know no conference."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *pattern.pattern.converters)
        if not isinstance(pattern, URLResolver):
            assert pattern.name, f"{pattern} needs a name"
            yield pattern.name, names
        elif str(pattern.pattern) != "accounts/":
            yield from routes(pattern.url_patterns, names)


def addresses(world, documents=("1", "3", "6")):
    """Fill every route in with things both open and hidden. An unknown parameter is an error."""

    def keys(found):
        return list(found.values_list("pk", flat=True))

    rows.fill_empty_tables(world.document("1"), world.bob.member, lambda r: r.route_parameters)
    a_few_of_many = {
        "review": keys(Review.objects.filter(document__identifier__in=["1", "3"])),
        "member": keys(Member.objects.filter(identifier__in=["bob@example.org", "secret-name"])),
        "run": keys(Run.objects.exclude(batches=None)),
        "token": [world.bob.token.pk],
    }
    values = {
        **rows.route_values() | a_few_of_many,
        "slug": ["conf"],
        "document": documents,
        "kind": ["reminder"],
        "key": ["accept", "level"],
        "secret": ["unknown"],
        "name": ["triangle", "scatter", "square", "opinions"],
        "form": ["csv", "json", "xlsx", "hotcrp"],
    }
    assert all(values.values()), "the world must have one of everything"
    return [
        reverse(name, kwargs=dict(zip(parameters, chosen, strict=True)))
        for name, parameters in routes()
        if not name.startswith(("api-schema", "api-docs"))
        for chosen in product(*(values[parameter] for parameter in parameters))
    ]


def names_a_row(address):
    return any(len(part) == 36 for part in address.split("/"))


@cache
def methods_of(address):
    """The methods that reach a route's own code. A REST view has a function for each of its own."""
    view = getattr(resolve(address).func, "cls", None)
    return [method for method in METHODS if hasattr(view, method)] if view else ["get", "post"]


def _client(person, address):
    return person.api if address.startswith("/api/") else person.browser


def _seen(response):
    if response.get("Content-Type", "").endswith(("zip", "sheet")):
        text = str({n: file for n, file in files_in(response).items() if "docProps" not in n})
    else:
        text = _CHANGING.sub("", body_of(response))
    headers = [response.get(name) for name in ("ETag", "Location", "Stale", "Content-Disposition")]
    return response.status_code, headers, text


def statuses_of_other_methods(person, places):
    """Send each REST route, at one of its addresses, the methods that the sweeps leave out."""
    one_each = {resolve(address).route: address for address in places}
    return {
        getattr(person.api, method)(address).status_code
        for address in one_each.values()
        for method in METHODS
        if address.startswith("/api/") and method not in methods_of(address)
    }


def read_all(person, places, *, settle=True, recall=None):
    """GET every address, with each query where it is open. `settle` lets the worker catch up."""
    answers, answer = {}, _anew if recall is None else recall.answer
    for address in (each for each in places if "get" in methods_of(each)):
        read = set()
        for query in LISTINGS:
            if query and read.isdisjoint(query):
                continue
            key, ask = (address, str(query)), partial(_read, person, address, query)
            answers[key], taken = answer(key, ask)
            if settle and run_jobs():
                answers[key], taken = answer(key, ask)
            read |= taken
    return answers


def _anew(request, ask):
    return ask()


def _read(person, address, query):
    with _parameters_read() as read:
        response = _client(person, address).get(address, query)
        status, headers, text = _seen(response)
    return (status, headers, text + "".join(_told(person, response))), read


def _told(person, response):
    """Take the messages that wait for the next page, so that no answer depends on another."""
    person.browser.cookies.pop("messages", None)
    return [str(message) for message in getattr(response.wsgi_request, "_messages", [])]


@contextmanager
def _parameters_read():
    """Note which parameters a route looks at, so that it need not be sent any others."""
    read, get, has = set(), QueryDict.__getitem__, QueryDict.__contains__

    def noted(method):
        # No plain function: Python 3.13 can confuse short-lived ones that stand for `[]`.
        return partialmethod(lambda query, name: read.add(name) or method(query, name))

    with patch.multiple(QueryDict, __getitem__=noted(get), __contains__=noted(has)):
        yield read


@contextmanager
def _fields_taken():
    """The same for a body, whether a form, a serializer or the view itself reads it."""
    validate = Strict.to_internal_value
    with (
        _parameters_read() as taken,
        patch.object(
            Strict, "to_internal_value", lambda s, d: taken.update(s.fields) or validate(s, d)
        ),
    ):
        yield taken


def try_writes(person, places, recall=None):
    """Send writes everywhere and roll each back, keeping what its answer tells."""
    answers, answer = {}, _anew if recall is None else recall.answer
    for address in places:
        for method in (each for each in methods_of(address) if each != "get"):
            read = None  # the fields that this route has turned out to take
            for data in WRITES:
                if read is not None and read.isdisjoint(data):
                    continue
                key = method, address, str(data)
                answers[key], taken = answer(key, partial(_write, person, method, address, data))
                read = (read or set()) | taken
                if answers[key][0] in (403, 404, 405) or method == "delete":
                    break
    return answers


def _write(person, method, address, data):
    is_api = address.startswith("/api/")
    with transaction.atomic(), _fields_taken() as taken:
        send = getattr(_client(person, address), method)
        response = send(address, data, **({"format": "json"} if is_api else {}))
        transaction.set_rollback(True)
    told = _told(person, response)
    is_telling = response.status_code >= 400 or data.get("dry_run")
    return (response.status_code, body_of(response) if is_api and is_telling else "", told), taken
