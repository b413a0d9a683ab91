"""What people do, for the model test.

An action looks at the conference as it is, as a page would, and returns the request that its person
would send. The test sends that at once, later, or twice. `idempotent` marks a request whose repeat
must change nothing, even without a key.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from django.core.files.base import ContentFile
from django.db.models import Q

from conference import policy
from conference.models import (
    AccessLink,
    Audience,
    Comment,
    Conference,
    Conflict,
    Edit,
    Mail,
    PaperRole,
    Publication,
    Review,
    SavedList,
    Submission,
    Upload,
)
from conference.reads import editions
from conference.reads.recipients import GROUPS_OF, Target
from conference.services import (
    access,
    accounts,
    affinities,
    assignments,
    bids,
    bulk_papers,
    coauthors,
    conferences,
    conflicts,
    decision_kinds,
    discussion,
    documents,
    edits,
    erasure,
    extensions,
    imports,
    integrity,
    invitations,
    mailings,
    members,
    merging,
    offline,
    presets,
    publications,
    questions,
    releases,
    responses,
    reviews,
    roles,
    rounds,
    saved_lists,
    submissions,
    subreviews,
    tags,
    tokens,
    tracks,
)
from fairchair.core.errors import InputError
from fairchair.formats.people import Person
from scoring.models import DecisionBatch, Proposal
from scoring.reads import specs
from scoring.services import (
    decisions,
    leniency,
    meetings,
    next_review,
    proposals,
    runs,
    undoing,
    wishes,
)
from tests.support.world import csv_file, pdf_file

ACTIONS = []
NAMES = ["chair", "cochair", "ada", "bob", "cy", "ann", "ben", "new"]
ADDRESSES = [f"{name}@example.org" for name in NAMES]
MOMENTS = [None, datetime(2001, 1, 1, tzinfo=UTC), datetime(2901, 1, 1, tzinfo=UTC)]
WORDS = ["Engines", "Looms", "Cards", "Tables"]


class NothingToActOnError(Exception):
    pass


class Scene:
    """The conference, and a seeded choice among its things, in an order that is always the same."""

    def __init__(self, conference, random):
        self.conference, self.random = conference, random

    def any(self, things):
        if not (things := list(things)):
            raise NothingToActOnError
        return self.random.choice(things)

    def some(self, things, most=3):
        things = list(things)
        return self.random.sample(things, self.random.randint(0, min(most, len(things))))

    def maybe(self, chance=0.5):
        return self.random.random() < chance

    def someone(self):
        return self.any(self.conference.members.accepted().order_by("email"))

    def chair(self):
        """Mostly a chair, and now and then someone who only thinks so."""
        chairs = policy.managers(self.conference).order_by("email")
        return self.any(chairs) if self.maybe(0.95) else self.someone()

    def member(self):
        return self.any(self.conference.members.order_by("email", "name", "identifier"))

    def paper(self):
        return self.any(self.conference.documents.all())

    def review(self, *conditions, **values):
        found = Review.objects.filter(*conditions, **values)
        return self.any(found.order_by("document__sort_key", "referee__identifier"))

    def own_review(self, **values):
        return self.review(Q(referee__in=self.conference.members.accepted()), **values)

    def authored(self):
        paper = self.any(Submission.objects.all())
        return self.any(paper.authors.exclude(user=None)).user, paper

    def text(self):
        return " ".join(self.some(WORDS)) or "Words"


def action(weight=1, idempotent=True):
    def register(function):
        function.is_idempotent = idempotent
        ACTIONS.extend([function] * weight)
        return function

    return register


def undone_by(request, undo):
    """Mark a request with its undo, which is given the request's result."""
    request.undo = undo
    return request


# The committee


@action(4, idempotent=False)
def invite(s):
    return partial(invitations.invite, s.chair(), s.any(ADDRESSES), is_chair=s.maybe(0.2))


@action(2)
def add_member(s):
    return partial(members.add, s.chair(), email=s.any(ADDRESSES), is_chair=s.maybe(0.2))


