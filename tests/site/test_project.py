import io

from django.core.management import call_command

from tests.site.routes import routes


def test_the_schema_is_valid_and_has_every_api_route(client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    schema = client.get("/api/v1/schema/").json()
    described = [
        n for n, _ in routes() if n.startswith("api-") and n not in ("api-schema", "api-docs")
    ]
    assert schema["openapi"].startswith("3.")
    assert len(schema["paths"]) == len(described)


def test_pages_forbid_inline_code_and_caching(world):
    response = world.chair.page("ranking")
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "no-store" in response["Cache-Control"]


def test_a_form_cannot_redirect_to_another_site(world):
    for target in ("https://example.org/", "//example.org/"):
        response = world.chair.browser.post("/c/conf/assignments/", {"next": target})
        assert response["Location"] == "/c/conf/"
