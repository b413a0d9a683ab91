import ast
import re

from conference import policy
from conference.policy import Right
from conference.policy.rights import GRANTS
from conference.services import conflicts, tracks
from tests.support.paths import ROOT

ON_A_PAPER = {"assign", "edit_document", "moderate_reviews", "decide", "tell_authors", "tag"}
ON_A_PAPER |= {"find_referees"}
OF_AN_AREA = {"find_referees", "follow_an_area"}
IN_A_TRACK = {"follow_progress", "analyse", "decide_in_bulk", "see_ranking", "share_lists"}
# Beside the policy, only the code that gives and shows the role may read it.
READ_THE_ROLE = {
    "conference/services/arrivals.py",
    "conference/services/merging/preview.py",
    "conference/services/merging/standing.py",
    "conference/migrations/0004_places_tied_to_accounts.py",
    "conference/models/committee.py",
    "conference/services/members.py",
}


def rights(person, document=None):
    return {right.value for right in Right if policy.can(person.member, right, document)}


def test_each_role_has_the_rights_that_the_docs_give_it(world):
    world.upload("paper,referee,score,track\n1,r,8,Theory\n")
    tracks.save(world.chair.member, world.document("1").track, chairs=[world.ada.email])
    world.conflict("4", world.chair)
    conflicts.name_handler(world.chair.member, "4", world.cy.member)
    when_opened = {"bid", "review_freely", "take_a_paper", "follow_an_area"}
    assert rights(world.chair) == set(GRANTS) - when_opened == set(Right) - when_opened
    assert rights(world.ada) == ON_A_PAPER | IN_A_TRACK
    assert (rights(world.cy), rights(world.bob)) == (ON_A_PAPER, set())
    for person, own in ((world.ada, "1"), (world.cy, "4")):
        assert rights(person, world.document(own)) >= ON_A_PAPER
        assert rights(person, world.document("2")) == set()
    for kind, own in (("lead", set()), ("shepherd", set()), ("area_chair", OF_AN_AREA)):
        world.give("5", kind, world.bob)
        assert rights(world.bob) == rights(world.bob, world.document("5")) == own
    assert rights(world.bob, world.document("1")) == set()
    world.give("5", "area_chair", None)
    world.configure(ranking_open=True, bidding_open=True)
    assert rights(world.bob) == {"see_ranking", "bid"}


def test_templates_ask_only_for_rights_that_exist_and_never_for_a_role():
    """A misspelt right would silently hide its button."""
    text = "".join(path.read_text() for path in (ROOT / "templates").rglob("*.html"))
    asked = set(re.findall(r"\bcan(?:_here)?\.(\w+)", text))
    assert len(asked) > 10
    assert asked <= set(Right)
    assert re.findall(r"is_chair|led_tracks", text) == []


def asks_for_the_role(node):
    match node:
        case ast.Attribute(attr="is_chair" | "is_sitting_chair" | "led_tracks", ctx=ast.Load()):
            return True
        case ast.Compare(left=ast.Attribute(attr="role"), comparators=[ast.Constant("chair")]):
            return True
        case ast.Call(func=ast.Name("Q") | ast.Attribute(attr="filter" | "exclude")):
            return any("is_chair" in (each.arg or "") for each in node.keywords)
    return False


def test_no_code_outside_the_policy_asks_whether_a_member_is_a_chair():
    asking = {
        path.relative_to(ROOT).as_posix()
        for package in ("conference", "scoring", "fairchair")
        for path in (ROOT / package).rglob("*.py")
        if any(map(asks_for_the_role, ast.walk(ast.parse(path.read_text()))))
    }
    assert {path for path in asking if not path.startswith("conference/policy/")} == READ_THE_ROLE
