"""Register each model of this app. A model comes after those that its exported rows link to."""

from django.db.models import F

from conference import models, policy
from conference.models import Member, Submission, Track, User
from conference.reads import naming, personal, tagging
from conference.rules import identity
from conference.rules.registry import Because, Export, Personal, Registration, register
from conference.services import arrivals, erasers
from conference.services.erasers import deleted, renamed

OF_THE_SITE = Because("It belongs to the site, and not to a conference.")
NAMES_NOBODY = Because("It holds nothing about a person.")
WITH_THE_ACCOUNT = Because("Its rows go with the account.")
UNDER_THE_ALIAS = Because("Others' work rests on it, so it stays under the member's alias.")
WITH_THE_PAPER = Because("A submitted paper stays as its authors sent it, and a lone draft goes.")
WITH_THE_OPERATION = Because("It goes with its operation.")
ONLY_FOR_AN_UNDO = Because("It serves only an undo. The log has each change.")
MADE_AFRESH = Because("It is made afresh from the texts.")
WITH_ITS_TEXT = Because("It goes with its paper or its publication.")
HEADS_THE_DOWNLOAD = Because("The download is arranged by it.")
THE_CHAIRS_RECORD = Because("It is the chairs' record, and may tell of other people.")

register(
    Registration(User, export=OF_THE_SITE, erase=[erasers.account]),
    Registration(
        models.ApiToken,
        export=OF_THE_SITE,
        erase=WITH_THE_ACCOUNT,
        personal=Personal("tokens", User, personal.tokens),
        route_parameters=["token"],
    ),
    Registration(
        models.AccountEvent,
        export=OF_THE_SITE,
        erase=WITH_THE_ACCOUNT,
        personal=Personal("events", User, personal.events),
    ),
    Registration(models.Job, export=OF_THE_SITE, erase=Because("A job goes once it is done.")),
    Registration(
        models.Attempt,
        export=OF_THE_SITE,
        erase=Because("Only its sender can unseal it, and it goes within a day."),
        marks_a_used_site=False,
    ),
    Registration(
        models.Conference, export=Because("Its settings head the export."), erase=NAMES_NOBODY
    ),
    Registration(
        models.PaperFile,
        # Its submission is that of the versions that have it.
        export=Export(
            "pdfs", policy.managed_files, omit=["submission", "content", "size", "is_final"]
        ),
        erase=WITH_THE_PAPER,
        route_parameters=["file_id"],
    ),
    Registration(
        Track,
        export=Export("tracks", policy.visible_tracks),
        erase=NAMES_NOBODY,
        route_parameters=["track"],
    ),
    Registration(
        models.Round,
        export=Export("review_rounds", policy.known_rounds),
        erase=NAMES_NOBODY,
        route_parameters=["round_key"],
    ),
    Registration(
        Member,
        export=Export(
            "members",
            policy.visible_members,
            omit=["subreviewing", "is_provisional", "tenure"],
            withhold=naming.without_hidden_aliases,
            computed={"email": identity.members_address()},
            first_by=[F("merged_into").asc(nulls_first=True)],
            settle=arrivals.member,
        ),
        erase=[erasers.places],
        route_parameters=["member"],
        personal=HEADS_THE_DOWNLOAD,
    ),
    Registration(
        models.AccessLink,
        export=Because("It would let its holder in on another site."),
        erase=[deleted("member"), deleted("maker")],
        marks_a_used_site=False,  # a new site has the link that would make its first account
        personal=Because("It would let its holder in."),
        is_work=False,
    ),
    Registration(
        Track.chairs.through,
        export=Export(
            "track_chairs",
            lambda v: Track.chairs.through.objects.filter(track__in=policy.visible_tracks(v)),
        ),
        erase=[deleted("member")],
        personal=THE_CHAIRS_RECORD,
    ),
    Registration(
        Track.referees.through,
        export=Export(
            "track_referees",
            lambda v: Track.referees.through.objects.filter(track__in=policy.visible_tracks(v)),
        ),
        erase=UNDER_THE_ALIAS,
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(
        models.Question,
        export=Export(
            "questions", lambda viewer: viewer.conference.questions.all(), settle=arrivals.question
        ),
        erase=NAMES_NOBODY,
        route_parameters=["question"],
    ),
    Registration(
        models.DecisionKind,
        export=Export("decision_kinds", lambda viewer: viewer.conference.decision_kinds.all()),
        erase=NAMES_NOBODY,
    ),
    Registration(
        models.MailTemplate,
        export=Export("mail_templates", lambda viewer: viewer.conference.mail_templates.all()),
        erase=NAMES_NOBODY,
    ),
    Registration(
        models.Document,
        export=Export(
            "documents",
            policy.visible_documents,
            omit=["digest", "sort_key"],
            settle=arrivals.document,
        ),
        erase=WITH_THE_PAPER,
        personal=THE_CHAIRS_RECORD,
    ),
    Registration(
        models.SearchText,
        export=MADE_AFRESH,
        erase=WITH_THE_PAPER,
        is_work=False,
    ),
    Registration(
        models.Conflict,
        export=Export("conflicts", policy.visible_conflicts, omit=["from_file"]),
        erase=UNDER_THE_ALIAS,
        personal=Personal("conflicts", Member, personal.conflicts),
        route_parameters=["conflict"],
    ),
    Registration(
        models.Bid,
        export=Export("bids", policy.visible_bids),
        erase=[deleted("member")],
        personal=Personal("bids", Member, personal.bids),
    ),
    Registration(
        models.Clearance,
        export=Export("clearances", policy.visible_clearances),
        erase=UNDER_THE_ALIAS,
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(
        models.Separation,
        export=Export("separations", policy.visible_separations),
        erase=UNDER_THE_ALIAS,
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(
        models.Publication,
        export=Export("publications", policy.visible_publications),
        erase=[deleted("member")],
        personal=Personal("publications", Member, personal.publications),
        route_parameters=["publication"],
    ),
    Registration(models.Embedding, export=MADE_AFRESH, erase=WITH_ITS_TEXT, is_work=False),
    Registration(
        models.Affinities,
        export=MADE_AFRESH,
        erase=[deleted("member")],
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(
        models.PaperRole,
        export=Export("roles", policy.managed_roles),
        erase=[deleted("member")],
        personal=Personal("roles", Member, personal.roles),
        route_parameters=["role"],
    ),
    Registration(
        models.Approval,
        export=Export("approvals", policy.visible_approvals),
        erase=UNDER_THE_ALIAS,
        personal=THE_CHAIRS_RECORD,
    ),
    Registration(
        models.Review,
        # A referee's unfinished words are not the chair's to take, and jobs stay behind.
        export=Export(
            "reviews",
            policy.visible_assignments,
            omit=["draft", "returns_at"],
            settle=arrivals.review,
        ),
        erase=[erasers.drafts_and_requests],
        personal=Personal("reviews", Member, personal.reviews),
        route_parameters=["review"],
    ),
    Registration(
        models.SentReview,
        export=Export("revisions", policy.visible_revisions, settle=arrivals.revision),
        erase=UNDER_THE_ALIAS,
        personal=Personal("earlier_reviews", Member, personal.revisions),
    ),
    Registration(
        models.Comment,
        export=Export("comments", policy.visible_comments),
        erase=UNDER_THE_ALIAS,
        personal=Personal("comments", Member, personal.comments),
        of_authors=Personal("answers_to_the_committee", Submission, personal.exchanges),
        route_parameters=["comment"],
    ),
    Registration(
        models.EarlierComment,
        export=Export("earlier_comments", policy.earlier_comments),
        erase=UNDER_THE_ALIAS,
        personal=Personal("earlier_comments", Member, personal.earlier_comments),
    ),
    Registration(
        models.MetaReview,
        export=Export("meta_reviews", policy.visible_meta_reviews, settle=arrivals.meta_review),
        erase=UNDER_THE_ALIAS,
        personal=Personal("meta_reviews", Member, personal.meta_reviews),
    ),
    Registration(
        models.Tag,
        export=Export("tags", policy.visible_tags),
        erase=NAMES_NOBODY,
        route_parameters=["tag"],
    ),
    Registration(
        models.Tagging,
        export=Export("taggings", policy.visible_taggings, computed={"position": tagging.PLACE}),
        erase=NAMES_NOBODY,
    ),
    Registration(
        models.SavedList,
        export=Export("saved_lists", policy.visible_lists),
        erase=[deleted("member"), renamed("query", conference="member__conference")],
        personal=Personal("saved_lists", Member, personal.saved_lists),
        route_parameters=["saved_list"],
    ),
    Registration(
        models.Edit,
        export=ONLY_FOR_AN_UNDO,
        erase=UNDER_THE_ALIAS,
        personal=THE_CHAIRS_RECORD,
        route_parameters=["edit"],
        is_work=False,
    ),
    Registration(
        models.EditedValue,
        export=ONLY_FOR_AN_UNDO,
        erase=[deleted("member")],
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(
        Submission, export=Export("submissions", policy.managed_submissions), erase=WITH_THE_PAPER
    ),
    Registration(
        Submission.conflicts.through,
        export=Export(
            "declared_conflicts",
            lambda v: Submission.conflicts.through.objects.filter(
                submission__in=policy.managed_submissions(v)
            ),
        ),
        erase=[deleted("member")],
        personal=Personal("conflicts", Submission, personal.declared_conflicts),
    ),
    Registration(
        models.Author,
        export=Export(
            "authors",
            lambda v: models.Author.objects.filter(submission__in=policy.managed_submissions(v)),
            omit=["is_provisional", "link_serial", "former_addresses"],
            computed={"moved_to": identity.authors_new_address()},
        ),
        erase=[erasers.authorships],
        personal=HEADS_THE_DOWNLOAD,
    ),
    Registration(
        models.Version,
        export=Export(
            "versions", policy.managed_versions, objects_in=["authors"], settle=arrivals.version
        ),
        erase=WITH_THE_PAPER,
        personal=Personal("versions", Submission, personal.versions),
    ),
    Registration(
        models.PaperAnswer,
        export=Export("answers", policy.managed_answers, settle=arrivals.answer),
        erase=WITH_THE_PAPER,
        personal=Personal("answers", Submission, personal.answers),
    ),
    Registration(
        models.Release,
        export=Export(
            "releases",
            policy.managed_releases,
            omit=["referees", "basis"],
            objects_in=["reviews"],
            settle=arrivals.release,
        ),
        erase=WITH_THE_PAPER,
        personal=Personal("releases", Submission, personal.releases),
    ),
    Registration(
        models.Mail,
        export=Because("Another site must not send it again."),
        erase=[deleted("recipient"), erasers.mail_to_the_account],
        route_parameters=["mail_id"],
        personal=Because("Its reader has it already."),
        is_work=False,
    ),
    Registration(
        models.Mail.documents.through,
        export=Because("It goes with the mail."),
        erase=NAMES_NOBODY,
        is_work=False,
    ),
    Registration(
        models.Briefing,
        export=Because("Another site tells its members afresh."),
        erase=[deleted("member")],
        personal=Because("Its reader has been told already."),
        is_work=False,
    ),
    Registration(
        models.Upload,
        export=Because("It is its sender's own, and may hold what this chair is in conflict with."),
        erase=[
            deleted("member"),
            renamed("summary", conference="member__conference"),
            renamed("undo", conference="member__conference"),
        ],
        route_parameters=["upload"],
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(
        models.Operation,
        export=Because("An export waits until it is saved."),
        erase=[erasers.operations],
        route_parameters=["operation"],
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(models.Step, export=WITH_THE_OPERATION, erase=WITH_THE_OPERATION, is_work=False),
    Registration(
        models.StepFile, export=WITH_THE_OPERATION, erase=WITH_THE_OPERATION, is_work=False
    ),
    Registration(
        models.AuditEntry,
        export=Export("log", policy.visible_log),
        erase=[erasers.actors_name, renamed("details", conference="conference")],
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
)
