"""Who sees a tag or a saved list, and what renaming does to them."""

import json

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from conference import policy
from conference.models import Tag
from conference.reads.search import Search
from conference.services import edits, erasure, saved_lists, tags, tracks
from fairchair.core.errors import InputError
from tests.support.world import body_of


def tag(world, name, papers, by=None):
    edits.make((by or world.chair).member, {"kind": "tag", "tag": name}, list(papers))
    return Tag.objects.filter(name=name).first()


def found(person, query):
    search = Search(person.member, query)
    return "".join(map(str, search.among(search.listed)))


def test_a_tag_is_for_chairs_until_they_open_it(world):
    made = tag(world, "talk", "13")
    assert (found(world.ada, "#talk"), found(world.ada, "-#talk")) == ("", "1246")
    assert world.ada.rest("get", "tags/").json()["count"] == 0
    tags.save(world.chair.member, made, audience="committee")
    assert found(world.ada, "#talk") == "1"
    assert world.ada.rest("get", "tags/").json()["results"][0]["documents"] == 1


def test_a_tag_that_is_only_on_a_hidden_paper_is_as_good_as_new(world):
    world.conflict("3", world.cochair)
    tag(world, "plagiarism", "3"), tag(world, "fraud", "3")
    cochair = world.cochair.member
    assert not policy.visible_tags(cochair)

    tags.save(cochair, tag(world, "other", "1", world.cochair), name="plagiarism")
    tags.forget(cochair, tags.save(cochair, name="fraud", audience="committee"))

    assert (found(world.cochair, "#plagiarism"), found(world.chair, "#plagiarism")) == ("1", "13")
    assert (found(world.chair, "#fraud"), found(world.bob, "#fraud")) == ("3", "")


def test_renaming_a_tag_or_a_track_breaks_no_saved_list(world):
    chair, made = world.chair.member, tag(world, "talk", "12")
    track = tracks.save(chair, name="Theory")
    edits.make(chair, {"kind": "track", "track": "Theory"}, ["2", "3"])
    saved_lists.save(chair, name="Mine", query="#talk track:theory")
    tags.save(chair, made, name="discuss"), tracks.save(chair, track, name="Foundations")

    assert found(world.chair, "list:mine") == "2"
    assert (found(world.chair, "#talk"), found(world.chair, "track:theo")) == ("12", "23")
    tag(world, "talk", "3")
    assert [found(world.chair, q) for q in ("#talk", "#discuss", "list:mine")] == ["3", "12", "2"]


def test_a_mistyped_tag_gets_a_suggestion_and_one_in_use_is_not_deleted(world):
    made = tag(world, "discuss", "1")
    assert Search(world.chair.member, "#dicsuss").hints == [
        "No paper has the tag #dicsuss. Did you mean #discuss?"
    ]
    with pytest.raises(InputError, match="off its papers first"):
        tags.forget(world.chair.member, made)


def test_a_shared_list_finds_for_each_reader_what_they_may_see(world):
    shared = saved_lists.save(world.chair.member, name="By Cy", query="re:cy OR 1", is_shared=True)
    saved_lists.save(world.chair.member, name="Private", query="1")
    assert (found(world.cochair, "list:by_cy"), found(world.ada, 'list:"by cy"')) == ("1235", "1")
    assert [each["name"] for each in world.ada.rest("get", "lists/").json()["results"]] == ["By Cy"]
    with pytest.raises(Http404):
        saved_lists.remove(world.ada.member, shared)
    with pytest.raises(PermissionDenied):
        saved_lists.save(world.ada.member, name="Hers", is_shared=True)
    with pytest.raises(InputError, match="Someone else has shared"):
        saved_lists.save(world.cochair.member, name="by cy", is_shared=True)

    saved_lists.save(world.ada.member, name="by cy", query="-1")
    assert (found(world.ada, "list:by_cy"), found(world.bob, "list:by_cy")) == ("246", "1")


def test_lists_that_rest_on_each_other_end_with_a_hint(world):
    chair = world.chair.member
    saved_lists.save(chair, name="a", query="list:b")
    saved_lists.save(chair, name="b", query="list:a OR list:a")
    assert "rests on itself" in Search(chair, "list:a").hints[0]
    for name, query in (("a", "1 list:a"), ("No PDF", "")):
        with pytest.raises(InputError, match="Choose another name"):
            saved_lists.save(chair, name=name, query=query)


def test_the_page_saves_its_search_columns_and_order(world):
    address = "/c/conf/papers/?q=re%3Abob&show=spread&sort=-spread"
    world.chair.browser.post(address.replace("papers", "lists"), {"name": "Bob’s"})
    page = world.chair.browser.get(address).context
    assert (page["saved"][0][1], page["list_name"]) == (address, "Bob’s")


def test_a_hidden_paper_leaves_no_gap_in_a_tags_order(world):
    edits.make(world.chair.member, {"kind": "tag", "tag": "t", "in_order": True}, [*"431"])
    world.conflict("3", world.cochair)
    listed = world.cochair.rest("get", "documents/", {"q": "#t", "show": "#t"}).json()["results"]
    exported = json.loads(body_of(world.cochair.rest("get", "export/")))["taggings"]
    assert [row["columns"]["#t"] for row in listed] == [2, 1]
    assert sorted(row["position"] for row in exported) == [1, 2]


def test_a_chair_in_conflict_opens_a_tag_only_on_the_papers_that_they_see(world):
    world.conflict("1", world.cochair)
    made = tag(world, "plagiarism", "12")
    tags.save(world.cochair.member, made, audience="committee")
    assert found(world.ada, "#plagiarism") == "2"
    tags.save(world.chair.member, made, audience="committee")
    assert found(world.ada, "#plagiarism") == "12"


def test_nothing_is_done_to_all_papers_but_those_of_a_tag_that_is_not_there(world):
    with pytest.raises(InputError, match="No paper has the tag #spare"):
        Search(world.chair.member, "-#spare").names()


def test_an_erased_address_leaves_other_peoples_lists(world):
    saved_lists.save(world.chair.member, name="Hers", query=f"re:{world.ada.email} -1")
    erasure.delete_account(world.ada.user, world.ada.email)
    assert "ada@" not in policy.visible_lists(world.chair.member).get().query
    assert found(world.chair, "list:hers") == "24"