@action(8)
def answer_invitation(s):
    member = s.any(policy.open_invitations().exclude(user=None).order_by("email"))
    return partial(invitations.answer, member.user, member, accept=s.maybe(0.6))


@action()
def follow_link(s):
    link = s.any(AccessLink.objects.exclude(member=None).order_by("address"))
    return s.any(
        [
            partial(access.accept_invitation, link, link.member, s.someone().user),
            partial(access.accept_with_new_account, link, link.member, name="N", password="p"),
            partial(access.decline_invitation, link, link.member),
        ]
    )


@action(idempotent=False)
def handle_link(s):
    return partial(s.any([access.invitation_link, access.revoke_link]), s.chair(), s.member())


@action(2)
def change_member(s):
    changes = [{"email": s.any(ADDRESSES)}, {"is_chair": s.maybe()}, {"name": s.text()}]
    changes += [{"quota": s.any([None, 0, 1, 3])}, {"extension": s.any(MOMENTS)}]
    changes += [{"is_area_chair": s.maybe(0.8)}]
    return partial(members.update, s.chair(), s.member(), **s.any(changes))


@action(2)
def remove_member(s):
    return partial(members.remove, s.chair(), s.member())


@action()
def merge(s):
    chair, kept, other = s.chair(), s.member(), s.member().identifier
    found = merging.preview_members(chair, kept, other)
    choices = {clash.key: s.any(merging.SIDES) for clash in found.clashes}
    return partial(merging.merge_members, chair, kept, other, choices, found.seen)


@action(idempotent=False)
def change_account(s):
    user, other = s.someone().user, s.someone().user
    if s.maybe(0.7) or user == other:
        return s.any(
            [
                partial(accounts.rename, user, s.text()),
                partial(erasure.delete_account, user, user.email),
                lambda: tokens.revoke(
                    user, tokens.issue(user, name="T", read_only=True, days=1)[0]
                ),
            ]
        )
    found = merging.preview_accounts(user, other)
    choices = {clash.key: s.any(merging.SIDES) for clash in found.clashes}
    return partial(merging.merge_accounts, user, other, choices, found.seen)


# Settings


@action(3)
def configure(s):
    deadline = f"{s.any(['review', 'submission', 'response', 'confirmation', 'final'])}_deadline"
    switch = s.any(
        [
            "bidding_open",
            "late_reviews",
            "mail_changes",
            "ranking_open",
            "open_reviewing",
            "asks_confirmation",
            "next_review",
            "referees_ask_authors",
            "no_mutual_reviews",
            "shepherds_sign",
        ]
    )
    changes = [{"topics": s.some(WORDS)}, {deadline: s.any(MOMENTS)}, {switch: s.maybe(0.7)}]
    changes += [{"reviews_wanted": s.any([1, 2, 3])}, {"max_load": s.any([2, 4, 12])}]
    edition = editions.of_conference(s.conference)
    return partial(conferences.update, s.chair(), edition=edition, **s.any(changes))


@action(2, idempotent=False)
def change_tracks(s):
    track = s.any([None, *s.conference.tracks.all()])
    chairs = [s.someone().identifier] if s.maybe() else []
    if track and s.maybe(0.3):
        return partial(tracks.remove, s.chair(), track)
    terms = {"name": s.any(WORDS), "accept": s.any([None, 1, 2])}
    return partial(tracks.save, s.chair(), track, chairs=chairs, **terms)


@action(2, idempotent=False)
def change_rounds(s):
    own = s.any([None, *s.conference.rounds.all()])
    if own and s.maybe(0.2):
        return partial(rounds.remove, s.chair(), own)
    terms = {
        "reviews_wanted": s.any([2, 4]),
        "deadline": s.any(MOMENTS),
        "extra_load": s.any([0, 2]),
    }
    return partial(rounds.save, s.chair(), own, name=s.any(["R2", "R3"]), **terms)


