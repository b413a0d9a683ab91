"""Gain a right, use it and lose it. Every route then answers as for someone who never had it.

Paper 3 is what each right opens. The person's own data keeps their own writing, and nothing more.
"""

import re

import pytest
from django.core import mail
from django.test import Client, override_settings

from conference.models import Conflict, Member
from conference.services import (
    access,
    assignments,
    bids,
    conflicts,
    discussion,
    documents,
    invitations,
    joining,
    members,
    reviews,
    subreviews,
    tokens,
    tracks,
)
from tests.site.routes import addresses, read_all, try_writes
from tests.site.test_secrecy import differences_between
from tests.support.accounts import bearer, mail_to, reset_password, sign_up
from tests.support.world import Author, pdf_file, run_jobs

pytestmark = pytest.mark.long_sweep
OWN_DATA = ("/my-data.zip", "/api/v1/account/data/")


def manage_paper_3(world, person):
    paper = world.document("3")
    discussion.comment(person.member, paper, "Own remark")
    discussion.write_meta_review(person.member, paper, text="Own summary")
    assert person.rest("put", "documents/3/decision/", {"decision": "waitlist"}).status_code == 200


# Each gains and uses a right, yields, and then loses it.


def chair(world, person):
    members.update(world.chair.member, person.member, is_chair=True)
    manage_paper_3(world, person)
    world.upload("paper,referee,score\n3,from-a-file,4\n", by=person)
    person.rest("post", "proposals/", {})
    person.ranking()
    yield
    members.update(world.chair.member, person.member, is_chair=False)


def tracks_chair(world, person):
    tracks.save(world.chair.member, world.document("3").track, chairs=[person.email])
    manage_paper_3(world, person)
    yield
    tracks.save(world.chair.member, world.document("3").track, chairs=[])


def handler(world, person):
    conflicts.name_handler(world.chair.member, "3", person.member)
    manage_paper_3(world, person)
    yield
    conflicts.name_handler(world.chair.member, "3", None)


def meta_reviewer(world, person):
    discussion.assign_meta_review(world.chair.member, world.document("3"), person.email)
    discussion.write_meta_review(person.member, world.document("3"), text="Own summary")
    discussion.comment(person.member, world.document("3"), "Own remark")
    yield
    discussion.assign_meta_review(world.chair.member, world.document("3"), "")


def holder_of_roles(world, person):
    for kind in ("lead", "shepherd", "area_chair"):
        world.give("3", kind, person)
    discussion.write_meta_review(person.member, world.document("3"), text="Own summary")
    discussion.comment(person.member, world.document("3"), "Own remark", audience="authors")
    assert person.rest("get", "documents/3/place/", {"wait": 5}).status_code == 200
    yield
    for kind in ("lead", "shepherd", "area_chair"):
        world.give("3", kind, None)


def assigned(world, person):
    review = reviews.save_draft(person.member, world.assign("3", person), {"text": "Own draft"})
    yield
    assignments.unassign(world.chair.member, review)


def removed_and_back(world, person):
    members.update(world.chair.member, person.member, is_chair=True)
    tracks.save(world.chair.member, world.document("3").track, chairs=[person.email])
    conflicts.name_handler(world.chair.member, "3", person.member)
    discussion.assign_meta_review(world.chair.member, world.document("3"), person.email)
    manage_paper_3(world, person)
    world.give("3", "area_chair", person)
    yield
    members.remove(world.chair.member, person.member)
    members.add(world.chair.member, email=person.email)


def opened_to_referees(world, person):
    world.configure(review_access="all", ranking_open=True, bidding_open=True)
    discussion.comment(person.member, world.document("3"), "Own remark")
    for wish in ("yes", ""):  # a bid that stands is their own writing
        bids.place(person.member, {"3": wish})
    person.ranking()
    yield
    world.configure(review_access="after_own", ranking_open=False, bidding_open=False)


def until_a_conflict(world, person):
    conflicts.lift_conflict(world.chair.member, person.member.conflicts.get())
    world.score("3", person, 4, text="Own review")
    discussion.assign_meta_review(world.chair.member, world.document("3"), person.email)
    conflicts.name_handler(world.chair.member, "3", person.member)
    manage_paper_3(world, person)
    world.give("3", "shepherd", person)
    yield
    world.conflict("3", person)


def referee(world, person):
    ((member, _),) = invitations.invite(world.chair.member, person.email)
    invitations.answer(person.user, member, accept=True)
    world.score("3", person, 4, text="Own review")
    discussion.comment(person.member, world.document("3"), "Own remark")
    yield
    members.remove(world.chair.member, member)


def merged_away(world, person):
    member = members.add(world.chair.member, email=person.email)
    reviews.save_draft(member, world.assign("3", person), {"text": "Own draft"})
    yield
    wish = {"other": person.email, "choices": {"account": "kept"}}
    assert (
        world.chair.rest("post", f"members/{world.ada.member.pk}/merge/", wish).status_code == 201
    )


def subreviewer(world, person):
    own = world.assign("3", world.chair)
    subreviews.request(world.chair.member, own, email=person.email)
    member = subreviews.approve(world.chair.member, own).member
    invitations.answer(person.user, member, accept=True)
    review = reviews.save_draft(person.member, world.review("3", person), {"text": "Own draft"})
    yield
    assignments.unassign(world.chair.member, review)


def author(world, person):
    world.ann.rest("patch", "submissions/3/", {"authors": [world.ann.entry, person.entry]})
    assert person.rest("patch", "submissions/3/", {"file": pdf_file()}).status_code == 200
    yield
    world.ann.rest("patch", "submissions/3/", {"authors": [world.ann.entry]})


