import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conference.models import Conference
from conference.services import documents, reviews
from tests.world import body_of, csv_file


@pytest.fixture
def exported(world, calling):
    world.upload("paper,referee,score,novelty,clarity,track\n7,r1,5,2,3,Theory\n")
    documents.update(world.chair.member, world.document("1"), title="Ünïcode\u2028“title”")
    world.conflict("2", world.bob)
    reviews.leave_out(world.chair.member, world.review("4", world.bob), "Off topic")
    reviews.save_draft(world.ada.member, world.review("6", world.ada), {"text": "Private draft"})
    world.chair.rest(
        "patch", f"tracks/{world.document('7').track_id}/", {"chairs": [world.cy.email]}
    )
    world.chair.rest("post", "form/questions/", {"kind": "text", "label": "Ethics"})
    world.chair.rest("put", "mail/templates/message/", {"subject": "S", "body": "B"})
    world.chair.rest(
        "patch", f"tracks/{world.document('7').track_id}/", {"referees": [world.bob.email]}
    )
    world.chair.rest("post", "bids/", {"file": csv_file("paper,referee,bid\n1,bidder,yes\n")})
    world.chair.rest("post", "conflicts/suggested/", {"document": "1", "referee": world.cy.email})
    first = world.ada.rest("post", "documents/1/comments/", {"text": "First"}).json()
    world.bob.rest("post", "documents/1/comments/", {"text": "Second", "reply_to": first["id"]})
    world.chair.rest("put", "documents/1/meta-review/", {"text": "In sum"})
    world.chair.rest("post", "decisions/", {"top": 2})
    documents.update(world.chair.member, world.document("1"), authors="Ann <ann@example.org>")
    world.ann.rest("patch", "submissions/1/", {"conflicts": [world.cochair.member.pk]})
    world.ann.submit(title="Private draft", draft=True)
    world.release()
    return body_of(world.chair.rest("get", "export/"))


def restore(world, text, slug="copy"):
    return world.chair.api.post(
        "/api/v1/restorations/", {"file": csv_file(text, "c.json"), "slug": slug}
    )


def resolved(export):
    """An export's tables with each reference replaced by its row, so that order does not matter."""
    tables = {"track": "tracks", "document": "documents", "round": "rounds", "run": "runs"}
    tables |= dict.fromkeys(["member", "referee", "actor", "author", "written_by"], "members")
    tables |= {"review": "reviews", "parent": "comments", "submission": "submissions"}

    def whole(row):
        return {
            k: whole(export[tables[k]][v]) if k in tables and v is not None else v
            for k, v in row.items()
        }

    return {
        name: sorted(json.dumps(whole(row)) for row in rows)
        for name, rows in export.items()
        if isinstance(rows, list)
    }


def test_a_conference_moves_without_loss(world, exported):
    assert restore(world, exported).status_code == 201
    base = "/api/v1/conferences/copy/"
    old, new = json.loads(exported), json.loads(body_of(world.chair.api.get(f"{base}export/")))
    assert new["conference"] == old["conference"] | {"slug": "copy"}
    before, after = resolved(old), resolved(new)
    assert all(before.values())
    assert set(before.pop("log")) < set(after.pop("log"))
    assert after == before
    ranking = world.chair.api.get(f"{base}ranking/?wait=5").json()
    assert ranking["documents"] == world.chair.ranking()["documents"]
    run = world.chair.api.get(f"{base}decisions/").json()["results"][0]["run"]
    assert world.chair.api.get(f"{base}runs/{run}/").json()["documents"] == ranking["documents"]


def test_an_export_has_no_draft(exported):
    assert "Words-ada-1" in exported
    assert "Private draft" not in exported


def test_a_refusal_names_the_table_and_the_row(world, exported):
    data = json.loads(exported)
    data["reviews"][1] |= {"score": 99, "state": "submitted"}
    assert (
        "c.json, reviews, row 2: The score 99" in restore(world, json.dumps(data)).json()["detail"]
    )
    assert "taken" in restore(world, exported, slug="").json()["detail"]
    assert "newer version" in restore(world, json.dumps(data | {"version": 2})).json()["detail"]
    assert Conference.objects.count() == 1


@settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(draw=st.data())
def test_a_damaged_export_is_refused_whole_or_else_works(world, exported, draw):
    data = json.loads(exported)
    table = data[draw.draw(st.sampled_from(sorted(data.keys() - {"format", "version"})))]
    row = draw.draw(st.sampled_from(table)) if isinstance(table, list) else table
    junk = st.sampled_from([None, "", "x", -1, 2, 10**30, 1.5, True, [], [1], {}, {"a": "b"}])
    row[draw.draw(st.sampled_from(sorted(row)))] = draw.draw(junk)
    count = Conference.objects.count()
    response = restore(world, json.dumps(data), slug=f"copy{count}")
    assert (response.status_code, Conference.objects.count()) in [(201, count + 1), (400, count)]
    if response.status_code == 201:
        world.chair.api.get(f"/api/v1/conferences/copy{count}/ranking/?wait=5")
        for page in ("ranking", "log", "decisions", "settings"):
            assert world.chair.browser.get(f"/c/copy{count}/{page}/").status_code < 500


def test_the_words_of_a_removed_member_are_exported_too(world):
    world.cochair.rest("put", "documents/1/meta-review/", {"text": "Parting words"})
    world.chair.rest("delete", f"members/{world.cochair.member.pk}/")
    assert "Parting words" in body_of(world.chair.rest("get", "export/"))