@action()
def change_form(s):
    chair, kind = s.chair(), s.any(["text", "criterion"])
    requests = [
        partial(questions.add, chair, kind=kind, label=s.any(WORDS)),
        partial(presets.apply, chair, s.any(presets.PRESETS)),
        partial(questions.rank_on_criteria, chair, False),
        partial(mailings.save_template, chair, "rejection", subject="S", body="{decision}"),
    ]
    for question in s.conference.questions.of_reviews():
        requests.append(partial(questions.update, chair, question, retired=s.maybe()))
    return s.any(requests)


FIELDS = {
    "level": {"kind": "choice", "choices": WORDS},
    "bio": {"kind": "text", "each_author": True},
    "code": {"kind": "file", "if_field": "level", "if_answer": WORDS[0]},
}


@action(3)
def change_fields(s):
    chair, key = s.chair(), s.any(FIELDS)
    if not (question := s.conference.questions.of_papers().filter(key=key).first()):
        return partial(questions.add, chair, form="submission", key=key, label=key, **FIELDS[key])
    changes = [
        {"retired": s.maybe(0.2)},
        {"required": s.maybe(0.3)},
        {"track": s.any(["", *WORDS])},
    ]
    changes += [{"audience": s.any(["chairs", "committee"])}, {"choices": WORDS[: s.any([1, 3])]}]
    changes += [{"renamed_choices": {s.any(WORDS): s.any(WORDS)}}]
    return partial(questions.update, chair, question, **s.any(changes))


def some_answers(s, address):
    given = {"level": s.any([None, *WORDS]), "bio": {address: s.text()}, "code": pdf_file()}
    keys = s.conference.questions.of_papers().values_list("key", flat=True)
    return {key: given[key] for key in s.some(keys)}


@action(2)
def name_decisions(s):
    chair, (key, outcome) = s.chair(), s.any([("oral", "accept"), ("revise", "pending")])
    if not s.conference.decision_kinds.filter(key=key).exists():
        return partial(
            decision_kinds.add,
            chair,
            key=key,
            label=key,
            outcome=outcome,
            asks_revision=key == "revise",
        )
    changes = [{"label": s.text()}, {"places": s.any([None, 1, 2])}, {"retired": s.maybe()}]
    return partial(decision_kinds.update, chair, key, **s.any(changes))


# Papers


@action(idempotent=False)
def add_paper(s):
    if s.maybe():
        return partial(documents.add, s.chair(), title=s.text())
    chair, table = s.chair(), f"paper,title\n{s.any('389')},{s.text()}\n"
    return lambda: bulk_papers.take(chair, [csv_file(table)], replace=True)


@action(2)
def edit_paper(s):
    chair, paper = s.chair(), s.paper()
    changes = [{"authors": "\n".join(f"A <{each}>" for each in s.some(ADDRESSES, 2))}]
    changes += [{"title": s.text()}, {"track": s.any(WORDS)}, {"topics": s.some(WORDS, 1)}]
    changes += [{"fields": {"level": s.any([None, *WORDS])}}]
    edition = editions.of_document(chair, paper)
    return partial(documents.update, chair, paper, edition=edition, **s.any(changes))


@action(2)
def remove_paper(s):
    unreviewed = s.conference.documents.exclude(reviews__state="submitted")
    return partial(documents.remove, s.chair(), s.any(unreviewed) if s.maybe(0.8) else s.paper())


@action(3, idempotent=False)
def upload(s):
    names, rows = [*ADDRESSES[2:5], "r1", "r2"], "paper,referee,score,decision,track\n"
    for paper in s.some("123679") or "1":
        about = f"{s.any(['', 'accept', 'reject', 'withdrawn', 'workshop'])},{s.any(['', *WORDS])}"
        rows += "".join(f"{paper},{r},{s.any('2589')},{about}\n" for r in s.some(names) or ["r1"])
    chair, choices, now = s.chair(), {"remove_missing": s.maybe(0.3)}, s.maybe(0.7)
    return undone_by(
        lambda: imports.receive(chair, csv_file(rows), choices, confirmed=now),
        lambda made: made.state == "applied" and imports.undo(chair, made),
    )


