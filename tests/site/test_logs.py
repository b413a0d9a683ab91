import json
import logging

from conference.services import access, reviews
from fairchair.site.logs import JsonFormatter


def test_an_error_is_logged_by_its_place_and_never_by_its_words(world, caplog, monkeypatch):
    def fail(*arguments, **options):
        raise ValueError(f"Failing row contains {arguments}")

    monkeypatch.setattr(reviews, "merged", fail)
    monkeypatch.setattr(access, "find", fail)
    world.ada.api.raise_request_exception = world.ada.browser.raise_request_exception = False
    assert world.ada.rest("put", "documents/6/review/", {"text": "Private"}).status_code == 500
    assert world.ada.browser.get("/enter/Private/").status_code == 500
    logging.getLogger("waitress").error("Exception while serving /enter/Private/")
    lines = [JsonFormatter().format(record) for record in caplog.records]
    assert "Private" not in "".join(lines)
    first = json.loads(lines[0])
    assert (len(lines), first["error"], first["conference"]) == (3, "ValueError", "conf")
    assert first["route"].endswith("/review/")
    assert first["stack"][-1].endswith(" fail")