def author_by_link(world, person):
    unknown = {"name": "Unknown", "email": "unknown@example.org"}
    world.ann.rest("patch", "submissions/3/", {"authors": [world.ann.entry, unknown]})
    with override_settings(EMAIL_HOST=""):
        ((_, link),) = world.ann.page("submission", "3").context["links"]
    person.browser.post(link)
    assert person.rest("patch", "submissions/3/", {"abstract": "Own words"}).status_code == 200
    yield
    world.ann.rest("patch", "submissions/3/", {"authors": [world.ann.entry]})


def token_from_a_token(world, person):
    parent, secret = tokens.issue(world.chair.user, name="Parent", read_only=False, days=1)
    made = bearer(secret).post("/api/v1/tokens/", {"name": "Child"}, "json").json()
    person.api, person.browser = bearer(made["token"]), Client()
    yield
    tokens.revoke(world.chair.user, parent)


def account_under_anothers_address(world, person):
    user, person.browser = sign_up("owner@example.org")
    person.api = bearer(tokens.issue(user, name="Mine", read_only=False, days=1)[1])
    ((member, _),) = invitations.invite(world.chair.member, user.email, is_chair=True)
    person.browser.post(access.invitation_link(world.chair.member, member))
    yield
    reset_password(user.email, "the owner's own phrase")


def on_the_committee(world, person):
    members.add(world.chair.member, email=person.email)


def in_conflict(world, person):
    on_the_committee(world, person)
    world.conflict("3", person)


def signed_out(world, person):
    person.api, person.browser = bearer("unknown"), Client()


def opens_paper_3(person):
    return 200 in {
        person.rest("get", f"{side}/3/").status_code for side in ("documents", "submissions")
    }


def observed(person, places):
    """Return all that the person can learn, without the names and keys that tell them apart."""
    keys = Member.objects.filter(email__startswith="person").values_list("pk", flat=True)
    keys = [*keys, *Conflict.objects.filter(member__in=keys).values_list("pk", flat=True)]
    own = [r"person\d", r'data-account="\d+"', r'(?<=_at":")[^"]+', person.token.pk, *keys]
    own += [r"(?<=authors&quot;: &quot;)[\w-]{8}"]  # the digest of their own name, in a new form
    own += [r'(?<=name="authors-row" value=")[\w-]{8}']  # and of their address
    mine = re.compile("|".join(map(str, own)), re.IGNORECASE)
    person.browser.cookies.pop("messages", None)
    answers = read_all(person, places, settle=False) | try_writes(person, places)
    answers["mail"] = [message.body for message in mail_to(person.email)]
    return {key: mine.sub("", str(answer)) for key, answer in answers.items()}


def left_behind(world, usual, lives, places=None):
    """Take a person through each list of ways, and compare them with one who went through none."""
    world.upload("paper,referee,score,track\n3,secret-name,4,Systems\n")
    byline = f"Ann <{world.ann.email}>"
    documents.update(world.chair.member, world.document("3"), authors=byline, file=pdf_file())
    world.conflict("3", world.cochair)
    people = {ways: Author(f"person{number}") for number, ways in enumerate([(), *lives])}
    for ways, person in people.items():
        usual(world, person)
        for way in ways:
            next(steps := way(world, person))
            assert opens_paper_3(person), way.__name__
            run_jobs()
            next(steps, None)
    run_jobs()
    mail.outbox.clear()
    world.score("3", world.bob, 10, text="Secret")
    discussion.comment(world.bob.member, world.document("3"), "Secret")
    discussion.write_meta_review(world.chair.member, world.document("3"), text="Secret")
    world.decide("3", "accept")
    world.release(documents=["3"])

    for person in people.values():
        assert not re.search("Secret|Words-", str(read_all(person, OWN_DATA)))
    own = Conflict.objects.filter(member__email__startswith="person").values_list("pk", flat=True)
    places = places or [
        address
        for address in addresses(world, documents=["3"])
        if address not in OWN_DATA and not any(str(key) in address for key in own)
    ]
    never = observed(people.pop(()), places)
    found = (differences_between(never, observed(person, places)) for person in people.values())
    return [differences for differences in found if differences]


@pytest.fixture
def site(calling, mailing):
    return calling


# A person goes through several ways only if no later loss could mend what an earlier one left.
@pytest.mark.parametrize(
    ("usual", "lives"),
    [
        (
            on_the_committee,
            [
                (
                    opened_to_referees,
                    holder_of_roles,
                    meta_reviewer,
                    assigned,
                    handler,
                    tracks_chair,
                    chair,
                ),
                (removed_and_back,),
            ],
        ),
        (in_conflict, [(until_a_conflict,)]),
        (
            lambda world, person: None,
            [(referee, author), (merged_away,), (subreviewer, author_by_link)],
        ),
        (signed_out, [(token_from_a_token,), (account_under_anothers_address,)]),
    ],
    ids=["a referee", "in conflict", "an outsider", "nobody"],
)
def test_a_right_that_has_ended_leaves_nothing_behind(site, usual, lives):
    assert left_behind(site, usual, lives) == []


def test_the_comparison_catches_a_right_that_outlives_its_cause(site, monkeypatch):
    monkeypatch.setattr(joining, "strip_roles", lambda member: None)
    assert left_behind(site, on_the_committee, [(removed_and_back,)], ["/c/conf/progress/"])