@action(4, idempotent=False)
def upload_a_list(s):
    people = s.some([*ADDRESSES, "r1", "Ada Person"]) or ["r1"]
    pairs = [f"{s.any('123679')},{person}" for person in people]
    kind, header, rows = s.any(
        [
            (
                "bids",
                "paper,referee,bid",
                [f"{p},{s.any(['yes', 'no', 'conflict'])}" for p in pairs],
            ),
            ("affinities", "paper,referee,affinity", [f"{pair},{s.any('12')}" for pair in pairs]),
            ("publications", "referee,title", [f"{person},{s.text()}" for person in people]),
            ("conflicts", "paper,referee", pairs),
            ("assignments", "paper,referee", pairs),
            ("people", "name,email,quota", [f"r1,{s.any(ADDRESSES)},{s.any('29')}"]),
            (
                "papers",
                "paper,title,track,level",
                [f"{s.any('1389')},{s.text()},{s.any(WORDS)},{s.any(['', *WORDS])}"],
            ),
        ]
    )
    chair, now, text = s.chair(), s.maybe(0.7), "\n".join([header, *rows])
    choices = {"match_names": s.maybe(), "replace": True, "invite": s.maybe(0.3)}
    return undone_by(
        lambda: imports.receive(chair, csv_file(text), choices, confirmed=now, kind=kind),
        lambda made: made.state == "applied" and imports.undo(chair, made),
    )


@action(4, idempotent=False)
def act_on_upload(s):
    found = s.any(Upload.objects.all())
    if found.state == "applied":
        return partial(imports.undo, found.member, found)
    steps = [imports.confirm] * 3 + [imports.discard, partial(imports.correct, choices={})]
    return partial(s.any(steps), found.member, found)


# Assignment


@action(9)
def assign(s):
    return partial(assignments.assign, s.chair(), s.paper(), s.member())


@action(2)
def unassign(s):
    return partial(assignments.unassign, s.chair(), s.review(~Q(state="submitted")))


@action(2)
def declare_conflict(s):
    member = s.member()
    actor = member if member.has_accepted and s.maybe() else s.chair()
    return partial(conflicts.declare_conflict, actor, s.paper().identifier, member)


@action(2)
def lift_conflict(s):
    return partial(conflicts.lift_conflict, s.chair(), s.any(Conflict.objects.all()))


@action(2)
def name_a_handler(s):
    chair = s.chair()
    paper, handler = s.any(policy.in_need_of_a_handler(chair)), s.any([None, s.someone()])
    return partial(conflicts.name_handler, chair, paper.identifier, handler)


@action(2)
def name_a_meta_reviewer(s):
    name = s.any(["", s.someone().identifier])
    return partial(discussion.assign_meta_review, s.chair(), s.paper(), name)


@action()
def bid(s):
    chair, paper, member = s.chair(), s.paper(), s.someone()
    table = f"paper,referee,bid\n{paper},{s.any(ADDRESSES)},{s.any(['yes', 'conflict'])}\n"
    return s.any(
        [
            partial(bids.place, member, {paper.identifier: s.any(bids.WISHES)}),
            partial(bids.describe_self, member, topics=s.some(WORDS, 1)),
            partial(bids.clear, chair, paper, member),
            lambda: bids.take_file(chair, csv_file(table)),
        ]
    )


@action(3, idempotent=False)
def propose(s):
    purpose = s.any(["fill", "fill", "replace", "plan", *PaperRole.Kind.values])
    leaving = s.member().identifier
    return partial(proposals.start, s.chair(), {}, purpose=purpose, budget=3, referee=leaving)


