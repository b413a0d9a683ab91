"""Most made-up identifiers would find only a 404, so Schemathesis is given real ones."""

from conference import models, policy
from conference.services import assignments, decision_kinds, questions, submissions, tokens, tracks
from fairchair.site.demo.authors import invented_pdf
from scoring.reads.specs import asked_by
from scoring.services import decisions, proposals, runs, wishes
from tests.support import rows


def make():
    """Give the demo's chair one of everything, and print Schemathesis's settings."""
    chair = models.Member.objects.get(is_chair=True, conference__slug="demo")
    paper = policy.managed_documents(chair).get(identifier="7")
    own = submissions.save(chair.user, chair.conference, title="T", file=invented_pdf("T"))
    run = runs.look_up(asked_by(chair, {}), wait=60).found
    assignments.assign(chair, paper, chair)
    questions.add(chair, form="submission", key="own", label="Own", kind="line")
    known = {
        "slug": "demo",
        "review": paper.reviews.submitted().first().pk,
        "member": chair.conference.members.get(email="hanna@example.org").pk,
        "conflict": models.Conflict.objects.exclude(member=chair).first().pk,
        "upload": chair.uploads.get(kind="scores").pk,
        "round_id": decisions.decide(
            chair, run, wishes.Wish(decision="waitlist", documents=["8"])
        ).pk,
        "run": run.pk,
        "token": tokens.issue(chair.user, name="Spare", read_only=True, days=1)[0].pk,
        "question": questions.add(chair, kind="text", label="Ethics").pk,
        "track": tracks.save(chair, name="Theory").pk,
        "proposal": proposals.start(chair, {}, purpose="fill").pk,
        "file_id": paper.file_id,
        "kind": "acceptance",
        "key": decision_kinds.add(chair, key="own", label="Own", outcome="pending").key,
    }
    rows.fill_empty_tables(paper, chair, lambda each: each.route_parameters)
    known = {name: keys[0] for name, keys in rows.route_values().items()} | known
    for rule, document in (("include", own), ("exclude", paper)):
        print(f'[[operations]]\n{rule}-path-regex = "/submissions/"\n[operations.parameters]')
        for name, value in (known | {"document": document}).items():
            print(f'"path.{name}" = "{value}"')
