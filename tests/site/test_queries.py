"""A page costs as many queries in a large conference as in a small one."""

import pytest
from django.db import connection

from benchmarks import simulate
from tests.site.routes import routes
from tests.support.queries import statements_sent
from tests.support.world import body_of, csv_file, pdf_file, run_jobs, url


def grow(world, start, count):
    names = [str(number) for number in range(start, start + count)]
    table = "paper,title,authors,bio\n" + "".join(f"{n},T,A <a{n}@example.org>,B\n" for n in names)
    files = [csv_file(table), *(pdf_file(name=f"{name}.pdf") for name in names)]
    world.chair.rest("post", "paper-uploads/", {"files": files})
    for name in names:
        world.score(name, world.ada, 5)
        world.assign(name, world.bob)
    world.release(kind="reviews", documents=names)
    world.chair.rest(
        "post", "decisions/", {"decision": "accept", "documents": names, "reason": "R"}
    )


def queries_by_route(world):
    pages = [url(name) for name, parameters in routes() if parameters == ("slug",)]
    pages += [url(name, "1") for name in ("paper", "api-document")]
    counts = {}
    for role in ("chair", "ada", "bob"):
        person = getattr(world, role)
        for page in pages:
            client = person.api if page.startswith("/api/") else person.browser
            if client.get(page).status_code in (200, 202):
                if run_jobs():
                    client.get(page)
                with statements_sent() as queries:
                    body_of(client.get(page))
                counts[role, page] = len(queries)
    with statements_sent() as queries:
        world.ada.rest(
            "put", "documents/1/review/", {"score": 1 + world.review("1", world.ada).score % 9}
        )
    return counts | {"saving a review": len(queries)}


def test_no_page_or_route_needs_more_queries_for_more_papers(calling, settings):
    settings.EMAIL_HOST = "localhost"
    calling.add_field("bio", each_author=True, required=True)
    calling.configure(open_reviewing=True, asks_confirmation=True)
    grow(calling, 200, 2)
    calling.upload("\n".join(simulate.lines(10)))
    few = queries_by_route(calling)
    grow(calling, 300, 8)
    calling.upload("\n".join(simulate.lines(100)))
    many = queries_by_route(calling)
    assert len(few) > 100
    assert {page: (few[page], count) for page, count in many.items() if count > few[page]} == {}


@pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL compiles queries.")
def test_postgresql_does_not_compile_queries(db):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchone() == ("off",)
