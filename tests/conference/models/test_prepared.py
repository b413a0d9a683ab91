import pytest
from django.db import transaction
from django.utils import timezone

from conference.models import Member, Review, SentReview
from conference.models.prepared import TEXT, UUID, Fixed, Prepared, insert, together, update


def by_pair(referee, paper):
    own = Review.objects.filter(referee=referee, document__identifier=paper, state="submitted")
    return own.select_related("document__conference", "referee")


def test_a_prepared_query_gives_what_the_plain_one_gives_for_each_argument(world):
    def whole(reviews):
        rows = [(r, r.referee, r.document, r.document.conference) for r in reviews]
        return [[getattr(o, f.attname) for o in row for f in o._meta.fields] for row in rows]

    prepared = Prepared(by_pair, UUID, TEXT)
    pairs = [(m, paper) for m in Member.objects.all() for paper in ["1", "2", "6", "' OR 1 %s"]]
    found = [whole(prepared.all(*pair)) for pair in pairs]
    assert found == [whole(by_pair(*pair)) for pair in pairs]
    assert sum(map(len, found)) == 4


def test_a_query_that_would_depend_on_its_first_argument_fails(world):
    prepared = Prepared(lambda member: Review.objects.all() if member.is_chair else None, UUID)
    with pytest.raises(AttributeError):
        prepared.all(world.chair.member)


def test_a_fixed_word_is_no_parameter_and_can_hold_no_sql(world):
    joined = Member.objects.filter(status=Fixed("joined"))
    assert joined.query.sql_with_params()[1] == ()
    assert list(joined) == list(Member.objects.filter(status="joined")) != []
    with pytest.raises(ValueError, match="letters and digits"):
        Fixed("' OR 1")


def test_a_prepared_write_stores_what_the_plain_one_stores(world):
    def stored(row):
        return type(row).objects.filter(pk=row.pk).values().get() | {"id": None}

    review, at = world.review("1", world.ada), timezone.now()
    plain, quick = (SentReview(review=review, answers={"text": "'ü%s"}, at=at) for _ in range(2))
    plain.save()
    insert(quick)
    assert stored(quick) == stored(plain)

    before = stored(review)
    review.draft, review.submitted_at, review.text = {"score": 2.5}, at, "Not named"
    update(review, "draft", "submitted_at")
    assert stored(review) == before | {"draft": {"score": 2.5}, "submitted_at": at}
    review.draft = None
    update(review, "draft")
    assert Review.objects.filter(pk=review.pk, draft__isnull=True).exists()


def test_writes_that_go_together_all_arrive_or_none_does(world):
    review = world.review("1", world.ada)

    def write(text, fault=None):
        review.text = text
        with transaction.atomic(), together():
            update(review, "text")
            insert(SentReview(review=review, answers={"text": text}))
            if fault:
                raise fault

    write("100%s; it's --")
    with pytest.raises(KeyError):
        write("Lost", KeyError())

    assert world.review("1", world.ada).text == "100%s; it's --"
    assert [each.answers["text"] for each in review.revisions.all()] == [
        "100%s; it's --",
        "Words-ada-1",
    ]


def test_a_prepared_query_makes_objects_as_the_plain_one_does_with_an_empty_link(world):
    def by_name(name):
        return Review.objects.filter(document__identifier=name).select_related("passed_by")

    def inside(review):
        return vars(review) | {"_state": vars(review._state)}

    found = [inside(review) for review in Prepared(by_name, TEXT).all("1")]
    assert found == [inside(review) for review in by_name("1")] != []