def apply_within_limits(proposal):
    """Apply a proposal, and count for ourselves that its solver's pairs kept to the limits."""
    chair, known = proposal.member, set(Review.objects.values_list("pk", flat=True))
    said = proposals.apply(chair, proposal)
    conference = Conference.objects.get(pk=chair.conference_id)
    by_hand = set(proposal.pairs.filter(origin="added").values_list("document", "referee"))
    visible = Review.objects.filter(document__in=policy.managed_documents(chair).running())
    held = [*visible.counted(), *visible.due()]
    solved = [r for r in held if r.pk not in known and (r.document_id, r.referee_id) not in by_hand]
    held = [review for review in held if review.pk in known] + solved
    for new in solved:
        usual = 0 if new.referee.is_area_chair else conference.max_load
        quota = usual if new.referee.quota is None else new.referee.quota
        extra = sum(each.extra_load for each in conference.rounds.all()) if quota else 0
        assert sum(review.referee == new.referee for review in held) <= quota + extra
        if proposal.purpose == "fill":
            wanted = (new.document.round or conference).reviews_wanted
            assert sum(r.document == new.document for r in held) <= wanted
    return said


@action(6, idempotent=False)
def act_on_proposal(s):
    found = s.any(Proposal.objects.all())
    pair = {"document": s.paper().identifier, "referee": s.member().identifier}
    if found.state == "applied":
        return partial(proposals.undo, found.member, found)
    if s.maybe(0.7):
        request = partial(apply_within_limits, found)
        return undone_by(request, lambda _: proposals.undo(found.member, found))
    steps = [
        proposals.cancel,
        proposals.solve_again,
        partial(proposals.edit, **pair, keep=s.maybe()),
    ]
    return partial(s.any(steps), found.member, found)


# Roles, publications and integrity


@action(6)
def give_a_role(s):
    kind, holder = s.any(PaperRole.Kind.values), s.any(["", *[s.member().identifier] * 5])
    return partial(roles.give, s.chair(), s.paper(), kind, holder)


@action(6, idempotent=False)
def use_a_role(s):
    role = s.any(PaperRole.objects.filter(member__in=s.conference.members.accepted()))
    holder, paper, word = role.member, role.document, s.any(["accept", "reject", "oral", ""])
    requests = [
        partial(assignments.assign, holder, paper, s.member()),
        partial(discussion.write_meta_review, holder, paper, text=s.text(), recommendation=word),
        partial(discussion.comment, holder, paper, s.text(), None, s.any(Audience.values)),
        partial(mailings.remind, holder, [paper.identifier], None),
        partial(roles.approve, holder, paper, is_approved=s.maybe(0.8)),
    ]
    for review in paper.reviews.due().order_by("referee__identifier")[:1]:
        requests.append(partial(assignments.replace, holder, review, s.member()))
    return s.any(requests)


@action(2)
def publish(s):
    member, title = s.someone(), s.text()
    requests = [
        lambda: publications.add(member, [csv_file(title, "t")]),
        partial(affinities.start, s.chair()),
    ]
    joined = Publication.objects.filter(member__in=s.conference.members.accepted())
    for own in joined.order_by("title", "member__identifier")[:1]:
        requests.append(partial(publications.remove, own.member, own))
    return s.any(requests)


@action(2)
def look_into_integrity(s):
    chair, two = s.chair(), (s.member().identifier, s.member().identifier)
    acts = [partial(each, chair, *two) for each in (integrity.keep_apart, integrity.reunite)]
    return s.any([*acts, partial(integrity.start, chair)])


# Reviewing


@action(6)
def write_review(s):
    own = s.own_review()
    save = s.any(
        [reviews.submit] * 3 + [reviews.save_draft, reviews.discard_draft, reviews.abstain]
    )
    answers = {"score": int(s.any("2589")), "text": s.text()}
    return partial(save, own.referee, own, answers, version=own.version)


@action(3)
def review_unasked(s):
    member = s.someone()
    own = policy.review_to_write(member, s.any(policy.choosable_documents(member)).identifier)
    save = s.any([reviews.submit, reviews.save_draft, reviews.discard_draft])
    return partial(save, member, own, {"score": int(s.any("2589"))}, version=own.version)


@action(3, idempotent=False)
def ask_for_the_next_review(s):
    def leave_it(review):
        Review.objects.filter(pk=review.pk).exclude(returns_at=None).update(returns_at=MOMENTS[1])
        next_review.take_back(str(review.pk))

    if s.maybe(0.7):
        return partial(next_review.take, s.someone())
    return partial(leave_it, s.review(returns_at__isnull=False))


@action()
def review_offline(s):
    referee = s.own_review().referee
    forms = re.sub(r"(?m)^no$", "yes", offline.download(referee)).encode()
    return lambda: offline.upload(referee, ContentFile(forms, "forms.txt"))


@action(6)
def hand_on(s):
    own = s.own_review(state__in=["assigned", "passed"])
    steps = [reviews.decline, subreviews.take_back]
    steps += [partial(subreviews.request, email=s.any(ADDRESSES))] * 3
    return partial(s.any(steps), own.referee, own)


@action(12)  # heavy, as there is seldom a request to answer
def answer_request(s):
    step = s.any([subreviews.approve, subreviews.approve, subreviews.refuse])
    return partial(step, s.chair(), s.review(~Q(subreviewer_email="")))


@action(2)
def moderate(s):
    steps = [partial(reviews.leave_out, reason="Why"), reviews.count_again]
    steps.append(partial(reviews.reopen, is_open=s.maybe()))
    return partial(s.any(steps), s.chair(), s.review())


@action(2, idempotent=False)
def discuss(s):
    requests = [
        partial(discussion.comment, s.someone(), s.paper(), s.text(), None, s.any(Audience.values)),
        partial(discussion.write_meta_review, s.chair(), s.paper(), text=s.text()),
    ]
    for own in Comment.objects.exclude(author=None):
        requests.append(partial(discussion.edit_comment, own.author, own, s.any(["", s.text()])))
    return s.any(requests)


# Deciding


@action(8)
def decide(s):
    chair, run = s.chair(), None
    word = s.any(
        ["accept", "reject", "waitlist", "", "withdrawn", "desk_rejected", "oral", "revise"]
    )
    wish = wishes.Wish(decision=word, documents=[str(s.paper()) for _ in range(s.any([1, 1, 3]))])
    if s.maybe(0.15):
        wish = wishes.Wish(recommended=True, documents=wish.documents)
    elif s.maybe(0.3):
        run = runs.look_up(specs.asked_by(chair, {}), wait=5).run
        places = s.any(
            [{"top": s.any([1, 2, 3])}, {"fill": {s.any(["oral", "accept"]): 1, "waitlist": 2}}]
        )
        wish = wishes.Wish(**places, tie="draw", reject_rest=s.maybe())
    seen = wishes.preview_of(chair, run, wish).seen if s.maybe() else ""
    return undone_by(
        partial(decisions.decide, chair, run, wish, need_reason=False, seen=seen),
        lambda made: made and undoing.undo(chair, made),
    )


@action(5)
def undo_decisions(s):
    return partial(undoing.undo, s.chair(), s.any(DecisionBatch.objects.filter(from_file=False)))


@action(3, idempotent=False)
def meet(s):
    chair, names = s.chair(), s.some(s.conference.documents.values_list("identifier", flat=True))
    requests = [
        partial(meetings.start, chair, names),
        partial(meetings.steer, chair, item=s.any([1, 2])),
        partial(meetings.steer, chair, voting=s.any(["open", "open", "closed"])),
        partial(meetings.vote, s.someone(), "accept"),
    ]
    return s.any([*requests * 2, partial(meetings.end, chair)])


@action()
def show_leniency(s):
    return partial(s.any([leniency.publish, leniency.withdraw]), s.chair())


# Authors and mail


@action(3, idempotent=False)
def submit(s):
    user, paper = s.authored() if s.maybe(0.6) else (s.someone().user, None)
    others = [each for each in s.some(ADDRESSES, 2) if each != user.email]
    given = {"title": s.text(), "authors": [Person("A", each) for each in [user.email, *others]]}
    committee = policy.named_committee(user, s.conference).order_by("email")
    given |= {"conflicts": [member.pk for member in s.some(committee, 1)], "draft": s.maybe(0.2)}
    given["fields"] = some_answers(s, user.email)
    return partial(submissions.save, user, s.conference, paper, **given)


@action(3, idempotent=False)
def act_as_author(s):
    user, paper = s.authored()
    requests = [
        partial(submissions.withdraw, user, paper),
        partial(submissions.confirm, user, paper, is_coming=s.maybe(0.7)),
        partial(responses.respond, user, paper, s.text()),
        lambda: submissions.save_final(user, paper, file=pdf_file()),
        lambda: submissions.save_revision(user, paper, letter="Revised", file=pdf_file()),
        partial(coauthors.revoke, user, paper),
    ]
    for asked in policy.comments_for_authors(paper):
        requests.append(partial(discussion.answer, user, paper, asked, s.text()))
    for author in paper.authors.filter(user=None):
        link = coauthors._link(paper.authors.filter(user=user)[0], author)
        requests.append(partial(coauthors.join, s.someone().user, link.split("/")[2]))
    return s.any(requests)


@action()
def extend(s):
    phase = s.any(["submission", "response", "final"])
    return partial(extensions.extend, s.chair(), str(s.authored()[1]), phase, s.any(MOMENTS))


@action(5)
def release(s):
    chair, kind = s.chair(), s.any(["decisions", "decisions", "reviews"])
    return partial(releases.release, chair, kind, seen=releases.preview_of(chair, kind).seen)


@action(idempotent=False)
def write_mail(s):
    chair, kind = s.chair(), s.any(GROUPS_OF)
    papers = s.any([None, [s.paper().identifier]])
    letter, audience = mailings.letter_from(chair, kind), Target(s.any(GROUPS_OF[kind]), papers)
    seen = mailings.preview(chair, letter, audience).seen
    requests = [partial(mailings.send, chair, letter, audience, seen)] * 2
    requests += [
        partial(mailings.send_test, chair, letter, audience),
        partial(mailings.stop, chair),
    ]
    requests += [partial(mailings.retry_failed, chair)]
    with suppress(NothingToActOnError, InputError):
        requests.append(partial(mailings.retry, chair, s.any(Mail.objects.all())))
    return s.any(requests)


# Many at once


@action(8)
def edit_many(s):
    chair, until = s.chair(), s.any(MOMENTS)
    wish = s.any(
        [
            {"kind": "tag", "tag": s.any(WORDS), "remove": s.maybe(0.2), "in_order": s.maybe(0.3)},
            {"kind": "assignment", "referee": s.member().identifier, "remove": s.maybe(0.3)},
            {"kind": "track", "track": s.any(["", *map(str, s.conference.tracks.all())])},
            {"kind": "round", "round": s.any(["", *map(str, s.conference.rounds.all())])},
            {"kind": "extension", "phase": "final", "until": until and until.isoformat()},
            {"kind": "quota", "quota": s.any([None, 3, 20])},
            {
                "kind": "role",
                "role": s.any(PaperRole.Kind.values),
                "referee": s.any(["", *ADDRESSES]),
            },
            {"kind": "area_chair", "remove": s.maybe(0.2)},
        ]
    )
    is_of_people = wish["kind"] in ("quota", "area_chair")
    among = s.conference.members if is_of_people else s.conference.documents
    names = s.some(among.values_list("identifier", flat=True), 4)
    seen = edits.preview_of(chair, wish, names).seen
    return undone_by(
        partial(edits.make, chair, wish, names, seen),
        lambda made: made.changes and edits.undo(chair, made.aspect.edit),
    )


@action(4)
def undo_an_edit(s):
    return partial(edits.undo, s.chair(), s.any(Edit.objects.all()))


@action(2, idempotent=False)
def change_tags_or_lists(s):
    chair, member, tag = s.chair(), s.someone(), s.any([None, *s.conference.tags.all()])
    requests = [
        partial(tags.save, chair, tag, name=s.any(WORDS), audience=s.any(["chairs", "committee"])),
        partial(saved_lists.save, member, name=s.any(WORDS), query="#looms", is_shared=s.maybe()),
        *([partial(tags.forget, chair, tag)] if tag else []),
        *(partial(saved_lists.remove, member, each) for each in SavedList.objects.all()[:1]),
    ]
    return s.any(requests)
